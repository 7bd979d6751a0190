"""Loads and stores, and what becomes of memory that code which is not followed can reach."""

from collections.abc import Iterable

import numpy as np

from ....formats.names import op_named
from ....model import Op
from ....trace import Cause, DiagnosticKind, UnknownReason
from ..source.syntax import Node, Unsupported
from . import memory
from .arithmetic import UNDEFINED
from .memory import SharedArray, Slots, Variable, shared_targets
from .state import InterpreterState
from .types import DATA
from .values import LValue, Storage, Value, blend, convert, unknown_value

LOAD = op_named("load")
STORE = op_named("store")
OTHER = Op("other", "other", (), None, False, None)
ATOMIC = OTHER._replace(name="atomic")
CAPTURES = "[captures]"  # the member of a lambda that lists what it captures
_MOST_PIECES = 64
_FROM_UNSEEN_CODE = (Cause.UNDECLARED_NAME, Cause.UNFOLLOWED_CALL, Cause.UNSUPPORTED_SYNTAX)


def value_of(state: InterpreterState, node: Node) -> Value:
    """Evaluates an expression, and reads the object if it names one."""
    result = state.evaluate(node)
    if type(result) is Value:
        return result
    if type(result) is not LValue:
        raise Unsupported
    return load(state, result, node)


def load(state: InterpreterState, source: Value, node: Node) -> Value:
    """An array decays to a pointer, and a value that is no object stays as it is."""
    if not isinstance(source, LValue):
        return source
    if source.type.is_array:
        note_address_taken(state, source, node)
        return source.address(source.type.target)
    if len(source.points_to) == 1 and isinstance(variable := source.points_to[0], Variable):
        if source.is_uniform:
            return memory.read(variable.slots, source.content, source.type)
        return _gather(state, source, variable.slots)
    _access_object(state, source, LOAD, node)
    return unknown_value(source.type, DATA)


def note_address_taken(state: InterpreterState, source: Value, node: Node) -> None:
    for storage in source.points_to:
        if isinstance(storage, Variable) and storage.is_temporary and storage.initializer:
            state.addressed_copies.add(storage.initializer.unparenthesized)
    for array in shared_targets(source):
        array.observed.addresses_taken.add(node.unparenthesized)


def _gather(state: InterpreterState, source: LValue, slots: Slots) -> Value:
    """Reads a local array at an index that differs by thread."""
    if source.content is None or not state.mask or source.type.is_aggregate:
        return unknown_value(source.type, source.unknown, *slots.values())
    first, *others = np.unique(source.content[state.active_threads]).tolist()
    state.steps += 1 + len(others)
    result = memory.read(slots, first, source.type)
    for offset in others:
        result = blend(result, memory.read(slots, offset, source.type), source.content == offset)
    return result


def store(state: InterpreterState, target: Value, value: Value, node: Node) -> None:
    may_be_reference = target.type.is_opaque  # returned by unseen code
    if not isinstance(target, LValue) and not may_be_reference:
        raise Unsupported
    value = convert(value, target.type)
    variables = [storage for storage in target.points_to if isinstance(storage, Variable)]
    if not variables or len(variables) < len(target.points_to):
        _access_object(state, target, STORE, node)
        escape(state, value, node, UnknownReason(Cause.POINTER_STORED))
    if not state.mask:
        return
    for variable in variables:
        if target.is_uniform:
            _store_to_variable(state, variable, target.content, value)
        else:
            _forget(state, variable, target.unknown or DATA, value)


def _store_to_variable(state: InterpreterState, variable: Variable, offset: int, value: Value) -> None:
    slots = memory.slots_of(value)
    size = value.type.size
    some_threads_keep_theirs = variable.mask & ~state.mask
    if some_threads_keep_theirs:
        kept = memory.between(variable.slots, offset, offset + size, -offset)
        slots = memory.combine(kept, slots, lambda old, new: blend(old, new, state.active_threads))
    state.update(variable, memory.write(variable.slots, offset, size, slots))


