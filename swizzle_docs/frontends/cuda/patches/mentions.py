"""Every mention of a shared array, followed through the syntax, and held against the forms that are safe.

An expression that comes from the array is one of three things, and each has its own safe uses:

the array, or a row    subscripted; measured with sizeof; decayed to a pointer
an element             any use of its value, or of a reference to it; its address, which is a pointer
a pointer              cast; dereferenced; subscripted or added to; kept in a local variable; passed to or returned
                       from a function whose source is at hand; given to inline PTX as an address

Anything else blocks every patch. Some of these uses block only one kind.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..execution import Run
from ..interpreter.calls import LAMBDA, NAMED_CASTS
from ..interpreter.declarators import declarator_layers, declared_name, inner_declarator, plain_name
from ..interpreter.inline_asm import instructions_of, operands_of
from ..interpreter.ptx_integers import COPIES
from ..machine.builtin_types import builtin_type
from ..machine.memory import SharedArray
from ..machine.scope import Function
from ..machine.state import PRELUDE
from ..source.syntax import Node, Unsupported
from .blockers import Blocked, FixKind, PatchBlocker
from .ownership import Ownership

_FUNCTIONS = ("function_definition", "lambda_expression")
_UNEVALUATED = ("sizeof_expression", "alignof_expression", "decltype")
_MOST_CALLS = 16


class Element(NamedTuple):
    """`tile[r][c]`: an array of two or more dimensions, with all its subscripts."""

    name: Node
    subscripts: list[Node]


class FlatIndex(NamedTuple):
    """`p[i]` or `p + i + j`, where p points to the array's first element."""

    first: Node  # the subscript, or the first addition
    last: Node  # the subscript, or the last addition


class Passing(NamedTuple):
    """A call that hands a pointer to a function."""

    call: Node
    function: Function
    position: int


class Pointer(NamedTuple):
    """What is known of a pointer into the array."""

    is_at_start: bool
    passed_by: tuple[Passing, ...] = ()  # the calls through which it has come, outermost first

    def somewhere_inside(self) -> "Pointer":
        return self._replace(is_at_start=False)


@dataclass
class Mentions:
    elements: list[Element] = field(default_factory=list)
    flat_indices: dict[FlatIndex, None] = field(default_factory=dict)
    pointers: set[Node] = field(default_factory=set)  # every expression that was followed as a pointer
    blockers: dict[FixKind, Blocked] = field(default_factory=dict)  # the first for each kind
    size_observed: Blocked | None = None


def find_mentions(run: Run, array: SharedArray) -> Mentions:
    """Raises Blocked where no patch of any kind is safe."""
    walker = _Walker(run, array)
    try:
        walker.walk()
    except Unsupported:
        raise Blocked(PatchBlocker.UNSAFE_MENTION, array.declarator.location) from None
    return walker.mentions


def _unsafe(node: Node) -> Blocked:
    return Blocked(PatchBlocker.UNSAFE_MENTION, node.location)


def _parent(node: Node) -> Node:
    if node.parent is None or node.parent.has_error:
        raise _unsafe(node)
    return node.parent


def _scope_of(declaration: Node) -> Node:
    """A name that is declared after a label is still known after the next one."""
    scope = _parent(declaration)
    while scope.kind in ("case_statement", "labeled_statement", "attributed_statement"):
        scope = _parent(scope)
    return scope


def _is_field(parent: Node, name: str, node: Node) -> bool:
    return parent.fields.get(name) is node


def index_of(subscript: Node) -> Node:
    indices = subscript["indices"].children
    if len(indices) != 1 or indices[0].kind == "comma_expression":
        raise _unsafe(subscript)
    return indices[0]


def _is_zero(subscript: Node) -> bool:
    """Written as 0, and not as a macro that is 0 in this build."""
    index = index_of(subscript).unparenthesized
    return index.text == "0" and index.token.alias is None


def _cast_around(node: Node) -> Node | None:
    """The cast whose operand this is, in any of C++'s spellings."""
    parent = _parent(node)
    if parent.kind == "cast_expression" and _is_field(parent, "value", node):
        return parent
    if parent.kind == "argument_list" and (call := _parent(parent)).kind == "call_expression":
        name = plain_name(call["function"])
        type = builtin_type(name) if name.isidentifier() else None
        if name in NAMED_CASTS or (type and type.is_integer):
            return call
    return None


