"""An author's own names: read from pasted C, and resolved against each other.

`#define BM 128` and `const int inner = threadIdx.x % 4, next = inner + 1;` give three Definitions. Resolving
writes each into those that use it, so that a formula is one tree of the model's variables and loop names.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from ...data import LIMITS
from ...model import InputError, under_key
from ...model.expression import evaluate, fold
from .parser import NO_NAMES, Binding, Bindings, expand_macros, parse_tokens
from .terms import Term, cast
from .tokens import INTEGER_TYPE, tokenise

# __proto__ is refused because the playground keeps the names as the keys of a JavaScript object.
_NAME = re.compile(rf"^(?!(?:{INTEGER_TYPE}|true|false|__proto__)$)[A-Za-z_]\w*$", re.ASCII)
_COMMENT = re.compile(r"//.*|/\*[\s\S]*?\*/")
_STATEMENT = re.compile(r"#.*|[^;#]+;?")  # a preprocessor's line, or up to a semicolon
_DEFINE = re.compile(r"^# ?define (?P<name>\w+) (?P<body>.+)$", re.ASCII)
_QUALIFIER = "(?:static|inline|const|constexpr|auto)"
_DECLARATION = re.compile(
    rf"^(?P<specifiers>(?:{_QUALIFIER} )*(?:{INTEGER_TYPE})?(?:const )?)(?P<declarators>.*);$", re.ASCII
)
_COMMA_BEFORE_DECLARATOR = re.compile(r", ?(?=\w+ ?=[^=])", re.ASCII)  # and not the one in min(a, b)
_DECLARATOR = re.compile(r"^(?P<name>\w+) ?= ?(?P<initializer>.+)$", re.ASCII)
_MAX_QUOTED_LENGTH = 60


class Definition(NamedTuple):
    text: str
    type: str = ""  # as declared; empty where it takes its formula's
    is_macro: bool = False


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise InputError("bad-name", name)


def definitions(source: str | Mapping[str, int | str]) -> dict[str, Definition]:
    """Reads the names of a block of C, or of a mapping. Their formulas are not parsed here. Raises InputError."""
    pairs: Iterable[tuple[str, Definition]]
    if isinstance(source, str):
        pairs = _read_c(source)
    else:
        pairs = ((name, Definition(str(formula))) for name, formula in source.items())
    by_name = {}
    for name, definition in pairs:
        check_name(name)
        if name in by_name:
            raise InputError("defined-twice", name)
        by_name[name] = definition
    return by_name


def _read_c(source: str) -> Iterator[tuple[str, Definition]]:
    if len(source) > LIMITS["let"]:
        raise InputError("text-length", length=len(source), limit=LIMITS["let"])
    spliced = source.replace("\\\n", "")
    for text in _STATEMENT.findall(_COMMENT.sub(" ", spliced)):
        statement = " ".join(text.split())
        if macro := _DEFINE.match(statement):
            yield macro["name"], Definition(macro["body"], is_macro=True)
        elif statement:
            yield from _read_declaration(statement)


def _read_declaration(statement: str) -> Iterator[tuple[str, Definition]]:
    """Reads a statement such as `const int a = 1, b = a + 1;`."""
    unreadable = InputError("let-statement", statement=statement[:_MAX_QUOTED_LENGTH])
    declaration = _DECLARATION.match(statement)
    if not declaration:
        raise unreadable
    type_name = re.sub(rf"\b{_QUALIFIER}\b", "", declaration["specifiers"]).strip()
    for text in _COMMA_BEFORE_DECLARATOR.split(declaration["declarators"]):
        declarator = _DECLARATOR.match(text)
        if not declarator:
            raise unreadable
        yield declarator["name"], Definition(declarator["initializer"], type_name)


def resolve(defined: Mapping[str, Definition], outer: Bindings = NO_NAMES) -> Bindings:
    """Adds definitions, which may come in any order, to the outer names.

    Raises InputError for a bad formula, a cycle, or a formula that grows too large.
    """
    if len(defined) > LIMITS["names"]:
        raise InputError("too-many-names", count=len(defined), limit=LIMITS["names"])
    unresolved: dict[str, list[str]] = {}
    for name, definition in defined.items():
        with under_key(name):
            unresolved[name] = tokenise(definition.text)
    let = dict(outer)
    while unresolved:
        name = _next_resolvable(unresolved)
        definition = defined[name]
        with under_key(name):
            tokens = expand_macros(unresolved.pop(name), let)
            term = parse_tokens(tokens, let)
            if definition.type:
                term = cast(definition.type, term)
        let[name] = Binding(_fold_constant(term), tokens, definition.is_macro)
    return let


def _next_resolvable(unresolved: Mapping[str, list[str]]) -> str:
    """Follows the first name's dependencies to one that has none. Raises InputError for a cycle."""
    chain = [next(iter(unresolved))]
    while True:
        needed = next((token for token in unresolved[chain[-1]] if token in unresolved), None)
        if needed is None:
            return chain[-1]
        if needed in chain:
            cycle = [*chain[chain.index(needed) :], needed]
            raise InputError("let-cycle", needed, cycle=" → ".join(cycle))
        chain.append(needed)


def _fold_constant(term: Term) -> Term:
    """Replaces a constant by its value. One that fails is left for its use to report, which may be guarded."""
    is_constant = fold(term.expr, lambda leaf: isinstance(leaf, int), lambda _, operands: all(operands))
    if is_constant:
        with suppress(InputError):
            return Term(int(evaluate(term.expr, {})[0]), term.c_type)
    return term.bracketed()
