"""How to launch each kernel of the atlas on enough data to fill a GPU."""

from typing import NamedTuple


class Launch(NamedTuple):
    """`a` and `b` are arrays of `dtype`, and `out` is an array of 4-byte words. Sizes are for one block."""

    dtype: str
    arguments: str  # C++, which may use the names under the example's `let`
    grid: tuple[int, int]
    inputs: int  # elements of `a`, and of `b`
    outputs: int  # words of `out`
    # The kernel ignores blockIdx. Its body is then run as a batch, with separate data for each block.
    batched: bool = False

    @property
    def blocks(self) -> int:
        return self.grid[0] * self.grid[1]


_REDUCE = Launch("float", "a, (float*)out", (65536, 1), inputs=256, outputs=1)
_PARTICLES = Launch("float", "(const Particle*)a, (float*)out", (32768, 1), inputs=1024, outputs=256, batched=True)

# By the name of the kernel. The GEMMs' inputs have room for a K of up to 128.
LAUNCHES = {
    "transpose": Launch("float", "a, (float*)out, 4096", (128, 128), inputs=32 * 32, outputs=32 * 32),
    "interleaved": _REDUCE,
    "folded": _REDUCE,
    "scan": Launch("int", "a, (int*)out", (32768, 1), inputs=512, outputs=512, batched=True),
    "structs": _PARTICLES,
    "arrays": _PARTICLES,
    "sgemm": Launch("float", "a, b, (float*)out, 4096, K", (32, 32), inputs=128 * 128, outputs=128 * 128),
    "hgemm": Launch("half", "a, b, (float*)out, K", (4096, 1), inputs=64 * 128, outputs=64 * 64, batched=True),
    "epilogue": Launch(
        "half", "(const uint4*)a, (uint4*)out", (8192, 1), inputs=64 * 64, outputs=64 * 32, batched=True
    ),
}
