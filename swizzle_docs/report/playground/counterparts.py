"""An access that does the same job as one which the chosen GPU refuses: ds_read_b128 for ldmatrix, and so on.

Candidates are tried from the closest, and one is offered only if the tile can be counted with it.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product
from typing import Any

from ...analysis import load
from ...analysis.tile import TileAnalysis
from ...data import FORMAT
from ...data.words import Translator
from ...formats.examples.files import ExampleError
from ...formats.examples.keys import Keys
from ...formats.fragment_names import parse_fragment
from ...formats.names import MENU, op_named
from ...model import InputError, Op
from ..text import access_name
from .lowering import Json

# The errors that a change of GPU, type or instruction brings on an access that was good.
_MISMATCHES = (
    "foreign-op",
    "missing-op",
    "block-size",
    "fragment-gpu",
    "fragment-shape",
    "copy-vector",
    "copy-divide",
)
_LANE_KEYS = [key for group in FORMAT["placement_keys"] for key in group] + [
    "unit",
    "steps",
    "for",
    "threads",
    "when",
]
_SEARCHES = ("auto", "best")
_WIDEST = 16  # bytes a lane


def counterpart(data: Mapping[str, Any], error: InputError, translate: Translator) -> Json | None:
    """For an error in the form's example: the access's new keys, and the label of the button that takes them."""
    if error.code not in _MISMATCHES or not isinstance(data["accesses"], list):  # the form always gives a list
        return None
    access = data["accesses"][int(error.path[1])]
    bare = _analyse(data, {"offset": 0})
    if bare is None:
        return None
    op = op_named(access.get("op", "load"))
    lanes = {key: access[key] for key in _LANE_KEYS if key in access}
    for op_keys, lane_keys in _candidates(op, lanes, access.get("vector"), bare):
        keys = op_keys | lane_keys
        if analysis := _analyse(data, keys):
            name = access_name(analysis.accesses[0].access, translate)
            block = " × ".join(map(str, keys.get("lanes", ())))
            return {"access": keys, "label": translate("offer.counterpart", name=name, block=block)}
    return None


def _analyse(data: Mapping[str, Any], access: Keys) -> TileAnalysis | None:
    """The tile with this access alone, and with no search for a swizzle."""
    keys = {key: value for key, value in data.items() if not (key == "swizzle" and value in _SEARCHES)}
    with suppress(ExampleError):
        return load.from_data(keys | {"accesses": [access]})
    return None


def _candidates(op: Op, lanes: Keys, vector: object, bare: TileAnalysis) -> Iterator[tuple[Keys, Keys]]:
    """The keys of an instruction, with those of its lanes."""
    fragment = parse_fragment(str(lanes.get("pattern", "")).lower())
    if fragment:
        operand, is_transposed = fragment.operand, fragment.is_transposed
    else:
        operand, is_transposed = "a" if op.is_load else "c", False
    if op.address_lanes:
        is_transposed = op.transposed == bare.tile.is_row_major

    ops = list(_instructions(op, vector, bare))
    if not op.is_counted:  # with no TMA, the lanes copy the tile in
        yield from product(ops, [{"pattern": "row" if bare.tile.is_row_major else "column"}])
    elif fragment or (op.address_lanes and op.isa != bare.gpu.isa):
        if op.is_load and op.isa == "amd" and bare.gpu.isa == "nvidia":
            ops.insert(0, {"op": "ldmatrix.x4" + (".trans" if is_transposed == bare.tile.is_row_major else "")})
        fragments = [{"pattern": name} for name in _fragment_names(operand, is_transposed, bare)]
        yield from product(ops, fragments)
        yield from product(ops, [{"pattern": "column"}])
    else:
        yield from product(
            ops, [_for_this_warp(lanes, op.address_lanes or bare.gpu.lanes) or {"pattern": "column"}]
        )


def _instructions(op: Op, vector: object, bare: TileAnalysis) -> Iterator[Keys]:
    """The instruction itself, then this GPU's own of the same width, and then a plain load or store."""
    kind = "load" if op.is_load else "store"
    width = op.widths[0] if len(op.widths) == 1 else None if op.is_counted else _WIDEST
    own_vector = {"vector": vector} if vector else {}
    yield {"op": op.name} | own_vector
    if width is None:
        yield {"op": kind} | own_vector
    else:
        for other in (op_named(name) for names in MENU.values() for name in names):
            if (other.isa, other.kind, other.widths) == (bare.gpu.isa, kind, (width,)):
                yield {"op": other.name}
                break
    yield {"op": kind}  # a fragment then sets its own width


def _fragment_names(operand: str, is_transposed: bool, bare: TileAnalysis) -> Iterator[str]:
    """This GPU's shapes for the tile's type, those with most bits a lane first."""
    bits = bare.tile.dtype.bits
    suffix = f"{operand}.trans" if is_transposed else operand
    if bare.gpu.isa == "nvidia":
        for row_bits in (256, 128):
            yield f"mma.m16n8k{max(row_bits // bits, 4)}.{suffix}"
        return
    for lane_bits, side in product((128, 64, 32), (16, 32)):
        yield f"mfma.m{side}n{side}k{lane_bits // bits * bare.gpu.lanes // side}.{suffix}"


def _for_this_warp(lanes: Keys, lane_count: int) -> Keys:
    """A block of lanes keeps its width, and takes as many rows as the warp now fills."""
    block = lanes.get("lanes")
    if not isinstance(block, list) or not isinstance(block[-1], int):
        return lanes
    width = min(block[-1], lane_count)
    return lanes | {"lanes": [lane_count // width, width]}
