"""Examples that can be read in several ways. Each count is worked by hand, or comes from the slow model."""

import json

import pytest

from swizzle_docs import analyze
from tests import generate, slow_model
from tests.helpers import attempt, cli, faults, few, tile, write

COLUMN = {"row": "lane", "col": 0}
LDMATRIX = [{"op": "ldmatrix.x4"}]
PADDED_TWICE = tile("float", 32, 32, padding=1, accesses=[{"offset": "lane * 33"}])
TWO_LAYOUTS = (
    "using Padded = Layout<Shape<_32,_32>, Stride<_33,_1>>;\nusing Plain = Layout<Shape<_32,_32>, Stride<_32,_1>>;"
)
DEFAULT_COPY = "make_tiled_copy(Copy_Atom<DefaultCopy, float>{}, Layout<Shape<_32,_1>>{}, Layout<Shape<_1,_4>>{})"
SCALAR_COPY = """TiledCopy
  Tiler_MN:       (_1,_128)
  TiledLayout_TV: (_32,_4):(_4,_1)
Copy_Atom
  ThrID:        _1:_0
  ValLayoutSrc: (_1,_1):(_0,_0)
  ValLayoutDst: (_1,_1):(_0,_0)
  ValLayoutRef: (_1,_1):(_0,_0)
  ValueType:    32b"""

# Each with the wavefronts of its accesses, for each reading.
AMBIGUOUS = {
    # Element (y, y) is at 34 y, so lanes 16 apart share a bank.
    "padding": (PADDED_TWICE, [[2], [1]]),
    "padding in a list": (
        PADDED_TWICE | {"accesses": [{"offsets": [33 * lane for lane in range(32)]}]},
        [[2], [1]],
    ),
    "padding of a pasted layout": (
        {"dtype": "float", "layout": "(32,32):(33,1)", "accesses": [{"offset": "lane * 33"}]},
        [[2], [1]],
    ),
    # The same XOR twice is none.
    "swizzle": (tile("float", 32, 32, (5, 0, 5), accesses=[{"offset": "lane * 32 ^ lane"}]), [[32], [1]]),
    "swizzle in a column": (
        tile("float", 32, 32, (5, 0, 5), accesses=[{"row": "lane", "col": "step ^ lane", "steps": 3}]),
        [[32], [1]],
    ),
    # Rotated twice, row y begins in bank 2 y.
    "rotation": (
        tile("float", 32, 32, swizzle={"formula": "(x + y) % 32"})
        | {"accesses": [{"row": "lane", "col": "(step + lane) % 32", "steps": 3}]},
        [[2], [1]],
    ),
    "swizzle in a list": (
        tile("float", 32, 32, (5, 0, 5), accesses=[{"offsets": [33 * lane for lane in range(32)]}]),
        [[32], [1]],
    ),
    "an index older than the swizzle": (
        tile("float", 32, 32, (5, 0, 5), accesses=[{"index": "lane * 32"}]),
        [[32], [1]],
    ),
    # As subscripts, pairs of lanes are 512 apart. As logical offsets, they are in rows 0, 1, 64 and 65.
    "storage order": (
        tile("float", 128, 8, major="column", accesses=[{"offset": "lane % 2 * 512 + lane / 2"}]),
        [[16], [2]],
    ),
    # Both can be made conflict-free, but not by the same swizzle.
    "a search": (PADDED_TWICE | {"swizzle": "auto"}, [[1], [1]]),
    "a narrow atom": (tile("half", 128, 64, (2, 3, 3), accesses=LDMATRIX), [[8], [4]]),
    "merged loop": (tile("float", 32, 32, accesses=[{"offset": "lane * 4 + step", "steps": 4}]), [[4], [4]]),
    "formula in bytes": (
        tile("float", 8, 32, swizzle={"offset": "i * 4 ^ (y & 7) << 4"}, accesses=[{"pattern": "row"}]),
        [[4], [1]],
    ),
    "function in bytes": (
        tile("float", 8, 32, accesses=[{"pattern": "row"}])
        | {"layout": "int at(int row, int col) { return (row * 32 + col) * 4; }"},
        [[4], [1]],
    ),
    # On elements it moves 32-byte pieces, of which a row has four for eight rows.
    "triple in bytes": (tile("half", 64, 64, (3, 4, 3), accesses=LDMATRIX), [[8], [4]]),
    # A row is two periods long, so eight rows see only four of the eight XOR values.
    "atom": (tile("half", 64, 128, (3, 3, 3), accesses=LDMATRIX), [[8], [4]]),
    "bytes and atom": (tile("half", 64, 128, (3, 4, 3), accesses=LDMATRIX), [[8], [8], [4]]),
    "order": (tile("int", 32, 128, (0, 5, 7), accesses=[COLUMN]), [[32], [1]]),
    "shape": ({"dtype": "float", "shape": "Shape<_64,_32>", "accesses": [COLUMN]}, [[32], [1]]),
    "shape with namespaces": (
        {"dtype": "half_t", "shape": "cute::Shape<cute::_64, cute::_32>{}", "accesses": [{"col": "lane"}]},
        [[1], [32]],
    ),
    # Rows of 512 bytes all begin in one bank. Rows of 16 bytes fill the banks eight at a time.
    "int4": (tile("int4", 32, 32, accesses=[COLUMN]), [[32], [4]]),
    "two layouts": ({"dtype": "float", "layout": TWO_LAYOUTS, "accesses": [COLUMN]}, [[32], [1]]),
    # The XOR reads bit 6. Offsets 0 and 32 agree in it, and the second stage's 96 and 128 do not.
    "stages": (
        {"dtype": "float", "layout": "Sw<1,0,6> o _0 o (2,32,2):(32,1,96)", "accesses": [{"row": "lane % 2"}]},
        [[2], [1]],
    ),
    # Columns are 128 bytes apart. Each matrix takes eight of them, and a plain load takes four.
    "operand B": (
        tile("tf32", 32, 32, major="column", accesses=[{"op": "ldmatrix.x2", "pattern": "mma.m16n8k8.b"}]),
        [[16], [4]],
    ),
    "printed copy": (tile("float", 1, 128, accesses=[{"copy": SCALAR_COPY}]), [[4], [4]]),
    "merged steps": (tile("float", 1, 128, accesses=[{"offset": "lane * 4 + k", "for": {"k": 4}}]), [[4], [4]]),
    "merged outer loop": (
        tile("float", 1, 256, accesses=[{"index": "lane * 2 + k + j * 64", "for": {"k": 2, "j": 3}}]),
        [[2], [2]],
    ),
    "merged accesses": (
        tile("float", 1, 64, accesses=[{"op": "store", "offset": f"lane * 2 + {k}"} for k in (1, 0)]),
        [[2, 2], [2]],
    ),
    "three loads of four": (
        tile("float", 1, 128, accesses=[{"offset": "lane * 4 + step", "steps": 3}]),
        [[4], [4]],
    ),
    "merged on AMD": (
        tile("float", 1, 128, gpu="gfx942", accesses=[{"offset": "lane * 2 + step", "steps": 2}]),
        [[4], [4]],
    ),
}

