"""Declarations of variables, and what they start as."""

from collections.abc import Iterable, Iterator, Sequence

from ....model import InputError
from ....trace import Cause, DiagnosticKind, UnknownReason
from ..machine import memory, symbolic
from ..machine.access import havoc, load
from ..machine.memory import SharedArray, Slots, Variable
from ..machine.scope import overloads
from ..machine.state import Context, InterpreterState
from ..machine.types import AUTO, DATA, UNSUPPORTED, Type
from ..machine.values import LValue, Value, convert, unknown_value
from ..source.files import LIMITS
from ..source.syntax import Node, Unsupported
from .declarators import default_initializer
from .functions import bind, coerce, invoke, temporary, unfollowed
from .names import apply_declarator, replacement_for_constant, type_of, unevaluated, user_value
from .overloads import UnreadOperand, choose
from .unsupported import has_function_using_shared, may_use_own_shared

_ARGUMENT_LISTS = ("initializer_list", "argument_list")


def declare(state: InterpreterState, node: Node) -> None:
    base = type_of(state, node["type"])
    is_unfollowed = base.is_opaque or base.unknown == UNSUPPORTED
    if is_unfollowed and may_use_own_shared(state.scope, node["type"].names):
        raise Unsupported  # its constructor or destructor may be what uses it
    specifiers = node.specifiers
    is_constant = "const" in specifiers or "constexpr" in specifiers
    is_static = state.context is Context.NAMESPACE or "static" in specifiers
    names = state.scope.names
    for declarator in node.all("declarator"):
        name, type, initializer, function = apply_declarator(state, base, declarator)
        initializer = initializer or default_initializer(node, declarator)
        if function and initializer is None and "(*" not in declarator.text:
            if state.context is not Context.NAMESPACE and (variable := _misparsed_variable(state, type, function)):
                names[name] = variable
        elif "__shared__" in specifiers or {"__attribute__", "shared"} <= specifiers:
            names[name] = _shared_variable(state, name, type, node, declarator)
        elif is_static and not (is_constant and initializer):
            names[name] = _global_variable(state, name, type, node)
        elif is_constant and (replacement := replacement_for_constant(state, name)):
            names[name] = bind(state, node, type, UnreadOperand(replacement, declarator))
        else:
            names[name] = bind(state, node, *initial_value(state, type, initializer, declarator))


def _misparsed_variable(state: InterpreterState, type: Type, function: Node) -> LValue | None:
    """`T x(A, B);` reads as a function's declaration where A and B are not declared."""
    parameters = function["parameters"]
    if any("declarator" in parameter.fields for parameter in parameters.children):
        return None
    if type.is_reference and parameters.names:
        raise Unsupported  # it is bound to one of them
    reason = UnknownReason(Cause.UNDECLARED_NAME, tuple(parameters.names)) if parameters.names else DATA
    return state.new_variable(unknown_value(type, reason))


def _shared_variable(state: InterpreterState, name: str, type: Type, node: Node, declarator: Node) -> LValue:
    if type.size > LIMITS["shared"] and not type.unknown:
        place = state.place_of(declarator)
        raise InputError("kernel-array", **place, array=name, bytes=type.size, limit=LIMITS["shared"])
    key = declarator, type.size, type.element.name  # a function template has one for each instance
    if key not in state.shared_arrays:
        is_dynamic, is_volatile = "extern" in node.specifiers, "volatile" in node.specifiers
        state.shared_arrays[key] = SharedArray(name, type, node, declarator, state.scope, is_dynamic, is_volatile)
    state.shared_arrays[key].call_paths.add(state.call_path)
    return LValue(type, 0, (state.shared_arrays[key],))


def _global_variable(state: InterpreterState, name: str, type: Type, node: Node) -> LValue:
    """The host or another block may change it. Like an argument, __constant__ memory is the host's alone."""
    if "__constant__" in node.specifiers and not type.is_array:
        return state.new_variable(launch_parameter(state, name, type), is_constant=True)
    return LValue(type, None, (), DATA)


def launch_parameter(state: InterpreterState, name: str, type: Type) -> Value:
    """A value that the host passes: a number that the user can give, a struct of such, or a pointer to data."""
    if type.is_struct:
        slots: Slots = {}
        for member, field in type.fields.items():
            value = launch_parameter(state, f"{name}.{member}", field.type)
            slots |= {field.offset + offset: part for offset, part in memory.slots_of(value).items()}
        return Value(type, slots)
    if not (type.is_arithmetic or type.is_opaque):
        return unknown_value(type, DATA)
    if state.arguments_are_unknown or (given := user_value(state, name)) is None:
        return unknown_value(type, UnknownReason(Cause.MISSING_VALUE, (name,)))
    if isinstance(given, Type) or given.unknown:
        raise InputError("kernel-value", "let", name, value=state.user_values[name].text)
    value = given if type.is_opaque else convert(given, type)
    return value.seen_as(symbolic.run_time(name.encode()))  # the compiler does not see what the user gives


