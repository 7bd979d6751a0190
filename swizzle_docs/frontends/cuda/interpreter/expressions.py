"""Names and operators. Each gives a Value, or an LValue that the caller may read, write or take the address of."""

from math import frexp
from operator import is_

from ....trace import DiagnosticKind
from ..machine.access import escape, load, store, value_of
from ..machine.arithmetic import ONE, ZERO, arithmetic, common_type, negate, promoted
from ..machine.events import Marker
from ..machine.memory import Variable, shared_targets
from ..machine.state import InterpreterState
from ..machine.types import DATA, INT, LAMBDA, LONG, SIZE, VOID, StructField, Type, TypeKind, opaque_type
from ..machine.values import LValue, Value, chosen_at_run_time, convert, unknown_value
from ..source.syntax import Node, Unsupported
from . import flow
from .functions import (
    as_object,
    call_operator,
    coerce,
    mark_volatile,
    note_cast,
    require_no_conversion,
    temporary,
    unfollowed,
)
from .names import lookup, type_of, undeclared, unevaluated
from .overloads import UnreadOperand
from .pointers import dereference, field_of, offset_pointer
from .unsupported import may_use_own_shared
from .variables import initial_value

_ALTERNATIVE_OPERATORS = {
    "bitand": "&",
    "bitor": "|",
    "xor": "^",
    "not_eq": "!=",
    "and_eq": "&=",
    "or_eq": "|=",
    "xor_eq": "^=",
}


def name(state: InterpreterState, node: Node) -> Value:
    meaning = state.scope.find(node.text)
    if not isinstance(meaning, Value):
        meaning = lookup(state, node)
    if isinstance(meaning, Value):
        return meaning
    if isinstance(meaning, StructField) and (this := state.scope.find("this")):
        return field_of(state, dereference(this), meaning, node)
    if meaning is not None and not isinstance(meaning, list):
        raise Unsupported
    is_function = bool(meaning)
    if not is_function:
        state.undeclared_names[node] = None
    if is_function and may_use_own_shared(state.scope, node.names):  # a call through the pointer is not followed
        state.remark(node, DiagnosticKind.UNFOLLOWED_CALL, unfollowed(node.text))
    return unknown_value(opaque_type(undeclared(node.text)), DATA if is_function else undeclared(node.text))


def note_address_used_as_value(*values: Value) -> None:
    for value in values:
        for array in shared_targets(value):
            array.observed.address_used_as_value = True


def _is_address(value: Value, other: Value) -> bool:
    """Whether, of two operands, this is the pointer or the address and the other its offset."""
    if other.type.is_pointer:
        return False
    return value.type.is_pointer or (bool(value.points_to) and not other.points_to)


def _may_overload(type: Type) -> bool:
    """A struct or an enum."""
    return type.is_aggregate or type.scope is not None


def apply_operator(state: InterpreterState, operator: str, left: Value, right: Value, node: Node) -> Value:
    may_be_call = node.kind == "binary_expression" and (_may_overload(left.type) or _may_overload(right.type))
    if may_be_call and (
        result := call_operator(state, operator, [UnreadOperand(left, node), UnreadOperand(right, node)], node)
    ):
        return load(state, result, node)
    if left.type.is_aggregate or right.type.is_aggregate:
        return _on_structs(state, left, right, node)
    if operator == "+" and _is_address(right, left):
        return offset_pointer(state, right, left, node, node.fields.get("left"))
    if operator == "+" and _is_address(left, right):
        return offset_pointer(state, left, right, node, node.fields.get("right"))
    if operator == "-" and _is_address(left, right):
        return offset_pointer(state, left, negate(convert(right, LONG) if left.type.is_pointer else right), node)
    if operator in ("+", "-") and right.type.is_pointer and not left.type.is_pointer:
        raise Unsupported
    if left.points_to or right.points_to:
        note_address_used_as_value(left, right)
    result = arithmetic(operator, left, right, state.mask)
    if operator in ("/", "%"):
        _mark_slow_division(state, left, right, result.type)
    if operator == "-" and left.type.is_pointer:
        step = left.type.target
        return arithmetic("/", result, Value(LONG, None if step.unknown else step.size), state.mask)
    return result


