"""A site's addresses as the instructions that the block's warps issue, and their cost."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..data import LIMITS
from ..model import IDLE, BankRule, Cost, Hardware, Ints, Schedule
from ..model.basics import ceil_div
from ..model.cost import cost_of_addresses
from ..model.schedule import schedule_addresses
from .diagnostics import Cause, UnknownReason
from .records import INACTIVE, AccessSite

_BANK_PERIOD = 1024  # a shift by a multiple of this many bytes changes no bank, on any GPU


class WarpAccesses:
    """Takes a site's `addresses` and `counts`. A warp with no active lane issues no instruction."""

    def __init__(self, addresses: Ints, counts: Ints, rule: BankRule) -> None:
        self.rule = rule
        is_active = addresses != INACTIVE
        self.lowest = int(addresses[is_active].min())
        self.end = int(addresses.max()) + rule.width

        # The model takes no negative address, and a stray access may have one.
        shift = -min(self.lowest // _BANK_PERIOD * _BANK_PERIOD, 0)
        self.by_thread: Ints = np.where(is_active, addresses + shift, IDLE)

        lanes = len(rule.phase_of_lane)
        threads = addresses.shape[1]
        warp_count = ceil_div(threads, lanes)
        whole_warps = np.pad(self.by_thread, ((0, 0), (0, warp_count * lanes - threads)), constant_values=IDLE)
        by_warp = whole_warps.reshape(-1, lanes)
        issued = np.flatnonzero((by_warp != IDLE).any(axis=1))
        # Each of these has an entry for each distinct instruction.
        self.addresses: Ints = by_warp[issued]
        self.warps: Ints = issued % warp_count
        self.patterns: Ints = issued // warp_count
        self.counts: Ints = counts[self.patterns]

    @cached_property
    def cost(self) -> Cost:
        return cost_of_addresses(self.addresses, self.rule)

    @property
    def instructions(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def total(self) -> int:
        return int(self.cost.instruction_wavefronts @ self.counts)

    @cached_property
    def conflicts(self) -> int:
        return self.total - int(self.cost.instruction_ideals @ self.counts)

    @property
    def representative_warp(self) -> int:
        return int(self.warps[self.cost.representative])

    @cached_property
    def representative(self) -> Schedule:
        """How the banks serve the instruction that best shows the cost."""
        return schedule_addresses(self.addresses[self.cost.representative], self.rule)


class SiteCost(NamedTuple):
    """A site with its instructions, or else with the reason why it has no count."""

    site: AccessSite
    warps: WarpAccesses | None
    unknown: UnknownReason | None
    readings: tuple[tuple["SiteCost", ...], ...] = ()

    @property
    def buffer_name(self) -> str | None:
        return self.site.buffer.name if self.site.buffer else None

    @property
    def conflicts(self) -> int:
        return self.warps.conflicts if self.warps else 0

    @property
    def is_bulk(self) -> bool:
        """Such an access is listed with no count, and the answer is complete without it."""
        return self.unknown is not None and self.unknown.cause is Cause.BULK_ACCESS

    @property
    def is_complete(self) -> bool:
        return self.warps is not None and not self.site.varies

    @property
    def first_reading(self) -> tuple["SiteCost", ...]:
        """For where one number must be given: the site itself, unless it has several readings."""
        return self.readings[0] if self.readings else (self,)


def site_cost(site: AccessSite, gpu: Hardware) -> SiteCost:
    if site.unknown:
        readings = tuple(
            tuple(site_cost(alternative, gpu) for alternative in reading) for reading in site.readings
        )
        return SiteCost(site, None, site.unknown, readings)
    rule = gpu.rules.get((site.op.kind, site.width or 0))
    if rule is None:
        return SiteCost(site, None, UnknownReason(Cause.UNMODELLED_INSTRUCTION, (site.op.name,)))
    warps = WarpAccesses(site.addresses, site.counts, rule)
    if warps.end - min(warps.lowest, 0) > LIMITS["elements"] - _BANK_PERIOD:
        return SiteCost(site, None, UnknownReason(Cause.FAR_ADDRESS))
    if (warps.addresses[warps.addresses != IDLE] % rule.width).any():
        return SiteCost(site, None, UnknownReason(Cause.MISALIGNED, (str(rule.width),)))
    return SiteCost(site, warps, None)