def _yields_its_operand(parent: Node, operand: Node) -> bool:
    """As `c ? a : b`, `a = b`, `++a` and `b, a` yield the object a."""
    is_branch = parent.kind == "conditional_expression" and not _is_field(parent, "condition", operand)
    is_assigned = parent.kind == "assignment_expression" and _is_field(parent, "left", operand)
    is_last = parent.kind == "comma_expression" and _is_field(parent, "right", operand)
    return is_branch or is_assigned or is_last or parent.kind == "update_expression"


def _scope_of_namesake(name: Node) -> Node | None:
    """If this declares another variable of the same name, the code in which that one hides the first."""
    declarator = name
    while declarator.parent and declarator.parent.kind.endswith("declarator"):
        if inner_declarator(declarator.parent) is not declarator:
            return None
        declarator = declarator.parent
    declaration = declarator.parent
    if declaration is None or declaration.has_error or declarator not in declaration.all("declarator"):
        return None
    if declaration.kind == "for_range_loop":
        return declaration if name.text not in declaration["right"].names else None
    if "parameter" in declaration.kind:
        function = declaration.enclosing(*_FUNCTIONS, "compound_statement")
        return function if function and function.kind in _FUNCTIONS else None
    is_local = declaration.kind == "declaration" and "extern" not in declaration.specifiers
    block = declaration.parent
    return block if is_local and block and block.kind in ("compound_statement", "for_statement") else None


def _cast_type(cast: Node) -> Node:
    return cast["type"] if cast.kind == "cast_expression" else cast["function"]


