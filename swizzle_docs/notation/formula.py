"""Formulas as text, parsed to expressions."""

import re
from collections.abc import Sequence
from itertools import accumulate

from ..data import LIMITS
from ..engine import Expr, Node, Problem
from ..engine.expression import INT_MAX

_RANKS = {"|": 1, "^": 2, "&": 3, "<<": 4, ">>": 4, "+": 5, "-": 5, "*": 6, "/": 6, "%": 6}
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_TOKEN = re.compile(r"[a-z0-9_.]+|<<|>>|//|\*\*|&&|\|\||[<>=!]=|[^ ]")
_NUMBER = re.compile(r"0x[0-9a-f]+|0b[01]+|0|[1-9][0-9]*")


def parse(text: str, names: Sequence[str]) -> Expr:
    """From text in lower case with plain spaces. Raises Problem."""
    return _tree(_tokens(text), names)


def parse_comparison(text: str, names: Sequence[str]) -> Expr:
    tokens = _tokens(text)
    signs = [at for at, token in enumerate(tokens) if token in _COMPARISONS]
    if len(signs) != 1:
        raise Problem("comparison")
    at = signs[0]
    # `if (tid < 16)` is pasted with its brackets.
    while tokens[0] == "(" and tokens[-1] == ")" and tokens[:at].count("(") > tokens[:at].count(")"):
        tokens, at = tokens[1:-1], at - 1
    sides = _tree(tokens[:at], names), _tree(tokens[at + 1 :], names)
    # C compares before it applies & ^ |, and Python after.
    depths = accumulate((token == "(") - (token == ")") for token in tokens)
    if any(token in ("&", "^", "|") and not depth for token, depth in zip(tokens, depths, strict=True)):
        raise Problem("comparison-brackets")
    return Node(tokens[at], sides)


def _tokens(text: str) -> list[str]:
    if len(text) > LIMITS["formula"]:
        raise Problem("formula-length", length=len(text), limit=LIMITS["formula"])
    return ["/" if token == "//" else token for token in _TOKEN.findall(text)]


def _operand(token: str, names: Sequence[str]) -> Expr:
    if token in names:
        return token
    if _NUMBER.fullmatch(token) and int(token, 0) <= INT_MAX:
        return int(token, 0)
    if token[0] in "0123456789":
        raise Problem("formula-number", token=token)
    if re.match("[a-z_]", token):
        raise Problem("formula-name", token=token, names=", ".join(names))
    raise Problem("formula-syntax", token=token)


def _tree(tokens: Sequence[str], names: Sequence[str]) -> Expr:
    """The shunting-yard algorithm: it needs no recursion, however deep the brackets."""
    done: list[Expr] = []
    waiting: list[str] = []

    def release(rank: int) -> None:
        while waiting and waiting[-1] != "(" and _RANKS.get(waiting[-1], rank) >= rank:
            count = 2 if waiting[-1] in _RANKS else 1
            done[-count:] = [Node(waiting.pop(), tuple(done[-count:]))]

    wants_operand = True
    for token in tokens:
        if wants_operand and token in ("(", "-", "+", "~"):
            waiting.append(token if token == "(" else f"u{token}")
        elif wants_operand:
            done.append(_operand(token, names))
            wants_operand = False
        elif token in _RANKS:
            release(_RANKS[token])
            waiting.append(token)
            wants_operand = True
        elif token == ")" and "(" in waiting:
            release(0)
            waiting.pop()
        else:
            raise Problem("formula-syntax", token=token)
    if wants_operand or "(" in waiting:
        raise Problem("formula-unfinished")
    release(0)
    return done[0]
