"""What each site of a run costs, as written and where the compiler may merge its neighbours with it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..data import LIMITS
from ..engine import IDLE, Cost, Hardware, Ints, Rule
from ..engine.basics import ceil_div
from ..engine.cost import count
from .machine.ctype import Doubt
from .machine.trace import NOWHERE, Site, Trace

Passes = Mapping[bytes, int]  # each thread's address, and how often the block took them
_TURN = 1024  # a whole number of turns round the banks of any GPU


def by_thread(patterns: Iterable[bytes]) -> Ints:
    return np.stack([np.frombuffer(each, np.int32) for each in patterns]).astype(np.int64)


class Work:
    """Passes of a block, as instructions of its warps."""

    def __init__(self, passes: Passes, rule: Rule) -> None:
        threads, size = by_thread(passes), len(rule.phase)
        warps, active = ceil_div(threads.shape[1], size), threads != NOWHERE
        self.rule, self.low, self.high = rule, int(threads[active].min()), int(threads.max()) + rule.width
        self.threads = np.where(active, threads - min(self.low // _TURN * _TURN, 0), IDLE)
        rows = np.pad(self.threads, ((0, 0), (0, warps * size - threads.shape[1])), constant_values=IDLE)
        issued = np.flatnonzero((rows.reshape(-1, size) != IDLE).any(axis=1))
        self.addresses: Ints = rows.reshape(-1, size)[issued]
        self.warps: Ints = issued % warps
        self.times: Ints = np.array([*passes.values()])[issued // warps]

    @cached_property
    def cost(self) -> Cost:
        return count(self.addresses, self.rule)

    @property
    def total(self) -> int:
        return int(self.cost.each @ self.times)

    @property
    def conflicts(self) -> int:
        return self.total - int(self.cost.each_ideal @ self.times)


class Priced(NamedTuple):
    """A site with its work, or with the reason why that is not known."""

    site: Site
    passes: Passes
    work: Work | None
    doubt: Doubt | None

    @property
    def where(self) -> tuple[str, int]:
        return self.site.node.where

    @property
    def array(self) -> str | None:
        return self.site.array.name if self.site.array else None


def price(trace: Trace, gpu: Hardware) -> list[Priced]:
    """The sites that some thread reaches, in the order in which it does."""
    trace.tally.settle()
    sites, times = (site for site in trace.sites.values() if site.reached), trace.tally.passes
    return [_priced(site, {each: times[site, each] for each in site.patterns}, gpu) for site in sites]


def _priced(site: Site, passes: Passes, gpu: Hardware) -> Priced:
    rule = gpu.rules.get((site.op.kind, site.width or 0))
    if site.doubt or not rule:
        return Priced(site, passes, None, site.doubt or Doubt("unmodelled", (site.op.name,)))
    work = Work(passes, rule)
    if work.high - min(work.low, 0) > LIMITS["elements"] - _TURN:
        return Priced(site, passes, None, Doubt("far"))
    if (work.addresses[work.addresses != IDLE] % rule.width).any():
        return Priced(site, passes, None, Doubt("misaligned", (str(rule.width),)))
    return Priced(site, passes, work, None)


class Merged(NamedTuple):
    parts: list[Priced]
    work: Work


def merged(sites: Iterable[Priced], gpu: Hardware) -> Iterator[Merged]:
    """Plain loads or stores, between two barriers, in which each thread takes every part of an aligned vector."""
    alike = defaultdict(list)
    for each in sites:
        site = each.site
        if each.work and site.array and not site.array.volatile and site.node.kind != "gnu_asm_expression":
            alike[site.array, site.op.kind, each.work.rule.width, site.stretch].append(each)
    for (_, kind, narrow, _), rest in alike.items():
        for width in (16, 8):
            if width > narrow and (kind, width) in gpu.rules and (found := _runs(rest, narrow, width)):
                yield Merged(found[0], Work(found[1], gpu.rules[kind, width]))
                rest = [each for each in rest if all(each is not part for part in found[0])]


def _runs(sites: list[Priced], narrow: int, width: int) -> tuple[list[Priced], Passes] | None:
    """A site joins only if every pass of it does, since the compiler gives it one instruction for them all."""
    heads: dict[Site, dict[tuple[bytes, int], int]] = {}
    for each in sites:
        threads = by_thread(each.passes)
        part = threads.max(axis=1, keepdims=True) % width
        if ((threads % width == part) | (threads == NOWHERE)).all():
            firsts = np.where(threads == NOWHERE, NOWHERE, threads - part).astype(np.int32)
            keys = zip(map(bytes, firsts), part.ravel().tolist(), strict=True)
            heads[each.site] = dict(zip(keys, each.passes.values(), strict=True))
    while heads:
        taken = {key: times for keys in heads.values() for key, times in keys.items()}
        whole = {head for head, _ in taken if all((head, part) in taken for part in range(0, width, narrow))}
        if not (broken := [site for site, keys in heads.items() if any(head not in whole for head, _ in keys)]):
            passes = {head: times for (head, part), times in taken.items() if not part}
            return [each for each in sites if each.site in heads], passes
        heads = {site: keys for site, keys in heads.items() if site not in broken}
    return None
