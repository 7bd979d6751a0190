"""Lanes from a thread-value layout: a TiledCopy's, or that of a matrix instruction's fragment.

A TV layout gives thread t and value v an index into a small M by N tile, first axis fastest. That tile is repeated
over the whole. ldmatrix is told where rows begin, so its lane 8j + r gives the address of what register j of
thread 4r will hold.
"""

import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from ...data import FORMAT, LIMITS
from ...model import Expr, Hardware, InputError, Op, Operation, Tile
from ...model.tile import Strided
from ..formulas.parser import NO_NAMES, parse
from ..names import operation
from . import algebra, cute
from .evaluate import Scope
from .syntax import DATA, bracketed, tidied
from .values import Call, Given, Piece, Value

_LABEL = re.compile(r"\b(?:" + "|".join(f"({each})" for each in DATA["copy"].values()) + r")\b\s*[:=]?", re.I)
_PREFIX = re.compile(rf"^[\w /#:.\t]*?(?={_LABEL.pattern})|←.*", re.I | re.M)


class Copy(NamedTuple):
    high: int
    wide: int
    threads: Strided
    values: Strided
    op: Op
    vector: int | None = None  # where the text settles it
    flipped: bool = False  # the tile's rows are its second axis


def read_copy(stated: Mapping[str, Any], tile: Tile, gpu: Hardware) -> Copy:
    """Raises InputError."""
    op = operation(stated.get("op", "load"))
    return _printed(stated["copy"], op, tile) if "copy" in stated else _fragment(stated["pattern"], op, tile, gpu)


def _printed(text: str, op: Op, tile: Tile) -> Copy:
    call = Call("copy", Given(tile.dtype, None, tile.major, None, NO_NAMES))
    lead, *pieces = _LABEL.split(_PREFIX.sub("", text))
    step, parts = len(DATA["copy"]) + 1, dict[str, str]()
    for at in range(0, len(pieces), step):
        label = next(name for name, match in zip(DATA["copy"], pieces[at:], strict=False) if match)
        if label in parts and label != "other":
            raise InputError("copy-form")
        parts[label] = pieces[at + step - 1].strip(" ,;\n")
    if lead.strip() or not parts.keys() >= {"tiler", "tv"}:
        raise InputError("copy-form")

    def value(label: str) -> Value:
        return Scope(call.given).value([each for each in bracketed(tidied(parts[label])) if each.text != "\n"])

    def pair(label: str) -> list[Strided]:
        if len(modes := algebra.rank_modes(cute.plain(call, value(label)))) != 2:
            raise InputError("copy-form")
        return modes

    if "type" in parts:
        stated = re.fullmatch(r"(\d{1,3})b", parts["type"])
        if (bits := int(stated[1]) if stated else call.element(parts["type"]).bits) != tile.dtype.bits:
            raise InputError("layout-type", bits=bits, dtype=tile.dtype.name, own=tile.dtype.bits)
    (down, across), (threads, values) = _tiler(call, value("tiler")), pair("tv")
    high, wide = down.size, across.size
    if algebra.cosize(algebra.joined([threads, values])) > high * wide:
        raise InputError("copy-outside", rows=high, cols=wide)
    order = Strided.of((*down.modes, *((size, stride * high) for size, stride in across.modes)))
    copy = Copy(high, wide, algebra.composed(order, threads), algebra.composed(order, values), op)
    if parts.keys() >= {"source", "target"}:
        op, vector = _atom(pair("source"), pair("target"), op, tile)
        return copy._replace(op=op, vector=vector)
    return _widest(copy, tile)


