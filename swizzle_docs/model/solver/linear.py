"""Any XOR layout: a linear map over GF(2), built to order.

Two lanes conflict when the XOR of their offsets, their *difference*, changes no bank bit. So a layout is judged by
the differences that it *hides*, sending them wholly above the bank bits. On 4 banks, with a row and a column:

    differences   row 0001 0010 0011     column 0100 1000 1100
    hide 0101     the column's 0100 now looks like 0001, and is seen
    hide 1010     0101, 1010 and their XOR 1111 are hidden, and no lanes have those

The hidden offsets are chosen one at a time, each so that it hides the fewest differences. Two accesses whose lanes
are linear each rule out a proper subspace, and two of those never cover the space, so some offset hides none.
Zhou and others give the idea in "Linear Layouts" (2025). Three can cover it, and other choices are then tried.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

import numpy as np

from ..basics import IDLE, Ints, log2
from ..cost import phases
from ..xor import Xor, inverse, reduced
from .pricing import BUDGET, Search, sample_patterns

_TOP = 20  # the highest bit that an offset can have
Group = tuple[int, int]  # the accesses whose bank bits run from the one bit up to below the other
Differences = dict[Group, tuple[Ints, Ints]]  # and how much each matters


def best_xor(search: Search, enough: int = 0, changing: int = 31) -> Xor | None:
    """The cheapest found, and then the one with the fewest terms. Only the lowest `changing` bits may change."""
    size, storage = (search.tile.storage - 1).bit_length(), search.tile.storage
    changing, differences = min(changing, log2(storage & -storage)), _differences(search)
    unit = max(low for low, _ in differences)
    winner, least = None, (np.inf, 0)
    for lift in dict.fromkeys([(), _lift(search, differences, size, unit) if changing >= unit else ()]):
        lifted = {group: (Xor(lift)(values), weights) for group, (values, weights) in differences.items()}
        gained = 0
        for attempt, hidden in enumerate(_choices(lifted, size, unit, changing)):
            bases = inverse(hidden)
            xor = Xor(tuple(map(Xor(bases), lift)) if lift else bases)
            if (rank := (search.total(xor), len(xor.terms))) < least and search.allows(xor):
                winner, least, gained = xor, rank, attempt
            if least[0] <= max(enough, search.ideal) and (least[1] <= 2 or attempt >= BUDGET["polish"]):
                return winner
            if attempt - gained >= BUDGET["patience"]:
                break
    return winner


def _differences(search: Search) -> Differences:
    """For linear lanes, an instruction takes one more wavefront for each of its differences that is hidden."""
    found, fitting = defaultdict(list), search.tile.dtype.fitting
    for each in sample_patterns(search.distinct):
        offsets, low = each.lanes, log2(fitting(each.rule.unit_bytes))
        phase, units = phases(offsets, each.rule), offsets >> low << low
        together = (phase[:, :, None] == phase[:, None]) & (phase[:, :, None] != IDLE)
        values = units[:, :, None] ^ units[:, None]
        # Lanes that share a unit count once, and each pair has its share of the phase.
        firsts = ~np.tril(together & (values == 0), -1).any(axis=2)
        together &= firsts[:, :, None] & firsts[:, None]
        shares = 64 // np.maximum(together.sum(axis=2), 1) * each.weights[:, None]
        rows, lanes, others = np.nonzero(np.tril(together, -1))
        found[low, log2(fitting(each.rule.bank_row_bytes))].append(
            (values[rows, lanes, others], shares[rows, lanes])
        )
    summed = {}
    for group, parts in found.items():
        values, which = np.unique(np.concatenate([part[0] for part in parts]), return_inverse=True)
        weights = np.bincount(which, np.concatenate([part[1] for part in parts]), len(values)).astype(np.int64)
        heaviest = np.argsort(-weights, kind="stable")[: BUDGET["differences"] // len(found)]
        summed[group] = values[heaviest], weights[heaviest]
    return summed


def _spanned(values: Iterable[int], basis: dict[int, int]) -> dict[int, int]:
    """Adds them to a basis that is kept by each vector's highest bit."""
    for value in values:
        if rest := reduced(value, basis):
            basis[log2(rest)] = rest
    return basis


