"""Holds the source reader to nvcc: each kernel is counted from its source, and from its machine code.

    python -m tests.frontends.agreement [--first SEED] [--count N]

A site is a line's loads or its stores, and its verdict is whether any of them conflicts. Where one reader has no
instruction on a line, its verdict there is "free". A site with two readings, or with no count, does not agree.

nvcc's line table puts a load that it has moved on the line of whatever comes before. So an instruction whose line
does not access its bytes is put on the nearest line that does. The report says how many verdicts that changes.
"""

import argparse
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from swizzle_docs.analysis import load
from swizzle_docs.trace import INACTIVE, KernelProfile, SiteCost
from swizzle_docs.trace.warps import site_cost
from tests.frontends.host import direction, read
from tests.frontends.realistic import HEADERS, Kernel, generate
from tests.helpers import ATLAS
from tests.sass.machine_code import ARCHITECTURES, kernels_of, profile_of

REQUIRED_SHARE = 0.98
_KERNELS_IN_A_FILE = 50  # since each call of nvcc takes over a second
_ATLAS_ARGUMENTS = {"N": 128, "n": 64, "K": 128}

Launch = tuple[str, Sequence[int], Mapping[str, int]]  # a kernel's name, its block and its arguments
Site = tuple[int, str]  # a line, and "load" or "store"


class Verdict(StrEnum):
    """A line has the last of these that any of its accesses has."""

    FREE = "free"
    TWO_READINGS = "two readings"
    UNCOUNTED = "no count"
    CONFLICT = "conflict"


class Comparison(NamedTuple):
    kernel: str
    architecture: str
    site: Site
    source: Verdict
    compiled: Verdict
    by_line_table: Verdict  # with each instruction left on the line that nvcc gives it

    @property
    def agrees(self) -> bool:
        return self.source is self.compiled and self.source in (Verdict.FREE, Verdict.CONFLICT)

    @property
    def hides_a_conflict(self) -> bool:
        return self.source is Verdict.FREE and self.compiled is Verdict.CONFLICT


def compiled_profiles(
    folder: Path, source: str, architecture: str, launches: Sequence[Launch]
) -> list[KernelProfile]:
    """With one call of nvcc."""
    kernels = kernels_of(folder, source, architecture)
    profiles = []
    for name, block, arguments in launches:
        parameters = _parameter_names(source, name)
        numbers = {f"arg{index}": arguments[each] for index, each in enumerate(parameters) if each in arguments}
        profiles.append(profile_of(kernels[name], block, source, **numbers))
    return profiles


def _parameter_names(source: str, kernel: str) -> list[str]:
    return re.findall(r"(\w+)[,)]", re.search(rf"void {kernel}(\(.*?\))", source)[1])


def _verdict(cost: SiteCost) -> Verdict:
    if cost.warps:
        return Verdict.CONFLICT if cost.conflicts else Verdict.FREE
    return Verdict.TWO_READINGS if cost.readings else Verdict.UNCOUNTED


def _by_site(placed: Iterable[tuple[int, SiteCost]]) -> dict[Site, Verdict]:
    found: dict[Site, Verdict] = {}
    for line, cost in placed:
        site = line, direction(cost)
        found[site] = max(_verdict(cost), found.get(site, Verdict.FREE), key=[*Verdict].index)
    return found


def _line(cost: SiteCost) -> int:
    return cost.site.location.outermost.line


def _touches_the_same(written: SiteCost, compiled: SiteCost) -> bool:
    """Whether the access in the source takes some of the bytes that each thread of the instruction does."""
    source, machine = written.site, compiled.site
    if direction(written) != direction(compiled) or not (written.warps and source.buffer and machine.buffer):
        return False
    if source.buffer.size and source.buffer.name != machine.buffer.name:
        return False
    is_active = machine.addresses[0] != INACTIVE
    distances = source.addresses[:, is_active] - (machine.addresses[0, is_active] - machine.buffer.base)
    return bool(((distances > -source.width) & (distances < machine.width)).all(axis=1).any())


def _placed_by_address(
    compiled: KernelProfile, written: KernelProfile, offset: int
) -> Iterator[tuple[int, SiteCost]]:
    """Each pattern of the machine code, on the line nearest to nvcc's that accesses its bytes."""
    for cost in compiled.sites:
        stated, site = _line(cost) - offset, cost.site
        if not cost.warps:
            yield stated, cost
            continue
        for addresses, count in zip(site.addresses[:, None], site.counts[:, None], strict=True):
            single = site_cost(replace(site, addresses=addresses, counts=count), compiled.trace.gpu)
            nearest_first = sorted(written.sites, key=lambda each: abs(_line(each) - stated))
            yield next((_line(each) for each in nearest_first if _touches_the_same(each, single)), stated), single


