"""Changes to the text of the main file."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ....trace import Location
from ..execution import Run
from ..interpreter.declarators import declarator_layers
from ..machine.memory import SharedArray
from ..source.files import line_number, line_starts, split_lines
from ..source.syntax import Node
from ..source.tokens import Token
from .blockers import Blocked, PatchBlocker
from .ownership import Ownership

_BINDS_AS_TIGHTLY_AS = {"+": ("+", "-", "*", "/", "%"), "*": ()}
_LOOSE_EXPRESSIONS = ("conditional_expression", "assignment_expression", "comma_expression")
_USES_OF_OBJECTS = ("subscript_expression", "field_expression", "pointer_expression", "call_expression")


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Insertions at one place keep their order."""
    pieces = []
    position = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        pieces += [text[position : edit.start], edit.text]
        position = edit.end
    return "".join([*pieces, text[position:]])


class ChangedLine(NamedTuple):
    sign: str
    number: int | None  # a new line has none yet
    text: str


def changed_lines(text: str, edits: Iterable[Edit]) -> list[ChangedLine]:
    """Each line that the edits take out, followed by what they put in its place. No edit spans two lines."""
    by_line = defaultdict(list)
    for edit in edits:
        by_line[line_number(text, edit.start)].append(edit)
    changes = []
    for number, own_edits in sorted(by_line.items()):
        start, old = line_starts(text)[number - 1], split_lines(text)[number - 1]
        moved = (Edit(edit.start - start, edit.end - start, edit.text) for edit in own_edits)
        new = [*split_lines(apply_edits(old, moved))]
        if old in new:
            new.remove(old)
        else:
            changes.append(ChangedLine("-", number, old))
        changes += [ChangedLine("+", None, line) for line in new if line.strip()]
    return changes


def line_ending(text: str) -> str:
    ending = re.search(r"\r\n?|\n", text)
    return ending[0] if ending else "\n"


def offset_of(run: Run, token: Token) -> int:
    """Where a token that comes from no macro stands in the main file. Raises Blocked."""
    if token.written is None or token.expanded_from:
        raise Blocked(PatchBlocker.UNWRITABLE, token.location)
    if token.written.file != run.program.unit.files.main:
        raise Blocked(PatchBlocker.IN_HEADER, token.location)
    return token.written.offset


class Dimension(NamedTuple):
    """What stands between one pair of a declaration's brackets."""

    length: Node
    start: int
    end: int
    text: str
    value: int | None  # in this launch
    is_set_by_build: bool  # through a macro, which a -D may then define as any expression

    @property
    def is_literal(self) -> bool:
        """Whether it is written in numbers alone."""
        return self.text.isdecimal() or not (
            self.length.names or any(token.expanded_from for token in self.length.tokens)
        )

    @property
    def may_refer_to_an_object(self) -> bool:
        """As `TILE[1]` does. A host's constexpr object serves in a declaration, but not in code that runs."""
        return any(node.kind in _USES_OF_OBJECTS for node in self.length.walk())

    def as_operand_of(self, operator: str) -> str:
        """Judged by what its macros expand to, which may lack parentheses."""
        if self.is_literal and self.value:
            return str(self.value)
        is_loose = self.length.kind in _LOOSE_EXPRESSIONS or (
            self.length.kind == "binary_expression" and self.length.operator not in _BINDS_AS_TIGHTLY_AS[operator]
        )
        return f"({self.text})" if is_loose or self.is_set_by_build else self.text

    def replaced_by(self, text: str) -> Edit:
        return Edit(self.start, self.end, text)


