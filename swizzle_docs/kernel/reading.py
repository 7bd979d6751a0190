"""A kernel's run, priced: its sites, its arrays, and what must be said about how far they can be trusted."""

from collections.abc import Iterator, Sequence

from ..engine import Note
from .launch import Launch, run
from .machine.memory import Shared
from .pricing import Priced, merged, price
from .reach import Reach

_BLIND = {"syntax", "pointer"}  # remarks after which any array may have uses that were not seen


class Array:
    def __init__(self, shared: Shared, reading: "Reading") -> None:
        self.shared, self.sites = shared, [each for each in reading.sites if each.site.array is shared]
        self.uses = uses = [site for site in reading.run.trace.sites.values() if site.array is shared]
        self.merged = [*merged(self.sites, reading.gpu)]
        known, joined = (
            [each for each in self.sites if each.work],
            [part.site for run in self.merged for part in run.parts],
        )
        written = [each.work for each in known if each.work]
        self.works = [each.work for each in known if each.work and each.site not in joined]
        self.works += [run.work for run in self.merged]  # as the compiler may issue them
        self.total, self.merged_total = (sum(work.total for work in works) for works in (written, self.works))
        self.conflicts, self.complete = sum(work.conflicts for work in written), len(known) == len(self.sites)
        self.sized = bool(shared.type.size) and not shared.type.doubt and not shared.dynamic
        self.extent = shared.type.size if self.sized else max((work.high for work in written), default=0)
        self.outside = [
            each for each in known if each.work and (each.work.low < 0 or each.work.high > self.extent)
        ]
        others = {site.array for site in reading.run.trace.sites.values()} - {shared}
        aliased = shared.dynamic and any(each and each.dynamic for each in others)
        doubted = any(site.doubt for site in uses) or not self.complete or reading.blind or self.outside
        if not self.conflicts:
            self.obstacle = "free" if self.complete else "unknown"
        elif doubted or aliased or shared.reckoned or (not self.sized and any(site.varies for site in uses)):
            self.obstacle = "uses"
        elif reading.reach.has_hidden_use(shared):
            self.obstacle = "hidden"
        else:
            self.obstacle = "" if any(work.conflicts for work in self.works) else "merged"


class Reading:
    """Raises Problem where the kernel cannot be run at all."""

    def __init__(self, launch: Launch) -> None:
        self.launch, self.gpu, self.run = launch, launch.gpu, run(launch)
        main, trace = launch.files.main, self.run.trace
        self.sites = sorted(price(trace, self.gpu), key=lambda each: (each.where[0] != main, each.where))
        self.reach, codes = Reach(self.run), {code for _, code in trace.remarks}
        self._hidden = "unseen" in codes and self.reach.hides_arrays
        self.blind = bool(codes & _BLIND) or self._hidden or any(not each.array for each in self.sites)
        used = {each.site.array for each in self.sites}
        self.arrays = [Array(shared, self) for shared in self.run.program.block.shared.values() if shared in used]
        self.partial = self.blind or any(each.doubt or each.site.varies for each in self.sites)
        self.total, self.conflicts = (
            sum(each.total for each in self.arrays),
            sum(each.conflicts for each in self.arrays),
        )
        self.conflict_free = not self.conflicts and not self.partial
        self.variants: dict[str, Reading] = {}  # by their text, so that no patch is run twice

    def notes(self) -> list[Note]:
        """A note's path is its file and line, where it has them."""
        return [*self._on_the_file(), *self._on_the_run(), *self._on_the_sites()]

    def lines(self, file: str) -> list[str]:
        return self.launch.files.lines(file)

    def _on_the_file(self) -> Iterator[Note]:
        program = self.run.program
        for code, file, line, detail in program.source.remarks:
            yield Note(code, code, (file, line), {"detail": detail})
        for name in self.launch.given:
            if name not in (program.source.words if name in program.macros else program.block.taken):
                yield Note("unused", "unused", (), {"name": name})
        if self.gpu.isa != "amd" and (
            program.files.main.endswith(".hip") or "hip_runtime" in program.source.words
        ):
            yield Note("hip", "hip", (), {"gpu": self.gpu.label})

    def _on_the_run(self) -> Iterator[Note]:
        trace = self.run.trace
        called = set()  # each unseen function is noted once
        for (node, code), doubt in trace.remarks.items():
            if code != "unseen":
                yield Note(code, code, node.where, {"doubt": doubt})
            elif doubt not in called:
                called.add(doubt)
                yield Note(code, "unfollowed" if self._hidden else code, node.where, {"detail": doubt.names[0]})
        lines = {each.where for each in self.sites}
        unreached = {site.node.where for site in trace.sites.values()} - lines
        for file in sorted({file for file, _ in unreached}):
            numbers = sorted(line for each, line in unreached if each == file)
            yield Note("unreached", "unreached", (file, numbers[0]), {"lines": numbers})

    def _on_the_sites(self) -> Iterator[Note]:
        for each in self.sites:
            if each.doubt:
                yield Note("unknown", "unknown", each.where, {"array": each.array, "doubt": each.doubt})
            elif each.site.varies:
                yield Note("varies", "varies", each.where, {"array": each.array})
        for array in self.arrays:
            for each in array.outside:
                assert each.work
                reach = each.work.low if each.work.low < 0 else each.work.high - 1
                yield Note(
                    "outside",
                    "outside",
                    each.where,
                    {"array": each.array, "byte": reach, "bytes": array.sized and array.extent},
                )
            for parts, work in array.merged:
                facts: dict[str, object] = {
                    "array": array.shared.name,
                    "more": ", ".join(map(str, _lines(parts)[1:])),
                    "narrow": parts[0].site.width,
                }
                facts |= {"width": work.rule.width, "count": work.cost.wavefronts, "ideal": work.cost.ideal}
                yield Note("may-merge", f"merge-{parts[0].site.op.kind}", parts[0].where, facts)


def _lines(sites: Sequence[Priced]) -> list[int]:
    return sorted({each.where[1] for each in sites})