def _mark_slow_division(state: InterpreterState, dividend: Value, divisor: Value, type: Type) -> None:
    """A GPU has no instruction to divide, and the code that does it keeps accesses from merging."""
    if not type.is_integer:
        has_exact_reciprocal = divisor.is_constant and abs(frexp(divisor.content)[0]) == 0.5
        if not (has_exact_reciprocal or (dividend.is_constant and divisor.is_constant)):
            state.mark(Marker.SLOW_PATH)
    elif not divisor.is_constant:
        state.mark(Marker.SLOW_PATH if type.size > INT.size else Marker.INTEGER_DIVISION)


def _on_structs(state: InterpreterState, left: Value, right: Value, node: Node) -> Value:
    """For an operator that was not followed. One on vectors such as float4 only computes data."""
    struct = (left if left.type.is_aggregate else right).type
    reason = unfollowed(f"operator{node.operator}") if struct.kind is TypeKind.STRUCT else DATA
    if reason is not DATA and may_use_own_shared(
        state.scope, [f"operator{node.operator}", struct.unqualified_name]
    ):
        raise Unsupported
    escape(state, left, node, reason)
    escape(state, right, node, reason)
    return unknown_value(struct, reason)


def binary(state: InterpreterState, node: Node) -> Value:
    """Plain arithmetic is not worked out again while a loop leaves its inputs alone."""
    if node.operator in flow.LOGICAL_OPERATORS:
        return flow.as_value(state, flow.evaluate_condition(state, node))
    inputs = _arithmetic_inputs(state, node)
    if inputs and node in state.arithmetic_memos:
        last_inputs, last_mask, last_result = state.arithmetic_memos[node]
        if last_mask == state.mask and all(map(is_, inputs, last_inputs)):
            return last_result
    left = value_of(state, node["left"])
    right = value_of(state, node["right"])
    result = apply_operator(state, _ALTERNATIVE_OPERATORS.get(node.operator, node.operator), left, right, node)
    if inputs:
        state.arithmetic_memos[node] = inputs, state.mask, result
    return result


def _arithmetic_inputs(state: InterpreterState, node: Node) -> list[object]:
    """Each operand with its present contents. Empty if the expression reads anything but local scalars."""
    inputs: list[object] = []
    for operand in node.arithmetic_operands or ():
        meaning = state.scope.find(operand)
        if type(meaning) is LValue and meaning.is_uniform and type(variable := meaning.points_to[0]) is Variable:
            inputs += (meaning, variable.slots)
        elif type(meaning) is Value:
            inputs += (meaning, None)
        else:
            return []
    return inputs


def unary(state: InterpreterState, node: Node) -> Value:
    if node.operator in flow.NOT:
        return flow.as_value(state, flow.evaluate_condition(state, node))
    value = value_of(state, node["argument"])
    if _may_overload(value.type) and (
        result := call_operator(state, node.operator, [UnreadOperand(value, node)], node)
    ):
        return result
    value = convert(require_no_conversion(value), promoted(value.type))
    if node.operator == "+":
        return value
    if value.type.is_aggregate:
        return unknown_value(value.type, DATA)
    note_address_used_as_value(value)
    return negate(value) if node.operator == "-" else arithmetic("^", value, Value(INT, -1))


def assignment(state: InterpreterState, node: Node) -> Value:
    left, right = node["left"], node["right"]
    if right.kind == "initializer_list":
        target = state.evaluate(left)
        _, source = initial_value(state, target.type, right, node)
    else:
        evaluated = state.evaluate(right)
        # A struct stays unread, since its own operator may take it by reference.
        source = UnreadOperand(evaluated if evaluated.type.is_struct else load(state, evaluated, right), right)
        target = state.evaluate(left)
    may_be_call = _may_overload(target.type) or _may_overload(source.value.type)
    if may_be_call and (
        result := call_operator(state, node.operator, [UnreadOperand(target, left), source], node)
    ):
        return result
    if node.operator == "=":
        value = coerce(state, source, target.type)
    else:
        operator = _ALTERNATIVE_OPERATORS.get(node.operator, node.operator).removesuffix("=")
        value = apply_operator(state, operator, load(state, target, left), load(state, *source), node)
    store(state, target, value, left)
    return convert(value, target.type)