def initial_value(
    state: InterpreterState, type: Type, initializer: Node | None, node: Node
) -> tuple[Type, UnreadOperand]:
    """The type, which a list may complete, and what a new object of it starts as."""
    if initializer is None:
        return type, UnreadOperand(construct(state, type, None, node), node)
    if initializer.kind not in _ARGUMENT_LISTS:
        return type, UnreadOperand(state.evaluate(initializer), initializer)
    arguments = initializer.children
    if type.is_array and type.length == 0:
        if not all(_is_one_element(state, type.target, argument) for argument in arguments):
            raise Unsupported
        type = type.target.array(len(arguments))
    if len(arguments) == 1 and not type.is_aggregate and not type.is_opaque:
        return initial_value(state, type, arguments[0], node)
    return type, UnreadOperand(construct(state, type, arguments, node), initializer)


def _is_one_element(state: InterpreterState, element: Type, initializer: Node) -> bool:
    """A string or a designator may stand for more, and where braces are left out, a value stands for less."""
    if initializer.kind == "initializer_list":
        return True
    if initializer.kind == "initializer_pair" or ("string" in initializer.kind and element.is_integer):
        return False
    needs_braces = element.is_aggregate and not element.constructors
    return not needs_braces or unevaluated(state, initializer).type is element


def construct(state: InterpreterState, type: Type, arguments: Sequence[Node] | None, node: Node) -> Value:
    """With no list of arguments at all, whatever has no default is left uninitialized."""
    if type.is_reference or type is AUTO or (type.is_opaque and type.unknown == UNSUPPORTED):
        raise Unsupported
    constructors = type.scope.names.get(type.unqualified_name) if type.scope else None
    is_plain_aggregate = type.is_aggregate and not type.element.unknown and not isinstance(constructors, list)
    is_filled_in_order = is_plain_aggregate and len(arguments or ()) > 1
    operands = [] if is_filled_in_order else _independent_operands(state, arguments or ())
    if len(operands) == 1 == len(arguments or ()):
        is_conversion = operands[0].value.type is type or not (type.is_aggregate or type.unknown)
        if is_conversion:
            return coerce(state, operands[0], type)

    constructor = choose(state, overloads(constructors), [], operands)
    needs_one = bool(arguments) or any(not each.required_count for each in overloads(constructors))
    if type.is_opaque or (isinstance(constructors, list) and needs_one and not constructor):
        return _construct_unseen(state, type, [*operands, *_nested_operands(state, arguments or ())], node)

    slots = {} if arguments is None or constructor else {0: memory.zero_bytes(type.size)}
    listed = constructor.function.node.child("field_initializer_list") if constructor else None
    set_by_constructor = {each.words[0] for each in listed.children} if listed else set()
    for name, field in type.fields.items():
        if name in set_by_constructor:
            continue
        if field.default and type.scope:
            with state.inside(type.scope):
                slots = _put(state, slots, field.offset, *initial_value(state, field.type, field.default, node))
        elif (constructor or not arguments) and _starts_by_itself(field.type):
            slots = _put(state, slots, field.offset, *initial_value(state, field.type, None, node))
    if type.is_array and not arguments and _starts_by_itself(type):
        slots = _start_the_rest(state, slots, _parts(type), 0, node)
    if constructor:
        this = state.new_variable(Value(type, slots))
        invoke(state, constructor, operands, node, this)
        return load(state, this, node)
    evaluated = {operand.node: operand for operand in operands}
    return memory.read(_fill(state, slots, type, 0, [*reversed(arguments or ())], evaluated), 0, type)


def _independent_operands(state: InterpreterState, arguments: Sequence[Node]) -> list[UnreadOperand]:
    """They are read only once all are evaluated, so none may change a variable that an earlier one names."""
    operands = []
    named: list[tuple[Variable, Slots]] = []
    for argument in arguments:
        if not argument.kind.startswith("initializer_"):
            operands.append(UnreadOperand(value := state.evaluate(argument), argument))
            if isinstance(value, LValue) and not value.type.is_array:
                named += [(each, each.slots) for each in value.points_to if isinstance(each, Variable)]
    if any(variable.slots is not slots for variable, slots in named):
        raise Unsupported
    return operands


