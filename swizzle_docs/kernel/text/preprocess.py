"""The C preprocessor, kept to local files and to a limit. pcpp does the work."""

import posixpath
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from pcpp import Action, OutputDirective, Preprocessor

from ...engine import Problem
from .files import LIMITS, Files, at

# pcpp would take these for line ends, or for the start of a trigraph. A space keeps every column in its place.
_ODD = re.compile(r"[\ufeff\v\f\x1c-\x1e\x85\u2028\u2029\ud800-\udfff]|(?<=\?)\?")


class Spot(NamedTuple):
    file: str
    line: int
    column: int


class Token(NamedTuple):
    text: str
    file: str
    line: int  # for a macro's token, the line that uses the macro
    written: Spot | None  # where it stands in a file, which may be a macro's definition
    glued: bool  # to the one before


class Remark(NamedTuple):
    code: str
    file: str
    line: int
    detail: str


class Source(Preprocessor):  # type: ignore[misc]
    """`given` are the user's values. Those among `defined` are macros, and the file's own #define gives way."""

    def __init__(
        self, files: Files, usual: Iterable[str] = (), given: Mapping[str, str] = {}, defined: Iterable[str] = ()
    ) -> None:
        self.files, self._given, self._fixed = files, given, set[str]()
        self.remarks: list[Remark] = []
        self.words: dict[str, set[Spot]] = defaultdict(set)  # every name that is written, even under #if 0
        self._depth = self._expanded = 0
        self._included: set[str] = set()
        self._use = (files.main, 1)
        super().__init__()
        self.rewrite_paths: list[object] = []  # so that names stay as they are given
        for text in (*usual, *(f"{name} {given[name]}" for name in defined)):
            self.define(text)
        self._fixed = {*defined}

    def tokens(self, name: str) -> list[Token]:
        """Raises Problem."""
        found: list[Token] = []
        end = None
        try:
            for each in self._file(name):
                if each.type not in self.t_WS:
                    spot = getattr(each, "written", None)
                    here = spot or each.lexpos
                    found.append(Token(each.value, each.source, each.lineno, spot, here == end))
                    end = spot._replace(column=spot.column + len(each.value)) if spot else here + len(each.value)
                elif each.value:
                    end = None
        except (IndexError, AttributeError, TypeError, AssertionError):  # pcpp trusts a directive to be whole
            raise Problem("kernel-directive", **at(*self._use)) from None
        return found

    def _file(self, name: str) -> Iterator[Any]:
        text = "".join(_ODD.sub(" ", line).rstrip() + "\n" for line in self.files.lines(name))
        yield from self.parsegen(text, name, name)

    def group_lines(self, text: str, name: str) -> Iterator[list[Any]]:
        starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        for line in super().group_lines(text, name):
            for each in line:
                each.lineno = bisect_right(starts, each.lexpos)
                each.written = Spot(name, each.lineno, each.lexpos - starts[each.lineno - 1])
                if each.type == self.t_ID:
                    self.words[each.value].add(each.written)
            self._use = (name, line[0].lineno)
            yield line

    def include(self, tokens: Sequence[Any], _: object) -> Iterator[Any]:
        if tokens[0].type != self.t_STRING:
            return
        where, wanted = (tokens[0].source, tokens[0].lineno), tokens[0].value[1:-1]
        name = posixpath.normpath(posixpath.join(posixpath.dirname(where[0]), wanted))
        if self.include_depth > LIMITS["includes"]:
            raise Problem("kernel-includes", **at(*where), limit=LIMITS["includes"])
        if posixpath.isabs(name) or (text := self.files.read(name)) is None:
            self.remarks.append(Remark("header", *where, wanted))
        elif name not in self.include_once:
            if name in self._included:
                self._spend(len(text) // 4 + 20)
            self._included.add(name)
            yield from self._file(name)

    def define(self, tokens: Any) -> None:
        if isinstance(tokens, str) or tokens[0].value not in self._fixed:
            super().define(tokens)

    def expand_macros(self, tokens: list[Any], expanding_from: Sequence[str] = ()) -> Any:
        if self._depth == 1:
            self._use = (self._use[0], self.linemacro or self._use[1])
        if self._depth:
            self._spend(len(tokens) + 1)
        self._depth += 1
        try:
            return super().expand_macros(tokens, [*expanding_from])
        finally:
            self._depth -= 1

    def _spend(self, tokens: int) -> None:
        self._expanded += tokens
        if self._expanded > LIMITS["expansion"]:
            raise Problem("kernel-macro", **at(*self._use), limit=LIMITS["expansion"])

    def on_error(self, file: str, line: int, message: str) -> None:
        self.remarks.append(Remark("directive", *((file, line) if file in self.files.texts else self._use), ""))

    def on_unknown_macro_in_defined_expr(self, token: Any) -> bool:
        return token.value in self._given

    def on_unknown_macro_in_expr(self, name: str) -> int:
        text = self._given.get(name, "")
        return int(text) if text.isdecimal() else int("true" in (name, text))

    def on_directive_handle(self, directive: Any, tokens: Sequence[Any], *_: object) -> bool:
        tested = directive.value in ("if", "elif") and any(each.value == "__CUDA_ARCH__" for each in tokens)
        if tested and "__CUDA_ARCH__" in self.macros.keys() - self._fixed:
            value = self.macros["__CUDA_ARCH__"].value[0].value
            self.remarks.append(Remark("arch", directive.source, directive.lineno, value))
        return True

    def on_directive_unknown(self, directive: Any, tokens: Sequence[Any], *_: object) -> None:
        text = "".join(each.value for each in tokens)
        if directive.value == "error" or (directive.value == "pragma" and text.startswith("pack")):
            self.remarks.append(
                Remark("ignored", directive.source, directive.lineno, f"#{directive.value} {text}")
            )
        raise OutputDirective(Action.IgnoreAndRemove)