class _Walker:
    def __init__(self, run: Run, array: SharedArray) -> None:
        self._run = run
        self._array = array
        self._ownership = Ownership(run)
        self._followed: set[tuple[Node, Pointer]] = set()
        self._calls_with_start: set[Passing] = set()
        self._edited_helpers: set[Passing] = set()
        self.mentions = Mentions()

    def walk(self) -> None:
        for name in self._names_of_array():
            self._follow_array(name)
        for passing in self._edited_helpers:
            try:
                self._require_every_call_passes_start(passing)
            except Blocked as blocked:
                self.mentions.blockers.setdefault(FixKind.SWIZZLE, blocked)

    def _block(self, kind: FixKind, blocker: PatchBlocker, node: Node) -> None:
        self.mentions.blockers.setdefault(kind, Blocked(blocker, node.location))

    # ---- Finding names ----

    def _names_of_array(self) -> Iterator[Node]:
        array, ownership = self._array, self._ownership
        if function := array.declaration.enclosing("function_definition"):
            ownership.require_only_this_kernel_uses(filter(None, [ownership.declaration_of(function)]))
            ownership.require_no_unknown_macro(function)
            yield from self._names(array.name, _scope_of(array.declaration), after=array.declarator)
            return
        ownership.require_no_unread_use(array.name)
        home = ownership.declaration_of(array.declaration)
        users = [user for user in self._run.program.unit.declarations_naming(array.name) if user is not home]
        ownership.require_only_this_kernel_uses(users)
        yield from self._names(array.name, array.declaration, after=array.declarator)
        for root in (root for user in users for root in user.nodes):
            ownership.require_no_unknown_macro(root)
            yield from self._names(array.name, root)

    def _names(self, name: str, scope: Node, after: Node | None = None) -> Iterator[Node]:
        """Each mention of a variable in its scope."""
        self._ownership.require_no_hidden_mention(name, scope)
        is_local = after is not None and after.enclosing(*_FUNCTIONS) is not None
        hidden_until = -1
        for index in range(after.last + 1 if after else scope.first, scope.last + 1):
            if scope.sequence.texts[index] != name:
                continue
            node = scope.leaf_at(index)
            if node.parent and node.parent.kind == "qualified_identifier":
                if not is_local:  # a::name is never a local variable
                    raise _unsafe(node)
            elif index <= hidden_until:
                continue
            elif node.kind == "identifier" and node.first == index:
                if hiding := _scope_of_namesake(node):
                    hidden_until = hiding.last
                else:
                    yield node
            elif node.kind != "field_identifier":
                raise _unsafe(node)

    # ---- The array, and its rows ----

    def _follow_array(self, name: Node) -> None:
        rank = self._array.type.rank
        subscripts: list[Node] = []
        node = name.with_parentheses
        while len(subscripts) < rank and _parent(node).kind == "subscript_expression":
            if not _is_field(_parent(node), "argument", node):
                raise _unsafe(node)
            subscripts.append(_parent(node))
            node = subscripts[-1].with_parentheses
        is_measured = _parent(node).kind in _UNEVALUATED
        if len(subscripts) == rank:
            if not is_measured:
                self._follow_subscripted(name, subscripts, node)
        elif is_measured and _parent(node).kind != "decltype":
            observed = Blocked(PatchBlocker.SIZE_OBSERVED, node.location)
            self.mentions.size_observed = self.mentions.size_observed or observed
        else:
            self._follow_decayed(subscripts, node)

    def _follow_subscripted(self, name: Node, subscripts: list[Node], element: Node) -> None:
        parent = _parent(element)
        if parent.kind == "pointer_expression" and parent.operator == "&" and all(map(_is_zero, subscripts)):
            self._follow_pointer(parent, Pointer(is_at_start=True))
            return
        for subscript in subscripts:
            index_of(subscript)
            self._require_seen(subscript)
        if len(subscripts) > 1:
            self.mentions.elements.append(Element(name, subscripts))
        elif subscripts and not _is_zero(subscripts[0]):  # no swizzle moves the first element
            self.mentions.flat_indices[FlatIndex(subscripts[0], subscripts[0])] = None
        self._follow_element(element, Pointer(is_at_start=False))

    def _follow_decayed(self, subscripts: list[Node], node: Node) -> None:
        """A pointer to rows has their length in its type, so it must be cast to another type at once."""
        points_to_rows = self._array.type.rank - len(subscripts) > 1
        cast = _cast_around(node)
        if (points_to_rows and not (cast or self._is_passed_as_void(node))) or (
            cast and "&" in _cast_type(cast).words
        ):
            raise _unsafe(node)
        is_at_start = all(map(_is_zero, subscripts))
        if not is_at_start:
            self._block(FixKind.SWIZZLE, PatchBlocker.POINTER_OFFSET, node)
        self._follow_pointer(node, Pointer(is_at_start))

    def _is_passed_as_void(self, node: Node) -> bool:
        parent = _parent(node)
        return parent.kind == "argument_list" and _parent(parent).words[0] == "__cvta_generic_to_shared"

    def _require_seen(self, node: Node) -> None:
        """The run must have applied it to this array: it may be in code that is never called, or name another."""
        if node not in self._array.observed.steps:
            raise _unsafe(node)

    # ---- Elements ----

    def _follow_element(self, node: Node, pointer: Pointer) -> None:
        """Only a pointer can lead to another element. safety.py checks that this finds every one that is made."""
        while True:
            self._require_no_addressed_copy(node)
            node = node.with_parentheses
            parent = _parent(node)
            cast = _cast_around(node)
            is_part = parent.kind in ("field_expression", "subscript_expression") and parent.operator != "->"
            if is_part and _is_field(parent, "argument", node):
                node = parent
            elif cast and "&" in _cast_type(cast).words:
                node = cast
            elif _yields_its_operand(parent, node):
                node = parent
            else:
                break
        if parent.kind == "binary_expression":  # an overloaded operator may take a reference
            self._require_no_addressed_copy(parent)
        if parent.kind == "pointer_expression" and parent.operator == "&":
            self._follow_pointer(parent, pointer.somewhere_inside())

    def _require_no_addressed_copy(self, node: Node) -> None:
        """Where the run bound a reference to a copy, C++ binds it to the element, and its address is a pointer."""
        if node.unparenthesized in self._run.state.addressed_copies:
            raise _unsafe(node)

    # ---- Pointers ----

    def _follow_pointer(self, node: Node, pointer: Pointer) -> None:
        if (node, pointer) in self._followed:
            return
        self._followed.add((node, pointer))
        self.mentions.pointers.add(node.unparenthesized)
        node = node.with_parentheses
        parent = _parent(node)
        if cast := _cast_around(node):
            if "&" in _cast_type(cast).words:
                raise _unsafe(node)
            self._follow_pointer(cast, pointer)
            return
        match parent.kind:
            case "pointer_expression" if parent.operator == "*":
                self._follow_element(parent, pointer)
            case "field_expression" if parent.operator == "->":
                self._follow_element(parent, pointer)
            case "subscript_expression" if _is_field(parent, "argument", node):
                self._follow_subscript(parent, pointer)
            case "binary_expression" if parent.operator in ("+", "-"):
                self._follow_sum(node, parent, pointer)
            case "init_declarator" if _is_field(parent, "value", node):
                self._follow_variable(_parent(parent), parent, pointer)
            case "assignment_expression" | "update_expression":
                self._follow_assignment(node, parent, pointer)
            case "argument_list" if _parent(parent).kind == "call_expression":
                self._follow_argument(_parent(parent), parent.children.index(node), node, pointer)
            case "return_statement":
                self._follow_return(parent, pointer)
            case "gnu_asm_input_operand":
                self._follow_assembly(parent, pointer)
            case "gnu_asm_output_operand" if "=" in parent["constraint"].text and not pointer.is_at_start:
                pass  # the variable is overwritten
            case "expression_statement" | "lambda_capture_specifier":
                pass
            case _:
                raise _unsafe(node)

    def _note_offset(self, first: Node, last: Node, pointer: Pointer) -> None:
        """An offset from the start can go through the swizzle. One from anywhere else cannot."""
        self._require_seen(first)
        if pointer.is_at_start:
            self.mentions.flat_indices[FlatIndex(first, last)] = None
            self._edited_helpers.update(pointer.passed_by)
        else:
            self._block(FixKind.SWIZZLE, PatchBlocker.POINTER_OFFSET, first)

    def _follow_subscript(self, subscript: Node, pointer: Pointer) -> None:
        if not _is_zero(subscript):
            self._note_offset(subscript, subscript, pointer)
        self._follow_element(subscript, pointer)

    def _follow_sum(self, operand: Node, sum: Node, pointer: Pointer) -> None:
        if not _is_field(sum, "left", operand) or sum.operator == "-":
            self._note_offset(sum, sum, pointer.somewhere_inside())
            self._follow_pointer(sum, pointer.somewhere_inside())
            return
        last = sum  # p + a - b has one index, a - b
        while (outer := _parent(last)).kind == "binary_expression" and outer.operator in ("+", "-"):
            if not _is_field(outer, "left", last):
                break
            last = outer
        self._note_offset(sum, last, pointer)
        self._follow_pointer(last, pointer.somewhere_inside())

    def _follow_variable(self, declaration: Node, declarator: Node, pointer: Pointer) -> None:
        """A local variable that holds the pointer, as a pointer or as an integer."""
        if not _holds_an_address(declaration, declarator) or not declaration.enclosing(*_FUNCTIONS):
            raise _unsafe(declarator)
        for name in self._names(declared_name(declarator), _scope_of(declaration), after=declarator):
            self._follow_pointer(name, pointer)

    def _follow_assignment(self, node: Node, assignment: Node, pointer: Pointer) -> None:
        is_plain = assignment.kind == "assignment_expression" and assignment.operator == "="
        if _parent(assignment).kind not in ("expression_statement", "for_statement"):
            self._follow_pointer(assignment, pointer.somewhere_inside())
        if pointer.is_at_start or not is_plain:  # then a variable may or may not hold the start
            self._block(FixKind.SWIZZLE, PatchBlocker.POINTER_OFFSET, assignment)
        if _is_field(assignment, "right", node):
            if not is_plain:
                raise _unsafe(node)
            self._follow_assigned_variable(assignment["left"], pointer)

    def _follow_assigned_variable(self, name: Node, pointer: Pointer) -> None:
        name = name.unparenthesized
        for block in name.ancestors():
            declarations = (
                each for each in block.children if each.kind == "declaration" and each.last < name.first
            )
            for declaration in declarations:
                for declarator in declaration.all("declarator"):
                    if declared_name(declarator) == name.text:
                        self._follow_variable(declaration, declarator, pointer.somewhere_inside())
                        return
        raise _unsafe(name)

    def _follow_argument(self, call: Node, position: int, argument: Node, pointer: Pointer) -> None:
        functions = self._run.state.callees.get(call)
        if (
            not functions
            or len(pointer.passed_by) >= _MOST_CALLS
            or any(each.call is call for each in pointer.passed_by)
        ):
            raise _unsafe(argument)
        for function in functions:
            parameter = function.parameters[position]
            if not _holds_an_address(parameter, parameter.fields.get("declarator")):
                raise _unsafe(argument)
            if function.node.location.file != PRELUDE and function.name != LAMBDA:
                self._ownership.require_no_unread_use(function.name)
            passing = Passing(call, function, position)
            if pointer.is_at_start:
                self._calls_with_start.add(passing)
            inside = pointer._replace(passed_by=(*pointer.passed_by, passing))
            if name := declared_name(parameter):
                for mention in self._names(name, function.node, after=parameter):
                    self._follow_pointer(mention, inside)

    def _follow_return(self, statement: Node, pointer: Pointer) -> None:
        function = statement.enclosing(*_FUNCTIONS)
        if not pointer.passed_by or pointer.passed_by[-1].function.node is not function:
            raise _unsafe(statement)
        *outer, passing = pointer.passed_by
        if not _returns_an_address(passing.function):
            raise _unsafe(statement)
        is_only_return = passing.function.node.words.count("return") == 1
        if pointer.is_at_start and not is_only_return:
            self._block(FixKind.SWIZZLE, PatchBlocker.POINTER_OFFSET, statement)
        self._follow_pointer(passing.call, pointer._replace(passed_by=tuple(outer)))

    def _follow_assembly(self, operand: Node, pointer: Pointer) -> None:
        """It may be an instruction's address, or be converted into one that the statement puts out."""
        statement = _parent(_parent(operand))
        outputs, inputs = operands_of(statement)
        registers = {f"%{len(outputs) + inputs.index(operand)}"}
        for instruction in instructions_of(statement):
            for position, text in enumerate(instruction.operands):
                if registers.isdisjoint(re.findall(r"[%\w]+", text)):
                    continue
                if text.startswith("["):
                    if text.strip("[ ]") not in registers:
                        self._block(FixKind.SWIZZLE, PatchBlocker.POINTER_OFFSET, statement)
                elif instruction.opcode.startswith(COPIES) and position == 1:
                    registers.add(instruction.operands[0])
                else:
                    raise _unsafe(statement)
        for number, output in enumerate(outputs):
            if f"%{number}" in registers:
                self._follow_assigned_variable(output["value"], pointer)

    def _require_every_call_passes_start(self, passing: Passing) -> None:
        """A helper's subscripts can be swizzled only if they never serve any other memory."""
        function, ownership = passing.function, self._ownership
        callee = passing.call["function"]
        name = plain_name(callee)
        if function.name not in (name, LAMBDA):
            raise Blocked(PatchBlocker.SHARED_WITH_OTHER_CODE, passing.call.location)
        calls = {
            each.call
            for each in self._calls_with_start
            if (each.function.node, each.position) == (function.node, passing.position)
        }
        users = ownership.users_of(name)
        ownership.require_only_this_kernel_uses(users)
        for root in (root for user in users for root in user.nodes):
            ownership.require_no_hidden_mention(name, root)
            for index, word in enumerate(root.words, root.first):
                if word == name and not _is_declared_or_called(root.leaf_at(index), calls):
                    raise Blocked(PatchBlocker.SHARED_WITH_OTHER_CODE, root.sequence.tokens[index].location)


