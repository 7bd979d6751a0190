"""An access's keys, lowered to index code: sweeps and lists of offsets become formulas too."""

import math
from collections.abc import Mapping
from typing import Any

from ..data import FORMAT
from ..model import IDLE, Access, BankRule, DType, Expr, Hardware, InputError, Op, Operation, Tile, under_key
from ..model.basics import ceil_div
from .formulas import block
from .formulas.parser import NO_NAMES, Let, parse
from .names import operation

_NAMES = {"lane": "lane", "step": "step"}
_Code = tuple[int, Expr | None, dict[str, Expr]]  # steps, guard and index


def placing(stated: Mapping[str, Any]) -> str:
    """The way in which an access places its lanes: a sweep's name, fragment, copy, offsets, formula or matrix."""
    if pattern := stated.get("pattern"):
        return "fragment" if "." in pattern else str(pattern)
    by_formula = stated.keys() & {"row", "col", "offset", "index"}
    return next((key for key in ("copy", "offsets") if key in stated), "formula" if by_formula else "matrix")


def is_addressed(stated: Mapping[str, Any]) -> bool:
    """Whether the author gave the addresses, which may then hold a swizzle of their own."""
    return placing(stated) in ("formula", "offsets")


def lower_access(stated: Mapping[str, Any], tile: Tile, gpu: Hardware, let: Let = NO_NAMES) -> Access:
    """From checked keys. Raises InputError where they do not suit this tile or this GPU."""
    if placing(stated) in ("copy", "fragment"):
        return _copied(stated, tile, gpu)
    op = operation(stated.get("op", "load"))
    if not op.is_counted:
        return Access(
            op, _rule(op._replace(kind="load"), None, tile.dtype, gpu), 1, gpu.lanes, 1, None, {}, stated
        )
    rule = _rule(op, stated.get("vector"), tile.dtype, gpu)
    vector = tile.dtype.fitting(rule.width)
    sizes = block.block_of(stated, gpu.lanes, let)
    loops = block.loops_of(stated, block.constants(gpu.lanes, sizes), let)
    if placing(stated) == "formula":
        code = _formulas(stated, block.variables(gpu.lanes, sizes), let, loops)
    elif "offsets" in stated:
        code = _listed(stated["offsets"], gpu)
    else:
        code = _sweep(stated, tile, vector, op.address_lanes or gpu.lanes)
    return Access(op, rule, vector, math.prod(sizes), *code, stated, loops, on_bytes="unit" in stated)


def _copied(stated: Mapping[str, Any], tile: Tile, gpu: Hardware) -> Access:
    from .paste import copies

    key = "copy" if "copy" in stated else "pattern"
    with under_key(key):
        copy = copies.read_copy(stated, tile, gpu)
    rule = _rule(copy.op, stated.get("vector", copy.vector), tile.dtype, gpu)
    vector = tile.dtype.fitting(rule.width)
    with under_key(key):
        threads, steps, index = copies.lanes_of(copy, tile, vector)
    return Access(copy.op, rule, vector, threads, steps, None, index, stated)


def _rule(op: Op, vector: int | None, dtype: DType, gpu: Hardware) -> BankRule:
    params = {"op": op.name, "gpu": gpu.label}
    if op.isa not in (None, gpu.isa):
        raise InputError("foreign-op", "op", **params)
    widths = sorted(width for kind, width in gpu.rules if kind == op.kind and width in (op.widths or [width]))
    if not widths:
        raise InputError("missing-op", "op", **params)
    rules = {dtype.fitting(width): gpu.rules[op.kind, width] for width in widths if dtype.fitting(width)}
    if not rules:
        raise InputError("element-width", "op", width=widths[-1], dtype=dtype.name, **params)
    if len(op.widths) == 1:
        (stated,) = rules
        if vector not in (None, stated, op.address_lanes and 1):
            raise InputError(
                "matrix-vector" if op.address_lanes else "op-vector",
                "vector",
                width=widths[0],
                vector=stated,
                **params,
            )
        return rules[stated]
    vector = vector or dtype.fitting(dtype.bytes(1))  # no instruction moves less than a byte
    if vector not in rules:
        sizes = {"widths": ", ".join(map(str, widths)), "choices": ", ".join(map(str, rules))}
        raise InputError("vector-width", "vector", width=f"{vector * dtype.bits / 8:g}", **sizes)
    return rules[vector]


def _formulas(
    stated: Mapping[str, Any], variables: Mapping[str, Expr], let: Let, loops: Mapping[str, range]
) -> _Code:
    def parsed(key: str) -> Expr:
        return parse(stated.get(key, "0"), variables, let, loops)

    keys = [key for key in ("offset", "index") if key in stated] or ["row", "col"]
    steps = stated.get("steps", math.prod(map(len, loops.values())))
    return steps, parsed("when") if "when" in stated else None, {key: parsed(key) for key in keys}


def _listed(offsets: list[int | None], gpu: Hardware) -> _Code:
    if len(offsets) != gpu.lanes:
        raise InputError("offsets-length", "offsets", count=len(offsets), lanes=gpu.lanes, gpu=gpu.label)
    listed = Operation("[]", ("lane", *(IDLE if offset is None else offset for offset in offsets)))
    return 1, Operation("!=", (listed, IDLE)), {"offsets": listed}


def _sweep(stated: Mapping[str, Any], tile: Tile, vector: int, count: int) -> _Code:
    if tile.inner % vector:
        raise InputError("sweep-ragged", "vector", length=tile.inner, vector=vector)
    pattern = placing(stated)
    high, wide = stated.get("lanes") or (min(count, 16), ceil_div(count, 16))
    if high * wide != count:
        raise InputError("block-size", "lanes", count=high * wide, lanes=count)
    # A matrix sweep sees lines as its rows, whichever the major.
    order = 1 if tile.major == "row" or pattern == "matrix" else -1
    rows, cols = (tile.outer, tile.inner // vector)[::order]
    across = ceil_div(cols, wide)
    sizes = {"rows": rows, "cols": cols, "n": count, "high": high, "wide": wide, "across": across}
    y, x = (parse(text.format(**sizes), _NAMES) for text in FORMAT["sweeps"][pattern])
    steps = ceil_div(rows * cols, count) if pattern in ("row", "column") else ceil_div(rows, high) * across
    inside = Operation("&", (Operation("<", (y, rows)), Operation("<", (x, cols))))
    line, along = (y, x)[::order]
    place = (line, Operation("*", (along, vector)))[:: 1 if tile.major == "row" else -1]
    return steps, inside if steps * count > rows * cols else None, dict(zip(("row", "col"), place, strict=True))
