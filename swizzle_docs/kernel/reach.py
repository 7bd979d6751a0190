"""Which text belongs to one kernel. A run shows only what one build executes, and a patch must suit them all."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from .launch import Run
from .machine.memory import Shared
from .text.preprocess import Spot
from .text.syntax import Node, Unreadable
from .walk.index import function_part, names_in
from .walk.names import plain_name

_TEXTS = re.compile(r'"(?:\\.|[^"\\\n])*"|//.*|/\*(?s:.*?)\*/')


def _declares(node: Node) -> set[str]:
    while node.kind in ("template_declaration", "linkage_specification") and node.kids:
        node = node.kids[-1]
    with suppress(Unreadable):
        if part := function_part(node.fields.get("declarator")):
            return {plain_name(part["declarator"])}
        return {name.partition("<")[0] for name in names_in(node)}
    return set()


def _holds(node: Node, spot: Spot) -> bool:
    return spot.file == node.token.file and spot.line in node.lines


def _linked(first: Iterable[Node], others: dict[Node, set[str]], upwards: bool) -> list[Node]:
    """These, and all that they name, however indirectly; or upwards, all that name them."""
    found = dict.fromkeys(first)
    for node in (waiting := [*found]):
        words = others.get(node, set()) if upwards else {*node.names}
        for other, names in others.items():
            if other not in found and not words.isdisjoint(other.names if upwards else names):
                found[other] = None
                waiting.append(other)
    return waiting


class Reach:
    def __init__(self, run: Run) -> None:
        self._program, self._kernel = run.program, run.kernel.outer

    @cached_property
    def _declared(self) -> dict[Node, set[str]]:
        """A prototype uses nothing, and a kernel is no part of what launches it."""
        return {
            node: set() if "__global__" in node.words else _declares(node)
            for _, node in self._program.declarations
            if {"{", "=", "__shared__"} & {*node.words}
        }

    @cached_property
    def own(self) -> list[Node]:
        """The kernel, and the declarations for the device that it names."""
        usable = {
            node: names
            for node, names in self._declared.items()
            if node.words[-1] != "}" or {"__device__", "constexpr", "struct", "class"} & {*node.words}
        }
        return _linked([self._kernel], usable, upwards=False)

    @cached_property
    def hides_arrays(self) -> bool:
        """Whether a call that was not followed could use shared memory without being handed it."""
        seen = [shared.declaration for shared in self._program.block.shared.values()]
        return any(
            word == "__shared__" and not any(each is not node and each.first <= at <= each.last for each in seen)
            for node in self.own[1:]
            for at, word in enumerate(node.words, node.first)
        )

    def serves_others(self, spots: set[Spot]) -> bool:
        """Whether code besides this kernel uses the text at these places, as a macro or by a name."""
        tokens = self._program.spelling.tokens
        holding = [
            node
            for node in self._declared
            if any(token.written in spots for token in tokens[node.first : node.last + 1])
        ]
        return not {*_linked(holding, self._declared, upwards=True)} <= {*self.own}

    def code(self, file: str) -> list[str]:
        """Its lines, with @ for each comment or string on them."""
        text = "".join(line.rstrip("\r\n") + "\n" for line in self._program.files.lines(file))
        return _TEXTS.sub(lambda match: "@" + "\n@" * match[0].count("\n"), text).lstrip("\ufeff").split("\n")

    def optional(self, file: str) -> list[range]:
        """The lines of each #if that the kernel does not stand inside, inner ones first."""
        found, starts = [], []
        for number, line in enumerate(self.code(file), 1):
            if re.match(r"\s*#\s*if", line):
                starts.append(number)
            elif starts and re.match(r"\s*#\s*endif", line):
                found.append(range(starts.pop(), number + 1))
        own = self._kernel.lines if file == self._kernel.token.file else None
        return [lines for lines in found if not (own and own[0] in lines and own[-1] in lines)]

    def has_hidden_use(self, array: Shared) -> bool:
        """Under an #if that is off, by its own name or that of a pointer into it."""
        emitted, words = {token.written for token in self._program.spelling.tokens}, self._program.source.words
        hidden = {spot for name in {array.name, *array.aliases} for spot in words[name] - emitted}
        if any(_holds(node, spot) for spot in hidden for node in self.own):
            return True
        main = self._program.files.main
        code, optional = self.code(main), self.optional(main)
        return any(  # in a macro's other definition, or a function's
            spot.line in lines and "__global__" not in "".join(code[lines.start : spot.line])
            for spot in hidden & words[array.name]
            for lines in optional
            if spot.file == main
        )
