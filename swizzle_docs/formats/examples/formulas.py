"""Values that may use the author's own names: `let` itself, formulas, sizes and loops.

They stay as written, so that a link keeps its names. Only their syntax and names are checked here.
"""

import re
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import NamedTuple, TypeVar

from ...data import LIMITS
from ...model import Expr, InputError, run_all
from ...model.access import VARIABLES
from ...model.expression import INT_MAX
from ..formulas import block
from ..formulas.let import check_name, definitions, resolve
from ..formulas.parser import NO_NAMES, Defined, Let, parse, parse_constant, tokenise, tree
from ..formulas.terms import Term
from . import values
from .punctuation import to_ascii
from .values import PATTERNS

Size = int | str
_Value = TypeVar("_Value")
_ANY_BLOCK = (1, 1, 1)


class Scope(NamedTuple):
    let: Let | None = NO_NAMES  # None where it is at fault, and so no name can be called unknown
    loops: Collection[str] = ()


def read_let(value: object) -> str | dict[str, Size]:
    """In one spelling. `definitions` takes it from there."""
    if isinstance(value, str):
        return values.prose(to_ascii(value), one_line=False)
    if not isinstance(value, Mapping):
        raise InputError("not-mapping")
    given = _by_name(value, lambda each: "" if each is None else values.spaced(each))
    return {
        name: int(text) if re.fullmatch("0|[1-9][0-9]{0,8}", text) else text
        for name, text in given.items()
        if text
    }


def resolved(value: object) -> Let:
    return resolve(definitions(read_let(value))) if value is not None else {}


def _by_name(given: Mapping[object, object], read: Callable[[object], _Value]) -> dict[str, _Value]:
    for name, value in given.items():
        if value is None and str(name).endswith(")"):
            raise InputError("comma", str(name))
        check_name(str(name))
    found = run_all(((str(name),), partial(read, value)) for name, value in given.items())
    return dict(zip(map(str, given), found, strict=True))


def of_lanes(value: object, scope: Scope) -> str:
    variables = block.variables(1, _ANY_BLOCK)
    return _checked(values.spaced(value), scope, lambda text, let: parse(text, variables, let, scope.loops))


def of_elements(value: object, names: list[str], scope: Scope) -> str:
    return _checked(values.spaced(value), scope, lambda text, let: parse_swizzle(text, names, let))


def parse_swizzle(text: str, names: list[str], let: Let) -> Expr:
    """Its own variables come first, since a kernel often has a `row` or an `x` for each thread too."""
    variables = {name: {"row": "y", "col": "x"}.get(name, name) for name in names}
    own = {name: Defined(Term(name), let[name].tokens, is_macro=False) for name in names if name in let}
    return parse(text, variables, {**let, **own})


def _checked(text: str, scope: Scope, check: Callable[[str, Let], object]) -> str:
    if scope.let is None:
        tree(tokenise(text), {})
    else:
        check(text, scope.let)
    return text


def size(value: object, least: int, most: int, scope: Scope, in_block: bool = False) -> Size:
    """A number, or a formula of constants."""
    if not isinstance(value, str) or re.match(PATTERNS["literal"], values.word(value)):
        return values.whole(value, least, most)
    known = block.constants(1, _ANY_BLOCK if in_block else ())
    return _checked(values.spaced(value), scope, lambda text, let: parse_constant(text, known, let))


def shape(value: object, scope: Scope) -> list[Size]:
    return [size(each, 1, LIMITS["elements"], scope) for each in values.two(value, allow_single=True)]


def threads(value: object, scope: Scope) -> Size | list[Size]:
    if isinstance(value, str) and re.match(PATTERNS["block"], text := values.word(value.replace("×", "x"))):
        value = re.split("[x,]", text)
    return _up_to_three(value, lambda each: size(each, 1, LIMITS["threads"], scope), InputError("not-block"))


def loops(value: object, scope: Scope) -> dict[str, Size | list[Size]] | None:
    if not isinstance(value, Mapping):
        raise InputError("not-loops")
    if taken := next((name for name in value if name in VARIABLES or name in (scope.let or ())), None):
        raise InputError("defined-twice", taken)
    bound = partial(size, least=-INT_MAX, most=INT_MAX, scope=scope, in_block=True)
    return _by_name(value, lambda each: _up_to_three(each, bound, InputError("not-loops"))) or None


def _up_to_three(value: object, read: Callable[[object], Size], otherwise: InputError) -> Size | list[Size]:
    items = value if isinstance(value, list | tuple) else [value]
    if not 1 <= len(items) <= 3:
        raise otherwise
    return read(items[0]) if len(items) == 1 else [read(each) for each in items]
