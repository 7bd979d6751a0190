"""An author's own names: read from pasted C, and resolved against each other.

`#define BM 128` and `const int inner = threadIdx.x % 4, next = inner + 1;` give three Definitions. Resolving
writes each into those that use it, so that a formula is one tree of the engine's variables and loop names.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from ...data import LIMITS
from ...model import InputError, under_key
from ...model.expression import evaluate, fold
from .parser import NO_NAMES, SYNTAX, Defined, Let, tokenise, tree, with_macros
from .terms import Term, cast


class Definition(NamedTuple):
    text: str
    type: str = ""  # as declared; empty where it takes its formula's
    is_macro: bool = False


def check_name(name: str) -> None:
    if not SYNTAX["name"].fullmatch(name):
        raise InputError("bad-name", name)


def definitions(stated: str | Mapping[str, int | str]) -> dict[str, Definition]:
    """From a block of C, or a mapping. The texts are not parsed here. Raises InputError."""
    found: dict[str, Definition] = {}
    pairs = _pasted(stated) if isinstance(stated, str) else ((n, Definition(str(t))) for n, t in stated.items())
    for name, definition in pairs:
        check_name(name)
        if name in found:
            raise InputError("defined-twice", name)
        found[name] = definition
    return found


def _pasted(block: str) -> Iterator[tuple[str, Definition]]:
    if len(block) > LIMITS["let"]:
        raise InputError("text-length", length=len(block), limit=LIMITS["let"])
    for piece in SYNTAX["statement"].findall(SYNTAX["comment"].sub(" ", block.replace("\\\n", ""))):
        statement = " ".join(piece.split())
        if macro := SYNTAX["define"].match(statement):
            yield macro[1], Definition(macro[2], is_macro=True)
        elif statement:
            whole = SYNTAX["declaration"].match(statement)
            for part in SYNTAX["comma"].split(whole[2]) if whole else [""]:
                if not (whole and (declarator := SYNTAX["declarator"].match(part))):
                    raise InputError("let-statement", statement=statement[:60])
                kind = SYNTAX["qualifier"].sub("", whole[1]).strip()
                yield declarator[1], Definition(declarator[2], kind)


def resolve(given: Mapping[str, Definition], known: Let = NO_NAMES) -> Let:
    """In any order. Raises InputError for a bad formula, a cycle, or one that grows too large."""
    if len(given) > LIMITS["names"]:
        raise InputError("too-many-names", count=len(given), limit=LIMITS["names"])
    waiting: dict[str, list[str]] = {}
    for name, definition in given.items():
        with under_key(name):
            waiting[name] = tokenise(definition.text)
    let = dict(known)
    while waiting:
        trail = [next(iter(waiting))]
        while needed := next((token for token in waiting[trail[-1]] if token in waiting), None):
            if needed in trail:
                raise InputError("let-cycle", needed, cycle=" → ".join([*trail[trail.index(needed) :], needed]))
            trail.append(needed)
        name = trail[-1]
        with under_key(name):
            tokens = with_macros(waiting.pop(name), let)
            term = cast(given[name].type, tree(tokens, let)) if given[name].type else tree(tokens, let)
        let[name] = Defined(_folded(term), tokens, given[name].is_macro)
    return let


def _folded(term: Term) -> Term:
    """A constant becomes its value. One that fails is left for its use to report, which may be guarded."""
    if fold(term.expr, lambda leaf: isinstance(leaf, int), lambda _, parts: all(parts)):
        with suppress(InputError):
            return Term(int(evaluate(term.expr, {})[0]), term.kind)
    return term._replace(compares=False)
