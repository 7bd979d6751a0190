"""What a compiler must be told of a kernel so that the user's values mean to it what they mean to this reader.

It needs only the kernel's head and its launches, so it serves for kernels whose bodies cannot be followed.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from ...model import InputError
from .execution import interpreting, requested_launch, template_scope
from .interpreter.declarators import STRUCTS, declared_name, default_initializer
from .interpreter.names import TemplateArgument, resolve, user_value
from .interpreter.overloads import parameter_type
from .launches import Block, Instantiation, instantiations, parameter_names, template_parameters
from .machine.scope import Scope
from .machine.types import Type, TypeKind
from .machine.values import Value
from .patches.edits import Edit, apply_edits
from .program import Environment, Program
from .source.syntax import Node, Unsupported
from .source.unit import Declaration

_ANY_BLOCK = (1,)


class Scalar(NamedTuple):
    name: str
    offset: int  # within its parameter
    size: int
    is_float: bool


class Parameter(NamedTuple):
    name: str
    size: int | None  # None where its type is not known
    scalars: list[Scalar]  # itself or its members, for which the user can give numbers


class KernelInterface:
    """Raises InputError."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._values = program.request.user_values
        with interpreting(program):
            self._environment = Environment(program)
            self._state = self._environment.state
            self._kernel = self._environment.kernel()
            self._launch = self._launch_if_settled(program.request.block or _ANY_BLOCK)
            self._scope = self._launch and template_scope(self._state, self._kernel, self._launch.arguments)

    def _launch_if_settled(self, block: Sequence[int] | None) -> Instantiation | None:
        self._program.request = replace(self._program.request, block=block)
        with suppress(InputError, Unsupported):
            return requested_launch(self._environment, self._kernel)
        return None

    @property
    def name(self) -> str:
        return "::".join([*self._program.kernel.namespace, self._program.kernel_name])

    @property
    def block(self) -> Block | None:
        """If the file's launches agree on one."""
        with interpreting(self._program):
            launch = self._launch_if_settled(None)
        return launch and launch.block

    # ---- Template arguments ----

    @property
    def template_parameters(self) -> list[str]:
        return template_parameters(self._kernel)

    @property
    def is_instantiated_by_the_file(self) -> bool:
        """Whether it is a template that the file mentions, and for which the user gives no argument."""
        if not self.template_parameters or not self._values.keys().isdisjoint(self.template_parameters):
            return False
        with interpreting(self._program):
            in_file = [*instantiations(self._environment, self._kernel)]
        lists = (parameter.parent for parameter in self._state.host_parameters)
        is_launcher_instantiated_anew = any(each and each.kind == "template_parameter_list" for each in lists)
        return bool(in_file) and not is_launcher_instantiated_anew

    def instance(self) -> str:
        """The kernel as C++ names it, such as gemm<128, half>. Raises InputError if an argument is missing."""
        if self._kernel.template is None:
            return self.name
        nodes = self._kernel.template.children
        stated = {*self._values, *(self._launch.arguments if self._launch else ())}
        while nodes and "=" in nodes[-1].words and declared_name(nodes[-1]) not in stated:
            nodes = nodes[:-1]
        arguments = {declared_name(node): self._argument_text(node) for node in nodes}
        if missing := [name for name, text in arguments.items() if text is None]:
            place = self._state.place_of(self._kernel.template)
            raise InputError("kernel-template", **place, names=", ".join(missing), name=missing[0])
        return f"{self.name}<{', '.join(map(str, arguments.values()))}>"

    def _argument_text(self, parameter: Node) -> str | None:
        name = declared_name(parameter)
        if name in self._values:
            return self._values[name] if "type_parameter" in parameter.kind else f"({self._values[name]})"
        argument: TemplateArgument | None = self._scope.names.get(name) if self._scope else None
        if argument is None or argument.unknown:
            return None
        return argument.name if isinstance(argument, Type) else str(argument.content)

    # ---- Arguments ----

    @cached_property
    def parameters(self) -> list[Parameter]:
        with interpreting(self._program), self._state.inside(Scope(self._scope or self._kernel.scope)):
            return [*map(self._parameter, self._kernel.parameters)]

    def _parameter(self, node: Node) -> Parameter:
        name = declared_name(node)
        with suppress(Unsupported):
            type = parameter_type(self._state, node)
            if not type.unknown:
                return Parameter(name, type.size, [*_scalars(name, 0, type)])
        return Parameter(name, None, [])

    def constant_scalars(self, name: str, room: int) -> list[Scalar]:
        """Of the __constant__ variable of this name, if its type is known and takes no more bytes than it has."""
        with interpreting(self._program):
            variable = resolve(self._state, self._state.globals.find(name), name)
        if not isinstance(variable, Value) or variable.type.unknown or variable.type.size > room:
            return []
        return [*_scalars(name, 0, variable.type)]

    def number(self, name: str) -> int | float | None:
        """What the user's value comes to, if that is a number."""
        with interpreting(self._program):
            value = user_value(self._state, name)
        return value.content if isinstance(value, Value) and isinstance(value.content, int | float) else None

    # ---- Macros, constants and aliases ----

    @cached_property
    def macros(self) -> dict[str, str]:
        """Also where the tokens alone made a name look declared, as N does in `f(i * N)`."""
        return {
            name: text
            for name, text in self._values.items()
            if name in self._program.unit.values_as_macros or (name.isidentifier() and not self._is_declared(name))
        }

    @property
    def hidden_from_conditions(self) -> list[str]:
        """The values that an #if tests, but that cannot be macros, since the source declares their names."""
        tested = self._program.unit.preprocessor.names_in_conditions
        return [name for name in self._values if name in tested and name not in self.macros]

    def _is_declared(self, name: str) -> bool:
        if name in parameter_names(self._kernel):
            return True
        return any(name in _names_declared_by(node) for _, node in self._nodes_around(name))

    def _nodes_around(self, name: str) -> Iterator[tuple[Declaration, Node]]:
        """All those of each declaration that mentions the name."""
        for declaration in self._program.unit.declarations_naming(name):
            for root in declaration.nodes:
                yield from ((declaration, node) for node in root.walk())

    @property
    def applied_names(self) -> set[str]:
        """The user's values that become a macro, a template's or a launcher's argument, a constant or an alias."""
        used_macros = self.macros.keys() & self._program.unit.words
        for_launcher = map(declared_name, self._state.host_parameters)
        return {*used_macros, *self.template_parameters, *for_launcher, *self._definitions} & self._values.keys()

    def texts_with_values(self) -> dict[str, str]:
        """Each file whose own definitions give way to the user's values. Its lines stay where they were."""
        edits: dict[str, list[Edit]] = defaultdict(list)
        for name, definitions in self._definitions.items():
            for file, edit in (self._replacement(definition, name) for definition in definitions):
                edits[file].append(edit)
        texts = {file: text for file, text in self._program.unit.files.texts.items() if text}
        edited = {
            file: _without_definitions(apply_edits(texts[file], edits[file]), [*self.macros]) for file in texts
        }
        return {file: text for file, text in edited.items() if text != texts[file]}

    @cached_property
    def _definitions(self) -> dict[str, list[Node]]:
        """A value goes to a parameter of its name first, and then leaves a constant of that name alone."""
        taken = {*self.macros, *parameter_names(self._kernel)}
        found = {name: [*self._definitions_of(name)] for name in self._values if name not in taken}
        return {name: definitions for name, definitions in found.items() if definitions}

    def _definitions_of(self, name: str) -> Iterator[Node]:
        """The type that an alias names, or a constant's initializer, unless that is in a helper function."""
        users = self._program.unit.declarations_naming(self._program.kernel_name)
        launchers = [each for each in users if each.has_launch]
        for declaration, node in self._nodes_around(name):
            if _is_alias(node, name):
                yield node["type"]
            elif declaration in (self._program.kernel, *launchers) or not node.enclosing("function_definition"):
                yield from _constant_initializers(node, name)

    def _replacement(self, node: Node, name: str) -> tuple[str, Edit]:
        """Raises InputError where a macro writes the definition."""
        first, last = node.token.as_written, node.last_token.as_written
        if first.written is None or last.written is None or first.expanded_from or last.expanded_from:
            raise InputError("compile-replace", name=name)
        start, end = first.written.offset, last.written.offset + len(last.text)
        line_endings = re.findall(r"\r\n?|\n", self._program.unit.files.text(first.written.file)[start:end])
        text = self._values[name]
        if node.kind in ("initializer_list", "argument_list"):
            text = f"{first.text}{text}{last.text}"
        return first.written.file, Edit(start, end, text + "".join(line_endings))


