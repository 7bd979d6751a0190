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
from ..interpreter.declarators import declared_name, plain_name
from ..interpreter.inline_asm import instructions_of, operands_of
from ..interpreter.ptx_integers import COPIES
from ..machine.memory import SharedArray
from ..machine.scope import Function
from ..machine.state import PRELUDE
from ..machine.types import LAMBDA
from ..source.syntax import Node, Unsupported
from .blockers import Blocked, FixKind, PatchBlocker
from .forms import (
    FUNCTIONS,
    cast_around,
    cast_type,
    expression_that_yields,
    holds_an_address,
    index_of,
    is_declared_or_called,
    is_field,
    is_zero_subscript,
    parent_of,
    returns_an_address,
    scope_of,
    scope_of_namesake,
    unsafe,
)
from .ownership import Ownership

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
            yield from self._names(array.name, scope_of(array.declaration), after=array.declarator)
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
        is_local = after is not None and after.enclosing(*FUNCTIONS) is not None
        hidden_until = -1
        for index in range(after.last + 1 if after else scope.first, scope.last + 1):
            if scope.sequence.texts[index] != name:
                continue
            node = scope.leaf_at(index)
            if node.parent and node.parent.kind == "qualified_identifier":
                if not is_local:  # a::name is never a local variable
                    raise unsafe(node)
            elif index <= hidden_until:
                continue
            elif node.kind == "identifier" and node.first == index:
                if hiding := scope_of_namesake(node):
                    hidden_until = hiding.last
                else:
                    yield node
            elif node.kind != "field_identifier":
                raise Blocked(PatchBlocker.UNSAFE_MENTION, scope.sequence.tokens[index].location)

    # ---- The array, and its rows ----

    def _follow_array(self, name: Node) -> None:
        rank = self._array.type.rank
        subscripts: list[Node] = []
        node = name.with_parentheses
        while len(subscripts) < rank and parent_of(node).kind == "subscript_expression":
            if not is_field(parent_of(node), "argument", node):
                raise unsafe(node)
            subscripts.append(parent_of(node))
            node = subscripts[-1].with_parentheses
        is_measured = parent_of(node).kind in _UNEVALUATED
        if len(subscripts) == rank:
            if not is_measured:
                self._follow_subscripted(name, subscripts, node)
        elif is_measured and parent_of(node).kind != "decltype":
            observed = Blocked(PatchBlocker.SIZE_OBSERVED, node.location)
            self.mentions.size_observed = self.mentions.size_observed or observed
        else:
            self._follow_decayed(subscripts, node)

    def _follow_subscripted(self, name: Node, subscripts: list[Node], element: Node) -> None:
        parent = parent_of(element)
        if (
            parent.kind == "pointer_expression"
            and parent.operator == "&"
            and all(map(is_zero_subscript, subscripts))
        ):
            self._follow_pointer(parent, Pointer(is_at_start=True))
            return
        for subscript in subscripts:
            index_of(subscript)
            self._require_seen(subscript)
        if len(subscripts) > 1:
            self.mentions.elements.append(Element(name, subscripts))
        elif subscripts and not is_zero_subscript(subscripts[0]):  # no swizzle moves the first element
            self.mentions.flat_indices[FlatIndex(subscripts[0], subscripts[0])] = None
        self._follow_element(element, Pointer(is_at_start=False))

    def _follow_decayed(self, subscripts: list[Node], node: Node) -> None:
        """A pointer to rows has their length in its type, so it must be cast to another type at once."""
        points_to_rows = self._array.type.rank - len(subscripts) > 1
        cast = cast_around(node)
        if (points_to_rows and not (cast or self._is_passed_as_void(node))) or (
            cast and "&" in cast_type(cast).words
        ):
            raise unsafe(node)
        is_at_start = all(map(is_zero_subscript, subscripts))
        if not is_at_start:
            self._block(FixKind.SWIZZLE, PatchBlocker.POINTER_OFFSET, node)
        self._follow_pointer(node, Pointer(is_at_start))

    def _is_passed_as_void(self, node: Node) -> bool:
        parent = parent_of(node)
        return parent.kind == "argument_list" and parent_of(parent).words[0] == "__cvta_generic_to_shared"

    def _require_seen(self, node: Node) -> None:
        """The run must have applied it to this array: it may be in code that is never called, or name another."""
        if node not in self._array.observed.steps:
            raise unsafe(node)

    # ---- Elements ----

    def _follow_element(self, node: Node, pointer: Pointer) -> None:
        """Only a pointer can lead to another element. safety.py checks that this finds every one that is made."""
        is_copy = False  # in the run, though not in C++
        while True:
            self._require_no_addressed_copy(node)
            node = node.with_parentheses
            parent = parent_of(node)
            cast = cast_around(node)
            is_part = parent.kind in ("field_expression", "subscript_expression") and parent.operator != "->"
            if is_part and is_field(parent, "argument", node):
                node = parent
            elif cast and "&" in cast_type(cast).words:
                if is_copy:
                    raise unsafe(cast)
                node = cast
            elif same_object := expression_that_yields(node):
                node, is_copy = same_object, True
            else:
                break
        if parent.kind == "binary_expression":  # an overloaded operator may take a reference
            self._require_no_addressed_copy(parent)
        if parent.kind == "pointer_expression" and parent.operator == "&":
            if is_copy:
                raise unsafe(parent)
            self._follow_pointer(parent, pointer.somewhere_inside())

    def _require_no_addressed_copy(self, node: Node) -> None:
        """Where the run bound a reference to a copy, C++ binds it to the element, and its address is a pointer."""
        if node.unparenthesized in self._run.state.addressed_copies:
            raise unsafe(node)

    # ---- Pointers ----

    def _follow_pointer(self, node: Node, pointer: Pointer) -> None:
        if (node, pointer) in self._followed:
            return
        self._followed.add((node, pointer))
        self.mentions.pointers.add(node.unparenthesized)
        node = node.with_parentheses
        parent = parent_of(node)
        if cast := cast_around(node):
            if "&" in cast_type(cast).words:
                raise unsafe(node)
            self._follow_pointer(cast, pointer)
            return
        match parent.kind:
            case "pointer_expression" if parent.operator == "*":
                self._follow_element(parent, pointer)
            case "field_expression" if parent.operator == "->":
                self._follow_element(parent, pointer)
            case "subscript_expression" if is_field(parent, "argument", node):
                self._follow_subscript(parent, pointer)
            case "binary_expression" if parent.operator in ("+", "-"):
                self._follow_sum(node, parent, pointer)
            case "init_declarator" if is_field(parent, "value", node):
                self._follow_variable(parent_of(parent), parent, pointer)
            case "assignment_expression" | "update_expression":
                self._follow_assignment(node, parent, pointer)
            case "argument_list" if parent_of(parent).kind == "call_expression":
                self._follow_argument(parent_of(parent), parent.children.index(node), node, pointer)
            case "return_statement":
                self._follow_return(parent, pointer)
            case "gnu_asm_input_operand":
                self._follow_assembly(parent, pointer)
            case "gnu_asm_output_operand" if "=" in parent["constraint"].text and not pointer.is_at_start:
                pass  # the variable is overwritten
            case "expression_statement" | "lambda_capture_specifier":
                pass
            case _:
                raise unsafe(node)

    def _note_offset(self, first: Node, last: Node, pointer: Pointer) -> None:
        """An offset from the start can go through the swizzle. One from anywhere else cannot."""
        self._require_seen(first)
        if pointer.is_at_start:
            self.mentions.flat_indices[FlatIndex(first, last)] = None
            self._edited_helpers.update(pointer.passed_by)
            self._block(FixKind.PADDING, PatchBlocker.MAY_LEAVE_ROW, first)  # such an offset knows no rows
        else:
            self._block(FixKind.SWIZZLE, PatchBlocker.POINTER_OFFSET, first)

    def _follow_subscript(self, subscript: Node, pointer: Pointer) -> None:
        if not is_zero_subscript(subscript):
            self._note_offset(subscript, subscript, pointer)
        self._follow_element(subscript, pointer)

    def _follow_sum(self, operand: Node, sum: Node, pointer: Pointer) -> None:
        if not is_field(sum, "left", operand) or sum.operator == "-":
            self._note_offset(sum, sum, pointer.somewhere_inside())
            self._follow_pointer(sum, pointer.somewhere_inside())
            return
        last = sum  # p + a - b has one index, a - b
        while (outer := parent_of(last)).kind == "binary_expression" and outer.operator in ("+", "-"):
            if not is_field(outer, "left", last):
                break
            last = outer
        self._note_offset(sum, last, pointer)
        self._follow_pointer(last, pointer.somewhere_inside())

    def _follow_variable(self, declaration: Node, declarator: Node, pointer: Pointer) -> None:
        """A local variable that holds the pointer, as a pointer or as an integer."""
        if not holds_an_address(declaration, declarator) or not declaration.enclosing(*FUNCTIONS):
            raise unsafe(declarator)
        for name in self._names(declared_name(declarator), scope_of(declaration), after=declarator):
            self._follow_pointer(name, pointer)

    def _follow_assignment(self, node: Node, assignment: Node, pointer: Pointer) -> None:
        is_plain = assignment.kind == "assignment_expression" and assignment.operator == "="
        if parent_of(assignment).kind not in ("expression_statement", "for_statement"):
            self._follow_pointer(assignment, pointer.somewhere_inside())
        if pointer.is_at_start or not is_plain:  # then a variable may or may not hold the start
            self._block(FixKind.SWIZZLE, PatchBlocker.POINTER_OFFSET, assignment)
        if is_field(assignment, "right", node):
            if not is_plain:
                raise unsafe(node)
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
        raise unsafe(name)

    def _follow_argument(self, call: Node, position: int, argument: Node, pointer: Pointer) -> None:
        functions = self._run.state.callees.get(call)
        if (
            not functions
            or len(pointer.passed_by) >= _MOST_CALLS
            or any(each.call is call for each in pointer.passed_by)
        ):
            raise unsafe(argument)
        for function in functions:
            parameter = function.parameters[position]
            if not holds_an_address(parameter, parameter.fields.get("declarator")):
                raise unsafe(argument)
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
        function = statement.enclosing(*FUNCTIONS)
        if not pointer.passed_by or pointer.passed_by[-1].function.node is not function:
            raise unsafe(statement)
        *outer, passing = pointer.passed_by
        if not returns_an_address(passing.function):
            raise unsafe(statement)
        is_only_return = passing.function.node.words.count("return") == 1
        if pointer.is_at_start and not is_only_return:
            self._block(FixKind.SWIZZLE, PatchBlocker.POINTER_OFFSET, statement)
        self._follow_pointer(passing.call, pointer._replace(passed_by=tuple(outer)))

    def _follow_assembly(self, operand: Node, pointer: Pointer) -> None:
        """It may be an instruction's address, or be converted into one that the statement puts out."""
        statement = parent_of(parent_of(operand))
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
                    raise unsafe(statement)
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
                if word == name and not is_declared_or_called(root.leaf_at(index), calls):
                    raise Blocked(PatchBlocker.SHARED_WITH_OTHER_CODE, root.sequence.tokens[index].location)
