"""Subscripts, members, and pointer arithmetic."""

from ....trace.diagnostics import combine_reasons
from ..machine import symbolic
from ..machine.access import load, note_address_taken, value_of
from ..machine.memory import SharedArray, shared_targets
from ..machine.state import InterpreterState
from ..machine.types import CHAR, DATA, LONG, OPAQUE_DATA, StructField, Type, TypeKind, opaque_type
from ..machine.values import LValue, Value, convert, unknown_value
from ..source.syntax import Node, Unsupported
from .functions import as_object, call_operator, require_no_conversion
from .names import lookup
from .observing import column_after_move, column_in_row, constant_strides
from .overloads import UnreadOperand


def dereference(pointer: Value) -> LValue:
    type = pointer.type.target if pointer.type.is_pointer else OPAQUE_DATA
    is_followed = pointer.points_to and pointer.type.is_pointer
    unknown = pointer.unknown or (None if is_followed else DATA)
    return LValue(type, None if unknown else pointer.content, pointer.points_to, unknown, pointer.run_time)


def indirection(state: InterpreterState, node: Node) -> Value:
    """`*p` and `&x`."""
    argument = node["argument"]
    operand = UnreadOperand(state.evaluate(argument), argument)
    is_struct_or_enum = operand.value.type.scope is not None
    if is_struct_or_enum and (result := call_operator(state, node.operator, [operand], node)):
        return result
    if node.operator == "*":
        return dereference(load(state, *operand))
    target = as_object(operand)
    if not isinstance(target, LValue):
        return unknown_value(target.type.pointer(), target.unknown)
    note_address_taken(state, target, node)
    return target.address()


def field_of(state: InterpreterState, struct: LValue, field: StructField, node: Node) -> LValue:
    # A stand-in size serves for a variable, since only the interpreter looks at its bytes.
    unknown_layout = struct.type.unknown if shared_targets(struct) else None
    address = None if struct.content is None or unknown_layout else struct.content + field.offset
    unknown = struct.unknown or unknown_layout
    if field.type.is_reference:
        return dereference(
            load(state, LValue(field.type.target.pointer(), address, struct.points_to, unknown), node)
        )
    limit = min(struct.alignment_limit, struct.type.alignment) if struct.type.is_packed else struct.alignment_limit
    run_time = struct.run_time and struct.run_time.plus(field.offset)
    return LValue(field.type, address, struct.points_to, unknown, run_time, limit)


def object_of(state: InterpreterState, node: Node) -> LValue:
    """The object before a . or a ->."""
    argument = node["argument"]
    value = state.evaluate(argument)
    if node.operator == "->":
        if value.type.kind is TypeKind.STRUCT:
            value = call_operator(state, "->", [UnreadOperand(value, argument)], node) or value
        return dereference(load(state, value, argument))
    return value if isinstance(value, LValue) else state.new_variable(as_object(UnreadOperand(value, argument)))


def member_access(state: InterpreterState, node: Node) -> Value:
    struct = object_of(state, node)
    if node["field"].kind == "qualified_identifier":  # a base's field, which its own may hide
        raise Unsupported
    if field := struct.type.fields.get(node["field"].text):
        return field_of(state, struct, field, node)
    if struct.type.scope and isinstance(static := lookup(state, node["field"], struct.type.scope), Value):
        return static
    reason = struct.type.unknown or DATA
    return LValue(opaque_type(reason), None, struct.points_to, struct.unknown or reason)


def subscript(state: InterpreterState, node: Node) -> Value:
    if len(node["indices"].children) != 1:
        raise Unsupported
    base = UnreadOperand(state.evaluate(node["argument"]), node["argument"])
    index_node = node["indices"].children[0]
    if base.value.type.kind is TypeKind.STRUCT:
        operands = [base, UnreadOperand(state.evaluate(index_node), index_node)]
        if (result := call_operator(state, "[]", operands, node)) is None:
            raise Unsupported
        return result
    if base.value.type.is_integer:  # i[a] is a[i]
        index = load(state, *base)
        return _element(state, UnreadOperand(state.evaluate(index_node), index_node), node, index, base.node)
    return _element(state, base, node, None, index_node)


def _element(
    state: InterpreterState, base: UnreadOperand, node: Node, index: Value | None, index_node: Node
) -> LValue:
    """Evaluates the index, unless that has been done."""
    sequence = base.value
    if sequence.type.kind is TypeKind.VECTOR:
        components = sequence.type.target.array(len(sequence.type.fields))
        sequence = state.materialize(sequence).as_type(components)
    if isinstance(sequence, LValue) and sequence.type.is_array:
        pointer = sequence.address(sequence.type.target)
    elif isinstance(sequence, LValue) and sequence.type.is_opaque and shared_targets(sequence):
        pointer = sequence.address()
    else:
        pointer = load(state, sequence, base.node)
    index = index or require_no_conversion(value_of(state, index_node))

    if not pointer.type.is_pointer:
        is_member_of_data = base.node.kind == "field_expression" and not pointer.points_to
        return LValue(OPAQUE_DATA, None, pointer.points_to, DATA if is_member_of_data else pointer.unknown)
    array_type = sequence.type if sequence.type.is_array else None
    element = dereference(offset_pointer(state, pointer, index, node, index_node, array_type))
    if array_type and isinstance(sequence, LValue):
        element.alignment_limit = sequence.alignment_limit
    return element


def offset_pointer(
    state: InterpreterState,
    base: Value,
    index: Value,
    node: Node,
    index_node: Node | None = None,
    array_type: Type | None = None,
) -> Value:
    """A pointer, or an address in an integer, plus an index. `array_type` is what the pointer decayed from."""
    if not base.points_to:
        return Value(base.type, None, (), base.unknown)
    step = base.type.target if base.type.is_pointer else CHAR
    arrays = shared_targets(base)
    unknown = combine_reasons(combine_reasons(base.unknown, index.unknown), step.unknown if arrays else None)
    if not unknown and not index.type.is_integer:
        raise Unsupported
    address = None if unknown else convert(base, LONG).content + convert(index, LONG).content * step.size
    moved = Value(LONG, address, base.points_to, unknown)
    if arrays and not unknown and not (base.is_constant and index.is_constant):
        moved = moved.seen_as(symbolic.add(base.symbolic, symbolic.scale(index.symbolic, step.size)))
    for array in arrays:
        observed = array.observed
        if node not in observed.steps and index_node:
            observed.strides[node] = [*constant_strides(state, index_node)]
        observed.steps.setdefault(node, set()).add(step)
        if array_type and _may_leave_member(state, array, array_type, index):
            observed.leaves_member_at = observed.leaves_member_at or node
        row = array.type.row
        may_change_column = state.mask and not index.is_zero and not step.is_array
        if row and may_change_column and not observed.leaves_row_at:
            if array_type is row:
                column = column_in_row(state, row, index)
            else:
                column = column_after_move(state, row, base, moved)
            if column is None:
                observed.leaves_row_at = node
            else:
                observed.highest_column = max(observed.highest_column, column)
    return convert(moved, base.type)


def _may_leave_member(state: InterpreterState, array: SharedArray, subscripted: Type, index: Value) -> bool:
    """As `k` may in `tile[i].values[k]`."""
    is_inside_element = array.type.is_array and subscripted.element is not array.type.element
    return is_inside_element and bool(state.mask) and column_in_row(state, subscripted, index) is None
