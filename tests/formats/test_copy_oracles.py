"""A TiledCopy's source code, against the lanes that the real CuTe partitions with it, in C++ and in its DSL."""

import json
import random
from typing import NamedTuple

import pytest

from tests.formats.test_oracles import (
    CPP_TYPES,
    DSL_TYPES,
    OUR_TYPES,
    cpp_type,
    our_instructions,
    random_layout,
    run_cute,
    the_dsls_instructions,
)
from tests.helpers import oracle, tile

pytestmark = pytest.mark.heavy

# For each size of input: the instruction's K, and its names in C++ and in the DSL.
MMAS = [
    (16, 16, "SM80_16x8x16_F32F16F16F32_TN", "warp.MmaF16BF16Op(cutlass.Float16, cutlass.Float32, (16, 8, 16))"),
    (16, 8, "SM75_16x8x8_F32F16F16F32_TN", "warp.MmaF16BF16Op(cutlass.Float16, cutlass.Float16, (16, 8, 8))"),
    (32, 8, "SM80_16x8x8_F32TF32TF32F32_TN", "warp.MmaTF32Op((16, 8, 8))"),
    (8, 32, "SM80_16x8x32_S32S8S8S32_TN", "warp.MmaFP8Op(cutlass.Float8E4M3FN, cutlass.Float32, (16, 8, 32))"),
]


class Case(NamedTuple):
    cpp: str  # statements, of which the last defines `tiled`
    dsl: str
    bits: int
    shape: tuple[int, int]
    major: str
    shared_side: str = "S"  # or D, where shared memory is the destination
    address_lanes: int = 32
    max_bits: int = 0  # where C++ chooses the vector


def vector_operation(rng, bits_per_copy, bits):
    """Chooses an operation in C++, one in the DSL, and the most bits that the first may choose to move."""
    choices = [
        (f"UniversalCopy<uint_bit_t<{bits_per_copy}>>", "cute.nvgpu.CopyUniversalOp()", 0),
        (f"UniversalCopy<cutlass::AlignedArray<T, {bits_per_copy // bits}>>", "cute.nvgpu.CopyS2ROp()", 0),
        (f"AutoVectorizingCopyWithAssumedAlignment<{bits_per_copy}>", "cute.nvgpu.CopyR2SOp()", bits_per_copy),
        ("AutoVectorizingCopy", "cute.nvgpu.CopyUniversalOp()", 128),
        ("DefaultCopy", "cute.nvgpu.CopyUniversalOp()", 8),
        (f"SM80_CP_ASYNC_CACHEALWAYS<uint{bits_per_copy}_t>", "cpasync.CopyG2SOp()", 0),
    ]
    return rng.choice(choices)


