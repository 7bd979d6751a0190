"""Formulas as text, parsed to expressions."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ...data import FORMAT, LIMITS
from ...model import Expr, InputError, Operation
from ...model.expression import INT_MAX, evaluate, fold
from ..names import dtype, nearest
from .terms import LONG, UNSIGNED, Term, cast, operate

SYNTAX = {
    name: re.compile(pattern.replace("TYPE", FORMAT["c"]["type"]), re.ASCII)
    for name, pattern in FORMAT["c"].items()
}
_RANKS = {sign: rank for rank, signs in enumerate(FORMAT["precedence"]) for sign in signs}


class Defined(NamedTuple):
    """What a name of `let` stands for."""

    term: Term
    tokens: list[str]
    is_macro: bool


Let = Mapping[str, Defined]
NO_NAMES: Let = {}


def parse(text: str, variables: Mapping[str, Expr], let: Let = NO_NAMES, loops: Collection[str] = ()) -> Expr:
    """From text with plain spaces. `variables` go by any letter case, and the author's names by their own.

    Raises InputError.
    """
    tokens, known = tokenise(text), {name.lower(): expr for name, expr in variables.items()}

    def bound(leaf: str | int) -> Expr:
        if isinstance(leaf, int) or leaf in loops:
            return leaf
        if leaf.lower() in known:
            return known[leaf.lower()]
        via = leaf not in tokens and next(name for name, each in let.items() if leaf in each.tokens)
        names = ", ".join([*loops, *(name for name in variables if not name.endswith((".y", ".z")))])
        raise InputError("formula-name", token=leaf, via=via, nearest=nearest(leaf, [*let, *loops]), names=names)

    term = tree(with_macros(tokens, let), let)
    return fold(term.expr, bound, lambda sign, operands: Operation(sign, tuple(operands)))


def constant(given: int | str, variables: Mapping[str, Expr], let: Let, least: int, most: int) -> int:
    """A size or a loop's bound. Raises InputError."""
    value = given if isinstance(given, int) else int(evaluate(parse_constant(given, variables, let), {})[0])
    if not least <= value <= most:
        raise InputError("range", value=f"{given} = {value}", least=least, most=most)
    return value


def parse_constant(text: str, variables: Mapping[str, Expr], let: Let) -> Expr:
    try:
        return parse(text, variables, let)
    except InputError as error:
        if error.code != "formula-name":
            raise
        raise InputError("not-constant", **error.params) from None


def tokenise(text: str) -> list[str]:
    """Every way to write a cast becomes one token, such as `(unsigned int)`."""
    if len(text) > LIMITS["formula"]:
        raise InputError("formula-length", length=len(text), limit=LIMITS["formula"])
    text = SYNTAX["cast"].sub(lambda match: f"({match[1] or match[2]})", text)
    tokens = (token.replace(" ", "").removeprefix("std::") for token in SYNTAX["token"].findall(text))
    return ["/" if token == "//" else token for token in tokens]


def with_macros(tokens: Sequence[str], let: Let) -> list[str]:
    """A macro is pasted as text, so after `#define N 16 + 1`, `2 * N` is 33."""
    pasted = [each for token in tokens for each in (let[token].tokens if _is_macro(token, let) else [token])]
    if len(pasted) > LIMITS["expansion"]:
        raise InputError("formula-expansion", limit=LIMITS["expansion"])
    return pasted


def _is_macro(token: str, let: Let) -> bool:
    return token in let and let[token].is_macro


def _operand(token: str, let: Let) -> Term:
    if token in let:
        return let[token].term
    if token in ("true", "false"):
        return Term(int(token == "true"))
    if token.startswith("sizeof("):
        return Term(dtype(token[7:-1].lower()).bytes(1), UNSIGNED + LONG)
    if (number := SYNTAX["number"].match(token.lower())) and int(number[1], 0) <= INT_MAX:
        return Term(int(number[1], 0), UNSIGNED * ("u" in number[2]) + LONG * ("l" in number[2]))
    if token[0] in "0123456789":
        raise InputError("formula-number", token=token)
    if re.fullmatch(r"[A-Za-z_][\w.]*", token):
        return Term(token, UNSIGNED * bool(SYNTAX["unsigned"].match(token.lower())))
    raise InputError("formula-syntax", token=token)


def tree(tokens: Sequence[str], let: Let) -> Term:
    """By shunting-yard, which needs no recursion however deep the brackets. Unknown names stay as leaves."""
    done: list[Term] = []
    waiting: list[str] = []

    def apply(sign: str) -> None:
        count = 3 if sign == ":" else 2 if sign in _RANKS else 1
        done[-count:] = [cast(sign, done[-1]) if sign[0] == "(" else operate(sign, *done[-count:])]

    def release(rank: int) -> None:
        while waiting and _RANKS.get(waiting[-1], rank) >= rank:
            apply(waiting.pop())

    def close(token: str) -> None:
        release(1)
        opened = waiting.pop() if waiting else ""
        if token == ")" and opened == "(":
            done[-1] = done[-1]._replace(compares=False)
        elif token == ")" and opened in ("min", "max"):
            apply(opened)
        elif (token, opened) in ((":", "?"), (",", "min("), (",", "max(")):
            waiting.append(":" if token == ":" else opened[:3])
        else:
            raise InputError("formula-syntax", token=token)

    wants_operand = True
    for token in tokens:
        if wants_operand and token in ("-", "+", "~", "!"):
            waiting.append(f"u{token}")
        elif wants_operand and (token[0] == "(" or token in ("min(", "max(")):
            waiting.append(token)
        elif wants_operand:
            done.append(_operand(token, let))
            wants_operand = False
        elif token == "?" or _RANKS.get(token, 0) > 1:
            release(_RANKS[token] or 2)  # ?: groups from the right
            waiting.append(token)
            wants_operand = True
        else:
            close(token)
            wants_operand = token != ")"
    if not wants_operand:
        release(1)
    if wants_operand or waiting:
        raise InputError("formula-unfinished")
    return done[0]