def _widest(copy: Copy, tile: Tile) -> Copy:
    """With no atom to say, a thread moves what it holds side by side, as far as that is aligned."""
    unit = copy.high if (tile.major == "row") != copy.flipped else 1
    (run, step), *others = copy.values.modes or ((1, unit),)
    if step != unit or len(copy.op.widths) == 1:
        return copy
    steps = (stride // unit for _, stride in (*others, *copy.threads.modes))
    vector = math.gcd(run, tile.dtype.fitting(16), *steps)
    return copy._replace(vector=vector if vector > 1 else None)


def _tiler(call: Call, value: Value) -> list[Strided]:
    """Each of its modes may reorder its axis, but must cover it."""
    given = value if isinstance(value, tuple) else (value,)
    modes = [
        cute.plain(call, each) if isinstance(each, Piece) else Strided(call.number(each, 1), 1) for each in given
    ]
    covering = (Strided.of(tuple(sorted(each.modes, key=lambda mode: mode[1]))) for each in modes)
    if len(modes) not in (1, 2) or any(each.modes not in ((), ((each.size, 1),)) for each in covering):
        raise InputError("copy-tiler")
    return [Strided(1, 0), *modes][-2:]


def _atom(source: list[Strided], target: list[Strided], op: Op, tile: Tile) -> tuple[Op, int | None]:
    """One thread's vector, or else a matrix instruction, which is known by where its thread 1 begins."""
    if source[0].size == 1:
        if op.address_lanes:
            raise InputError("copy-op", op=op.name, stated="load, store")
        return op, source[1].size if source[1].size > 1 else None
    row, register = tile.dtype.fitting(16), tile.dtype.fitting(4)
    for kind, addresses, held in (("ldmatrix", source, target), ("stmatrix", target, source)):
        count, ending = held[1].size // max(register, 1), {register: "", 2 * row: ".trans"}.get(held[0](1))
        if addresses[0].size == 32 and addresses[0](1) == row and count in (1, 2, 4) and ending is not None:
            found = operation(f"{kind}.x{count}{ending}")
            if op.name not in (found.name, "load" if kind == "ldmatrix" else "store", "load"):
                raise InputError("copy-op", op=op.name, stated=found.name)
            return found, None
    raise InputError("copy-atom")


def _fragment(name: str, op: Op, tile: Tile, gpu: Hardware) -> Copy:
    """A is M by K, B is N by K and C is M by N, as in CuTe."""
    match, bits = re.match(FORMAT["patterns"]["fragment"], name), tile.dtype.bits
    assert match
    family, operand, (m, n, k) = match[1], match[5], map(int, match.groups()[1:4])
    if (gpu.isa, gpu.lanes) != (("nvidia", 32) if family == "mma" else ("amd", 64)):
        raise InputError("fragment-gpu", name=name, gpu=gpu.label)
    high, wide = {"a": (m, k), "b": (n, k)}.get(operand, (m, n))
    each = 2 if operand in "cd" else max(32 // bits, 1)  # elements that lie side by side in a thread
    if family == "mma":
        deep = wide // (4 * each)
        known = (m, n) in ((8, 8), (16, 8)) and deep * 4 * each == wide and k in (4, 8, 16, 32, 64)
        known &= deep in ((1,) if m == 8 else (1, 2, 4) if bits == 64 else (1, 2)) and bits <= 64
        known &= (m, k) != (8, 4) or bits == 64  # on halves, that one is Volta's
        threads = Strided((4, 8), (each * high, 1))
        values = Strided((each, high // 8, deep), (high, 8, 4 * each * high))
    elif operand in "ab":
        each = high * wide // 64
        known = (
            m == n in (16, 32)
            and each in (1, 2, 4, 8, 16)
            and each * 64 == high * wide
            and 32 <= each * bits <= 128
        )
        threads, values = Strided((high, 64 // max(high, 1)), (1, each * high)), Strided(each, high)
    else:
        known = m == n in (16, 32) and bits <= 32
        threads, values = Strided((n, 64 // max(n, 1)), (m, 4)), Strided((4, m * n // 256), (1, 8))
    if not known:
        raise InputError("fragment-shape", name=name, dtype=tile.dtype.name)
    # A matrix instruction moves stored rows, which settles which way round the tile is.
    flipped = (op.transposed == (tile.major == "row")) if op.address_lanes else bool(match[6])
    return _widest(Copy(high, wide, threads, values, op, flipped=flipped), tile)


def lanes_of(copy: Copy, tile: Tile, vector: int) -> tuple[int, int, dict[str, Expr]]:
    """The threads, the steps, and each lane's row and column. Raises InputError."""
    rows, cols = (tile.cols, tile.rows) if copy.flipped else (tile.rows, tile.cols)
    if rows % copy.high or cols % copy.wide:
        sizes = (copy.wide, copy.high) if copy.flipped else (copy.high, copy.wide)
        raise InputError("copy-divide", rows=sizes[0], cols=sizes[1], tile=tile.name)
    unit = copy.high if (tile.major == "row") != copy.flipped else 1  # from an element to the next in memory
    count, (thread, value, taken) = copy.values.size, _addressed(copy, tile, vector, unit)
    steps, spare = divmod(count * (rows // copy.high) * (cols // copy.wide), taken)
    if spare:
        raise InputError("copy-short", count=taken, tile=tile.name)
    if copy.threads.size > LIMITS["threads"] or steps > LIMITS["steps"]:
        raise InputError("copy-large", threads=LIMITS["threads"], steps=LIMITS["steps"])
    names: dict[str, Expr] = {name: name for name in ("lane", "step", "tid", "warp")}
    names |= {"t": parse(thread, names), "v": parse(f"step * {taken} + {value}", names)}
    names["at"] = Operation("+", (_expr(copy.threads, names["t"]), _expr(copy.values, names["v"])))
    across = cols // copy.wide
    first = parse(f"at % {copy.high} + v / {count * across} * {copy.high}", names)
    second = parse(f"at / {copy.high} + v / {count} % {across} * {copy.wide}", names)
    return (
        copy.threads.size,
        steps,
        {"row": second, "col": first} if copy.flipped else {"row": first, "col": second},
    )


def _addressed(copy: Copy, tile: Tile, vector: int, unit: int) -> tuple[str, str, int]:
    """Whose value a lane gives the address of, which of its values that is, and how many an instruction takes."""

    def runs(layout: Strided, length: int, step: int, every: int = 1) -> bool:
        return layout.size >= length * every and all(layout(n * every) == n * step for n in range(length))

    # A matrix instruction's layout may also be that of its addresses, as get_layoutS_TV() gives it.
    if runs(copy.values, vector, unit) and copy.values.size % vector == 0:
        return "tid", "0", vector
    register, op = tile.dtype.fitting(4), copy.op
    if op.address_lanes and register and copy.threads.size % 32 == 0 and copy.values.size % register == 0:
        taken, matrix = op.address_lanes // 8 * register, f"lane / 8 * {register}"
        if not op.transposed and runs(copy.values, register, unit) and runs(copy.threads, 4, register * unit):
            return "warp * 32 + lane % 8 * 4", matrix, taken
        if op.transposed and register == 2 and runs(copy.threads, 8, unit, every=4):
            return "warp * 32 + lane % 8 / 2", f"{matrix} + lane % 2", taken
    raise InputError("copy-vector", vector=vector, op=op.name)


def _expr(layout: Strided, number: Expr) -> Expr:
    total: Expr = 0
    below = 1
    for size, stride in layout.modes:
        total = Operation(
            "+", (total, Operation("*", (Operation("%", (Operation("/", (number, below)), size)), stride)))
        )
        below *= size
    return total