def _starts_by_itself(type: Type) -> bool:
    """Whether an object with no initializer still runs a constructor, or has a field with a default."""
    element = type.element
    fields = element.fields.values() if element.scope else ()
    return bool(element.constructors) or any(each.default or _starts_by_itself(each.type) for each in fields)


def _start_the_rest(
    state: InterpreterState, slots: Slots, parts: Iterable[tuple[int, Type]], start: int, node: Node
) -> Slots:
    """For the elements or fields that no initializer is given for."""
    for offset, part in parts:
        if _starts_by_itself(part):
            slots = _put(state, slots, start + offset, *initial_value(state, part, None, node))
    return slots


def _nested_operands(state: InterpreterState, arguments: Sequence[Node]) -> Iterator[UnreadOperand]:
    for argument in arguments:
        if argument.kind.startswith("initializer_"):
            yield from braced_operands(state, argument)


def braced_operands(state: InterpreterState, node: Node) -> Iterator[UnreadOperand]:
    """Every expression inside braces whose type is not known."""
    if node.kind == "initializer_list":
        for child in node.children:
            yield from braced_operands(state, child)
    elif node.kind == "initializer_pair":
        yield from braced_operands(state, node["value"])
    else:
        yield UnreadOperand(state.evaluate(node), node)


def _construct_unseen(state: InterpreterState, type: Type, operands: Sequence[UnreadOperand], node: Node) -> Value:
    may_call_back = any(has_function_using_shared(operand.value) for operand in operands)
    if state.mask and (may_call_back or may_use_own_shared(state.scope, [type.unqualified_name])):
        state.remark(node, DiagnosticKind.UNFOLLOWED_CALL, unfollowed(type.name))
    for operand in operands:
        value = operand.value if operand.value.type.is_aggregate else load(state, *operand)
        havoc(state, value, node, unfollowed(type.name))
    return unknown_value(type, unfollowed(type.name))


def _put(state: InterpreterState, slots: Slots, offset: int, type: Type, operand: UnreadOperand) -> Slots:
    value = operand.value
    if type.is_reference:
        value = (value if isinstance(value, LValue) else temporary(state, value, operand.node)).address()
    elif isinstance(value, LValue) or not type.is_array:
        value = coerce(state, operand, type)
    state.steps += len(slots) >> 3
    return memory.write(slots, offset, type.size, memory.slots_of(value))


def _parts(type: Type) -> Iterator[tuple[int, Type]]:
    """The offset and type of each element or field."""
    if type.is_array:
        return ((index * type.target.size, type.target) for index in range(type.length or 1))
    return ((field.offset, field.type) for field in type.fields.values())


def _fill(
    state: InterpreterState,
    slots: Slots,
    type: Type,
    start: int,
    waiting: list[Node],
    evaluated: dict[Node, UnreadOperand],
) -> Slots:
    """Aggregate initialization. Braces may be left out, so each part takes its share from the end of `waiting`."""
    parts = _parts(type)
    for offset, part in parts:
        if not waiting:
            break
        node = waiting[-1]
        if node not in evaluated and not node.kind.startswith("initializer_"):
            evaluated[node] = UnreadOperand(state.evaluate(node), node)
        if node.kind == "initializer_pair":
            if (field := type.fields.get(node["designator"].words[-1])) is None:
                raise Unsupported
            value = waiting.pop()["value"]
            slots = _put(state, slots, start + field.offset, *initial_value(state, field.type, value, node))
        elif node not in evaluated:
            slots = _put(state, slots, start + offset, *initial_value(state, part, waiting.pop(), node))
        elif part.is_aggregate and not part.constructors and evaluated[node].value.type is not part:
            slots = _fill(state, slots, part, start + offset, waiting, evaluated)
        else:
            slots = _put(state, slots, start + offset, part, evaluated[waiting.pop()])
        if not waiting and _starts_by_itself(type):
            defaulted = {field.offset for field in type.fields.values() if field.default}
            return _start_the_rest(state, slots, (each for each in parts if each[0] not in defaulted), start, node)
    return slots


def initialize_fields(state: InterpreterState, node: Node) -> None:
    """A constructor's `: x(a), y(b)`."""
    this = state.scope.find("this")
    for initializer in node.children:
        field = this.type.target.fields.get(initializer.children[0].text) if this else None
        if field is None or not isinstance(variable := this.points_to[0], Variable):
            raise Unsupported
        type, operand = initial_value(state, field.type, initializer.children[-1], initializer)
        variable.slots = _put(state, variable.slots, field.offset, type, operand)