def vector_case(seed):
    rng = random.Random(seed)
    bits = rng.choice([*OUR_TYPES])
    bits_per_copy = rng.choice([32, 64, 128])
    major = rng.choice(["row", "column"])
    cpp_operation, dsl_operation, max_bits = vector_operation(rng, bits_per_copy, bits)

    def by_axis(across, along):
        return (across, along) if major == "row" else (along, across)

    along = rng.choice([2, 4, 8])
    thread_sizes = by_axis(rng.choice([32, 64, 96]) // along, along)
    threads = random_layout(rng, thread_sizes, may_have_gaps=False)
    value_sizes = by_axis(rng.choice([1, 2, 3]), bits_per_copy // bits * rng.choice([1, 2]))
    order = by_axis(1, 0)
    cpp = (
        f"using T = {CPP_TYPES[bits]};\nusing Atom = Copy_Atom<{cpp_operation}, T>;\n"
        f"auto values = make_ordered_layout({cpp_type(value_sizes)}{{}}, {cpp_type(order, 'Step')}{{}});\n"
        f"using Tiled = decltype(make_tiled_copy(Atom{{}}, {threads.cpp}, values));\nauto tiled = Tiled{{}};"
    )
    dsl = (
        f"atom = cute.make_copy_atom({dsl_operation}, {DSL_TYPES[bits]}, num_bits_per_copy={bits_per_copy}); "
        f"tiled = cute.make_tiled_copy_tv(atom, {threads.dsl}, cute.make_ordered_layout({value_sizes}, {order}))"
    )
    rows, cols = (count * size * rng.choice([1, 2]) for count, size in zip(thread_sizes, value_sizes, strict=True))
    return Case(cpp, dsl, bits, (rows, cols), major, max_bits=max_bits)


def operand_case(seed):
    rng = random.Random(seed)
    bits, k, cpp_mma, dsl_mma = MMAS[seed % len(MMAS)]
    operand = rng.choice("AABBC")
    if operand == "C":
        bits = 16
    warps = rng.choice([(1, 1, 1), (2, 2, 1), (4, 1, 1), (1, 2, 1 if operand == "C" else 2)])
    warp_layout = random_layout(rng, warps, may_have_gaps=False)
    sizes = (16 * warps[0] * rng.choice([1, 2]), 32 * warps[1], 2 * k * warps[2])
    cpp_tiler, dsl_tiler = [*map(cpp_type, sizes)], [*map(str, sizes)]
    if operand == "A" and rng.random() < 0.5:
        reordering = random_layout(rng, sizes[:1], may_have_gaps=False)
        cpp_tiler[0], dsl_tiler[0] = reordering.cpp.removesuffix("{}"), reordering.dsl
        may_transpose = False
    else:
        may_transpose = bits == 16

    matrices = rng.choice([0, 1, 2, 4])  # 0 for a plain load of one register
    trans = matrices > 0 and may_transpose and rng.random() < 0.5
    verb, name, side = ("St", "SM90_{}_STSM_{}", "D") if operand == "C" else ("Ld", "SM75_{}_LDSM_{}", "S")
    if matrices:
        cpp_operation = name.format(f"U16x{2 * matrices}", "T") if trans else name.format(f"U32x{matrices}", "N")
        dsl_atom = f"warp.{verb}Matrix8x8x16bOp(transpose={trans}, num_matrices={matrices}), {DSL_TYPES[bits]}"
    else:
        cpp_operation = "UniversalCopy<uint32_t>"
        dsl_atom = f"cute.nvgpu.CopyUniversalOp(), {DSL_TYPES[bits]}, num_bits_per_copy=32"
    cpp = (
        f"auto mma = make_tiled_mma({cpp_mma}{{}}, {warp_layout.cpp}, Tile<{', '.join(cpp_tiler)}>{{}});\n"
        f"auto tiled = make_tiled_copy_{operand}(Copy_Atom<{cpp_operation}, {CPP_TYPES[bits]}>{{}}, mma);"
    )
    dsl = (
        f"mma = cute.make_tiled_mma({dsl_mma}, {warp_layout.dsl}, permutation_mnk=({', '.join(dsl_tiler)})); "
        f"tiled = cute.make_tiled_copy_{operand}(cute.make_copy_atom({dsl_atom}), mma)"
    )
    m, n, k = sizes
    shape = {"A": (m, 2 * k), "B": (2 * n, k), "C": (m, n)}[operand]
    return Case(cpp, dsl, bits, shape, "column" if trans else "row", side, 8 * matrices or 32)


def cpp_case(copy, bits, shape, major="row", definitions=""):
    return Case(f"{definitions}auto tiled = {copy};", "", bits, shape, major)


def other_cpp_cases():
    """Forms that only C++ has, and every further shape of MMA."""
    scalar = "Copy_Atom<UniversalCopy<float>, float>{}"
    yield cpp_case(f"make_tiled_copy({scalar}, Layout<Shape<_8, _4>>{{}})", 32, (16, 16))
    yield cpp_case(f"make_tiled_copy({scalar}, Layout<_32>{{}}, Layout<_2>{{}})", 32, (64, 4))
    yield cpp_case(f"make_tiled_copy({scalar}, Layout<Shape<_16, _2>>{{}}, Layout<_2>{{}})", 32, (64, 4))
    tv = "Layout<Shape<Shape<_4, _8>, _2>, Stride<Stride<_16, _1>, _8>>"
    yield cpp_case(f"TiledCopy<{scalar.removesuffix('{}')}, {tv}, Shape<_8, _8>>{{}}", 32, (16, 16))
    fma = "make_tiled_mma(UniversalFMA<float, float, float>{}, Layout<Shape<_16, _4, _1>>{})"
    for operand in "ABC":
        yield cpp_case(f"make_tiled_copy_{operand}({scalar}, {fma})", 32, (32, 8))
    # FlashAttention-3 transposes 8-bit elements in pairs.
    threads = "Layout<Shape<_8, Shape<_4, _1>>, Stride<_4, Stride<_1, _0>>>{}"
    values = "Layout<Shape<_2, Shape<_2, _4>>>{}"
    atom = "Copy_Atom<SM75_U16x8_LDSM_T, int8_t>{}"
    yield cpp_case(f"make_tiled_copy({atom}, {threads}, {values})", 8, (32, 32), "column")
    mmas = {
        "SM80_16x8x4_F32TF32TF32F32_TN": 32,
        "SM80_8x8x16_S32S8S8S32_TN": 8,
        "SM80_16x8x16_S32U8S8S32_TN_SATURATE": 8,
        "SM89_16x8x32_F32E4M3E5M2F32_TN": 8,
        "SM80_16x8x16_F32BF16BF16F32_TN": 16,
        "SM80_8x8x4_F64F64F64F64_TN": 64,
        "SM90_16x8x8_F64F64F64F64_TN": 64,
        "SM90_16x8x16_F64F64F64F64_TN": 64,
    }
    for name, bits in mmas.items():
        mma = f"using Mma = TiledMMA<MMA_Atom<{name}>, Layout<Shape<_2, _2, _1>>, Tile<_32, Underscore, _32>>;\n"
        for operand in "ABC":
            copy = f"make_tiled_copy_{operand}(Copy_Atom<UniversalCopy<uint{bits}_t>, uint{bits}_t>{{}}, Mma{{}})"
            yield cpp_case(copy, bits, (32, 32), definitions=mma)


# Prints, for each thread, the row and the column at which each of its instructions begins.
CPP_HEAD = """\
#include <numeric>
#include <cute/atom/mma_traits_sm89.hpp>
#include <cutlass/array.h>
using namespace cute;

template <int MaxBits, bool IsSource, class Major, class Tiled, class TileShape>
void show(Tiled tiled, TileShape shape) {
  auto part = [&](int thread, auto tensor) {
    if constexpr (IsSource) return tiled.get_slice(thread).partition_S(tensor);
    else return tiled.get_slice(thread).partition_D(tensor);
  };
  using T = typename Tiled::ValType;
  int vector = IsSource ? Tiled::NumValSrc : Tiled::NumValDst;
  if constexpr (MaxBits > 0) {  // as copy() chooses it, between the tile and registers
    auto stored = part(0, make_tensor((T*)nullptr, make_layout(shape, Major{})));
    int common = max_common_vector(stored, make_fragment_like(stored));
    vector = std::gcd(common, std::max(1, int(MaxBits / sizeof_bits_v<T>)));
  }
  for (int thread = 0; thread < size(tiled); thread++) {
    auto mine = part(thread, make_identity_tensor(shape));
    printf(thread ? ", [" : "[[");
    for (int at = 0; at < size(mine); at += vector)
      printf("%s[%d, %d]", at ? ", " : "", int(get<0>(mine(at))), int(get<1>(mine(at))));
    printf("]");
  }
  puts("]");
}
"""


def assert_same_lanes(case, source, answer):
    data = tile(f"uint{case.bits}", *case.shape, major=case.major, accesses=[{"copy": source}])
    assert our_instructions(data) == the_dsls_instructions(answer, case.address_lanes), source


def test_copies_written_in_cpp(tmp_path):
    cases = [*map(vector_case, range(14)), *map(operand_case, range(12)), *other_cpp_cases()]
    body = ""
    for case in cases:
        major = "LayoutRight" if case.major == "row" else "LayoutLeft"
        show = f"show<{case.max_bits}, {int(case.shared_side == 'S')}, {major}>"
        body += f"{{ {case.cpp} {show}(tiled, {cpp_type(case.shape)}{{}}); }}\n"
    for case, line in zip(cases, run_cute(CPP_HEAD, body, tmp_path), strict=True):
        assert_same_lanes(case, case.cpp, {"starts": json.loads(line)})


def test_copies_written_in_the_dsl(tmp_path):
    cases = [*map(vector_case, range(100, 130)), *map(operand_case, range(100, 124))]
    requests = [f"{case.dsl}; copy(tiled, {case.shape}, '{case.shared_side}')" for case in cases]
    for case, answer in zip(cases, oracle("cute_dsl.py", requests, tmp_path), strict=True):
        assert_same_lanes(case, case.dsl, answer)
        # The DSL's make_tiled_copy takes the TV layout and the tiler that are printed.
        tiler, tv_layout = (line.partition(":")[2] for line in answer["printed"].splitlines()[1:3])
        atom = case.dsl.partition("; tiled")[0]
        if atom.startswith("atom"):
            assert_same_lanes(case, f"{atom}; cute.make_tiled_copy(atom, {tv_layout}, {tiler})", answer)