def _forget(state: InterpreterState, variable: Variable, reason: UnknownReason, *sources: Value) -> None:
    """Any part of it may have changed, and may now point wherever the sources do."""
    if state.mask and not variable.is_constant:
        slots = memory.forget_with_gaps(variable.slots, reason)
        state.update(variable, {at: unknown_value(old.type, reason, old, *sources) for at, old in slots.items()})


def _access_object(state: InterpreterState, target: Value, op: Op, node: Node) -> None:
    """An object that is too large for one instruction moves in pieces as wide as its alignment."""
    state.recorder.memory_operations += 1
    if not target.points_to:
        note_untraced_pointer(state, target, node)
        return
    type = target.type
    width = min(type.alignment, target.alignment_limit) if isinstance(target, LValue) else type.alignment
    pieces = type.size // width
    if type.unknown or pieces > _MOST_PIECES:
        target = unknown_value(type, target.unknown or type.unknown or UNDEFINED, target)
    access_shared(state, target, op, node, None if type.unknown else width, pieces)


def note_untraced_pointer(state: InterpreterState, pointer: Value, node: Node) -> None:
    if pointer.unknown and pointer.unknown.cause in _FROM_UNSEEN_CODE:
        state.remark(node, DiagnosticKind.UNTRACED_POINTER, pointer.unknown)


def access_shared(
    state: InterpreterState, address: Value, op: Op, node: Node, width: int | None, pieces: int = 1
) -> None:
    """Records an instruction, for each shared array into which the address may point."""
    for array in shared_targets(address):
        site = state.recorder.site(state.path_to(node), array, op, width, node.kind == "gnu_asm_expression")
        if isinstance(address, LValue):
            site.type = address.type
        site.has_constant_address &= address.is_constant
        state.steps += pieces
        if not state.mask:
            continue
        threads = state.active_threads
        if op.address_lanes:
            threads = threads & (np.arange(state.thread_count) % state.gpu.lanes < op.address_lanes)
        state.recorder.record(site, address, threads, pieces)
        if array.is_dynamic and state.arguments_are_unknown and state.mask_is_exact and not address.unknown:
            end = int(np.where(threads, address.content, 0).max()) + (width or 0) * pieces
            array.observed.certain_extent = max(array.observed.certain_extent, end)


def record_uncounted(
    state: InterpreterState,
    node: Node,
    array: SharedArray | None,
    op: Op,
    reason: UnknownReason,
    width: int | None = None,
) -> None:
    site = state.recorder.site(state.path_to(node), array, op, width, is_assembly=False)
    state.recorder.record_unknown(site, reason, is_reached=bool(state.mask))


def reachable(values: Iterable[Value]) -> list[Storage]:
    """Every variable and shared array that these point to, however indirectly."""
    found: dict[Storage, None] = {}
    waiting = [*values]
    for value in waiting:
        if isinstance(value.content, dict):
            waiting += value.content.values()
        if value.type.scope:
            waiting += value.type.scope.names.get(CAPTURES, ())
        for storage in value.points_to:
            if storage not in found:
                found[storage] = None
                if isinstance(storage, Variable):
                    waiting += storage.slots.values()
    return [*found]


def escape(state: InterpreterState, value: Value, node: Node, reason: UnknownReason, op: Op = OTHER) -> None:
    """Code that is not followed gets this value, so each shared array that it reaches has an uncounted access."""
    if value.points_to or value.type.is_aggregate:
        for storage in reachable([value]):
            if isinstance(storage, SharedArray):
                record_uncounted(state, node, storage, op, reason)


def havoc(state: InterpreterState, value: Value, node: Node, reason: UnknownReason, op: Op = OTHER) -> None:
    """The same, where that code may also change each variable that it reaches."""
    escape(state, value, node, reason, op)
    for storage in reachable([value]):
        if isinstance(storage, Variable):
            _forget(state, storage, reason)
