"""An access as index code, and the warp-wide instructions that it stands for.

A block of 64 threads that runs `if (tid < 34) load(tile[tid][step])` for two steps, on 32 lanes and 8 columns:

    step 0, warp 0    [0, 8, 16, ... 248]         each lane holds the index of its first element
    step 0, warp 1    [256, 264, IDLE, ... IDLE]
    step 1, warp 0    [1, 9, 17, ... 249]
    step 1, warp 1    [257, 265, IDLE, ... IDLE]

With `tid < 32`, warp 1 would have no active lane, and would issue nothing.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .basics import IDLE, Ints, ceil_div, first, log2
from .diagnostics import InputError, under_key
from .expression import Expr, evaluate, fold
from .hardware import BankRule, Op
from .layout import Layout
from .tile import Tile

VARIABLES = ("lane", "step", "tid", "warp")


@dataclass(frozen=True, eq=False)
class Access:
    op: Op
    rule: BankRule
    vector: int  # elements for each lane
    threads: int
    steps: int
    guard: Expr | None
    index: Mapping[
        str, Expr
    ]  # by the key that gave each: `row` and `col`, a logical offset, or `index` in storage
    keys: Mapping[str, Any]  # the author's own keys
    loops: Mapping[str, range] = field(default_factory=dict)  # outermost first; the steps run through them
    on_bytes: bool = False  # of `index`

    @property
    def warps(self) -> int:
        return ceil_div(self.threads, len(self.rule.phase_of_lane))

    @property
    def evaluations(self) -> int:
        """The work of `expand`: every term of every formula, for every lane."""
        formulas = [*self.index.values(), *([] if self.guard is None else [self.guard])]
        terms = sum(fold(each, lambda _: 1, lambda _, sizes: 1 + sum(sizes)) for each in formulas)
        return terms * self.steps * self.threads


@dataclass(frozen=True, eq=False)
class Instructions:
    access: Access
    lanes: Ints  # a row for each instruction
    slots: Ints | None = field(default=None, kw_only=True)  # each one's step * warps + warp


def expand(tile: Tile, access: Access, layout: Layout | None = None) -> Instructions:
    """Only `index` needs the layout, which says what element is kept at a place.

    Raises InputError where a formula fails, a lane leaves the tile, or no lane is ever active.
    """
    size = len(access.rule.phase_of_lane)
    if not access.op.is_counted:  # one idle instruction, which costs nothing, keeps its place in the list
        return Instructions(access, np.full((1, size), IDLE), slots=np.zeros(1, np.int64))
    tids = np.arange(access.threads)
    tids = tids[tids % size < (access.op.address_lanes or size)]
    lanes = np.full((access.steps, access.warps * size), IDLE, np.int64)
    batch = (1 << 15) // len(tids)  # steps at a time, so that memory stays flat
    for at in range(0, access.steps, batch):
        steps = np.arange(at, min(at + batch, access.steps))
        step, tid = np.repeat(steps, len(tids)), np.tile(tids, len(steps))
        values = {"lane": tid & (size - 1), "step": step, "tid": tid, "warp": tid >> log2(size)}
        inner = access.steps
        for name, loop in access.loops.items():
            inner //= len(loop)
            values[name] = loop.start + step // inner % len(loop) * loop.step
        if access.guard is not None:
            with under_key("when"):
                active = evaluate(access.guard, values) != 0
            values = {name: each[active] for name, each in values.items()}
        lanes[values["step"], values["tid"]] = _indices(tile, access, values, layout)
    lanes = lanes.reshape(-1, size)
    issued = (lanes != IDLE).any(axis=1)
    if not issued.any():
        raise InputError("all-idle", "offsets" if "offsets" in access.index else "when")
    return Instructions(access, lanes if issued.all() else lanes[issued], slots=np.flatnonzero(issued))


def _indices(tile: Tile, access: Access, values: Mapping[str, Ints], layout: Layout | None) -> Ints:
    found, vector = {}, access.vector
    for key, expr in access.index.items():
        with under_key(key):
            found[key] = evaluate(expr, values)

    def params(at: int) -> dict[str, object]:
        names = ["tid" if access.warps > 1 else "lane", *(access.loops or ["step"])]
        where = ", ".join(f"{name} = {values[name][at]}" for name in names)
        return {"where": where, "vector": vector, "tile": tile.name}

    if layout and "index" in found:
        with under_key("index"):
            return _kept_at(layout, found["index"], access, params)
    if "row" not in found:
        ((key, offsets),) = found.items()
        index = tile.index(offsets // tile.cols, offsets % tile.cols)
        if (at := first((offsets < 0) | (offsets >= tile.count) | (index + vector > tile.count))) is not None:
            raise InputError("offset-outside", key, offset=int(offsets[at]), **params(at))
        return index
    y, x = found["row"], found["col"]
    high, wide = (1, vector) if tile.major == "row" else (vector, 1)
    bad_row = (y < 0) | (y > tile.rows - high)
    if (at := first(bad_row | (x < 0) | (x > tile.cols - wide))) is not None:
        raise InputError(
            "lane-outside", "row" if bad_row[at] else "col", element=f"({y[at]}, {x[at]})", **params(at)
        )
    return tile.index(y, x)


def _kept_at(layout: Layout, places: Ints, access: Access, params: Callable[[int], dict[str, object]]) -> Ints:
    dtype = layout.tile.dtype
    offsets, size = (dtype.fitting(places), dtype.bytes(1)) if access.on_bytes else (places, 1)
    outside = (offsets < 0) | (offsets + access.vector > layout.storage)
    index = layout.index_at[np.where(outside, 0, offsets)]
    if (
        at := first(outside | (places % size != 0) | (index == IDLE) | (index + access.vector > layout.tile.count))
    ) is None:
        return index
    told = {"index": int(places[at]), **params(at)}
    if outside[at]:
        raise InputError("index-outside", last=(layout.bytes if access.on_bytes else layout.storage) - 1, **told)
    raise InputError("index-unaligned" if places[at] % size else "index-padding", size=size, **told)
