"""Padding as a patch: a longer last dimension. No subscript changes, so each must stay within its row."""

import re

from ....model.basics import ceil_div, log2
from ..conditionals import used_declarations
from ..execution import Run
from ..interpreter.names import constant_value
from ..interpreter.type_declarations import declared_alignment
from ..machine.memory import SharedArray
from ..machine.types import WIDEST_ACCESS, Type
from ..source.syntax import Unsupported
from .blockers import Blocked, FixKind, PatchBlocker
from .edits import Dimension, Edit, dimensions
from .safety import MAY_HIDE_A_CALL, Usage, sites_of

_CUB_COLLECTIVE = re.compile(
    r"Block(Reduce|Scan|Load|Store|Exchange|Shuffle|Histogram|Discontinuity|AdjacentDifference|RunLengthDecode"
    r"|RadixSort|RadixRank|MergeSort)"
)
_DECIMAL = re.compile(r"[1-9]\d*")
_NAMES_PADDING = re.compile(r"pad|skew", re.IGNORECASE)


def row_of(usage: Usage) -> Type:
    """Raises Blocked unless the length of a row can change without harm."""
    array = usage.array
    row = array.type.row
    if row is None:
        has_rows_in_members = array.type.element.is_struct and any(
            step.is_array for steps in array.observed.steps.values() for step in steps
        )
        raise Blocked(PatchBlocker.UNWRITABLE if has_rows_in_members else PatchBlocker.PITCH_IN_ARITHMETIC)
    if array.is_dynamic:
        raise Blocked(PatchBlocker.UNKNOWN_ALLOCATION)
    usage.require(FixKind.PADDING)
    if usage.mentions.size_observed:
        raise usage.mentions.size_observed
    if array.observed.leaves_row_at:
        raise Blocked(PatchBlocker.MAY_LEAVE_ROW, array.observed.leaves_row_at.location)
    if array.size is None:
        raise Blocked(PatchBlocker.OTHER_LAUNCH)
    if usage.vector_bytes and row.size % usage.vector_bytes:  # a vector may then lie across two rows
        raise Blocked(PatchBlocker.REINTERPRETED, name=row.name)
    return row


def growth(usage: Usage, elements: int) -> int:
    """The bytes that this many more elements in each row add to the array."""
    row = row_of(usage)
    return usage.array.type.size // row.size * elements * row.target.size


def keeps_alignment(usage: Usage, elements: int) -> bool:
    """Of the array's own vectors, and of those in the arrays that the compiler may place after it."""
    if usage.vector_bytes and elements * usage.array.type.element.size % usage.vector_bytes:
        return False
    others = (other for other in usage.run.state.shared_arrays.values() if other is not usage.array)
    return growth(usage, elements) % WIDEST_ACCESS == 0 or not any(
        _is_accessed_wider(usage, each) for each in others
    )


def _is_accessed_wider(usage: Usage, array: SharedArray) -> bool:
    """Than its elements' own alignment provides for."""
    sites = sites_of(usage.run, array)
    return any(site.width is None or site.width > array.type.element.alignment for site in sites)


def room(usage: Usage) -> int:
    """The bytes of shared memory that the launch can surely still take. Raises Blocked."""
    run = usage.run
    arrays = run.state.shared_arrays.values()
    sizes = [array.size for array in arrays if not array.is_dynamic for _ in range(array.most_copies)]
    dynamic_bytes = run.launch.dynamic_bytes
    may_have_unseen_arrays = any(kind in MAY_HIDE_A_CALL for _, kind in run.state.recorder.remarks)
    is_sized_elsewhere = dynamic_bytes is None and any(array.is_dynamic for array in arrays)
    if None in sizes or is_sized_elsewhere or may_have_unseen_arrays or _uses_cub(run):
        raise Blocked(PatchBlocker.NO_ROOM)
    static_bytes = sum(_with_gap(usage, size or 0) for size in sizes)
    return run.program.target.static_bytes - static_bytes - (dynamic_bytes or 0)


def _uses_cub(run: Run) -> bool:
    """Its collectives declare shared memory of their own, unless they are given some."""
    written = (word for declaration in used_declarations(run) for word in declaration.written_words)
    return any(map(_CUB_COLLECTIVE.fullmatch, run.program.unit.macros.reachable_from(written)))


def room_taken(usage: Usage, elements: int) -> int:
    size = usage.array.type.size
    for_one_copy = _with_gap(usage, size + growth(usage, elements)) - _with_gap(usage, size)
    return usage.array.most_copies * for_one_copy


def _with_gap(usage: Usage, size: int) -> int:
    """The compiler may put the most strictly aligned array after any other."""
    alignment = max(WIDEST_ACCESS, *(_alignment(usage, each) for each in usage.run.state.shared_arrays.values()))
    return ceil_div(size, alignment) * alignment


def _alignment(usage: Usage, array: SharedArray) -> int:
    try:
        with usage.run.state.inside(array.scope):
            return declared_alignment(usage.run.state, array.declaration, array.type.alignment)
    except Unsupported:
        raise Blocked(PatchBlocker.NO_ROOM) from None


def write_padding(usage: Usage, elements: int) -> list[Edit]:
    """32 becomes 33, `N + 8` becomes `N + 16`, and `N` becomes `N + 1`."""
    last = dimensions(usage.run, usage.array)[-1]
    if _DECIMAL.fullmatch(last.text):
        return [last.replaced_by(str(int(last.text) + elements))]
    if (terms := _terms(last)) and _DECIMAL.fullmatch(terms[1]):
        return [last.replaced_by(f"{terms[0]} + {int(terms[1]) + elements}")]
    return [last.replaced_by(f"{last.as_operand_of('+')} + {elements}")]


def _terms(dimension: Dimension) -> tuple[str, str] | None:
    """The two sides of `N + PAD` as they are written, where the last is one word."""
    length = dimension.length
    match = re.fullmatch(r"(.*\S)\s*\+\s*(\w+)", dimension.text)
    if not match or length.operator != "+" or length["operator"].token.expanded_from:
        return None
    return (match[1], match[2]) if length["right"].text_as_written == match[2] else None


def without_padding(usage: Usage) -> Dimension | None:
    """The last dimension without the padding that it has, if the launch never uses the columns that would go."""
    row = row_of(usage)
    last = dimensions(usage.run, usage.array)[-1]
    terms = _terms(last)
    if terms and (_DECIMAL.fullmatch(terms[1]) or _NAMES_PADDING.search(terms[1])):
        with usage.run.state.inside(usage.array.scope):
            length = constant_value(usage.run.state, last.length["left"]).content
        shorter = last._replace(length=last.length["left"], text=terms[0], value=length)
    elif _DECIMAL.fullmatch(last.text):
        length = 1 << log2(int(last.text))
        shorter = last._replace(text=str(length), value=length)
    else:
        return None
    if not (length and row.length and usage.array.observed.highest_column < length < row.length):
        return None
    return shorter if keeps_alignment(usage, row.length - length) else None
