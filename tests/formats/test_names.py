import re

import pytest

from swizzle_docs import analyze
from swizzle_docs.formats.names import BITS, MENU, dtype_named, nearest, op_named
from swizzle_docs.model import InputError
from tests.helpers import cute_headers, faults, oracle, run, tile, tool, write

SIZES = {
    4: "fp4 e2m1 int4_t s4 u4 torch.uint4 tl.int4 cutlass.Int4 cutlass::int4b_t"
    " cutlass::uint4b_t cutlass::float_e2m1_t cutlass.Float4E2M1FN",
    8: "cutlass.Float8E4M3FN cutlass.Float8E5M2 tl.float8e4b8 __nv_fp8_e8m0"
    " __nv_fp4_e2m1 __hip_fp4_e2m1 __nv_fp6_e2m3 __nv_fp4x2_e2m1 torch.float4_e2m1fn_x2",
    16: "__hip_bfloat16 torch.float16 __nv_bfloat16 __nv_fp4x4_e2m1",
    32: "cutlass::tfloat32_t __hip_bfloat162",
    64: "fp64 torch.float64 long np.uint",
    128: "int4 uint4 float4",
}


@pytest.mark.parametrize(("name", "bits"), [(name, bits) for bits in SIZES for name in SIZES[bits].split()])
def test_type_sizes(name, bits):
    """A row store of 16 bytes a lane takes one instruction for each 512 bytes."""
    access = {"op": "st.shared.v4.b32", "pattern": "row"}
    assert analyze(tile(name, 1, 1024, accesses=[access])).to_dict()["accesses"][0]["instructions"] == bits // 4


def test_every_listed_name_is_accepted():
    assert [name for name in BITS if dtype_named(name).name != name] == []
    assert all(op_named(op_named(name).name) == op_named(name) for names in MENU.values() for name in names)


def our_bits(name):
    """Reads the name and then the name that a link would keep. None for a type that is refused."""
    try:
        kept = dtype_named(name.lower()).name
    except InputError:
        return None
    return dtype_named(kept).bits


def cuda_types():
    components = ("char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "longlong", "ulonglong")
    vectors = [f"{name}{count}" for name in (*components, "float", "double") for count in (2, 3, 4)]
    formats = {"fp8": ("e4m3", "e5m2", "e8m0"), "fp6": ("e2m3", "e3m2"), "fp4": ("e2m1",)}
    narrow = [
        f"__nv_{size}{pack}_{name}" for size in formats for name in formats[size] for pack in ("", "x2", "x4")
    ]
    integers = [f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)]
    words = [
        f"{sign}{name}" for sign in ("", "unsigned ") for name in ("char", "short", "int", "long", "long long")
    ]
    others = ["bool", "signed char", "unsigned", "float", "double", "__int128", "uint", "ushort", "ulong"]
    return [*vectors, *narrow, *integers, *words, *others, "__half", "half2", "__nv_bfloat16", "__nv_bfloat162"]


def cutlass_types():
    floats = ("e2m1", "e2m3", "e3m2", "e4m3", "e5m2", "ue4m3", "ue8m0")
    integers = ("uint1b", "int2b", "uint2b", "int4b", "uint4b", "uint128")
    names = ("half", "bfloat16", "tfloat32", *(f"float_{name}" for name in floats), *integers)
    return [f"cutlass::{name}_t" for name in names] + ["cute::int2_t", "cute::int4_t", "cute::uint4_t"]


@pytest.mark.heavy
def test_a_type_has_the_size_that_its_library_gives_it(tmp_path):
    sizes = {name: f"8 * sizeof({name})" for name in cuda_types()}
    sizes |= {name: f"cutlass::sizeof_bits<{name}>::value" for name in cutlass_types()}
    headers = ("cstdio", "cuda_bf16.h", "cuda_fp4.h", "cuda_fp6.h", "cuda_fp8.h", "cute/numeric/numeric_types.hpp")
    includes = "".join(f"#include <{header}>\n" for header in headers)
    body = "".join(f'printf("%d ", int({size}));\n' for size in sizes.values())
    write(tmp_path, {"a.cpp": f"{includes}int main() {{\n{body}}}"})
    run(tool("nvcc"), "-std=c++17", "-w", "-I", cute_headers(), "a.cpp", "-o", "a", cwd=tmp_path)
    real = dict(zip(sizes, map(int, run(tmp_path / "a").stdout.split()), strict=True))
    real |= oracle("type_sizes.py", None, tmp_path)

    accepted = {name: bits for name in real if (bits := our_bits(name))}
    assert accepted == {name: real[name] for name in accepted}
    assert len(accepted) > 120


def test_no_type_is_offered_for_one_of_another_size():
    for name in BITS.keys() - {"int4", "uint4", "int4_t", "uint4_t"}:  # these do differ by a letter alone
        hint = nearest(name, BITS.keys() - {name})
        assert hint is None or BITS[hint] == BITS[name], name


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("ofset", "offset"),
        ("offsset", "offset"),
        ("paddnig", "padding"),
        ("FLAOT_2", "float2"),
        ("float3", None),  # another number
        ("cfloat2", None),  # another first letter
        ("pudng", None),  # too many typos
        ("rox", None),  # as near to two
    ],
)
def test_the_hint_for_a_typo(typed, hint):
    assert nearest(typed, ["offset", "offsets", "padding", "float2", "row", "rot"]) == hint


def test_cutes_atoms_are_the_instructions_that_its_headers_issue():
    """Each atom against the PTX inside its own struct."""
    text = "".join(path.read_text("utf-8") for path in sorted(cute_headers().glob("cute/arch/copy_sm*.hpp")))
    atoms = re.findall(r'struct (\w+_(?:LDSM|STSM)_[NT])\b.*?"((?:ld|st)matrix\S+)', text, re.DOTALL)
    assert sum("m8n8" in ptx for _, ptx in atoms) == 12
    for atom, ptx in atoms:
        if "m8n8" in ptx:
            assert op_named(atom) == op_named(ptx)
        else:
            example = tile("half", 8, 8, accesses=[{"op": atom}, {"op": ptx}])
            assert [fault.code for fault in faults(example)] == ["unmodelled-op"] * 2