def compare(
    kernels: Sequence[Kernel], folder: Path, architecture: str, head: str = HEADERS
) -> Iterator[Comparison]:
    """Lines are those of the head followed by one kernel."""
    launches = [(kernel.name, kernel.block, kernel.arguments) for kernel in kernels]
    together = head + "".join(kernel.source for kernel in kernels)
    offset = 0
    for kernel, profile in zip(kernels, compiled_profiles(folder, together, architecture, launches), strict=True):
        keys = {"entry": kernel.name, "block": kernel.block, "let": kernel.arguments, "gpu": architecture}
        analysis = read(folder, head + kernel.source, **keys)
        predicted = _by_site((_line(cost), cost) for cost in analysis.profile.sites)
        compiled = _by_site(_placed_by_address(profile, analysis.as_written, offset))
        as_stated = _by_site((_line(cost) - offset, cost) for cost in profile.sites)
        offset += kernel.source.count("\n")
        for site in sorted(predicted | compiled):
            verdicts = (each.get(site, Verdict.FREE) for each in (predicted, compiled, as_stated))
            yield Comparison(f"{kernel.name} ({kernel.family})", architecture, site, *verdicts)


def compare_seeds(seeds: range, folder: Path, architecture: str) -> Iterator[Comparison]:
    for start in range(0, len(seeds), _KERNELS_IN_A_FILE):
        kernels = [*map(generate, seeds[start : start + _KERNELS_IN_A_FILE])]
        yield from compare(kernels, folder, architecture)


def compare_atlas(folder: Path, architecture: str) -> Iterator[Comparison]:
    for analysis in map(load.from_path, ATLAS):
        source = analysis.files.path.read_text()
        lacks_an_instruction = architecture == "sm_80" and "stmatrix" in source
        if analysis.gpu.isa == "nvidia" and not lacks_an_instruction:
            parameters = _parameter_names(source, analysis.name)
            arguments = {name: value for name, value in _ATLAS_ARGUMENTS.items() if name in parameters}
            kernel = Kernel(analysis.name, "atlas", source, analysis.trace.block, arguments)
            yield from compare([kernel], folder, architecture, head="")


def meets_the_target(comparisons: Sequence[Comparison]) -> bool:
    agreeing = sum(each.agrees for each in comparisons)
    return agreeing >= REQUIRED_SHARE * len(comparisons) and not any(each.hides_a_conflict for each in comparisons)


def report(comparisons: Sequence[Comparison]) -> str:
    differing = [each for each in comparisons if not each.agrees]
    lines = [
        f"{kernel} {architecture} line {line} {op}: source {source}, compiled {compiled}"
        for kernel, architecture, (line, op), source, compiled, _ in differing
    ]
    for architecture in (*ARCHITECTURES, "all"):
        if agreements := [each.agrees for each in comparisons if architecture in (each.architecture, "all")]:
            share = sum(agreements) / len(agreements)
            lines.append(f"{architecture}: {sum(agreements)} of {len(agreements)} sites agree ({share:.1%})")
    kinds = Counter((each.source, each.compiled) for each in differing)
    lines += [f"source {source}, compiled {compiled}: {count}" for (source, compiled), count in kinds.items()]
    lines.append(
        f"conflicts in the machine code: {sum(each.compiled is Verdict.CONFLICT for each in comparisons)}"
    )
    lines.append(f"of those, called free: {sum(each.hides_a_conflict for each in comparisons)}")
    moved = sum(each.compiled is not each.by_line_table for each in comparisons)
    lines.append(f"verdicts that differ by nvcc's own line table: {moved}")
    return "\n".join(lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=300, help="how many seeded kernels")
    arguments = parser.parse_args()
    seeds = range(arguments.first, arguments.first + arguments.count)
    comparisons: list[Comparison] = []
    with tempfile.TemporaryDirectory() as folder:
        for architecture in ARCHITECTURES:
            comparisons += compare_atlas(Path(folder), architecture)
            comparisons += compare_seeds(seeds, Path(folder), architecture)
    print(report(comparisons))
    return 0 if meets_the_target(comparisons) else 1


if __name__ == "__main__":
    sys.exit(main())
