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
from ..formulas.parser import NO_NAMES, Binding, Bindings, parse, parse_constant, parse_tokens
from ..formulas.terms import Term
from ..formulas.tokens import tokenise
from . import values
from .punctuation import to_ascii

Size = int | str  # a number, or a formula of constants
_Value = TypeVar("_Value")

# Only names are checked here, so any sizes will do.
_ANY_LANES = 1
_ANY_BLOCK = (1, 1, 1)

_SWIZZLE_SYNONYMS = {"row": "y", "col": "x"}
_PLAIN_INTEGER = re.compile("0|[1-9][0-9]{0,8}")
_BLOCK_IN_ONE_STRING = re.compile(r"^[1-9][0-9]*( ?[x,] ?[1-9][0-9]*){1,2}$")  # 32x8
# What was meant as a number, even if it is a bad one, and so gets a number's error and not a formula's.
_MEANT_AS_NUMBER = re.compile(
    rf"""^( [+-]?[0-9.,]*
          | [0-9]+[a-km-tv-z]\w*                    # such as 4k, but not C's 4u or 4l
          | [+-]?0x[0-9a-f]+ | [+-]?0b[01]+
          | {"|".join(values.BOOLEANS)}
         )$""",
    re.VERBOSE,
)


class FormulaScope(NamedTuple):
    """The author's names that a formula may use."""

    let: Bindings | None = NO_NAMES  # None where they have errors, and so no name can be called unknown
    loops: Collection[str] = ()


def read_let(value: object) -> str | dict[str, Size]:
    """Puts `let` into one spelling: a block of C, or a mapping without its empty values."""
    if isinstance(value, str):
        return values.prose(to_ascii(value))
    if not isinstance(value, Mapping):
        raise InputError("not-mapping")
    texts = _read_by_name(value, lambda formula: "" if formula is None else values.one_line(formula))
    return {name: int(text) if _PLAIN_INTEGER.fullmatch(text) else text for name, text in texts.items() if text}


def resolve_let(value: object) -> Bindings:
    """Reads `let`, which may be absent, and resolves its names."""
    return {} if value is None else resolve(definitions(read_let(value)))


def _read_by_name(mapping: Mapping[object, object], read: Callable[[object], _Value]) -> dict[str, _Value]:
    """Checks that each key is a C name, and reads each value."""
    names = [str(key) for key in mapping]
    for name, value in zip(names, mapping.values(), strict=True):
        if value is None and name.endswith(")"):  # YAML has cut {k: min(1, 2)} at its comma
            raise InputError("comma", name)
        check_name(name)
    results = run_all(((str(key),), partial(read, value)) for key, value in mapping.items())
    return dict(zip(names, results, strict=True))


def lane_formula(value: object, scope: FormulaScope) -> str:
    """Checks a formula of an access."""
    variables = block.variables(_ANY_LANES, _ANY_BLOCK)
    return _checked(value, scope, lambda text, let: parse(text, variables, let, scope.loops))


def swizzle_formula(value: object, variables: list[str], scope: FormulaScope) -> str:
    """Checks a formula of an element's place."""
    return _checked(value, scope, lambda text, let: parse_swizzle(text, variables, let))


def parse_swizzle(text: str, variables: list[str], let: Bindings) -> Expr:
    """Its own variables hide those of `let`, since a kernel often has a `row` or an `x` for each thread too."""
    hiding = {name: Binding(Term(name), let[name].tokens, is_macro=False) for name in variables if name in let}
    return parse(text, {name: _SWIZZLE_SYNONYMS.get(name, name) for name in variables}, {**let, **hiding})


def _checked(value: object, scope: FormulaScope, parse_with: Callable[[str, Bindings], Expr]) -> str:
    """Returns a formula's text if it parses. Where the names are not known, only its syntax counts."""
    text = values.one_line(value)
    if scope.let is None:
        parse_tokens(tokenise(text), NO_NAMES)
    else:
        parse_with(text, scope.let)
    return text


def size(value: object, least: int, most: int, scope: FormulaScope, may_use_block_dim: bool = False) -> Size:
    """Reads a number within these bounds, or checks a formula of constants."""
    if not isinstance(value, str) or _MEANT_AS_NUMBER.match(values.lowercase_line(value)):
        return values.integer(value, least, most)
    constants = block.constants(_ANY_LANES, _ANY_BLOCK if may_use_block_dim else ())
    return _checked(value, scope, lambda text, let: parse_constant(text, constants, let))


def shape(value: object, scope: FormulaScope) -> list[Size]:
    return [size(item, 1, LIMITS["elements"], scope) for item in values.two_items(value, allow_single=True)]


def threads(value: object, scope: FormulaScope) -> Size | list[Size]:
    """Reads a block's size, or its x, y and z."""
    if isinstance(value, str):
        text = values.lowercase_line(value.replace("×", "x"))
        if _BLOCK_IN_ONE_STRING.match(text):
            value = re.split("[x,]", text)
    return _one_to_three(value, lambda item: size(item, 1, LIMITS["threads"], scope), InputError("not-block"))


def loops(value: object, scope: FormulaScope) -> dict[str, Size | list[Size]] | None:
    """Reads each loop's variable, with the arguments of its range."""
    if not isinstance(value, Mapping):
        raise InputError("not-loops")
    for name in value:
        if name in VARIABLES or name in (scope.let or NO_NAMES):
            raise InputError("defined-twice", name)
    read_bound = partial(size, least=-INT_MAX, most=INT_MAX, scope=scope, may_use_block_dim=True)
    return _read_by_name(value, lambda bounds: _one_to_three(bounds, read_bound, InputError("not-loops"))) or None


def _one_to_three(value: object, read: Callable[[object], Size], wrong_count: InputError) -> Size | list[Size]:
    """Reads up to three sizes. One alone is returned without its list."""
    items = values.as_sequence(value)
    if not 1 <= len(items) <= 3:
        raise wrong_count
    return read(items[0]) if len(items) == 1 else [read(item) for item in items]
