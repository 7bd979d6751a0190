"""Pasted statements, evaluated in order. data/pasting.toml lists the names that can be called."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from ...data import table
from ...model import InputError, log2
from ...model.expression import INT_MAX
from ..formulas.parser import evaluate_constant
from ..names import squash
from . import copy_atoms, cute, smem_atoms, tensors, tiled_copies, triton
from .syntax import Statement, TokenTree, TokenTrees, as_c, split
from .values import CallSite, LayoutValue, TileContext, Value

_DATA = table("pasting")
_MAX_TUPLE_SIZE: int = _DATA["limits"]["modes"]

_BUILDERS: dict[str, Callable[..., Value]] = {
    "tuple": lambda call, *parts: parts,
    "same": lambda call, value: value,
    "sizeof": lambda call, name: call.element_type(name).bytes(1),
    "sizeof_bits": lambda call, name: call.element_type(name).bits,
    "log2": lambda call, value: log2(call.number(value, least=1)),
    "conditional": lambda call, condition, if_true, if_false: if_true if call.number(condition) else if_false,
    **cute.BUILDERS,
    **smem_atoms.BUILDERS,
    **tensors.BUILDERS,
    **copy_atoms.BUILDERS,
    **tiled_copies.BUILDERS,
    **triton.BUILDERS,
}

_NAME = re.compile(r"#?[A-Za-z_]\w*|[1-9]\d*x\w+")  # MLIR's 128x64xf16 passes as a name too
_ARITHMETIC_BEFORE_BRACKET = ("min", "max", "int", "-")
_EMPTY_CONSTRUCTORS = (TokenTree("(", []), TokenTree("{", []))


class Evaluator:
    """A statement's error is raised only where its name is used, since a paste may hold much besides a layout."""

    def __init__(self, context: TileContext) -> None:
        self._given = context
        self._variables: dict[str, Value] = {}
        self._pointers: set[str] = set()  # the names of pointers and tensors, even those that have an error
        self.unused_layouts: list[str] = []  # the names of those that no later statement has used

    def run(self, statement: Statement) -> Value:
        """Binds the statement's name to its value, or to its InputError, and returns that."""
        is_pointer = self._is_pointer(statement.expression)
        try:
            value = (self._pointer if is_pointer else self.evaluate)(statement.expression)
        except InputError as error:
            value = error
        if statement.name in self._given.let and isinstance(value, int | str | InputError):
            value = self._value_from_let(statement.name, value)
        self._variables[statement.name] = value
        self._pointers.discard(statement.name)
        if is_pointer:
            self._pointers.add(statement.name)
        if isinstance(value, LayoutValue) and (value.layout or not value.is_pointer):
            self.unused_layouts.append(statement.name)
        return value

    def _value_from_let(self, name: str, pasted_value: Value) -> int:
        """`let` supplies a number that the text cannot work out, and must agree with one that it can."""
        value = self._constant(name)
        if isinstance(pasted_value, int) and pasted_value != value:
            raise InputError("layout-conflict", key=name, value=value, stated=pasted_value)
        return value

    def evaluate(self, trees: TokenTrees) -> Value:
        """Evaluates an expression, splitting it at its loosest operator. Raises InputError."""
        if conditional := _python_conditional(trees):
            if_true, condition, if_false = conditional
            is_true = CallSite("if", self._given).number(self.evaluate(condition), least=-INT_MAX)
            return self.evaluate(if_true if is_true else if_false)
        factors = split(trees, "o")
        if len(factors) > 1:
            return cute.composition(CallSite("o", self._given), *map(self.evaluate, factors))
        shape_and_stride = split(trees, ":")
        if len(shape_and_stride) == 2 and TokenTree("?") not in trees:
            return cute.make_layout(CallSite(":", self._given), *map(self.evaluate, shape_and_stride))
        return self._operand(trees)

    def _operand(self, trees: TokenTrees) -> Value:
        while len(trees) > 1 and trees[-1] in _EMPTY_CONSTRUCTORS:  # a type and its value are one thing here
            trees = trees[:-1]
        match trees:
            case []:
                raise InputError("layout-unfinished")
            case [TokenTree(bracket, list(children))]:
                return self._group(bracket, children)
            case [TokenTree(name, None)] if _NAME.fullmatch(name):
                return self._look_up(name)
            case [TokenTree(name, _), TokenTree(_, list(arguments))] if name not in _ARITHMETIC_BEFORE_BRACKET:
                return self._call(name, arguments)
        return self._constant(as_c(self._with_numbers(trees)))

    def _is_pointer(self, trees: TokenTrees) -> bool:
        """Whether an expression begins with a pointer or a tensor that the text builds, or with a cast to one."""
        if not trees:
            return False
        is_call = len(trees) > 1 and trees[1].children is not None
        row = _matching_row("calls", trees[0].text) if is_call else None
        return trees[0].text in self._pointers or bool(row and row.get("gives_pointer")) or bool(_cast_type(trees))

    def _pointer(self, trees: TokenTrees) -> LayoutValue:
        """Evaluates a pointer for its type and its swizzle. Its address may be any code, which is not read."""
        if type_name := _cast_type(trees):
            return tensors.cast(CallSite("*", self._given), self._pointer(trees[1:]), self._look_up(type_name))
        first_term = split(trees, "+")[0]
        if len(first_term) == 1 and first_term[0].children:
            return self._pointer(first_term[0].children)
        if not self._is_pointer(first_term):
            return tensors.UNKNOWN_POINTER
        return CallSite(first_term[0].text, self._given).layout_value(self.evaluate(first_term))

    def _group(self, bracket: str, children: TokenTrees) -> Value:
        """Evaluates a tuple. Round brackets about one number or layout only group it."""
        values = _checked_tuple([self.evaluate(part) for part in _comma_separated(children)])
        is_alone = len(values) == 1 and TokenTree(",") not in children  # Python's (1,) is a tuple
        only_groups = bracket == "(" and is_alone and isinstance(values[0], int | LayoutValue)
        return values[0] if only_groups else values

    def _look_up(self, name: str) -> Value:
        """A name that the text does not define stands for itself: it may be a type, an enum or in `let`."""
        self.unused_layouts = [unused for unused in self.unused_layouts if unused != name]
        value = self._variables.get(name, name)
        if isinstance(value, InputError):
            raise value
        return value

    def _constant(self, formula: str) -> int:
        return evaluate_constant(formula, {}, self._given.let, -INT_MAX, INT_MAX)

    def _with_numbers(self, trees: TokenTrees) -> list[TokenTree]:
        """Prepares arithmetic for the formula parser: variables, and calls such as Int<8>{}, become numbers."""
        result: list[TokenTree] = []
        previous = TokenTree("")
        for tree in trees:
            if tree.children is None:
                result.append(_as_token(self._look_up(tree.text), tree))
            elif tree.text == "<" or (tree.text == "(" and _matching_row("calls", previous.text)):
                result.pop()  # the name that is called
                result.append(_as_token(self.evaluate([previous, tree]), tree))
            elif tree.children:
                result.append(TokenTree(tree.text, self._with_numbers(tree.children)))
            previous = tree
        return result

    def _call(self, name: str, trees: TokenTrees) -> Value:
        row = _matching_row("calls", name)
        if not row and name in self._variables:  # sA(_, _, 0)
            coordinate = tuple(map(self.evaluate, _comma_separated(trees)))
            return cute.sliced(CallSite(name, self._given), self._look_up(name), coordinate)
        if not row:
            raise _why_unknown(name)
        call = CallSite(name, self._given)
        build = _BUILDERS[row["builder"]]
        required = row.get("required", [])
        signature = [*required, *row.get("optional", [])]
        parameters = [squash(parameter) for parameter in signature]
        arguments = self._arguments(call, trees, parameters, row)
        arguments = _without_inert(arguments)
        if not parameters:  # it takes any number
            return build(call, *_checked_tuple(list(arguments.values())))
        has_unknown = any(key not in parameters for key in arguments)
        lacks_required = any(key not in arguments for key in parameters[: len(required)])
        if has_unknown or lacks_required:
            raise InputError("layout-parameters", name=name, takes=", ".join(signature))
        return build(call, *(arguments.get(key) for key in parameters if _matching_row("inert", key) is None))

    def _arguments(
        self, call: CallSite, trees: TokenTrees, parameters: Sequence[str], row: Mapping[str, Any]
    ) -> dict[str, Value]:
        """Evaluates positional and keyword arguments, by parameter. One past the last goes by its position."""
        arguments: dict[str, Value] = {}
        for position, argument in enumerate(_comma_separated(trees)):
            has_keyword = len(argument) > 1 and argument[1] == TokenTree("=")
            if has_keyword:
                keyword = squash(argument[0].text)
                key = keyword if keyword in parameters else _DATA["aliases"].get(keyword, keyword)
            else:
                key = parameters[position] if position < len(parameters) else str(position)
            if key in arguments:
                raise call.bad_arguments()
            expression = argument[2:] if has_keyword else argument
            if key == row.get("pointer"):
                unused = self.unused_layouts
                arguments[key] = self._pointer(expression)
                self.unused_layouts = unused  # a tensor that begins where another ends does not replace it
            elif key in row.get("enums", ()) and len(expression) == 1:
                arguments[key] = self._enum_member(expression[0].text)
            else:
                arguments[key] = self.evaluate(expression)
        return arguments

    def _enum_member(self, name: str) -> str:
        """A name may stand for another, but not for a number: Major::K is no constant named K."""
        value = self._variables.get(name)
        return value if isinstance(value, str) else name


