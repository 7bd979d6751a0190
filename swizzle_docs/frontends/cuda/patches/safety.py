"""Whether an array can be patched, in every way that the file launches or instantiates its kernel."""

from collections.abc import Iterator
from typing import NamedTuple

from ....model.basics import ceil_div, is_power_of_two
from ....trace import DiagnosticKind
from ..execution import Run
from ..machine.access import OTHER
from ..machine.memory import SharedArray
from ..machine.recorder import SiteRecord
from ..machine.types import AUTO, VOID
from ..source.tokens import Position
from .blockers import Blocked, FixKind, PatchBlocker
from .mentions import Mentions, find_mentions

_JUMPS = {"goto", "return", "break", "continue"}
MAY_HIDE_A_CALL = (DiagnosticKind.UNSUPPORTED_STATEMENT, DiagnosticKind.UNFOLLOWED_CALL)


class Usage(NamedTuple):
    """How one launch uses an array, whatever its arguments are and in whichever block."""

    run: Run
    array: SharedArray
    mentions: Mentions
    vector_bytes: int  # the widest aligned object that is accessed as one; 0 if it is only ever an element

    def require(self, kind: FixKind) -> None:
        if kind in self.mentions.blockers:
            raise self.mentions.blockers[kind]


def usages(array: SharedArray, runs: list[Run]) -> list[Usage]:
    """Raises Blocked where no patch of any kind is safe."""
    return [_usage(run, _counterpart(array, run)) for run in runs if _is_compiled(array, run)]


def elements_accessed_together(array: SharedArray, runs: list[Run]) -> int:
    """By one instruction, in any of these runs. A new layout must keep that many whole."""
    counts = [1]
    for run in runs:
        for same in _namesakes(array, run):
            counts += [ceil_div(site.width or 0, same.type.element.size or 1) for site in sites_of(run, same)]
    return max(counts)


def _is_compiled(array: SharedArray, run: Run) -> bool:
    """Another build may have its declaration under an #if that is off."""
    file, line, _ = array.declarator.location
    return any(region.file == file and line in region.lines for region in run.program.unit.preprocessor.compiled)


def _identity(array: SharedArray) -> tuple[str, Position | None, int]:
    return array.name, array.declarator.token.written, array.declarator.token.line


def _namesakes(array: SharedArray, run: Run) -> list[SharedArray]:
    """The run's arrays that come from the same declaration."""
    return [other for other in run.state.shared_arrays.values() if _identity(other) == _identity(array)]


def _counterpart(array: SharedArray, run: Run) -> SharedArray:
    same = _namesakes(array, run)
    if len(same) != 1 or same[0].type.rank != array.type.rank:
        raise Blocked(PatchBlocker.OTHER_LAUNCH)
    return same[0]


def sites_of(run: Run, array: SharedArray | None) -> list[SiteRecord]:
    return [site for site in run.state.recorder.sites.values() if site.array is array]


def _usage(run: Run, array: SharedArray) -> Usage:
    mentions = find_mentions(run, array)
    for blocked in _hazards(run, array, mentions):
        raise blocked
    return Usage(run, array, mentions, _vector_bytes(run, array))


def _hazards(run: Run, array: SharedArray, mentions: Mentions) -> Iterator[Blocked]:
    """What the syntax alone does not show."""
    if array.observed.address_used_as_value:
        yield Blocked(PatchBlocker.ADDRESS_USED_AS_VALUE)
    if array.observed.leaves_member_at:
        yield Blocked(PatchBlocker.MAY_LEAVE_MEMBER, array.observed.leaves_member_at.location)
    for node in sorted(array.observed.addresses_taken - mentions.pointers, key=lambda node: node.location):
        yield Blocked(PatchBlocker.UNSAFE_MENTION, node.location)
    escapes = [site for site in sites_of(run, array) if site.op.kind == OTHER.kind]
    for site in [*escapes, *sites_of(run, None)]:
        yield Blocked(PatchBlocker.UNCOUNTED_ACCESS, site.path[0].location)

    # Code that was not followed can reach an array of fixed size only if it is handed it.
    is_reachable_unnamed = array.is_dynamic or not array.declaration.enclosing("function_definition")
    # But it can call the helper that declares the array, with other arguments or as another instantiation.
    is_in_a_helper = array.declaration.enclosing("function_definition", "lambda_expression") is not run.kernel.node
    for node, kind in run.state.recorder.remarks:
        may_access_it = kind.makes_partial and is_reachable_unnamed
        may_call_its_helper = kind in MAY_HIDE_A_CALL and is_in_a_helper
        if kind is DiagnosticKind.UNSUPPORTED_STATEMENT and not _JUMPS.isdisjoint(node.names):
            yield Blocked(PatchBlocker.JUMP, node.location)
        elif may_access_it or may_call_its_helper:
            yield Blocked(PatchBlocker.UNCOUNTED_ACCESS, node.location)
    if array.is_dynamic:
        for other in run.state.shared_arrays.values():
            if other.is_dynamic and other is not array:
                yield Blocked(PatchBlocker.ALIASED, name=other.name)
    missing_header_may_reach_it = is_reachable_unnamed and bool(run.program.unit.preprocessor.unread_headers)
    if missing_header_may_reach_it or (array.is_dynamic and _has_another_name_somewhere(run, array)):
        for (_, kind), reason in run.state.recorder.remarks.items():
            if kind is DiagnosticKind.UNSEEN_FUNCTION:
                yield Blocked(PatchBlocker.HIDDEN_USE, name=reason.names[0])


def _has_another_name_somewhere(run: Run, array: SharedArray) -> bool:
    """Whether any other function declares dynamic shared memory. A call that was not followed may lead there."""
    file, line, _ = array.declarator.location
    others = (each for each in run.program.unit.declarations if not (each.file == file and line in each.lines))
    return any(not each.is_kernel and {"extern", "__shared__"} <= each.words for each in others)


def _vector_bytes(run: Run, array: SharedArray) -> int:
    """An object as large as its alignment lies in one aligned run of bytes, and a patch keeps such runs whole."""
    element = array.type.element
    sizes = [site.width or 0 for site in sites_of(run, array) if site.is_assembly]
    for type in array.observed.cast_types - {element, VOID, AUTO}:
        if type.unknown or type.is_array or type.size != type.alignment:
            raise Blocked(PatchBlocker.REINTERPRETED, name=(type.name or "struct") + "[]" * type.rank)
        sizes.append(type.size)
    widest = max(sizes, default=0)
    if widest and (element.unknown or not is_power_of_two(element.size)):
        raise Blocked(
            PatchBlocker.OTHER_LAUNCH if element.unknown else PatchBlocker.REINTERPRETED,
            name=element.name or "struct",
        )
    return widest
