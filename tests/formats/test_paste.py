"""Pasted text in files, in both directions, and damaged. conformance/pasted.yaml has the single cases."""

import json
import re
from itertools import product

import pytest

from swizzle_docs import ExampleError, analyze
from swizzle_docs.analysis.load import from_bytes, from_data
from swizzle_docs.formats.examples.example import read_example
from swizzle_docs.formats.names import op_named
from swizzle_docs.formats.paste.copies import read_tiled_copy
from swizzle_docs.model import log2
from tests import generate
from tests.helpers import EXAMPLES, ROOT, attempt, cli, few, tile, write

ATTRIBUTE = "#ttg.swizzled_shared<{vec = 8, perPhase = 1, maxPhase = 8, order = [1, 0]}>"
NVMMA = "#ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>"
HEAD = "dtype: f16\nshape: 8x64\naccesses: [{op: ldmatrix.x1}]\n"
ATTRIBUTES = [
    *(f"{HEAD}{key}: {text}\n" for key in ("swizzle", "Layout") for text in (ATTRIBUTE, NVMMA, f"'{ATTRIBUTE}'")),
    f"{HEAD}swizzle: {ATTRIBUTE}  # from the dump\n",
    f"{HEAD}swizzle: #shared1 = {ATTRIBUTE}",
    f"swizzle:\n  {ATTRIBUTE}\n{HEAD}",
    f"{HEAD}swizzle： {ATTRIBUTE}\r\n",
    f"{HEAD}layout: !ttg.memdesc<3x8x64xf16, {NVMMA}, #smem, mutable>\n",
    f"{HEAD}layout: |\n  #shared = {NVMMA}\n  #smem = #ttg.shared_memory\n",
    f"{HEAD}layout:\n  #b = #ttg.blocked<{{}}>\n  #shared = {NVMMA}\n  #smem = #ttg.shared_memory\n",
    f"{HEAD}layout: #a = #ttg.shared_memory\n  #b = {NVMMA}\n  !ttg.memdesc<8x64xf16, #b, #a>\n",
    f"{{dtype: f16, shape: 8x64, swizzle: {ATTRIBUTE}, accesses: [{{op: ldmatrix.x1}}]}}",
    "".join(f"  {line}\n" for line in f"{HEAD}swizzle: {ATTRIBUTE}".splitlines()),
]


def read(text):
    return from_bytes(text.encode(), "a.yaml")


@pytest.mark.parametrize("text", ATTRIBUTES)
def test_an_attribute_is_never_taken_for_a_comment(text):
    assert read(text).accesses[0].cost.wavefronts == 1


@pytest.mark.parametrize("text", [ATTRIBUTE.replace("8,", "x,", 1), ATTRIBUTE[:-9], "#ttg.blocked<{}>", "#shared"])
def test_nor_is_a_bad_one(text):
    with pytest.raises(ExampleError, match=r"a\.yaml:4: swizzle: "):
        read(f"{HEAD}swizzle: {text}\n")


@pytest.mark.parametrize(
    "text", ["#ttg.blocked<{order = [1, 0]}>", "#ttg.nvidia_mma<{}>", "gl.BlockedLayout([1, 8])"]
)
def test_a_layout_of_registers_is_told_from_one_of_shared_memory(text):
    with pytest.raises(ExampleError, match="is not a shared-memory layout"):
        read(f"{HEAD}layout: '{text}'\n")
    dump = f"{HEAD}layout: |\n  #shared = {ATTRIBUTE}\n  #registers = {text}\n"
    assert read(dump).accesses[0].cost.wavefronts == 1


def test_comments_and_prose_stay_what_they_are():
    assert read(f"{HEAD}swizzle: # none yet\n# swizzle: {ATTRIBUTE}\n").accesses[0].cost.wavefronts == 8
    assert read(f"{HEAD}swizzle:\n  {ATTRIBUTE}\n  formula: x\n").keys["swizzle"] == {"formula": "x"}
    assert read(f"{HEAD}description: |\n  swizzle: {ATTRIBUTE}\n").keys["description"] == f"swizzle: {ATTRIBUTE}"


def test_a_comment_never_swallows_lines_that_yaml_has_joined():
    text = "dtype: half\nlayout:{}\n  auto a = Layout<_64>(); // plain\n  auto b = composition(Sw<1,0,3>(), a);"
    assert read(text.format(" |")).layout.moved_count
    with pytest.raises(ExampleError, match=r"Write a \| after the key"):
        read(text.format(""))


def test_a_fix_removes_a_unit_that_was_for_the_old_swizzle():
    data = tile("half", 64, 64, unit="bytes", swizzle="Swizzle<1,4,3>", panel="none")
    assert [analyze(data | fix["keys"]).conflict_free for fix in analyze(data).to_dict()["fixes"]] == [True, True]


def examples_to_export():
    for seed in range(400):
        # The title ends up in a comment of each export, where it must not be read as code.
        data = generate.example(seed, 32) | {"accesses": [{"offset": 0}], "title": "a row; a col = 1 // #x"}
        if seed % 2:  # Triton takes only powers of two
            data["shape"] = [1 << log2(size) for size in data["shape"]]
        yield data
        yield generate.pasted(seed) | {"accesses": [{"offset": 0}]}


