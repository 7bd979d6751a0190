"""The solver's best swizzle and padding for one array, each applied to the source and run again."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ..engine import DType, Ints, Problem, Tile, Xor, log2
from ..engine.solve import padding
from ..engine.solve.linear import best_xor
from ..engine.solve.pricing import Demand, Search, demand, total_under
from ..engine.solve.triples import candidates
from . import edits
from .edits import Edit, Unfit
from .machine.trace import NOWHERE
from .pricing import by_thread
from .reading import Array, Reading
from .text.files import FACTS
from .uses import Uses, in_any_launch

_TRIES = 2  # of each kind, since each costs a run
Move = Callable[[Ints], Ints]  # from old byte addresses to new


class Cure(NamedTuple):
    kind: str  # swizzle or padding
    edits: list[Edit]
    after: Array
    extra_bytes: int


class _Candidate(NamedTuple):
    move: Move
    write: Callable[[], list[Edit]]
    extra_bytes: int


class _Trial(NamedTuple):
    move: Move
    edits: list[Edit]
    extra_bytes: int


def cures(reading: Reading) -> dict[Array, list[Cure]]:
    """For each array, best first: fewest wavefronts, then least memory."""
    found: dict[Array, list[Cure]] = {array: [] for array in reading.arrays}
    curable = in_any_launch(reading)
    for kind, offer in (("swizzle", _swizzles), ("padding", _paddings)):
        trials = {array: _writable(offer(reading, array, uses)) for array, uses in curable.items()}
        firsts = {array: each[0] for array, each in trials.items() if each}
        # No two arrays' edits touch, so one run can vouch for them all.
        together = _tried(reading, firsts) if len(firsts) > 1 else {}
        for array in firsts:
            for trial in trials[array][: 1 if together else None]:
                after = (together or _tried(reading, {array: trial})).get(array)
                if after and after.total <= array.total and after.merged_total < array.merged_total:
                    found[array].append(Cure(kind, trial.edits, after, trial.extra_bytes))
                    break
    for each in found.values():
        each.sort(key=lambda cure: (cure.after.merged_total, cure.extra_bytes))
    return found


def patched(reading: Reading, written: Sequence[Edit]) -> Reading:
    files = reading.launch.files
    if (text := edits.applied(files, written)) not in reading.variants:
        reading.variants[text] = Reading(replace(reading.launch, files=files.with_main(text)))
    return reading.variants[text]


def _as_bytes(array: Array, pitch: int) -> tuple[Tile, list[Demand]]:
    """The array as the solver takes it."""
    demands = [demand(work.rule, work.rule.width, work.addresses, work.times) for work in array.works]
    return Tile(DType("char", 8), array.extent // pitch, pitch, pitch), demands


def _swizzles(reading: Reading, array: Array, uses: Uses) -> Iterator[_Candidate]:
    """The solver's triples and XORs, as far as the subscripts can hold them. A triple wins a tie."""
    anchors = [anchor for anchor in uses.anchors if anchor]
    if None in uses.anchors or any(anchor.before.written in uses.taken for anchor in anchors):
        return  # an address is made in some other way, or a subscript serves other memory too
    unit, line = max(work.rule.unit for work in array.works), reading.gpu.line
    search = Search(*_as_bytes(array, array.extent))

    def fits(xor: Xor) -> bool:
        block = 1 << xor.changed.bit_length()
        if not xor.terms or (xor.changed | xor.read) % unit or block > line or array.extent % block:
            return False
        with suppress(Unfit):
            return bool([*edits.forms(anchors, xor)])
        return False

    offered = sorted(filter(fits, (triple.xor() for triple in candidates(array.extent))), key=search.total)
    if not offered or search.total(offered[0]) > search.ideal:
        widths = sorted({line, *(min(anchor.row.unit, line) for anchor in anchors if anchor.row)})
        found = (best_xor(search, changing=log2(width)) for width in widths)
        offered = sorted([*offered, *(xor for xor in found if xor and fits(xor))], key=search.total)
    for xor in offered:
        if search.total(xor) < search.total(Xor(())):
            yield _Candidate(
                xor,
                partial(edits.swizzle, reading.run, reading.reach, array.shared, anchors, xor, array.extent),
                0,
            )


def _paddings(reading: Reading, array: Array, uses: Uses) -> Iterator[_Candidate]:
    type, gpu = array.shared.type, reading.gpu
    while type.kind == "array" and type.of.kind == "array" and type.of.of.kind == "array":
        type = type.of
    if array.shared.dynamic or type.kind != "array" or type.of.kind != "array":
        return
    pitch, size = type.of.size, type.of.of.size
    if not uses.fixed and not all(each and each.row and each.row.unit == pitch for each in uses.anchors):
        return
    widths = [work.rule.width for work in array.works]
    widths += [] if uses.fixed else [each.span for each in uses.anchors if each]
    used = sum(each.shared.type.size for each in reading.arrays if not each.shared.dynamic)
    (tile, demands), room = _as_bytes(array, pitch), FACTS["isa"][gpu.isa]["static_bytes"] - used
    among = [
        n
        for n in range(size, gpu.line + 1, size)
        if tile.rows * n <= room and not any(n % each for each in widths)
    ]
    least = padding.least_padding(tile, demands, among)
    for extra in dict.fromkeys([*filter(None, [least]), *padding.ranked(tile, demands, among)]):
        if total_under(tile, demands, partial(_padded, pitch, extra)) >= array.merged_total:
            return
        write = partial(edits.padding, reading.run, reading.reach, array.shared, extra // size)
        yield _Candidate(partial(_padded, pitch, extra), write, tile.rows * extra)


def _padded(pitch: int, extra: int, addresses: Ints) -> Ints:
    return addresses + addresses // pitch * extra


def _writable(offered: Iterator[_Candidate]) -> list[_Trial]:
    found = []
    for each in offered:
        with suppress(Unfit):
            found.append(_Trial(each.move, each.write(), each.extra_bytes))
        if len(found) == _TRIES:
            break
    return found


def _tried(reading: Reading, trials: Mapping[Array, _Trial]) -> dict[Array, Array]:
    """The arrays after the edits, if every byte of every access moved as meant and nothing else did."""
    try:
        again = patched(reading, [edit for trial in trials.values() for edit in trial.edits])
    except Problem:
        return {}
    old, new, moves = reading.run.trace, again.run.trace, {array.shared: trials[array].move for array in trials}
    if (len(old.sites), len(old.remarks), len(reading.arrays)) != (
        len(new.sites),
        len(new.remarks),
        len(again.arrays),
    ):
        return {}
    for before, after in zip(old.sites.values(), new.sites.values(), strict=True):
        wanted = [*before.patterns]
        if wanted and before.array and (move := moves.get(before.array)):
            threads, last = by_thread(wanted), (before.width or 1) - 1
            if ((move(threads + last) - move(threads) != last) & (threads != NOWHERE)).any():
                return {}
            wanted = [*map(bytes, np.where(threads == NOWHERE, NOWHERE, move(threads)).astype(np.int32))]
        if wanted != [*after.patterns] or bool(before.doubt) != bool(after.doubt):
            return {}
    return {before: after for before, after in zip(reading.arrays, again.arrays, strict=True) if after.complete}