def _is_declared_or_called(name: Node, calls: set[Node]) -> bool:
    while name.parent and name.parent.fields.get("name") is name:
        name = name.parent
    return name.parent is not None and (_is_field(name.parent, "declarator", name) or name.parent in calls)


def _holds_an_address(declaration: Node, declarator: Node | None) -> bool:
    """Whether it declares a plain pointer, an integer or `auto`. A reference could bind to a whole row."""
    layers = [layer.kind for layer in declarator_layers(declarator) if layer.kind != "init_declarator"]
    if "static" in declaration.specifiers or "__shared__" in declaration.specifiers:
        return False
    if layers:
        is_array_parameter = layers == ["array_declarator"] and "parameter" in declaration.kind
        return layers == ["pointer_declarator"] or is_array_parameter
    return _is_integer_or_auto(declaration["type"])


def _is_integer_or_auto(type: Node) -> bool:
    named = builtin_type(" ".join(word for word in type.words if word not in ("std", "::")))
    return type.text == "auto" or (named is not None and named.is_integer and named.size >= 4)


def _returns_an_address(function: Function) -> bool:
    if function.name == LAMBDA or function.declarator.child("trailing_return_type"):
        return not function.declarator.child("trailing_return_type")
    layers = [layer.kind for layer in declarator_layers(function.node["declarator"])]
    if layers == ["function_declarator"]:
        return _is_integer_or_auto(function.node["type"])
    return layers == ["pointer_declarator", "function_declarator"]
