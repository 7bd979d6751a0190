"""As much of CuTe's algebra of layouts as shared-memory layouts are built with. Each function has CuTe's name."""

import math
from collections.abc import Iterator, Sequence

from ...data import LIMITS
from ...model import InputError
from ...model.tile import Modes, Nested, Strided, flatten
from ..swizzles.cute import printed

UNIT_LAYOUT = Strided(1, 0)
_MAX_COSIZE = LIMITS["start"]


def top_modes(layout: Strided) -> list[Strided]:
    """Splits a layout into its top-level modes, of which it has as many as its rank."""
    if isinstance(layout.shape, int) or isinstance(layout.stride, int):
        return [layout]
    return [Strided(shape, stride) for shape, stride in zip(layout.shape, layout.stride, strict=False)]


def concatenate(modes: Sequence[Strided]) -> Strided:
    """Makes the layout whose top-level modes these are."""
    return Strided(tuple(mode.shape for mode in modes), tuple(mode.stride for mode in modes))


def cosize(layout: Strided) -> int:
    """One more than the greatest offset."""
    return 1 + sum((size - 1) * stride for size, stride in layout.modes)


def by_stride(modes: Modes) -> Modes:
    return tuple(sorted(modes, key=lambda mode: mode[1]))


def is_permutation(layout: Strided) -> bool:
    """Whether it gives each offset below its size exactly once."""
    return Strided.of(by_stride(layout.modes)).modes == Strided(layout.size, 1).modes


def right_inverse(layout: Strided) -> Strided:
    """The layout that undoes a permutation."""
    modes = []
    coordinate_stride = 1
    for size, stride in layout.modes:
        modes.append((stride, size, coordinate_stride))
        coordinate_stride *= size
    return Strided.of(tuple((size, coordinate_stride) for _, size, coordinate_stride in sorted(modes)))


def coalesce(layout: Strided, profile: Nested = 1) -> Strided:
    """The fewest modes that give the same offsets, within each part for which the profile has a number."""
    if isinstance(profile, int):
        return Strided.of(layout.modes)
    modes = top_modes(layout)
    if len(profile) > len(modes):
        raise InputError("layout-profile", shape=printed(layout.shape), profile=printed(profile))
    return concatenate([*map(coalesce, modes, profile), *modes[len(profile) :]])


def _unflatten(leaves: Iterator[int], profile: Nested) -> Nested:
    """Nests the leaves as `profile` is nested."""
    return next(leaves) if isinstance(profile, int) else tuple(_unflatten(leaves, part) for part in profile)


def _broadcast(nested: Nested, shape: Nested) -> list[int]:
    """Gives one number for each leaf of the shape. A number in `nested` may stand for a whole part of it."""
    if isinstance(nested, int):
        return [nested] * len(flatten(shape))
    if isinstance(shape, int) or len(nested) != len(shape):
        raise InputError("layout-congruent", first=printed(shape), second=printed(nested))
    return [leaf for part, mode in zip(nested, shape, strict=True) for leaf in _broadcast(part, mode)]


def make_layout(shape: Nested, stride: Nested) -> Strided:
    """Raises InputError unless the two are congruent, and their numbers are within bounds."""
    if len(_broadcast(stride, shape)) != len(flatten(stride)):
        raise InputError("layout-congruent", first=printed(shape), second=printed(stride))
    if min(flatten(shape), default=0) < 1 or min(flatten(stride)) < 0:
        raise InputError("layout-sizes")
    layout = Strided(shape, stride)
    if max(layout.size, cosize(layout)) > _MAX_COSIZE:
        raise InputError("layout-large", limit=LIMITS["elements"])
    return layout


def make_ordered_layout(shape: Nested, order: Nested = 0) -> Strided:
    """Makes a layout with no gaps. The mode lowest in `order` is fastest, and among equals the first."""
    sizes = flatten(shape)
    ranks = _broadcast(order, shape)
    strides = [0] * len(sizes)
    stride = 1
    for mode in sorted(range(len(sizes)), key=lambda mode: ranks[mode]):
        strides[mode] = stride
        stride = min(stride * sizes[mode], 2 * _MAX_COSIZE)  # too large already, so it need not grow
    return make_layout(shape, _unflatten(iter(strides), shape))


def make_row_major_layout(shape: Nested) -> Strided:
    last_is_fastest = range(len(flatten(shape)), 0, -1)
    return make_ordered_layout(shape, _unflatten(iter(last_is_fastest), shape))


def composition(outer: Strided, inner: Strided) -> Strided:
    """The layout outer(inner(c)), in the shape of `inner`. Raises InputError where they do not divide each other.

    One mode size:stride of `inner` takes every stride-th element of `outer`, until it has `size` of them.
    """
    if not isinstance(inner.shape, int) or not isinstance(inner.stride, int):
        return make_layout(*concatenate([composition(outer, mode) for mode in top_modes(inner)]))
    if inner.stride == 0:
        return Strided.of(Strided(inner.shape, 0).modes)
    wanted = inner.shape  # how many elements are still to be taken
    step = inner.stride  # counted in the current mode of `outer`
    *bounded_modes, (_, last_stride) = outer.modes or ((1, 0),)
    result = []
    for size, stride in bounded_modes:
        available = max(size // step, 1)
        step_divides = size % step == 0 or step % size == 0
        size_divides = wanted <= available or wanted % available == 0
        if wanted > 1 and not (step_divides and size_divides):
            raise InputError("layout-divide", first=printed(outer.shape), second=f"{inner.shape}:{inner.stride}")
        result.append((min(available, wanted), step * stride))
        wanted = max(wanted // available, 1)
        step = max(step // size, 1)
    result.append((wanted, step * last_stride))
    return Strided.of(Strided.of(tuple(result)).modes)  # coalesced


def _complement(layout: Strided) -> Strided:
    """The offsets at which copies of a layout begin: first in any gaps between its elements, and then past it."""
    modes = []
    covered = 1
    for size, stride in by_stride(layout.modes):
        if stride:
            modes.append((max(stride // covered, 1), covered))
            covered = size * stride
    modes.append((_MAX_COSIZE // covered + 2, covered))  # more copies than any layout can hold
    return Strided.of(tuple(modes))


def tile_to_shape(atom: Strided, shape: Nested, order: Nested = 0) -> Strided:
    """Repeats the atom, in that order of the modes, until it fills the shape."""
    sizes = [shape] if isinstance(shape, int) else [math.prod(flatten(mode)) for mode in shape]
    atom_modes = top_modes(atom)
    atom_modes += [UNIT_LAYOUT] * (len(sizes) - len(atom_modes))
    if len(atom_modes) > len(sizes) or any(size % mode.size for size, mode in zip(sizes, atom_modes, strict=True)):
        raise InputError("layout-divide", first=printed(shape), second=printed(atom.shape))
    counts = tuple(size // mode.size for size, mode in zip(sizes, atom_modes, strict=True))
    repeats = top_modes(make_ordered_layout(counts, order))
    starts = _complement(atom)
    modes = [
        concatenate([mode, composition(starts, repeat)]) for mode, repeat in zip(atom_modes, repeats, strict=True)
    ]
    return make_layout(*concatenate(modes))
