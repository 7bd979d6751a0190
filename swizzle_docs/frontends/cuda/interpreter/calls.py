"""What a call may be: a cast, a constructor, a function or a lambda in the source, an intrinsic, or unseen."""

import re
from collections.abc import Iterator, Sequence

from ....trace import Cause, DiagnosticKind, UnknownReason
from ..machine.access import ATOMIC, CAPTURES, OTHER, havoc, load
from ..machine.events import Marker
from ..machine.memory import Variable
from ..machine.scope import Function, Scope, overloads
from ..machine.state import InterpreterState
from ..machine.types import DATA, LAMBDA, OPAQUE_DATA, Type, TypeKind, opaque_type
from ..machine.values import LValue, Value, unknown_value
from ..source.files import FACTS
from ..source.syntax import Node, Unsupported
from .declarators import SIMPLE_NAMES, TEMPLATE_NAMES, last_name, plain_name
from .expressions import cast_to
from .functions import invoke, unfollowed
from .intrinsics import call_intrinsic
from .names import lookup, resolve, template_arguments, type_of
from .overloads import (
    Callee,
    Match,
    UnreadOperand,
    choose,
    match,
    parameter_types,
    require_declared_in_time,
    visible_functions,
)
from .pointers import dereference, object_of
from .unsupported import has_function_using_shared, may_use_own_shared
from .variables import braced_operands, construct, initial_value

NAMED_CASTS = ("static_cast", "reinterpret_cast", "const_cast")
_NAMES = (*SIMPLE_NAMES, *TEMPLATE_NAMES, "qualified_identifier", "primitive_type", "dependent_name")
_BRACES = unknown_value(OPAQUE_DATA, DATA)  # stands for a braced argument until its parameter's type is known


def call(state: InterpreterState, node: Node) -> Value:
    function = node["function"].unparenthesized
    arguments = node["arguments"].children
    if any(argument.kind == "compound_statement" for argument in arguments):  # the grammar allows it, for macros
        raise Unsupported
    this = object_of(state, function) if function.kind == "field_expression" else None
    named = function["field"] if this else function
    name = plain_name(named) if named.kind in _NAMES else ""
    if name in NAMED_CASTS:
        return _named_cast(state, named, arguments)

    if this:
        meaning = lookup(state, named, this.type.scope) if this.type.scope else None
    else:
        meaning = lookup(state, named) if name else state.evaluate(function)
    if isinstance(meaning, Type):
        return construct(state, meaning, arguments, node)
    if isinstance(meaning, Value):  # a lambda, or a struct with operator()
        this = state.materialize(meaning)
        meaning = meaning.type.scope.member("operator()") if meaning.type.scope else None

    operands = [
        UnreadOperand(_BRACES if each.kind == "initializer_list" else state.evaluate(each), each)
        for each in arguments
    ]
    candidates = [] if node.child("kernel_call_syntax") else overloads(meaning)
    if this is None and named.kind != "qualified_identifier" and not any(each.is_member for each in candidates):
        candidates = visible_functions(name, candidates, operands)
    if name and last_name(named).kind in TEMPLATE_NAMES:
        candidates = [each for each in candidates if each.template]
    if candidates and (callee := choose(state, candidates, template_arguments(state, named), operands)):
        require_declared_in_time(callee, candidates, node)
        has_braces = any(operand.value is _BRACES for operand in operands)
        if has_braces and callee.function.template and len(candidates) > 1:
            raise Unsupported  # nothing is deduced from braces, so another overload may be meant
        if _may_lose_to_intrinsic(state, callee, operands) and (result := call_intrinsic(state, name, operands)):
            return result
        operands = [*_with_braces_constructed(state, callee, operands)]
        return invoke(state, callee, operands, node, _this_for(state, callee.function, this))

    operands = [*_with_braces_flattened(state, operands)]
    if re.match(FACTS["barriers"], name):
        state.mark(Marker.FENCE)
    elif re.fullmatch(FACTS["subroutines"], name):
        state.mark(Marker.SLOW_PATH)
    elif re.fullmatch(FACTS["opaque_intrinsics"], name):
        state.mark(Marker.INTRINSIC)
    if this is None and (result := call_intrinsic(state, name, operands)):
        return result
    if this:
        operands.append(UnreadOperand(this, function))
    return _call_unseen(state, name or function.text, operands, node)


