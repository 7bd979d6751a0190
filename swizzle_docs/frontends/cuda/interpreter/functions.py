"""Calls of functions whose source is at hand, and the conversions that passing a value needs."""

from collections.abc import Sequence

from ....model import InputError
from ....trace import Cause, UnknownReason
from ..machine.access import escape, load, note_address_taken
from ..machine.memory import UNINITIALIZED, Variable, shared_targets, slots_of
from ..machine.scope import Function, Scope, overloads
from ..machine.state import Context, InterpreterState, Jump, JumpTarget
from ..machine.types import AUTO, Type
from ..machine.values import LValue, Value, convert, unknown_value
from ..source.files import LIMITS
from ..source.syntax import Node, Unsupported
from . import flow
from .declarators import YIELD_A_COPY, declared_name
from .names import apply_declarator, type_of
from .overloads import (
    Callee,
    Match,
    UnreadOperand,
    choose,
    is_understood,
    match,
    parameter_type,
    parameter_types,
    visible_functions,
)
from .registry import CONVERSION_OPERATOR


def unfollowed(name: str) -> UnknownReason:
    return UnknownReason(Cause.UNFOLLOWED_CALL, (name,))


def members_named(type: Type, name: str) -> list[Function] | None:
    """None where a struct has no such member."""
    member = type.scope.member(name) if type.is_struct and type.scope else None
    return None if member is None else overloads(member)


def require_no_conversion(value: Value) -> Value:
    """Where a number is wanted, C++ would call a struct's conversion operator, and that call is not followed."""
    if members_named(value.type, CONVERSION_OPERATOR):
        raise Unsupported
    return value


def call_operator(
    state: InterpreterState, operator: str, operands: Sequence[UnreadOperand], node: Node
) -> Value | None:
    """The result of the source's own operator, if it has one for these structs or enums."""
    name = f"operator{operator}"
    first, *others = operands
    members = members_named(first.value.type, name)
    member = choose(state, members or [], [], others)
    free_functions = visible_functions(name, overloads(state.scope.find(name)), operands)
    free_functions = [each for each in free_functions if _may_take(state, each, operands)]
    free = choose(state, free_functions, [], operands)
    if member and not free:
        return invoke(state, member, others, node, state.materialize(first.value))
    if free and not member:
        return invoke(state, free, operands, node)
    would_pass_for_built_in = not any(operand.value.type.is_aggregate for operand in operands)
    if members is not None or (free_functions and would_pass_for_built_in):
        raise Unsupported
    return None


def _may_take(state: InterpreterState, operator: Function, operands: Sequence[UnreadOperand]) -> bool:
    """With no conversion by a constructor or an operator, which would not be followed."""
    if operator.is_specialization or not is_understood(operator):
        return True
    if (callee := choose(state, [operator], [], operands)) is None:
        return False
    pairs = zip(parameter_types(state, callee), operands, strict=False)
    return all(match(wanted, operand.value.type) not in (None, Match.USER_CONVERSION) for wanted, operand in pairs)


def coerce(state: InterpreterState, operand: UnreadOperand, type: Type) -> Value:
    """An operand's value, as that type."""
    value, node = operand
    if type not in (value.type, AUTO):
        for function in members_named(value.type, CONVERSION_OPERATOR) or ():
            with state.inside(function.scope):
                if return_type(state, function) is type:
                    return invoke(state, Callee(function, function.scope), [], node, state.materialize(value))
        if value.type.derives_from(type):
            return load(state, state.materialize(value).as_type(type), node)
        if constructor := _converting_constructor(state, operand, type):
            this = state.new_variable(Value(type, {}))
            invoke(state, constructor, [operand], node, this)
            return load(state, this, node)
    value = load(state, value, node)
    if type is AUTO or (type.is_pointer and type.target is AUTO):
        return value
    if type.is_aggregate and value.type is not type:
        escape(state, value, node, unfollowed(type.name))
    elif type.is_pointer and value.points_to:
        note_cast(value, type.target)
    return convert(value, type)


def _converting_constructor(state: InterpreterState, operand: UnreadOperand, type: Type) -> Callee | None:
    """The one that `T t = x;` calls. Raises Unsupported if there may be one, and it is not plain which."""
    given = operand.value.type
    if not type.constructors or given.is_opaque or given is type or given.derives_from(type):
        return None
    if (callee := choose(state, type.constructors, [], [operand])) is None:
        if shared_targets(operand.value) and not operand.value.type.is_struct:
            raise Unsupported
        return None
    if "explicit" in callee.function.node.specifiers and len(type.constructors) > 1:
        raise Unsupported  # a cast would call it, but `T t = x;` calls another
    quality = match(parameter_types(state, callee)[0], operand.value.type)
    return None if quality in (None, Match.USER_CONVERSION) else callee


