"""What LLVM merges, in nvcc and in HIP's compiler.

It stays within a basic block, but knows which accesses cannot overlap, and so sees past those. nvcc's relies on
the array's declared alignment, so it does nothing for a plain `float[N]`. HIP's aligns the array as it needs.
"""

from collections.abc import Iterator

from ..machine.events import AccessEvent, Marker
from ..machine.memory import SharedArray
from ..machine.types import WIDEST_ACCESS
from .instructions import BackEdge, Step, is_load, is_ordinary, memory_of
from .vectors import VectorCandidate, Vectorizer

_ARITHMETIC = (Marker.SLOW_PATH, Marker.INTEGER_DIVISION)  # which is one operation until it reaches ptxas


class Optimizer(Vectorizer):
    def windows(self, code: list[Step]) -> Iterator[list[VectorCandidate]]:
        # By memory, and then by base and by whether they are loads.
        windows: dict[SharedArray | None, dict[tuple[int, bool], list[VectorCandidate]]] = {}
        for position, step in enumerate(code):
            if isinstance(step, AccessEvent):
                base, loads = step.address.base, is_load(step.site)
                own = windows.setdefault(memory_of(step), {})
                may_overlap = [key for key in own if key[0] != base and not (loads and key[1])]
                yield from map(own.pop, may_overlap)
                if self._is_aligned_for_more(step):
                    own.setdefault((base, loads), []).append(VectorCandidate(step, position))
            elif any(windows.values()) and self._ends_block(step):
                yield from (window for own in windows.values() for window in own.values())
                windows.clear()
        yield from (window for own in windows.values() for window in own.values())

    def _ends_block(self, step: Marker | BackEdge) -> bool:
        if isinstance(step, BackEdge):
            return not self.assumptions.allows_merging_across(step)
        return self.assumptions.has_old_llvm if step is Marker.INTRINSIC else step not in _ARITHMETIC

    def _is_aligned_for_more(self, access: AccessEvent) -> bool:
        return is_ordinary(access.site) and self._array_alignment(access) > access.width

    def _array_alignment(self, access: AccessEvent) -> int:
        assert access.site.array
        declared = self.assumptions.array_alignments[access.site.array].declared
        return declared if self.assumptions.is_nvcc else WIDEST_ACCESS

    def widest(self, access: AccessEvent) -> int:
        """A 16-bit float's operators and conversions are intrinsics too, though no call shows them."""
        type = access.site.type
        may_meet_intrinsic = (
            self.assumptions.has_old_llvm and type is not None and type.size == 2 and not type.is_integer
        )
        if may_meet_intrinsic and not self.assumptions.allows_uncertain():
            return access.width
        return self._array_alignment(access)

    def shown_store(self, stores: list[AccessEvent]) -> AccessEvent:
        return max(stores, key=lambda store: store.address.offset) if self.assumptions.has_old_llvm else stores[-1]