CERTAIN = {
    "index": PADDED_TWICE | {"accesses": [{"index": "lane * 33"}]},
    "a diagonal by row and column": PADDED_TWICE | {"accesses": [{"row": "lane", "col": "lane"}]},
    "both readings are conflict-free": PADDED_TWICE | {"accesses": [{"offset": "lane % 2 * 33"}]},
    "an XOR of lanes": tile("float", 32, 32, (5, 0, 5), accesses=[{"row": "lane ^ 1"}]),
    "an atom as wide as the tile": tile("half", 64, 64, (3, 3, 3), accesses=LDMATRIX),
    "a TMA mode": tile("half", 64, 128, swizzle="tma-128b", accesses=LDMATRIX),
    "an index that holds a weak swizzle": tile(
        "float", 32, 32, (2, 0, 5), accesses=[{"index": "lane * 32 + lane % 4"}]
    ),
    "DefaultCopy by name": tile("float", 32, 4, accesses=[{"copy": DEFAULT_COPY}]),
    "a tuple": {"dtype": "float", "shape": "(64, 32)"},
    "a Shape with a major": {"dtype": "float", "shape": "Shape<_64,_32>", "major": "row"},
    "a Shape with a layout": {"dtype": "float", "shape": "Shape<_64,_32>", "layout": "(64,32):(1,64)"},
    "a vector that only one int4 allows": tile("int4", 32, 32, accesses=[COLUMN | {"vector": 1}]),
    "a layout that is named last": {"dtype": "float", "layout": f"{TWO_LAYOUTS}\nPadded"},
    "a conflict whether merged or not": tile(
        "float", 32, 32, accesses=[{"row": "lane", "col": "step", "steps": 4}]
    ),
    "a named instruction": tile(
        "float", 1, 128, accesses=[{"op": "LDS", "offset": "lane * 4 + step", "steps": 4}]
    ),
    "three stores of four": tile(
        "float", 1, 128, accesses=[{"op": "store", "offset": "lane * 4 + step", "steps": 3}]
    ),
}


def wavefronts(record):
    return [access["wavefronts"] for access in record["accesses"]]


