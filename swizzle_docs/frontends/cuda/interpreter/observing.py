"""What a subscript shows of a shared array's rows. Patches and advice rest on it."""

from collections.abc import Iterator
from math import prod

import numpy as np

from ....model import Ints
from ..machine.access import value_of
from ..machine.memory import Variable
from ..machine.observations import Stride
from ..machine.state import InterpreterState
from ..machine.types import Type
from ..machine.values import LValue, Value
from ..source.effects import is_reassigned
from ..source.syntax import Node


def _of_active_threads(state: InterpreterState, number: int | Ints) -> Ints:
    return number[state.active_threads] if isinstance(number, np.ndarray) else np.array([number])


def column_in_row(state: InterpreterState, row: Type, index: Value) -> int | None:
    """The highest value of a row's own subscript, or None if it may leave the row."""
    if index.content is None or row.length is None:
        return None
    columns = _of_active_threads(state, index.content)
    return int(columns.max()) if columns.min() >= 0 and columns.max() < row.length else None


def column_after_move(state: InterpreterState, row: Type, before: Value, after: Value) -> int | None:
    """The same, for a pointer that is moved from somewhere inside a row."""
    if after.content is None or row.unknown or not row.size:
        return None
    old, new = _of_active_threads(state, before.content), _of_active_threads(state, after.content)
    stays_in_row = (old // row.size == new // row.size).all()
    return int((new % row.size).max()) // row.target.size if stays_in_row else None


def constant_strides(state: InterpreterState, index: Node, depth: int = 2) -> Iterator[Stride]:
    """Finds `width` in `r * width + c`, also where the index is put together in variables."""
    index = index.unparenthesized
    if index.kind == "binary_expression" and index.operator in ("+", "-"):
        yield from constant_strides(state, index["left"], depth)
        yield from constant_strides(state, index["right"], depth)
    elif index.kind == "binary_expression" and index.operator == "*":
        factors = [*_factors(index)]
        constants = {factor: value for factor in factors if (value := _constant(state, factor)) > 1}
        if 0 < len(constants) < len(factors):
            shown = (factor if len(constants) > 1 else factor.unparenthesized for factor in constants)
            yield Stride(" * ".join(factor.text_as_written for factor in shown), prod(constants.values()))
    elif index.kind == "identifier" and depth and isinstance(variable := state.scope.find(index.text), LValue):
        for storage in variable.points_to:
            if isinstance(storage, Variable) and storage.initializer:
                yield from constant_strides(state, storage.initializer, depth - 1)


def _factors(node: Node) -> Iterator[Node]:
    if node.kind == "binary_expression" and node.operator == "*":
        yield from _factors(node["left"])
        yield from _factors(node["right"])
    else:
        yield node


def _constant(state: InterpreterState, node: Node) -> int:
    """Its value, if that is the same for every thread and on every trip. Otherwise 0."""
    names = node.arithmetic_operands
    if names is None or not all(isinstance(state.scope.find(name), Value) for name in names):
        return 0
    function = node.enclosing("function_definition")
    if function and any(is_reassigned(function.words, name) for name in names):
        return 0
    with state.with_mask(0):
        value = value_of(state, node)
    return int(value.content) if value.is_uniform and not value.points_to else 0
