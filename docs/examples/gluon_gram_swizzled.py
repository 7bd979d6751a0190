# mypy: ignore-errors
from triton.experimental import gluon
from triton.experimental.gluon import language as gl
from triton.experimental.gluon.language.nvidia.ampere import mma_v2

ROWS = gl.constexpr(gl.BlockedLayout([1, 8], [8, 4], [4, 1], [1, 0]))
MMA = gl.constexpr(gl.NVMMADistributedLayout([2, 0], [2, 2], [16, 8]))


@gluon.jit
def offsets(layout: gl.constexpr):
    rows = gl.arange(0, 32, layout=gl.SliceLayout(1, layout))
    cols = gl.arange(0, 32, layout=gl.SliceLayout(0, layout))
    return rows[:, None] * 32 + cols[None, :]


@gluon.jit
def gram(a, c):
    # C = A times A transposed, where both are 32 x 32 halves. Four warps share the work.
    layout: gl.constexpr = gl.SwizzledSharedLayout(vec=8, per_phase=2, max_phase=4, order=[1, 0])
    tile = gl.allocate_shared_memory(gl.float16, [32, 32], layout)
    tile.store(gl.load(a + offsets(ROWS)))
    left = tile.load(gl.DotOperandLayout(0, MMA, k_width=2))
    right = tile.permute((1, 0)).load(gl.DotOperandLayout(1, MMA, k_width=2))
    product = mma_v2(left, right, gl.zeros([32, 32], gl.float32, MMA))
    gl.store(c + offsets(MMA), product.to(gl.float16))
