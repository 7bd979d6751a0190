"""An access as index code, and the warp-wide instructions that it stands for.

A block of 64 threads that runs `if (tid < 34) load(tile[tid][step])` for two steps, on 32 lanes and 8 columns:

    step 0, warp 0    [0, 8, 16, ... 248]         each lane holds the index of its first element
    step 0, warp 1    [256, 264, IDLE, ... IDLE]
    step 1, warp 0    [1, 9, 17, ... 249]
    step 1, warp 1    [257, 265, IDLE, ... IDLE]

With `tid < 32`, warp 1 would have no active lane, and would issue nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .basics import IDLE, Ints, ceil_div, first_true, int64, log2
from .diagnostics import InputError, under_key
from .expression import Expr, count_terms, evaluate
from .hardware import BankRule, Op
from .layout import Layout
from .tile import Tile

VARIABLES = ("lane", "step", "tid", "warp")
_LANES_AT_ONCE = 1 << 15  # so that memory stays flat, however many steps there are

_Variables = Mapping[str, Ints]  # each variable's value at every *position*: one thread in one step


@dataclass(frozen=True, eq=False)
class Access:
    op: Op
    rule: BankRule
    vector: int  # elements for each lane
    threads: int
    steps: int
    guard: Expr | None  # a thread is idle where this is 0
    # The formulas that name a lane's first element, by the key that gave each: `row` and `col`, or one offset.
    formulas: Mapping[str, Expr]
    keys: Mapping[str, Any]  # the author's own keys
    loops: Mapping[str, range] = field(default_factory=dict)  # outermost first; the steps run through them
    written_for: Layout | None = None  # the layout in which the formulas count, if they are physical
    on_bytes: bool = False  # whether a physical offset counts bytes

    @property
    def warps(self) -> int:
        return ceil_div(self.threads, self.rule.warp_size)

    @property
    def evaluations(self) -> int:
        """The work of `expand`: every term of every formula, for every lane."""
        terms = sum(map(count_terms, self.formulas.values()))
        if self.guard is not None:
            terms += count_terms(self.guard)
        return terms * self.steps * self.threads


@dataclass(frozen=True, eq=False)
class Instructions:
    access: Access
    lanes: Ints  # a row for each instruction, with each lane's index or IDLE
    slots: Ints | None = field(default=None, kw_only=True)  # each instruction's step * warps + warp


def expand(tile: Tile, access: Access) -> Instructions:
    """Runs the access's formulas for every thread and step, and gives logical elements, however they were named.

    Raises InputError where a formula fails, a lane leaves the tile, or no lane is ever active.
    """
    warp_size = access.rule.warp_size
    if not access.op.is_counted:  # one idle instruction, which costs nothing, keeps its place in the list
        return Instructions(access, np.full((1, warp_size), IDLE, np.int64), slots=np.zeros(1, np.int64))

    tids = np.arange(access.threads, dtype=np.int64)
    if access.op.address_lanes:
        tids = tids[tids % warp_size < access.op.address_lanes]
    by_step_and_thread = np.full((access.steps, access.warps * warp_size), IDLE, np.int64)
    steps_at_once = _LANES_AT_ONCE // len(tids)
    for start in range(0, access.steps, steps_at_once):
        steps = np.arange(start, min(start + steps_at_once, access.steps), dtype=np.int64)
        variables = _where_active(access, _variables(access, steps, tids))
        by_step_and_thread[variables["step"], variables["tid"]] = _indices(tile, access, variables)

    lanes = by_step_and_thread.reshape(-1, warp_size)
    is_issued = (lanes != IDLE).any(axis=1)
    if not is_issued.any():
        raise InputError("all-idle", "offsets" if "offsets" in access.formulas else "when")
    issued = lanes if is_issued.all() else lanes[is_issued]  # spares a large copy
    return Instructions(access, issued, slots=int64(np.flatnonzero(is_issued)))


def _variables(access: Access, steps: Ints, tids: Ints) -> _Variables:
    """What a formula can name, for each of these threads in each of these steps."""
    warp_size = access.rule.warp_size
    step = np.repeat(steps, len(tids))
    tid = np.tile(tids, len(steps))
    variables = {"lane": tid & (warp_size - 1), "step": step, "tid": tid, "warp": tid >> log2(warp_size)}
    steps_per_iteration = access.steps
    for name, loop in access.loops.items():
        steps_per_iteration //= len(loop)
        iteration = (step // steps_per_iteration) % len(loop)
        variables[name] = loop.start + iteration * loop.step
    return variables


def _where_active(access: Access, variables: _Variables) -> _Variables:
    """Without the positions that the guard leaves idle."""
    if access.guard is None:
        return variables
    with under_key("when"):
        is_active = evaluate(access.guard, variables) != 0
    return {name: values[is_active] for name, values in variables.items()}


def _indices(tile: Tile, access: Access, variables: _Variables) -> Ints:
    """The index of the first element that each position takes."""
    results = {}
    for key, expr in access.formulas.items():
        with under_key(key):
            results[key] = evaluate(expr, variables)

    layout = access.written_for
    if "row" in results:
        if layout is None:
            return _from_coordinates(tile, access, variables, results["row"], results["col"])
        offsets = layout.stored[_from_coordinates(layout.tile, access, variables, results["row"], results["col"])]
        with under_key("col"):
            return _from_physical_offsets(tile, layout, access, variables, offsets)
    ((key, offsets),) = results.items()
    with under_key(key):
        if layout is None:
            return _from_logical_offsets(tile, access, variables, offsets)
        return _from_physical_offsets(tile, layout, access, variables, offsets)


def _from_coordinates(tile: Tile, access: Access, variables: _Variables, rows: Ints, columns: Ints) -> Ints:
    vector_height = 1 if tile.is_row_major else access.vector
    vector_width = access.vector if tile.is_row_major else 1
    row_is_outside = (rows < 0) | (rows > tile.rows - vector_height)
    column_is_outside = (columns < 0) | (columns > tile.cols - vector_width)
    position = first_true(row_is_outside | column_is_outside)
    if position is not None:
        raise InputError(
            "lane-outside",
            "row" if row_is_outside[position] else "col",
            element=f"({rows[position]}, {columns[position]})",
            **_error_params(tile, access, variables, position),
        )
    return tile.index(rows, columns)


def _from_logical_offsets(tile: Tile, access: Access, variables: _Variables, offsets: Ints) -> Ints:
    """A logical offset is row * cols + column, whatever the major."""
    indices = tile.index(offsets // tile.cols, offsets % tile.cols)
    position = first_true((offsets < 0) | (offsets >= tile.count) | (indices + access.vector > tile.count))
    if position is not None:
        params = _error_params(tile, access, variables, position)
        raise InputError("offset-outside", offset=int(offsets[position]), **params)
    return indices


def _from_physical_offsets(
    tile: Tile, layout: Layout, access: Access, variables: _Variables, subscripts: Ints
) -> Ints:
    """The elements that the layout keeps at these subscripts of its storage, which may count bytes."""
    offsets = tile.dtype.elements_in(subscripts) if access.on_bytes else subscripts
    alignment = tile.dtype.bytes(1) if access.on_bytes else 1
    is_outside = (offsets < 0) | (offsets + access.vector > layout.storage)
    is_unaligned = subscripts % alignment != 0
    held = layout.index_at[np.where(is_outside, 0, offsets)]
    indices = tile.index(*layout.tile.coordinates(held))  # the tile may have another major by now
    is_in_padding = (held == IDLE) | (indices + access.vector > tile.count)
    position = first_true(is_outside | is_unaligned | is_in_padding)
    if position is None:
        return indices

    params = {"index": int(subscripts[position]), **_error_params(tile, access, variables, position)}
    if is_outside[position]:
        length = layout.bytes if access.on_bytes else layout.storage
        raise InputError("index-outside", last=length - 1, **params)
    raise InputError("index-unaligned" if is_unaligned[position] else "index-padding", size=alignment, **params)


def _error_params(tile: Tile, access: Access, variables: _Variables, position: int) -> dict[str, object]:
    """What every error about a lane says: which thread it is, and in which step or iteration."""
    thread_name = "tid" if access.warps > 1 else "lane"
    step_names = list(access.loops) or ["step"]
    where = ", ".join(f"{name} = {variables[name][position]}" for name in (thread_name, *step_names))
    return {"where": where, "vector": access.vector, "tile": tile.name}
