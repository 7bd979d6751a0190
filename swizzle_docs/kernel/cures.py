"""The cheapest swizzle and the least padding for one array, each applied to the source and run again."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ..engine import IDLE, Ints, Problem
from ..engine.cost import count
from ..engine.solve.triples import candidates
from . import edits
from .edits import Edit, Unfit
from .machine.trace import NOWHERE
from .pricing import Work, by_thread
from .reading import Array, Reading
from .text.files import FACTS
from .uses import Uses, in_any_launch

_SAMPLE = 512  # instructions of each access that rank the candidates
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
        trials = {array: _best(array, offer(reading, array, uses)) for array, uses in curable.items()}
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


def _swizzles(reading: Reading, array: Array, uses: Uses) -> Iterator[_Candidate]:
    anchors = [anchor for anchor in uses.anchors if anchor]
    if None in uses.anchors or any(anchor.before.written in uses.taken for anchor in anchors):
        return  # an address is made in some other way, or a subscript serves other memory too
    unit, line = max(work.rule.unit for work in array.works), reading.gpu.line
    for triple in candidates(array.extent):
        block = 1 << triple.base + triple.bits
        if triple.shift > 0 and unit <= 1 << triple.base and block <= line and array.extent % block == 0:
            with suppress(Unfit):
                if [*edits.forms(anchors, triple)]:
                    write = partial(
                        edits.swizzle, reading.run, reading.reach, array.shared, anchors, triple, array.extent
                    )
                    yield _Candidate(triple.xor(), write, 0)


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
    for extra in range(size, gpu.line + 1, size):
        more = array.extent // pitch * extra
        if used + more <= FACTS["isa"][gpu.isa]["static_bytes"] and not any(extra % each for each in widths):
            write = partial(edits.padding, reading.run, reading.reach, array.shared, extra // size)
            yield _Candidate(partial(_padded, pitch, extra), write, more)


def _padded(pitch: int, extra: int, addresses: Ints) -> Ints:
    return addresses + addresses // pitch * extra


def _ranked(works: Sequence[Work], offered: Iterator[_Candidate]) -> list[_Candidate]:
    """Those that beat the present layout. They come simplest first, and the sort keeps that order among equals."""

    def total(move: Move) -> int:
        found = 0
        for work in works:
            step = len(work.addresses) // _SAMPLE | 1
            rows = work.addresses[::step]
            found += step * int(
                count(np.where(rows == IDLE, IDLE, move(rows)), work.rule).each @ work.times[::step]
            )
        return found

    now = total(lambda addresses: addresses)
    priced = [(found, each) for each in offered if (found := total(each.move)) < now]
    return [each for _, each in sorted(priced, key=lambda pair: pair[0])]


def _best(array: Array, offered: Iterator[_Candidate]) -> list[_Trial]:
    found = []
    for each in _ranked(array.works, offered):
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
