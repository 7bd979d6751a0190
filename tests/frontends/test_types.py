"""Sizes, alignments and offsets, held against nvcc, and what they mean for an access."""

import pytest

from tests.frontends.answers import counts, values_by_thread
from tests.helpers import run, tool

COMPONENTS = ["char", "short", "int", "long", "longlong"]
COMPONENTS += [f"u{name}" for name in COMPONENTS] + ["float", "double"]
NARROW_FLOATS = {"fp8": ["e4m3", "e5m2", "e8m0"], "fp6": ["e2m3", "e3m2"], "fp4": ["e2m1"]}
BUILT_IN = [
    *(f"{component}{count}" for component in COMPONENTS for count in (1, 2, 3, 4)),
    *(f"{name}4_{bytes}a" for name in ("long", "ulong", "longlong", "ulonglong", "double") for bytes in (16, 32)),
    *(
        f"__nv_{family}{count}_{kind}"
        for family, kinds in NARROW_FLOATS.items()
        for count in ("", "x2", "x4")
        for kind in [*kinds, "storage_t"]
    ),
    *("half", "half2", "__half", "__half2", "__half_raw", "__half2_raw", "nv_half", "nv_half2", "__nv_half"),
    *("__nv_bfloat16", "__nv_bfloat162", "__nv_bfloat16_raw", "__nv_bfloat162_raw", "nv_bfloat16", "nv_bfloat162"),
    *("cuComplex", "cuFloatComplex", "cuDoubleComplex", "dim3", "__int128", "unsigned __int128", "__uint128_t"),
    *("bool", "signed char", "unsigned short int", "long long", "size_t", "ptrdiff_t", "uint8_t", "int64_t"),
]
DECLARATIONS = """\
struct Plain { char tag; double value; short id; };
struct __attribute__((packed)) PackedBefore { char tag; int value; };
struct PackedAfter { char tag; int value; } __attribute__((packed));
struct PackedField { char tag; int value __attribute__((packed)); short id; };
struct __attribute__((packed, aligned(4))) PackedAligned { char tag; int value; };
#pragma pack(push, 2)
struct Pushed { char tag; double value; };
#pragma pack(push, 1)
struct Nested { char tag; Plain value; };
#pragma pack(pop)
struct Popped { char tag; int value; };
#pragma pack(pop)
struct Restored { char tag; int value; };
#pragma pack(1)
struct Set { short tag; float value; char id; };
#pragma pack()
struct Reset { short tag; float value; char id; };
_Pragma("pack(push, 1)")
struct ByOperator { char tag; int value; };
_Pragma("pack(pop)")
struct __align__(16) Aligned { char tag; float value; };
struct AlignedField { char tag; alignas(8) float value; };
struct HoldsPacked { char tag; PackedBefore value; };
struct HoldsVectors { char tag; float3 id; double4_32a value; };
union Either { char tag[5]; int value; };
"""
STRUCTS = [line.split(" {")[0].split()[-1] for line in DECLARATIONS.splitlines() if "{" in line]
STRINGS = ['""', '"bank"', r'"a\n\\"', r'"\x41\101\0"', '"two" "parts"', '"转置"']
# These need not be known. But a size that is given must be right.
RARE = [r'sizeof(R"(a\n)")', 'sizeof(u8"ab")', 'sizeof(L"ab")']
EXPRESSIONS = [
    *RARE,
    *(f"{measure}({name})" for name in BUILT_IN + STRUCTS for measure in ("sizeof", "alignof")),
    *(f"sizeof({text})" for text in [*STRINGS, "'a'", "1 + 1L", "1.f", "1.", "true", "(char)1 + (char)1"]),
]
HEADERS = ["cstdint", "cuComplex.h", *(f"cuda_{name}.h" for name in ("fp16", "bf16", "fp8", "fp6", "fp4"))]


def test_sizes_and_alignments_are_nvccs(tmp_path):
    values = values_by_thread(tmp_path, [f"v = {each};" for each in EXPRESSIONS], DECLARATIONS, block=1)
    read_as = dict(zip(EXPRESSIONS, values, strict=True))
    lines = [*(f"#include <{name}>" for name in HEADERS), DECLARATIONS]
    lines += [f"static_assert({expression} == {value[0]});" for expression, value in read_as.items() if value]
    (tmp_path / "types.cu").write_text("\n".join(lines), "utf-8")
    run(tool("nvcc"), "-std=c++17", "-w", "-ptx", "types.cu", cwd=tmp_path)
    assert {expression for expression, value in read_as.items() if value is None} <= {*RARE}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("__nv_fp4_e2m1", [(1, 1)]),
        ("__half_raw", [(2, 1)]),
        ("__half2_raw", [(4, 1)]),
        ("cuFloatComplex", [(8, 2)]),
        ("cuDoubleComplex", [(16, 4)]),
        ("__int128", [(16, 4)]),
    ],
)
def test_a_copy_of_an_element_has_its_types_width(answer, name, expected):
    result = answer(f"__shared__ {name} a[32]; a[t] = (({name}*)g)[t];")
    assert (counts(result, "bytes", "wavefronts"), result["partial"]) == (expected, False)


@pytest.mark.parametrize(
    ("name", "width", "parts"),
    [
        ("double4_16a", 16, 2),
        ("double4_32a", 16, 2),
        ("float3", 4, 3),
        ("dim3", 4, 3),
        ("uchar3", 1, 3),
        ("long3", 8, 3),
    ],
)
def test_an_element_that_no_instruction_can_move_is_copied_in_parts(answer, name, width, parts):
    result = answer(f"__shared__ {name} a[32]; a[t] = (({name}*)g)[t];")
    assert (counts(result, "bytes", "instructions"), result["partial"]) == ([(width, parts)], False)


@pytest.mark.parametrize(
    ("before", "width", "parts"),
    [
        ("struct __attribute__((packed)) R { char tag; int value; };", 1, 4),
        ("#pragma pack(1)\nstruct R { char tag; int value; };", 1, 4),
        ("#pragma pack(2)\nstruct R { char tag; int value; };", 2, 2),
    ],
)
def test_a_packed_field_is_stored_in_parts_that_cannot_fault(answer, before, width, parts):
    result = answer("__shared__ R records[32]; records[t].value = n;", before)
    assert counts(result, "op", "bytes", "instructions", "reason") == [("store", width, parts, None)]