@pytest.mark.heavy
def test_every_export_pastes_back():
    round_trips = dict.fromkeys(("python", "cuda", "cute", "triton"), 0)
    for data in examples_to_export():
        result = attempt(data)
        if not result:
            continue
        for target in round_trips:
            try:
                text = result.export(target)
            except ExampleError:
                continue
            dtype = data.get("dtype") or "half"
            again = analyze(tile(dtype, *result.offsets.shape, layout=text, accesses=[{"op": "tma"}]))
            assert (again.offsets == result.offsets).all(), (data, text)
            round_trips[target] += 1
    assert min(round_trips.values()) > 80


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_page_of_spellings_gives_one_layout(language):
    text = (ROOT / f"docs/{language}/reference/spellings.md").read_text("utf-8")
    blocks = re.findall(r"^```yaml\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    wanted = analyze(EXAMPLES / "gemm-64x128.yaml").offsets
    assert [(read(f"dtype: half\n{block}").layout.grid == wanted).all() for block in blocks] == [True] * 17


@pytest.mark.parametrize("first", few(range(0, 4000, 1000)))
def test_damaged_text_gives_an_answer_or_an_error(first):
    outcomes = [attempt(generate.pasted(seed, damage=1 + seed % 3)) for seed in range(first, first + 1000)]
    assert 25 < sum(map(bool, outcomes)) < 750


def test_json_has_the_spellings_of_a_formula():
    record = analyze(tile("float", 32, 32, swizzle={"formula": "x ^ y"})).to_dict()
    assert record["swizzle"] is None
    assert record["spellings"]["elements"] == {"bits": 5, "base": 0, "shift": 5}
    assert record["spellings"]["bytes"] == {"bits": 5, "base": 2, "shift": 5}


def test_an_exports_error_cites_its_keys_line(tmp_path):
    path = write(tmp_path, {"a.yaml": "dtype: half\nshape: 16x32\nswizzle: {vec: 1, per_phase: 1, max_phase: 3}"})
    assert ":3: swizzle: triton cannot" in cli("export", path / "a.yaml", "--to", "triton", status=1)
    with pytest.raises(ExampleError, match=":3: swizzle"):
        analyze(path / "a.yaml").export("cute")


def test_the_command_prints_keys_that_can_be_written_into_the_file(tmp_path):
    text = "dtype: float\nshape: 32x32\naccesses: [{pattern: column}, {lanes: [2, 16]}]\n"
    listed = cli("analyze", write(tmp_path, {"a.yaml": text}) / "a.yaml").partition("1. General XOR: 64 wave")[2]
    write(tmp_path, {"a.yaml": text + listed.splitlines()[1].strip()})
    record = json.loads(cli("analyze", tmp_path / "a.yaml", "--json"))
    assert [access["total"] for access in record["accesses"]] == [32, 32]


@pytest.mark.parametrize(("operand", "matrices", "major"), [*product("abc", (1, 2, 4), ("row", "column"))])
def test_a_16_bit_operand_has_the_same_conflicts_either_way_round(operand, matrices, major):
    """So a matrix instruction may settle which way round the tile is. The formula makes the matrices differ."""
    swizzle = {"offset": "i ^ (i / 64 * (i / 64) / 16 % 8 * 8)"}
    accesses = [
        {"op": f"ldmatrix.x{matrices}{trans}", "pattern": f"mma.m16n8k16.{operand}"} for trans in ("", ".trans")
    ]
    results = from_data(tile("half", 64, 64, major=major, swizzle=swizzle, accesses=accesses)).accesses

    # By hand: each 8 × 8 matrix costs as many wavefronts as it has stored lines in one group of banks.
    groups = [[line * line // 16 % 8 for line in range(first, first + 8)] for first in range(0, 64, 8)]
    ways = [max(map(group.count, group)) for group in groups]
    assert [(result.cost.total, result.cost.way) for result in results] == [(8 * sum(ways), max(ways))] * 2


def test_a_copy_may_use_the_names_of_let():
    example = read_example(tile("half", 64, 64, let={"kThreads": 128, "kWidth": 8}))
    source = """make_tiled_copy(Copy_Atom<AutoVectorizingCopy, T>{},
        make_layout(Shape<Int<kThreads / 8>, _8>{}, LayoutRight{}), Layout<Shape<_1, Int<kWidth>>>{})"""
    copy = read_tiled_copy(source, op_named("store"), example.tile, example.let)
    assert (copy.tiler_m, copy.tiler_n, copy.threads.size, copy.vector) == (16, 64, 128, 8)


def swizzled(offset, base):
    return offset ^ ((offset >> (base + 3) & 7) << base)


@pytest.mark.parametrize(
    ("swizzle", "stride", "address"),
    [
        ("Sw<3,3,3> o _0 o", 576, lambda offset: 2 * swizzled(offset, 3)),
        ("Sw<3,4,3> o smem_ptr[16b](unset) o", 576, lambda offset: swizzled(2 * offset, 4)),
        ("Sw<3,4,3> o smem_ptr[16b](0x80) o", 576, lambda offset: swizzled(128 + 2 * offset, 4)),
        ("", 513, lambda offset: 2 * offset),
    ],
)
def test_the_keys_of_other_stages_give_their_addresses(swizzle, stride, address):
    data = {"dtype": "half", "layout": f"{swizzle} (8,64,3):(64,1,{stride})", "accesses": [{"offset": 0}]}
    keys_by_stage = read_example(data).pasted.keys_by_stage
    assert len(keys_by_stage) == 3
    for stage, keys in enumerate(keys_by_stage):
        stated = from_data(data | keys)
        ours = stated.tile.address(stated.layout.grid).ravel().tolist()
        assert [each % 1024 for each in ours] == [address(stage * stride + n) % 1024 for n in range(512)]
