"""Formulas as text, parsed to expressions."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ...data import LIMITS
from ...model import Expr, InputError, Operation
from ...model.expression import INT_MAX, evaluate, fold
from ..names import dtype_named, nearest
from .terms import CType, Term, binary, cast, conditional, unary
from .tokens import tokenise

_LOOSEST_FIRST = ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"]
_CONDITIONAL_PRECEDENCE = 1
_BINARY_PRECEDENCE = {
    sign: precedence
    for precedence, signs in enumerate(_LOOSEST_FIRST, start=_CONDITIONAL_PRECEDENCE + 1)
    for sign in signs.split()
}
_UNARY_SIGNS = ("-", "+", "~", "!")

# What only a closing token can end. `min(` waits for its comma and becomes `min`, which waits for its bracket.
_OPENERS = ("(", "?", "min(", "max(", "min", "max")

_NUMBER = re.compile(r"^(?P<digits>0x[0-9a-f]+|0b[01]+|0|[1-9][0-9]*)(?P<suffix>u?l{0,2}|ll?u)$")
_NAME = re.compile(r"[A-Za-z_][\w.]*")
_UNSIGNED_VARIABLES = ("threadidx.", "blockidx.", "blockdim.")


class Binding(NamedTuple):
    """What a name of `let` stands for."""

    term: Term
    tokens: list[str]  # of its definition
    is_macro: bool


Bindings = Mapping[str, Binding]
NO_NAMES: Bindings = {}


def parse(text: str, variables: Mapping[str, Expr], let: Bindings = NO_NAMES, loops: Collection[str] = ()) -> Expr:
    """Parses text with plain spaces, and replaces each variable by its expression. Raises InputError.

    `variables` go by any letter case, and the author's names in `let` and `loops` by their own.
    """
    tokens = tokenise(text)
    by_lower_case = {name.lower(): expr for name, expr in variables.items()}

    def substitute(leaf: str | int) -> Expr:
        if isinstance(leaf, int) or leaf in loops:
            return leaf
        if leaf.lower() in by_lower_case:
            return by_lower_case[leaf.lower()]
        offered = [*loops, *(name for name in variables if not name.endswith((".y", ".z")))]
        raise InputError(
            "formula-name",
            token=leaf,
            via=None if leaf in tokens else _definition_using(leaf, let),
            nearest=nearest(leaf, [*let, *loops]),
            names=", ".join(offered),
            may_loop="step" in variables,  # only an access has loops
        )

    term = parse_tokens(expand_macros(tokens, let), let)
    return fold(term.expr, substitute, lambda sign, operands: Operation(sign, tuple(operands)))


def _definition_using(token: str, let: Bindings) -> str:
    return next(name for name, binding in let.items() if token in binding.tokens)


def evaluate_constant(
    given: int | str, variables: Mapping[str, Expr], let: Bindings, least: int, most: int
) -> int:
    """Evaluates a size or a loop's bound, and checks its range. Raises InputError."""
    value = given if isinstance(given, int) else int(evaluate(parse_constant(given, variables, let), {})[0])
    if not least <= value <= most:
        raise InputError("range", value=f"{given} = {value}", least=least, most=most)
    return value


def parse_constant(text: str, constants: Mapping[str, Expr], let: Bindings) -> Expr:
    """Like `parse`, but says of an unknown name that it is no constant, since it may well be a variable."""
    try:
        return parse(text, constants, let)
    except InputError as error:
        if error.code != "formula-name":
            raise
        raise InputError("not-constant", **error.params) from None


def expand_macros(tokens: Sequence[str], let: Bindings) -> list[str]:
    """Pastes each macro in as text, so after `#define N 16 + 1`, `2 * N` is 33."""
    expanded = []
    for token in tokens:
        if token in let and let[token].is_macro:
            expanded += let[token].tokens
        else:
            expanded.append(token)
    if len(expanded) > LIMITS["expansion"]:
        raise InputError("formula-expansion", limit=LIMITS["expansion"])
    return expanded


def parse_tokens(tokens: Sequence[str], let: Bindings) -> Term:
    """Builds the tree of an expression. Names that `let` lacks stay as leaves. Raises InputError."""
    parser = _ShuntingYard(let)
    for token in tokens:
        if parser.expects_operand:
            parser.read_before_operand(token)
        else:
            parser.read_after_operand(token)
    return parser.finish()