def dimensions(run: Run, array: SharedArray) -> list[Dimension]:
    """Outermost first, without one whose length is not stated. Raises Blocked."""
    layers = [*declarator_layers(array.declarator)]
    if [layer.kind for layer in layers] != ["array_declarator"] * array.type.rank:
        raise Blocked(PatchBlocker.UNWRITABLE, array.declarator.location)  # its shape comes from a type's name
    source = run.program.unit.files.text(run.program.unit.files.main)
    found = []
    type = array.type
    for layer in reversed(layers):
        if length := layer.fields.get("size"):
            opening = offset_of(run, layer.sequence.tokens[length.first - 1]) + 1
            between = source[opening : offset_of(run, layer.last_token)]
            if re.search(r"//|/\*|[#\r\n]", between):
                raise Blocked(PatchBlocker.UNWRITABLE, layer.location)
            start = opening + len(between) - len(between.lstrip())
            text = between.strip()
            macros = {name for token in length.tokens for name in token.expanded_from}
            is_set_by_build = any(map(run.program.unit.preprocessor.can_be_set, macros))
            found.append(Dimension(length, start, start + len(text), text, type.length, is_set_by_build))
        type = type.target
    return found


class TokenEdits:
    """Replacements of single tokens, which may be written in a macro's definition or in its arguments.

    Such a token is compiled once for each use, so every one of those must want the same replacement.
    """

    def __init__(self, run: Run) -> None:
        self._run = run
        self._unit = run.program.unit
        self._edits: dict[int, Edit] = {}
        self._tokens: dict[int, Token] = {}  # by identity, since two uses on one line give equal tokens

    def replace(self, token: Token, text: str) -> None:
        written = token.written
        if written and written.file != self._unit.files.main:
            line = line_number(self._unit.files.text(written.file), written.offset)
            raise Blocked(PatchBlocker.IN_HEADER, Location(written.file, line))
        if written is None or written in self._unit.macros.used_as_text:
            raise Blocked(PatchBlocker.UNWRITABLE, token.location)
        edit = Edit(written.offset, written.offset + len(token.text), text)
        if self._edits.setdefault(written.offset, edit) != edit:
            raise Blocked(PatchBlocker.UNWRITABLE, token.location)
        self._tokens[id(token)] = token

    def replace_brackets(self, replacements: Sequence[tuple[Token, str]]) -> None:
        """For new brackets, which must open and close in the same macro, or else in none."""
        if len({self._defining_macro(token) for token, _ in replacements}) > 1:
            raise Blocked(PatchBlocker.UNWRITABLE, replacements[0][0].location)
        for token, text in replacements:
            self.replace(token, text)

    def _defining_macro(self, token: Token) -> str | None:
        for name in token.expanded_from:
            bodies = (macro.body for macro in self._unit.macros.definitions[name])
            if any(part.written == token.written for body in bodies for part in body):
                return name
        return None

    def finish(self) -> list[Edit]:
        ownership = Ownership(self._run)
        from_macros = [token for token in self._tokens.values() if token.expanded_from]
        for name in filter(None, {self._defining_macro(token) for token in from_macros}):
            if self._is_only_a_default(name):
                raise Blocked(PatchBlocker.OTHER_LAUNCH)
            ownership.require_no_unread_use(name)
            ownership.require_only_this_kernel_uses(self._unit.declarations_naming(name))
        edited = Counter(token.written for token in self._tokens.values())
        compiled = Counter(token.written for token in self._compiled_tokens() if token.written in edited)
        for token in from_macros:
            if compiled[token.written] != edited[token.written]:
                raise Blocked(PatchBlocker.SHARED_WITH_OTHER_CODE, token.location)
        return [*self._edits.values()]

    def _is_only_a_default(self, macro: str) -> bool:
        """Then a build may put its own definition in the place of the one that is edited."""
        choices = (each for each in self._unit.preprocessor.conditionals if not each.is_include_guard)
        return any(macro in each.tested_names and macro in each.defined_names for each in choices)

    def _compiled_tokens(self) -> Iterable[Token]:
        """With the name of each macro without parameters, once for each of its uses."""
        sequences = {root.sequence for declaration in self._run.environment.loaded for root in declaration.nodes}
        tokens = [token for sequence in sequences for token in sequence.tokens]
        return [*tokens, *{id(token.alias): token.alias for token in tokens if token.alias}.values()]