def _matching_row(table_name: str, name: str) -> Any:
    """Looks a name up in a table whose keys are patterns. None if it matches none."""
    return next((row for pattern, row in _DATA[table_name].items() if re.fullmatch(pattern, name)), None)


def _why_unknown(name: str) -> InputError:
    """The error for a name that cannot be called, with the advice that fits it."""
    shown = name.removeprefix("#")
    match _matching_row("refused", name):
        case "registers":
            return InputError("layout-registers", name=shown)
        case "part":
            return InputError("layout-part")
        case "tma":
            return InputError("copy-tma", name=name)
        case "operation":
            return InputError("copy-operation", name=name)
        case "mma":
            return InputError("copy-mma", name=name)
        case "triton":
            return InputError("layout-triton", name=shown)
    return InputError("layout-name", name=name)


def _cast_type(trees: TokenTrees) -> str | None:
    """The type in a cast to a pointer, (T*), if the expression begins with one."""
    inside = trees[0].children if trees and trees[0].text == "(" else None
    words = [tree.text for tree in inside or () if tree.text not in ("const", "volatile")]
    return " ".join(words[:-1]) if len(words) > 1 and words[-1] == "*" else None


def _python_conditional(trees: TokenTrees) -> tuple[TokenTrees, TokenTrees, TokenTrees] | None:
    """Splits `a if b else c` into a, b and c."""
    around_if = split(trees, "if")
    if len(around_if) != 2:
        return None
    around_else = split(around_if[1], "else")
    if len(around_else) != 2:
        return None
    return around_if[0], around_else[0], around_else[1]


