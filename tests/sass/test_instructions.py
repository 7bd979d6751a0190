"""Integer operations, compiled by nvcc and followed by the reader, against Python's own arithmetic."""

import numpy as np
import pytest

from tests.helpers import few
from tests.sass.machine_code import kernels_of, profile_of

ARCHITECTURES = few(["sm_90", "sm_75", "sm_80", "sm_86", "sm_100", "sm_120"])
N = 0x9E3779B97F4A7C15
THREADS = range(64)
WORD, DOUBLE_WORD = (1 << 32) - 1, (1 << 64) - 1


def signed(number, bits=32):
    return (number + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def quotient(a, b):
    """Rounded towards zero, as in C."""
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def byte_of(number, index):
    return number >> 8 * index & 0xFF


class Thread:
    """The values that each kernel starts from, by their names there."""

    def __init__(self, t):
        self.t, self.lane, self.first = t, t % 32, t - t % 32
        self.X = N * (t + 3) & DOUBLE_WORD
        self.Y = self.X * self.X % (1 << 64) >> t | 1
        self.x, self.y = self.X >> 32, self.Y & WORD


START = """
  const unsigned t = threadIdx.x;
  const unsigned long long X = n * (t + 3), Y = X * X >> t | 1;
  const unsigned x = X >> 32, y = Y;
"""


def spilt(v):
    values = [v.x * (i + 1) & WORD for i in range(40)]
    for _ in range(N & 7):
        for i in range(40):
            values[i] = (values[i] + (values[(i + 7) % 40] ^ i)) & WORD
    return sum(value * (i + 1) for i, value in enumerate(values)) & WORD


CASES = {
    "x / y": lambda v: v.x // v.y,
    "x % (t + 1)": lambda v: v.x % (v.t + 1),
    "(int)x / (int)(y >> t % 32 | 1)": lambda v: quotient(signed(v.x), signed(v.y >> v.t % 32 | 1)),
    "(int)x / 7 + (int)y % 12": lambda v: quotient(signed(v.x), 7) + signed(v.y) - 12 * quotient(signed(v.y), 12),
    "X / Y": lambda v: v.X // v.Y,
    "X % Y": lambda v: v.X % v.Y,
    "(long long)X / (long long)Y": lambda v: quotient(signed(v.X, 64), signed(v.Y, 64)),
    "X / 1000003": lambda v: v.X // 1000003,
    "(unsigned short)x / (unsigned short)y": lambda v: (v.x & 0xFFFF) // (v.y & 0xFFFF),
    "(short)x / (short)(t + 1)": lambda v: quotient(signed(v.x, 16), v.t + 1),
    "(unsigned char)x % (unsigned char)y": lambda v: (v.x & 0xFF) % (v.y & 0xFF),
    "X - Y * 8": lambda v: v.X - v.Y * 8,
    "X + Y + n": lambda v: v.X + v.Y + N,
    "Y - (long long)(int)x * 16": lambda v: v.Y - signed(v.x) * 16,
    "(long long)(int)x * (int)y": lambda v: signed(v.x) * signed(v.y),
    "__umulhi(x, y) + __mulhi(x, y)": lambda v: (v.x * v.y >> 32) + (signed(v.x) * signed(v.y) >> 32) & WORD,
    "__umul64hi(X, Y)": lambda v: v.X * v.Y >> 64,
    "__mul64hi(X, Y)": lambda v: signed(v.X, 64) * signed(v.Y, 64) >> 64,
    "__umul24(x, y)": lambda v: (v.x & 0xFFFFFF) * (v.y & 0xFFFFFF) & WORD,
    "__dp4a(x, y, t)": lambda v: v.t + sum(byte_of(v.x, i) * byte_of(v.y, i) for i in range(4)),
    "(X << t) ^ (long long)X >> t": lambda v: v.X << v.t ^ signed(v.X, 64) >> v.t,
    "__funnelshift_l(x, y, t)": lambda v: (v.y << 32 | v.x) << v.t % 32 >> 32 & WORD,
    "__funnelshift_rc(x, y, t)": lambda v: (v.y << 32 | v.x) >> min(v.t, 32) & WORD,
    "(int)(x << 19) >> 24": lambda v: signed(v.x << 19) >> 24,
    "x & ((1u << t % 32) - 1)": lambda v: v.x & (1 << v.t % 32) - 1,
    "x & ~y | t & y": lambda v: v.x & ~v.y | v.t & v.y,
    "__byte_perm(x, y, t * 0x111 & 0x7777)": lambda v: sum(
        byte_of(v.y << 32 | v.x, v.t * 0x111 >> 4 * i & 7) << 8 * i for i in range(4)
    ),
    "__popc(x) + 64 * __popcll(Y)": lambda v: v.x.bit_count() + 64 * v.Y.bit_count(),
    "__clz(x >> t % 32) + 64 * __clzll(Y)": lambda v: (
        32 - (v.x >> v.t % 32).bit_length() + 64 * (64 - v.Y.bit_length())
    ),
    "__ffs(t * 8)": lambda v: (v.t * 8 & -v.t * 8).bit_length(),
    "__brev(x)": lambda v: int(f"{v.x:032b}"[::-1], 2),
    "abs((int)x)": lambda v: abs(signed(v.x)),
    "min(X, Y * 77)": lambda v: min(v.X, v.Y * 77 & DOUBLE_WORD),
    "max((long long)X, (long long)Y)": lambda v: max(signed(v.X, 64), signed(v.Y, 64)),
    "min(min(x, y), x + t)": lambda v: min(v.x, v.y, v.x + v.t),
    "max((int)(x + y), (int)t)": lambda v: max(signed(v.x + v.y), v.t),
    "(X < Y * 3) + 2 * ((long long)X >= (long long)Y)": lambda v: (
        (v.X < v.Y * 3 & DOUBLE_WORD) + 2 * (signed(v.X, 64) >= signed(v.Y, 64))
    ),
    "(int)(t * 0.75f + 1.5f)": lambda v: int(v.t * 0.75 + 1.5),
    "__shfl_sync(~0u, x, t + 5)": lambda v: Thread(v.first + (v.t + 5) % 32).x,
    "__shfl_sync(~0u, x, 3, 8)": lambda v: Thread(v.t - v.t % 8 + 3).x,
    "__shfl_xor_sync(~0u, x, 9)": lambda v: Thread(v.t ^ 9).x,
    "__shfl_up_sync(~0u, x, 2, 16)": lambda v: Thread(v.t - 2 if v.t % 16 >= 2 else v.t).x,
    "__shfl_down_sync(~0u, x, 3)": lambda v: Thread(v.t + 3 if v.lane < 29 else v.t).x,
    "__ballot_sync(~0u, x & 1)": lambda v: sum((Thread(v.first + lane).x & 1) << lane for lane in range(32)),
    "__any_sync(~0u, t == 40) + 2 * __all_sync(~0u, t < 40)": lambda v: 1 if v.first else 2,
    "collatz(t + 1)": lambda v: collatz(v.t + 1),
    "by_case(t, x)": lambda v: [v.x // 3, v.x % 11, v.x >> 9, v.x // 5, v.x % 7, v.x // 9, 0, 0][v.t % 8],
    "from_local(t, x)": lambda v: signed(v.x * (v.t % 13), 16),
    "through_pointer(t, x)": lambda v: v.x + v.t % 4 & WORD,
    "spilt(x, n & 7)": spilt,
}
FUNCTIONS = """
__device__ __noinline__ unsigned collatz(unsigned n) {
  unsigned steps = 0;
  for (; n != 1; ++steps) n = n % 2 ? 3 * n + 1 : n / 2;
  return steps;
}
__device__ __noinline__ unsigned divided(unsigned a, unsigned b) { return a / b; }
__device__ unsigned by_case(unsigned t, unsigned x) {
  switch (t % 8) {
    case 0: return divided(x, 3);
    case 1: return x % 11;
    case 2: return x >> 9;
    case 3: return divided(x, 5);
    case 4: return x % 7;
    case 5: return divided(x, 9);
  }
  return 0;
}
__device__ int from_local(unsigned t, unsigned x) {
  short table[13];
  for (int i = 0; i < 13; ++i) table[i] = x * i;
  return table[t % 13];
}
__device__ __noinline__ void put(unsigned* where, unsigned value) { *where = value; }
__device__ unsigned through_pointer(unsigned t, unsigned x) {
  unsigned values[4];
  for (int i = 0; i < 4; ++i) put(values + i, x + i);
  return values[t % 4];
}
__device__ unsigned spilt(unsigned x, int trips) {
  unsigned values[40], sum = 0;
  _Pragma("unroll") for (int i = 0; i < 40; ++i) values[i] = x * (i + 1);
  for (int trip = 0; trip < trips; ++trip)
    _Pragma("unroll") for (int i = 0; i < 40; ++i) values[i] += values[(i + 7) % 40] ^ i;
  _Pragma("unroll") for (int i = 0; i < 40; ++i) sum += values[i] * (i + 1);
  return sum;
}
"""


def collatz(n):
    return 0 if n == 1 else 1 + collatz(3 * n + 1 if n % 2 else n // 2)


def probing(number, expression):
    """The reader shows nothing but addresses, so each 16 bits of the result become the address of a byte."""
    probes = "".join(f"probe[v >> {shift} & 65535] = 0;\n" for shift in range(0, 64, 16))
    return f"""__global__ void __maxnreg__(32) k{number}(unsigned long long n) {{
      extern __shared__ volatile char probe[];
      {START}
      const unsigned long long v = {expression};
      {probes}}}"""


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_each_operation_gives_what_c_gives(tmp_path, architecture):
    source = FUNCTIONS + "".join(probing(number, expression) for number, expression in enumerate(CASES))
    kernels = kernels_of(tmp_path, source, architecture)
    found, expected = {}, {}
    for number, (expression, function) in enumerate(CASES.items()):
        kernel = kernels[f"k{number}"]
        sites = profile_of(kernel, [len(THREADS)], source, arg0=N).trace.sites
        assert not [site.unknown for site in sites if site.unknown], expression
        parts = [(site.addresses[0] - kernel.first_shared_address).astype(np.uint64) for site in sites]
        found[expression] = sum(part << 16 * index for index, part in enumerate(parts)).tolist()
        expected[expression] = [function(Thread(t)) & DOUBLE_WORD for t in THREADS]
    assert [expression for expression in CASES if found[expression] != expected[expression]] == []
    opcodes = {each.opcode for kernel in kernels.values() for each in kernel.code.instructions}
    assert {"CALL", "MUFU", "STL", "LDL", "SHFL", "PRMT"} <= opcodes