def increment(state: InterpreterState, node: Node) -> Value:
    """Or decrement."""
    argument = node["argument"]
    target = state.evaluate(argument)
    is_prefix = node["operator"].first == node.first
    if _may_overload(target.type):
        operands = [UnreadOperand(target, argument), *([] if is_prefix else [UnreadOperand(ZERO, node)])]
        if result := call_operator(state, node.operator, operands, node):
            return result
    old = load(state, target, argument)
    new = convert(apply_operator(state, node.operator[0], old, ONE, node), target.type)
    store(state, target, new, argument)
    return new if is_prefix else old


def conditional(state: InterpreterState, node: Node) -> Value:
    condition = flow.evaluate_condition(state, node["condition"])
    results: list[Value] = []
    flow.branch(
        state,
        node,
        condition,
        lambda: results.append(value_of(state, node["consequence"])),
        lambda: results.append(value_of(state, node["alternative"])),
    )
    first, second = results
    type = first.type if first.type is second.type else common_type(first.type, second.type)
    type = next((result.type for result in results if result.type.is_pointer and not result.is_zero), type)
    if_true, if_false = convert(first, type), convert(second, type)
    if not state.mask:
        return unknown_value(type, DATA, if_true, if_false)
    if not (condition.if_true and condition.if_false):
        taken, other = (if_true, if_false) if condition.if_true else (if_false, if_true)
        return taken if condition.is_constant else chosen_at_run_time(taken, other)
    return flow.select(state, if_false, if_true, condition.if_true, condition.unknown)


def cast(state: InterpreterState, node: Node) -> Value:
    return cast_to(state, type_of(state, node["type"]), node["value"], node["type"])


def cast_to(state: InterpreterState, type: Type, argument: Node, spelling: Node) -> Value:
    operand = UnreadOperand(state.evaluate(argument), argument)
    if "volatile" in spelling.words:
        mark_volatile(operand.value)
    if type is VOID:
        return unknown_value(VOID, DATA)
    if not type.is_reference:
        return coerce(state, operand, type)
    referent = operand.value if "const" in spelling.words else as_object(operand)
    if not isinstance(referent, LValue):
        referent = temporary(state, referent, argument)
    note_cast(referent, type.target)
    return referent.as_type(type.target)


def size_of(state: InterpreterState, node: Node) -> Value:
    """Or alignof."""
    operand = (node.fields.get("type") or node["value"]).unparenthesized
    named = lookup(state, operand) if operand.kind in ("identifier", "qualified_identifier") else None
    if isinstance(named, Type):
        type = named
    elif "type" in node.fields:
        type = type_of(state, operand)
    else:
        type = unevaluated(state, operand).type
    if type.unknown:
        return unknown_value(SIZE, type.unknown)
    type = type.without_reference
    if type.name == LAMBDA or (type.is_array and not type.length):
        raise Unsupported
    return Value(SIZE, type.size if node.kind == "sizeof_expression" else type.alignment)


def compound_literal(state: InterpreterState, node: Node) -> Value:
    type, operand = initial_value(state, type_of(state, node["type"]), node["value"], node)
    return coerce(state, operand, type)


def comma(state: InterpreterState, node: Node) -> Value:
    left, right = (UnreadOperand(state.evaluate(side), side) for side in (node["left"], node["right"]))
    may_be_call = _may_overload(left.value.type) or _may_overload(right.value.type)
    if may_be_call and (result := call_operator(state, ",", [left, right], node)):
        return result
    return right.value
