"""The layout that would work, in the user's own names, for where no patch can be offered."""

from collections.abc import Iterator
from typing import NamedTuple

from ....model import Hardware
from ....model.basics import ceil_div, is_power_of_two
from ....trace import BufferCost
from ....trace.layouts import ByteLayout, Outcome, Proposal, outcome_of, paddings, swizzles, xor_expression
from ..machine.memory import SharedArray
from ..machine.types import Type
from .blockers import FixKind

_SHORTEST_PITCH = 5  # elements. A smaller factor is more likely the length of a vector than of a row


class Advice(NamedTuple):
    kind: FixKind
    expression: str  # the new row pitch, or the new place of element i
    element: str  # the type that the expression counts
    outcome: Outcome
    multiple_bytes: int = 0  # that the array's size must be a multiple of, if it may not be one already


class _Pitch(NamedTuple):
    text: str
    elements: int
    element: Type

    @property
    def bytes(self) -> int:
        return self.elements * self.element.size


def advise(
    array: SharedArray, cost: BufferCost, gpu: Hardware, vector_bytes: int, merged_bytes: int
) -> Advice | None:
    """The best layout that keeps whole both the source's vectors and those that the compiler makes.

    Among equals a padding, which is easier to write by hand.
    """
    whole = max(vector_bytes, merged_bytes)
    options = [*_pitch_advice(array, cost, gpu, whole), *_swizzle_advice(array, cost, gpu, whole, merged_bytes)]
    return min(options, key=lambda advice: advice.outcome.total, default=None)


def _pitches(array: SharedArray) -> list[_Pitch]:
    """The length of the array's rows, or what its flat subscripts are multiplied by. Names come before numbers."""
    if row := array.type.row:
        written = array.declarator.fields.get("size")
        text = written.text_as_written if written else str(row.length)
        return [_Pitch(text, row.length, row.target)] if row.length else []
    steps = (step for steps in array.observed.steps.values() for step in steps)
    member_rows = dict.fromkeys(step for step in steps if step.rank == 1)
    pitches = [_Pitch(str(row.length), row.length, row.target) for row in member_rows if row.length]
    pitches += _common_strides(array)
    return sorted(pitches, key=lambda pitch: (pitch.text.isdecimal(), -pitch.elements))


def _common_strides(array: SharedArray) -> list[_Pitch]:
    """Those that occur in every subscript which has any."""
    observed = array.observed
    by_subscript = [
        [
            _Pitch(text, value, step)
            for text, value in strides
            for step in observed.steps[node]
            if not step.is_array
        ]
        for node, strides in observed.strides.items()
    ]
    in_bytes = [{pitch.bytes for pitch in pitches} for pitches in by_subscript if pitches]
    candidates = dict.fromkeys(pitch for pitches in by_subscript for pitch in pitches)
    return [
        pitch
        for pitch in candidates
        if pitch.elements >= _SHORTEST_PITCH and all(pitch.bytes in each for each in in_bytes)
    ]


def _pitch_advice(array: SharedArray, cost: BufferCost, gpu: Hardware, vector_bytes: int) -> Iterator[Advice]:
    for text, elements, element in _pitches(array):
        pitch = elements * element.size
        if element.unknown or pitch >= cost.extent:
            continue
        proposals = paddings(cost, gpu, pitch, element.size, lambda extra: extra % vector_bytes == 0)
        if proposal := next(proposals, None):
            extra = proposal.layout.extra // element.size
            if text.isdecimal():
                expression = str(elements + extra)
            else:
                is_loose = any(operator in text for operator in "<>&|^?")
                expression = f"({text}) + {extra}" if is_loose else f"{text} + {extra}"
            yield Advice(FixKind.PADDING, expression, element.name, outcome_of(cost, proposal.layout))


def _swizzle_advice(
    array: SharedArray, cost: BufferCost, gpu: Hardware, vector_bytes: int, merged_bytes: int
) -> Iterator[Advice]:
    steps = [step for steps in array.observed.steps.values() for step in steps if not step.is_array]
    element = array.type.element
    # An array that is only a pool of bytes, or a struct of arrays, is indexed as some other type.
    unit = element if element in steps or not steps else min(steps, key=lambda step: (step.size, step.name))
    if unit.unknown or not is_power_of_two(unit.size):
        return
    extent = ceil_div(cost.extent, gpu.bank_row_bytes) * gpu.bank_row_bytes
    proposal: Proposal | None = next(swizzles(cost, gpu, max(unit.size, vector_bytes), extent, ByteLayout()), None)
    if proposal and (xor := proposal.layout.xor):
        period = 1 << xor.changed_mask.bit_length()
        multiple = 0 if array.size and array.size % period == 0 else period
        expression = xor_expression(xor, unit.size, "i")
        if (low_bits := merged_bytes // unit.size - 1) > 0:  # nvcc merges only what is added outside the XOR
            expression = f"({xor_expression(xor, unit.size, f'(i - (i & {low_bits}))')}) + (i & {low_bits})"
        yield Advice(FixKind.SWIZZLE, expression, unit.name, outcome_of(cost, proposal.layout), multiple)
