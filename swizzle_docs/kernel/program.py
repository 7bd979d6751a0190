"""A file, preprocessed and parsed, and the kernels in it."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from ..data import FOLDER
from ..engine import Hardware, Problem
from .machine.block import Block
from .machine.scope import Function, Scope
from .text.files import FACTS, Files
from .text.preprocess import Source
from .text.spelling import Spelling
from .text.syntax import Node, declarations, fragment
from .walk import HANDLERS
from .walk.functions import PRELUDE
from .walk.index import index


def _loose(text: str, name: str) -> Source:
    return Source(Files(Path(name), texts={name: text}))


@cache
def _prelude() -> list[tuple[tuple[str, ...], Node]]:
    source = _loose((FOLDER / "prelude.txt").read_text("utf-8"), PRELUDE)
    return [*declarations(Spelling(source.tokens(PRELUDE)))]


class Program:
    """A given value is a macro, unless the file declares that name and does not #define it. Raises Problem."""

    def __init__(self, files: Files, gpu: Hardware, given: Mapping[str, str]) -> None:
        usual = [
            *FACTS["macros"],
            *FACTS["isa"][gpu.isa]["macros"],
            *([f"__{gpu.key}__ 1"] if gpu.isa == "amd" else []),
        ]
        self.source = Source(files, usual, given)
        spelling = Spelling(self.source.tokens(files.main))
        plain = [name for name in given if name.isidentifier()]
        self.macros = {name for name in plain if name in self.source.macros or name not in spelling.is_type}
        if self.macros:
            self.source = Source(files, usual, given, self.macros)
            spelling = Spelling(self.source.tokens(files.main))
        self.files, self.spelling, self.declarations = files, spelling, [*declarations(spelling)]
        self.block = m = Block(
            HANDLERS,
            gpu,
            {name: _given(name, given[name], self.source.macros) for name in given.keys() - self.macros},
        )
        library = m.library
        library.names |= {"std": library, "cuda": library}
        self.kernels: dict[str, list[Function]] = {}
        self.scopes: dict[Node, Scope] = {}
        for outermost, found in ((library, _prelude()), (m.globals, self.declarations)):
            for path, node in found:
                self._index(outermost, path, node)

    def _index(self, scope: Scope, path: tuple[str, ...], node: Node) -> None:
        for name in path:
            if not isinstance(scope.names.get(name), Scope):
                scope.names[name] = Scope(scope)
            scope = scope.names[name]
        index(self.block, scope, node)
        self.scopes[node] = scope
        if "__global__" in node.words:
            for found in scope.names.values():
                if (
                    isinstance(found, list)
                    and found[-1].outer is node
                    and "__global__" in found[-1].node.qualifiers
                ):
                    self.kernels.setdefault("::".join([*path, found[-1].name]), []).append(found[-1])


def _given(name: str, text: str, macros: Mapping[str, object]) -> Node:
    source = _loose(text, name)
    source.macros = macros
    if (node := fragment(source.tokens(name))) is None:
        raise Problem("kernel-value", "let", name, value=text)
    return node