class _ShuntingYard:
    """Dijkstra's algorithm, which needs no recursion however deep the brackets.

    An operator waits on a stack until one that binds no tighter arrives, and then takes its operands.
    """

    def __init__(self, let: Bindings) -> None:
        self._let = let
        self._operands: list[Term] = []
        self._operators: list[str] = []
        self.expects_operand = True

    def read_before_operand(self, token: str) -> None:
        """Takes a prefix operator, an opening bracket, or the operand itself."""
        if token in _UNARY_SIGNS:
            self._operators.append(f"u{token}")
        elif token in ("(", "min(", "max(") or _is_cast(token):
            self._operators.append(token)
        else:
            self._operands.append(_operand(token, self._let))
            self.expects_operand = False

    def read_after_operand(self, token: str) -> None:
        """Takes an infix operator, or a token that closes something."""
        if token in _BINARY_PRECEDENCE:
            self._reduce(_BINARY_PRECEDENCE[token])
            self._operators.append(token)
        elif token == "?":
            self._reduce(_CONDITIONAL_PRECEDENCE + 1)  # an earlier ?: waits, since they group from the right
            self._operators.append(token)
        else:
            self._close(token)
        self.expects_operand = token != ")"

    def finish(self) -> Term:
        if not self.expects_operand:
            self._reduce(_CONDITIONAL_PRECEDENCE)
        if self.expects_operand or self._operators:
            raise InputError("formula-unfinished")
        return self._operands[0]

    def _close(self, token: str) -> None:
        self._reduce(_CONDITIONAL_PRECEDENCE)
        opener = self._operators.pop() if self._operators else None
        match opener, token:
            case "(", ")":
                self._operands[-1] = self._operands[-1].bracketed()
            case "?", ":":
                self._operators.append("?:")
            case (("min(" | "max(") as call, ","):
                self._operators.append(call.removesuffix("("))
            case (("min" | "max") as function, ")"):
                self._apply(function)
            case _:
                raise InputError("formula-syntax", token=token)

    def _reduce(self, precedence: int) -> None:
        """Applies the waiting operators that bind at least this tightly, back to the innermost opener."""
        while self._operators and _binds_at_least(self._operators[-1], precedence):
            self._apply(self._operators.pop())

    def _apply(self, operator: str) -> None:
        last = self._operands.pop()
        if operator == "?:":
            if_true = self._operands.pop()
            result = conditional(self._operands.pop(), if_true, last)
        elif operator in _BINARY_PRECEDENCE or operator in ("min", "max"):
            result = binary(operator, self._operands.pop(), last)
        elif _is_cast(operator):
            result = cast(operator, last)
        else:
            result = unary(operator, last)
        self._operands.append(result)


def _binds_at_least(operator: str, precedence: int) -> bool:
    if operator in _BINARY_PRECEDENCE:
        return _BINARY_PRECEDENCE[operator] >= precedence
    if operator == "?:":
        return precedence <= _CONDITIONAL_PRECEDENCE
    return operator not in _OPENERS  # casts and unary operators bind tightest


def _is_cast(token: str) -> bool:
    return token.startswith("(") and token != "("


def _operand(token: str, let: Bindings) -> Term:
    if token in let:
        return let[token].term
    if token in ("true", "false"):
        return Term(int(token == "true"))
    if token.startswith("sizeof("):
        type_name = token.removeprefix("sizeof(").removesuffix(")")
        return Term(dtype_named(type_name.lower()).bytes(1), CType.UNSIGNED | CType.LONG)
    if token[0] in "0123456789":
        return _literal(token)
    if _NAME.fullmatch(token):
        return Term(token, CType.of(is_unsigned=token.lower().startswith(_UNSIGNED_VARIABLES)))
    raise InputError("formula-syntax", token=token)


def _literal(token: str) -> Term:
    number = _NUMBER.match(token.lower())
    if not number or int(number["digits"], 0) > INT_MAX:
        raise InputError("formula-number", token=token)
    suffix = number["suffix"]
    return Term(int(number["digits"], 0), CType.of(is_unsigned="u" in suffix, is_long="l" in suffix))
