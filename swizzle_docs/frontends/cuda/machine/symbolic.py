"""What a compiler knows of an integer: `base + offset`, where only the offset is a constant.

    4 * threadIdx.x + 1      a base that is a multiple of 4, and the offset 1
    n * threadIdx.x + 1      a base of which nothing is known, even if the user has given n

A base is not kept as an expression, but as a fingerprint: the value that the expression would have if each
run-time quantity in it were a random number. So `(t + 1) * 4` and `4 * t + 4` get the same one, at no cost.
"""

from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from .types import WIDEST_ACCESS

_MODULUS = (1 << 61) - 1  # of fingerprints
_ADDRESS_RANGE = 1 << 32
_ANY_ALIGNMENT = 1 << 20  # that of zero
_LARGEST_DENOMINATOR = 64
USUAL_UNROLLING = 4  # the trips that nvcc puts together, if it unrolls a loop whose length it does not know


class Symbolic(NamedTuple):
    base: int  # 0 for a constant
    offset: int
    alignment: int  # a power of two that divides the base
    possible_alignment: int  # the same, if the compiler does what it need not, such as unrolling a loop
    loop_depth: int = 0  # of the innermost rolled loop whose trips change it
    is_induction: bool = False  # whether each trip of a rolled loop adds the same to it

    def plus(self, offset: int) -> "Symbolic":
        return self._replace(offset=self.offset + offset) if offset else self

    @property
    def divisors(self) -> tuple[int, int]:
        """Both alignments, for the base and the offset together."""
        of_offset = lowest_bit(self.offset)
        return min(self.alignment, of_offset), min(self.possible_alignment, of_offset)


def lowest_bit(number: int) -> int:
    return min(number & -number, _ANY_ALIGNMENT) or _ANY_ALIGNMENT


def _signed(number: int) -> int:
    """Shared addresses have 32 bits, so adding 0xffffffff is subtracting 1."""
    return (number + _ADDRESS_RANGE // 2) % _ADDRESS_RANGE - _ADDRESS_RANGE // 2


def constant(number: int) -> Symbolic:
    return Symbolic(0, _signed(number), _ANY_ALIGNMENT, _ANY_ALIGNMENT)


@lru_cache(4096)
def _fingerprint(name: bytes, *operands: Symbolic) -> int:
    """Python's own `hash` would not do: in a browser it has only 32 bits."""
    digest = blake2b(repr((name, *(operand[:2] for operand in operands))).encode(), digest_size=8).digest()
    return int.from_bytes(digest) % _MODULUS or 1


def run_time(name: bytes, loop_depth: int = 0) -> Symbolic:
    """A quantity of which the compiler knows nothing."""
    return Symbolic(_fingerprint(name), 0, 1, 1, loop_depth)


def opaque(name: str, operands: tuple[Symbolic, ...], alignments: tuple[int, ...] = (1, 1)) -> Symbolic:
    """The result of an operation through which no constant can be taken out."""
    certain, possible = (min(alignment, _ANY_ALIGNMENT) for alignment in alignments)
    depth = max(operand.loop_depth for operand in operands)
    return Symbolic(_fingerprint(name.encode(), *operands), 0, certain, possible, depth)


def either(first: Symbolic, second: Symbolic) -> Symbolic:
    """One or the other, as a run-time condition decides.

    The compiler may or may not take a common offset out, as in `(c ? 4 * t : 4 * u) + 1`. So the alignment that
    this would show is only a possible one.
    """
    if first == second:
        return first
    certain = min(first.divisors[0], second.divisors[0])
    period = min(first.alignment, second.alignment, WIDEST_ACCESS)
    common = first.offset % period if (first.offset - second.offset) % period == 0 else 0
    first, second = first.plus(-common), second.plus(-common)
    possible = min(first.divisors[1], second.divisors[1])
    return opaque("?", (first, second), (certain, possible)).plus(common)


@lru_cache(4096)
def are_proportional(base: int, other: int) -> bool:
    """Whether two bases are small multiples of one quantity, as `4 * t` and `3 * t` are."""
    ratio = base * pow(other, -1, _MODULUS)
    numerators = (ratio * denominator % _MODULUS for denominator in range(1, _LARGEST_DENOMINATOR + 1))
    return any(min(numerator, _MODULUS - numerator) < _ANY_ALIGNMENT for numerator in numerators)


def add(left: Symbolic, right: Symbolic) -> Symbolic:
    base, offset = (left.base + right.base) % _MODULUS, _signed(left.offset + right.offset)
    if not base:
        return constant(offset)
    return Symbolic(
        base,
        offset,
        min(left.alignment, right.alignment),
        min(left.possible_alignment, right.possible_alignment),
        max(left.loop_depth, right.loop_depth),
        left.is_induction or right.is_induction,
    )


def scale(value: Symbolic, factor: int) -> Symbolic:
    if not factor or not value.base:
        return constant(value.offset * factor)
    gain = lowest_bit(factor)
    return Symbolic(
        value.base * factor % _MODULUS,
        _signed(value.offset * factor),
        min(value.alignment * gain, _ANY_ALIGNMENT),
        min(value.possible_alignment * gain, _ANY_ALIGNMENT),
        value.loop_depth,
        value.is_induction,
    )


def apply(operator: str, left: Symbolic, right: Symbolic) -> Symbolic:
    """For integers, of which at least one is no constant."""
    if operator in ("*", "&", "|", "^") and not left.base:
        left, right = right, left
    if operator == "+":
        return add(left, right)
    if operator == "-":
        return add(left, scale(right, -1))
    if not right.base and (folded := _with_constant(operator, left, right.offset)):
        return folded
    alignments = (
        _result_alignment(operator, x, y, right) for x, y in zip(left.divisors, right.divisors, strict=True)
    )
    result = opaque(operator, (left, right), tuple(alignments))
    return (
        result._replace(is_induction=True)
        if operator == "*" and left.is_induction != right.is_induction
        else result
    )


def _with_constant(operator: str, value: Symbolic, number: int) -> Symbolic | None:
    """Where the result is still a base plus a constant."""
    only_low_bits = 0 <= number < value.alignment  # which are the offset's alone
    match operator:
        case "*":
            return scale(value, number)
        case "<<" if 0 <= number < 32:
            return scale(value, 1 << number)
        case "&" if only_low_bits:
            return constant(value.offset & number)
        case "|" if only_low_bits:
            return value._replace(offset=value.offset | number)
        case "^" if only_low_bits:
            return value._replace(offset=value.offset ^ number)
        case "/" if number == 1:
            return value
        case ">>" if number == 0:
            return value
    return None


def _result_alignment(operator: str, left: int, right: int, right_operand: Symbolic) -> int:
    """From the alignments of the operands."""
    number = None if right_operand.base else right_operand.offset
    match operator:
        case "*":
            return left * right
        case "<<":
            return left
        case "&":
            return max(left, right)
        case "|" | "^" | "min" | "max":
            return min(left, right)
        case "%" if number == right:
            return min(left, right)
        case "/" if number == right:
            return max(left // right, 1)
        case ">>" if number and number > 0:
            return max(left >> number, 1)
    return 1