def _names_declared_by(node: Node) -> list[str]:
    if "type_parameter" in node.kind:
        return [declared_name(node)]
    if node.kind in ("alias_declaration", "enumerator", *STRUCTS):
        return [name.text for name in node.all("name")]
    return [*map(declared_name, node.all("declarator"))]


def _is_alias(node: Node, name: str) -> bool:
    if node.kind == "alias_declaration":
        return node["name"].text == name
    return node.kind == "type_definition" and any(each.text == name for each in node.all("declarator"))


def _constant_initializers(node: Node, name: str) -> Iterator[Node]:
    if node.kind == "enumerator" and node["name"].text == name:
        yield from node.all("value")
    is_static_member = node.kind == "field_declaration" and "static" in node.specifiers
    if (node.kind == "declaration" or is_static_member) and not node.specifiers.isdisjoint({"const", "constexpr"}):
        for declarator in node.all("declarator"):
            initializer = declarator.fields.get("value") or default_initializer(node, declarator)
            if initializer and declared_name(declarator).rpartition("::")[2].strip() == name:
                yield initializer


def _scalars(name: str, offset: int, type: Type) -> Iterator[Scalar]:
    if type.is_struct:
        for member, field in type.fields.items():
            yield from _scalars(f"{name}.{member}", offset + field.offset, field.type)
    elif type.is_scalar:
        yield Scalar(name, offset, type.size, type.kind is TypeKind.FLOAT)


def _without_definitions(text: str, macros: list[str]) -> str:
    if not macros:
        return text
    directive = rf"(?:^|(?<=\r))\ufeff?[ \t]*#[ \t]*(?:define|undef)[ \t]+(?:{'|'.join(macros)})\b"
    rest_of_line = r"(?:/\*(?s:.*?)\*/|\\\r?\n|[^\r\n])*"
    return re.sub(
        directive + rest_of_line, lambda match: re.sub(r"[^\r\n]", "", match[0]), text, flags=re.MULTILINE
    )