@pytest.mark.parametrize("name", AMBIGUOUS)
def test_each_reading_is_counted_and_its_keys_settle_it(name):
    example, expected = AMBIGUOUS[name]
    result = analyze(example)
    record = result.to_dict()
    assert [wavefronts(reading) for reading in record["readings"]] == expected
    assert record["accesses"] == record["readings"][0]["accesses"]
    assert record["fixes"] == []
    assert result.conflict_free == (name == "a search")
    for reading in record["readings"]:
        settled = analyze(example | reading["keys"]).to_dict()
        assert "readings" not in settled
        assert settled["accesses"] == reading["accesses"]


def test_merged_accesses_move_the_same_bytes_in_fewer_instructions():
    for name, instructions in {"merged steps": 1, "merged outer loop": 3, "three loads of four": 1}.items():
        _, merged = analyze(AMBIGUOUS[name][0]).to_dict()["readings"]
        (access,) = merged["accesses"]
        assert (access["instructions"], access["conflicts"]) == (instructions, 0)


@pytest.mark.parametrize("name", CERTAIN)
def test_what_is_certain_has_no_readings(name):
    assert "readings" not in analyze(CERTAIN[name]).to_dict()


def test_a_failed_expect_says_that_there_is_another_reading():
    (fault,) = faults(PADDED_TWICE | {"accesses": [{"offset": "lane * 33", "expect": 1}]})
    assert "2 readings" in fault.message
    (fault,) = faults(PADDED_TWICE | {"accesses": [{"index": "lane * 33", "expect": 2}]})
    assert "readings" not in fault.message


def test_readings_that_agree_get_no_fix_that_would_harm_one():
    # Without the padding, the diagonal stays conflict-free, and two elements of a column do not.
    example = CERTAIN["both readings are conflict-free"]
    assert "none" not in [fix["keys"]["swizzle"] for fix in analyze(example).to_dict()["fixes"]]
    logical = example | {"accesses": [example["accesses"][0] | {"addresses": "logical"}]}
    assert "none" in [fix["keys"]["swizzle"] for fix in analyze(logical).to_dict()["fixes"]]


def test_the_room_of_other_stages_is_not_offered_as_a_saving():
    interleaved = {"dtype": "float", "layout": "(32,32,2):(64,1,32)", "accesses": [{"pattern": "row"}]}
    assert analyze(interleaved).to_dict()["fixes"] == []
    assert analyze(interleaved | {"layout": "(32,32,2):(64,1,2048)"}).to_dict()["fixes"]


def test_a_fix_never_opens_a_second_reading():
    # The column wants padding, under which the offsets of the diagonal look like subscripts.
    example = tile("float", 32, 32, accesses=[{"pattern": "column"}, {"offset": "lane % 16 * 33"}])
    fixes = analyze(example).to_dict()["fixes"]
    assert "padding" in [fix["kind"] for fix in fixes]
    for fix in fixes:
        fixed = analyze(example | fix["keys"]).to_dict()
        assert "readings" not in fixed
        assert sum(access["total"] for access in fixed["accesses"]) == fix["total"]


@pytest.mark.parametrize("first_seed", few(range(0, 1500, 300)))
def test_the_readings_of_generated_triples_match_the_slow_model(first_seed):
    checked = 0
    for seed in range(first_seed, first_seed + 300):
        example = generate.example(seed, largest=32)
        result = attempt(example) if "bits" in example.get("swizzle", ()) else None
        for reading in result.to_dict().get("readings", ()) if result else ():
            stated = example | reading["keys"]
            if "accesses" in reading["keys"]:  # the slow model knows no instruction by its name
                continue
            if stated.pop("unit", None) == "bytes":
                stated["swizzle"] = stated["swizzle"] | {"unit": "bytes"}
            totals = [sum(count for count, _ in costs) for costs in slow_model.all_costs(stated)]
            assert [access["total"] for access in reading["accesses"]] == totals, stated
            checked += 1
    assert checked


def test_the_commands_name_the_readings_and_give_no_verdict(tmp_path):
    path = write(tmp_path, {"twice.yaml": json.dumps(PADDED_TWICE)}) / "twice.yaml"
    lines = cli("analyze", path).splitlines()
    assert ["Reading", "1", "Reading", "2"] in [line.split() for line in lines]
    printed = "\n".join(lines)
    assert "addresses: logical" in printed
    assert 'index: "lane * 33"' in printed
    assert "Swizzle" not in printed
    named, summary = cli("check", tmp_path).splitlines()
    assert named.startswith(f"{path}: this file can be read in 2 ways")
    assert summary == "1 file checked, no errors."