def _may_lose_to_intrinsic(state: InterpreterState, callee: Callee, operands: Sequence[UnreadOperand]) -> bool:
    """A global `min` of the file's own only adds to CUDA's overloads, which take every usual number as it is."""
    given = [operand.value.type for operand in operands]
    if callee.function.scope is not state.globals or not all(type.is_arithmetic for type in given):
        return False
    return any(each is not Match.EXACT for each in map(match, parameter_types(state, callee), given))


def _named_cast(state: InterpreterState, named: Node, arguments: Sequence[Node]) -> Value:
    types = last_name(named)["arguments"].children
    if len(types) != 1 or len(arguments) != 1:
        raise Unsupported
    return cast_to(state, type_of(state, types[0]), arguments[0], named)


def _with_braces_constructed(
    state: InterpreterState, callee: Callee, operands: Sequence[UnreadOperand]
) -> Iterator[UnreadOperand]:
    for index, operand in enumerate(operands):
        if operand.value is _BRACES:
            type = parameter_types(state, callee)[index].without_reference
            _, operand = initial_value(state, type, operand.node, operand.node)
        yield operand


def _with_braces_flattened(state: InterpreterState, operands: Sequence[UnreadOperand]) -> Iterator[UnreadOperand]:
    for operand in operands:
        if operand.value is _BRACES:
            yield from braced_operands(state, operand.node)
        else:
            yield operand


def _this_for(state: InterpreterState, function: Function, named: LValue | None) -> LValue | None:
    """The object of a call: the one that it names, or the one whose member function is making it."""
    if named:
        return None if named.type.name == LAMBDA else named
    this = state.scope.find("this")
    return dereference(this) if this and function.scope is this.type.target.scope else None


def _call_unseen(state: InterpreterState, name: str, operands: Sequence[UnreadOperand], node: Node) -> Value:
    """It may use any address that it is given, and change any variable that it is given by name."""
    takes_values = re.match(FACTS["by_value"], name)
    is_atomic = "atomic" in name.lower()
    reason = UnknownReason(Cause.ATOMIC, (name,)) if is_atomic else unfollowed(name)
    accesses_before = state.recorder.access_count
    for value, argument in operands:
        if takes_values and not value.type.is_opaque:
            value = load(state, value, argument)
        havoc(state, value, node if is_atomic else argument, reason, ATOMIC if is_atomic else OTHER)
    if takes_values or node.child("kernel_call_syntax"):
        return unknown_value(opaque_type(DATA), DATA)
    state.mark(Marker.FENCE)
    # It may be a function that a caller gave as a template's argument.
    callers = (last_name(each["function"]) for each in state.call_path if each.kind == "call_expression")
    given = [word for each in callers if each.kind in TEMPLATE_NAMES for word in each["arguments"].names]
    may_call_back = any(has_function_using_shared(operand.value) for operand in operands)
    if state.mask and (may_call_back or may_use_own_shared(state.scope, [*node["function"].names, *given])):
        state.remark(node, DiagnosticKind.UNFOLLOWED_CALL, reason)
    elif state.recorder.access_count == accesses_before:
        state.remark(node, DiagnosticKind.UNSEEN_FUNCTION, reason)
    return unknown_value(opaque_type(reason), reason)


def closure(state: InterpreterState, node: Node) -> Value:
    """A lambda is a struct with one function, whose scope holds what it captures by value."""
    captures = node["captures"]
    if any(child.kind not in ("identifier", "lambda_default_capture", "this") for child in captures.children):
        raise Unsupported
    listed = captures.text[1:-1].split(",")
    declarator = node.fields.get("declarator", captures)
    changes_its_copies = "mutable" in declarator.words and not all(each.startswith("&") for each in listed if each)
    if "*this" in listed or changes_its_copies:
        raise Unsupported  # each copy of the lambda would need its own
    scope = Scope(state.scope)
    captured = []
    for name in ("this", *node["body"].names):
        value = state.scope.find(name)
        if value is not None and name not in state.scope.names:  # the block may go on to declare its own
            value = scope.names[name] = resolve(state, value, name)
        is_copied = name in listed or ("=" in listed and f"&{name}" not in listed)
        is_object = isinstance(value, LValue) and value.is_uniform
        if is_copied and is_object and isinstance(variable := value.points_to[0], Variable):
            value = scope.names[name] = LValue(value.type, value.content, (Variable(variable.slots, state.mask),))
        if isinstance(value, Value):
            captured.append(value)
    function = Function(LAMBDA, node, declarator, scope, None)
    type = Type(TypeKind.STRUCT, LAMBDA, 1, 1)
    type.scope = Scope(None, {"operator()": [function], CAPTURES: captured})
    return Value(type, {})