def _comma_separated(trees: TokenTrees) -> list[TokenTrees]:
    """Splits at commas, and opens the braces round MLIR's arguments, as in `<[32:+4] {order = [1, 0]}>`."""
    parts: list[TokenTrees] = []
    for part in split(trees, ","):
        match part:
            case [*before, TokenTree("{", list(braced))] if braced:
                parts += [before, *_comma_separated(braced)]
            case _:
                parts.append(part)
    return [part for part in parts if part]


def _as_token(value: Value, source: TokenTree) -> TokenTree:
    if isinstance(value, int):
        return TokenTree(f"({value})")
    if isinstance(value, str):
        return TokenTree(value)
    raise InputError("layout-syntax", token=source.text)


def _without_inert(arguments: Mapping[str, Value]) -> dict[str, Value]:
    """Drops the arguments that change no offset. Raises InputError if one holds a value that would."""
    kept = {}
    for key, value in arguments.items():
        harmless = _matching_row("inert", key)
        if harmless is None:
            kept[key] = value
        elif not all(re.match(harmless, str(part)) for part in _walk(value) if not isinstance(part, tuple)):
            raise _why_unmodelled(key)
    return kept


def _why_unmodelled(parameter: str) -> InputError:
    if parameter == "fp4padded":
        return InputError("layout-fp4-padded")
    if parameter == "hasleadingoffset":
        return InputError("layout-leading-offset")
    return InputError("layout-blocks")


def _checked_tuple(parts: Sequence[Value]) -> tuple[Value, ...]:
    """Limits a tuple's size, which a few lines such as `b = (a, a)` could double again and again."""
    values = tuple(parts)
    if len(list(_walk(values))) > _MAX_TUPLE_SIZE:
        raise InputError("layout-modes", limit=_MAX_TUPLE_SIZE)
    return values


def _walk(value: Value) -> Iterator[Value]:
    """Yields a value and, if it is a tuple, everything in it."""
    yield value
    if isinstance(value, tuple):
        for part in value:
            yield from _walk(part)
