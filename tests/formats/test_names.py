import re

import pytest

from swizzle_docs import analyze
from swizzle_docs.formats.names import BITS, MENU, dtype_named, nearest, op_named
from tests.helpers import cute_headers, faults, tile

SIZES = {
    4: "fp4 e2m1 int4_t s4 u4 torch.uint4 cutlass::uint4b_t cutlass::float_e2m1_t cutlass.Float4E2M1FN",
    8: "cutlass.Float8E4M3FN cutlass.Float8E5M2 tl.float8e4b8 __nv_fp8_e8m0"
    " __nv_fp4x2_e2m1 torch.float4_e2m1fn_x2",
    16: "__hip_bfloat16 torch.float16 __nv_bfloat16 __nv_fp4x4_e2m1",
    32: "cutlass::tfloat32_t __hip_bfloat162",
    64: "fp64 torch.float64 long",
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