def note_cast(value: Value, type: Type) -> None:
    for array in shared_targets(value):
        array.observed.cast_types.add(type)


def mark_volatile(value: Value) -> None:
    for array in shared_targets(value):
        array.is_volatile = True


def as_object(operand: UnreadOperand) -> Value:
    """For a use that needs the object itself, of which `c ? a : b` or `a = b` has kept only the value."""
    if operand.node.unparenthesized.kind in YIELD_A_COPY and not isinstance(operand.value, LValue):
        raise Unsupported
    return operand.value


def temporary(state: InterpreterState, value: Value, origin: Node) -> LValue:
    """What a reference to a mere value is bound to."""
    variable = Variable(slots_of(value), state.mask, initializer=origin, is_temporary=True)
    return LValue(value.type, 0, (variable,))


def bind(state: InterpreterState, declaration: Node, type: Type, operand: UnreadOperand) -> LValue:
    """What a new variable or parameter stands for."""
    specifiers = declaration.specifiers
    if "volatile" in specifiers:
        mark_volatile(operand.value)
    if type.is_reference:
        type = type.target
        referent = operand.value if "const" in specifiers else as_object(operand)
        needs_temporary = type.is_arithmetic and referent.type.is_arithmetic and type is not referent.type
        needs_temporary |= bool(type.constructors) and _converting_constructor(state, operand, type) is not None
        if isinstance(referent, LValue) and not needs_temporary:
            return referent.as_type(type) if referent.type.derives_from(type) else referent
        if declaration.kind == "declaration" and operand.node.unparenthesized.kind in YIELD_A_COPY:
            raise Unsupported  # it is read as a value, so the reference would miss later changes
        if not needs_temporary:
            return temporary(state, coerce(state, operand, type), operand.node)
    is_constant = not type.is_pointer and ("const" in specifiers or "constexpr" in specifiers)
    return state.new_variable(coerce(state, operand, type), is_constant, operand.node)


def return_type(state: InterpreterState, function: Function) -> Type:
    if trailing := function.declarator.child("trailing_return_type"):
        return type_of(state, trailing.children[0])
    node = function.node["declarator"] if function.name == CONVERSION_OPERATOR else function.node
    if "type" not in node.fields:
        return AUTO
    return apply_declarator(state, type_of(state, node["type"]), node["declarator"]).type


def invoke(
    state: InterpreterState,
    callee: Callee,
    operands: Sequence[UnreadOperand],
    call: Node,
    this: LValue | None = None,
) -> Value:
    if len(state.call_path) >= LIMITS["calls"] - 1:
        raise InputError("kernel-depth", **state.place_of(call), limit=LIMITS["calls"])
    state.callees.setdefault(call, {})[callee.function] = None
    scope = Scope(callee.scope)
    if this:
        note_address_taken(state, this, call)
        scope.names["this"] = this.address()
    with state.inside(scope):
        bind_parameters(state, callee.function, operands, call)
        with state.in_context(Context.DEVICE_FUNCTION, (*state.call_path, call)):
            returned = run_body(state, callee.function)
    assert returned.type
    if returned.value is None and returned.type.is_reference:
        raise Unsupported
    return returned.value or unknown_value(returned.type, UNINITIALIZED)


def bind_parameters(
    state: InterpreterState, function: Function, operands: Sequence[UnreadOperand], call: Node
) -> None:
    for index, parameter in enumerate(function.parameters):
        if index < len(operands):
            operand = operands[index]
        else:
            operand = UnreadOperand(state.evaluate(parameter["default_value"]), call)
        type = parameter_type(state, parameter)
        state.scope.names[declared_name(parameter)] = bind(state, parameter, type, operand)


def run_body(state: InterpreterState, function: Function) -> JumpTarget:
    recorder = state.recorder
    outer_targets, state.jump_targets = state.jump_targets, {}
    pending_before = {*recorder.pending_remarks}
    was_exact = state.mask_is_exact
    try:
        with flow.jump_target(state, Jump.RETURN) as returned:
            returned.type = return_type(state, function)
            if initializers := function.node.child("field_initializer_list"):
                state.evaluate(initializers)
            state.evaluate(function.node["body"])
    finally:
        # Every thread that came in goes on after the call, wherever it returned.
        state.jump_targets = outer_targets
        state.mask_is_exact = was_exact
        pending = recorder.pending_remarks.items()
        recorder.pending_remarks = {key: reason for key, reason in pending if key in pending_before}
    return returned