def _lift(search: Search, differences: Differences, size: int, unit: int) -> tuple[int, ...]:
    """Where wide vectors cover only part of the tile, narrow lanes elsewhere may use the bits inside a vector."""
    low = min(low for low, _ in differences)
    wide = [stored[:, 0] for vector, stored in search.vectors.items() if vector > 1 << low]
    if not wide:
        return ()
    fixed, starts = dict[int, int](), np.concatenate(wide) >> unit << unit
    while (starts := starts[starts != 0]).size:
        top = int(starts.max())
        fixed[log2(top)], starts = top, np.minimum(starts, starts ^ top)
    narrow = (values.tolist() for (own, _), (values, _) in differences.items() if own == low)
    basis = _spanned((value for values in narrow for value in values), dict(fixed))
    free = sorted(bit for bit in basis if bit >= unit and bit not in fixed)
    # Each free difference is sent to a bit that no narrow lane reaches yet; the other vectors of the basis stay.
    targets = dict(zip(free, (bit for bit in range(low, unit) if bit not in basis), strict=False))
    inside = (1 << unit) - 1
    tagged = {bit: each & ~inside for bit, each in basis.items() if bit >= unit}
    tagged |= {bit: basis[bit] ^ 1 << target for bit, target in targets.items()}
    flips = [reduced(1 << bit, tagged) & inside if bit >= unit else 0 for bit in range(size)]
    return tuple(1 << bit ^ flip for bit, flip in enumerate(flips)) if targets else ()


def _choices(differences: Differences, size: int, unit: int, changing: int) -> Iterator[list[int]]:
    """The stored offsets that go to offsets 1, 2, 4 and so on. The first attempt aims at a short expression."""
    lines = sorted(line for _, line in differences)
    narrowest, widest = (min(max(line, unit), size) for line in (lines[0], lines[-1]))
    flips = np.arange(1 << max(min(widest, changing) - unit, 0)) << unit
    highs = [1 << bit for bit in range(narrowest, size)]
    pairs = [a | b for a, b in combinations(highs, 2) if b < 1 << changing]
    offered = np.unique(np.concatenate([*(high ^ flips for high in (0, *highs)), np.array(pairs, np.int64)]))
    order, seed = [*range(widest, size), *range(widest - 1, narrowest - 1, -1)], 1
    for attempt in range(BUDGET["attempts"]):
        # Each is kept modulo what is hidden so far, and for a group also modulo the bits within its unit.
        fresh, chosen, shifts = offered, dict[int, int](), 0
        seen = {group: (offered >> group[0], values >> group[0]) for group, (values, _) in differences.items()}
        for bit in order:
            fits = (fresh != 0) & (offered >> changing == (1 << bit) >> changing)
            hides = sum(_hidden(*seen[group], differences[group][1]) for group in seen if group[1] <= bit)
            tied = np.flatnonzero(fits & (hides == np.where(fits, hides, np.inf).min()))
            seed = seed * 48271 % 2147483647
            at = _plainest(offered, tied, bit, shifts, attempt and seed)
            chosen[bit], shifts = int(offered[at]), shifts | int(offered[at]) % (1 << bit) << _TOP - bit
            fresh = np.minimum(fresh, fresh ^ fresh[at])
            for group, (own, values) in seen.items():
                seen[group] = np.minimum(own, own ^ own[at]), np.minimum(values, values ^ own[at])
        yield _completed(chosen, size)


def _hidden(offered: Ints, values: Ints, weights: Ints) -> Ints:
    """For each offered offset, the weight of the differences that it would hide."""
    order = values.argsort()
    ordered, running = values[order], np.concatenate([[0], np.cumsum(weights[order])])
    found: Ints = running[np.searchsorted(ordered, offered, "right")] - running[np.searchsorted(ordered, offered)]
    return found


def _plainest(offered: Ints, tied: Ints, bit: int, shifts: int, seed: int) -> int:
    """One that keeps its own bit, adds the fewest terms to the expression and flips the fewest bits."""
    flips = offered[tied] ^ 1 << bit
    strays = flips >> bit != 0
    new = flips & ~(shifts >> _TOP - bit)
    rank = strays * 4096 + np.bitwise_count(new).astype(np.int64) * 64 + np.bitwise_count(flips)
    if seed:
        rank = rank // 64 + (offered[tied] + 1) * seed % 8191 % (2 + seed % 64 * (seed % 3))
    return int(tied[rank.argmin()])


def _completed(chosen: dict[int, int], size: int) -> list[int]:
    """The bits below those take themselves where they can, and else a bit that was left without a place."""
    basis = _spanned(chosen.values(), {})
    for own in (True, False):
        for bit in (bit for bit in range(size) if bit not in chosen):
            if unit := next((1 << n for n in ([bit] if own else range(size)) if reduced(1 << n, basis)), 0):
                chosen[bit], basis = unit, _spanned([unit], basis)
    return [chosen[bit] for bit in range(size)]
