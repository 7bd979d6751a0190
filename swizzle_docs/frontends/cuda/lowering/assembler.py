"""What ptxas merges: two or four accesses of 2 bytes or more.

It knows where each array lies, but not which accesses may overlap. So loads merge until a store to any shared
array comes between them, and stores until any other shared access or a branch does.
"""

from collections.abc import Iterator

from ..machine.events import AccessEvent, Marker
from ..machine.symbolic import are_proportional
from ..machine.types import WIDEST_ACCESS
from .instructions import BackEdge, Step, is_load, is_ordinary, is_plain_assembly
from .vectors import VectorCandidate, Vectorizer

_MOST_PARTS = 4
_WIDENS_BFLOAT_LOADS = 90  # from this architecture on
_SEPARATES_LOADS = (Marker.FENCE, Marker.DETOUR, Marker.SLOW_PATH)


class Assembler(Vectorizer):
    def windows(self, code: list[Step]) -> Iterator[list[VectorCandidate]]:
        window: list[VectorCandidate] = []
        branches: tuple[int, ...] = ()
        for position, step in enumerate(code):
            if window and self._separates(window[-1].access, step):
                yield window
                window = []
            if isinstance(step, AccessEvent):
                window.append(VectorCandidate(step, position, branches))
            elif step is Marker.BRANCH:
                branches = (*branches, position)
            elif step is Marker.JOIN:
                branches = branches[:-1]
        yield window

    def _separates(self, last: AccessEvent, step: Step) -> bool:
        if isinstance(step, BackEdge):
            return not self.assumptions.allows_merging_across(step)
        if step is Marker.INTRINSIC:
            return self._may_widen(last)  # it is likely the conversion that does so
        if isinstance(step, Marker):
            return step in _SEPARATES_LOADS or not is_load(last.site)
        if is_load(last.site) or is_load(step.site):
            return is_load(last.site) != is_load(step.site)
        is_near = abs(step.address.offset - last.address.offset) < WIDEST_ACCESS
        return not (step.site.array is last.site.array and step.address.base == last.address.base and is_near)

    def widest(self, access: AccessEvent) -> int:
        site = access.site
        if access.width == 1 or not (is_ordinary(site) or is_plain_assembly(site)):
            return access.width
        # In a rolled loop LLVM may keep a pointer to the middle of the run, and only its alignment then shows.
        is_doubtful = access.address.is_induction or self._may_widen(access)
        if is_doubtful and not self.assumptions.allows_uncertain():
            return access.width
        assert site.array
        placed = self.assumptions.array_alignments[site.array].placed
        return min(placed, access.width * _MOST_PARTS, *self._inherited_alignments(access))

    def _inherited_alignments(self, access: AccessEvent) -> Iterator[int]:
        """The later LLVM computes `&s[4 * t]` from an earlier `&s[t]`, and ptxas then sees only that one's."""
        base = access.address.base
        if self.assumptions.has_old_llvm or not base:
            return
        for earlier in self.assumptions.state.recorder.first_addresses[access.site.array].values():
            if earlier.base == base:
                return
            if are_proportional(base, earlier.base):
                yield earlier.alignment

    def _may_widen(self, access: AccessEvent) -> bool:
        """A load that also extends its value to 32 bits stays apart. Whether it does depends on its use."""
        type = access.site.type
        if type is None or access.width != 2 or not is_load(access.site):
            return False
        return type.is_integer or ("bfloat" in type.name and self.assumptions.is_nvcc_from(_WIDENS_BFLOAT_LOADS))
