"""As much of CuTe's algebra of layouts as shared-memory layouts are built with."""

import math
from collections.abc import Iterator

from ...data import LIMITS
from ...model import InputError
from ...model.tile import Nested, Strided, flat
from ..swizzles.cute import printed


def rank_modes(layout: Strided) -> list[Strided]:
    if isinstance(layout.shape, int) or isinstance(layout.stride, int):
        return [layout]
    return [*map(Strided, layout.shape, layout.stride)]


def joined(modes: list[Strided]) -> Strided:
    return Strided(tuple(mode.shape for mode in modes), tuple(mode.stride for mode in modes))


def cosize(layout: Strided) -> int:
    return 1 + sum((size - 1) * stride for size, stride in layout.modes)


def _like(nested: Nested, leaves: Iterator[int]) -> Nested:
    return next(leaves) if isinstance(nested, int) else tuple(_like(part, leaves) for part in nested)


def _spread(nested: Nested, over: Nested) -> list[int]:
    """One for each leaf of `over`, where a number stands for a whole part of it."""
    if isinstance(nested, int):
        return [nested] * len(flat(over))
    if isinstance(over, int) or len(nested) != len(over):
        raise InputError("layout-congruent", first=printed(over), second=printed(nested))
    return [leaf for pair in zip(nested, over, strict=True) for leaf in _spread(*pair)]


def checked(shape: Nested, stride: Nested) -> Strided:
    """Raises InputError."""
    if len(_spread(stride, shape)) != len(flat(stride)):
        raise InputError("layout-congruent", first=printed(shape), second=printed(stride))
    if min(flat(shape), default=0) < 1 or min(flat(stride)) < 0:
        raise InputError("layout-sizes")
    if max((layout := Strided(shape, stride)).size, cosize(layout)) > LIMITS["start"]:
        raise InputError("layout-large", limit=LIMITS["elements"])
    return layout


def ordered(shape: Nested, order: Nested = 0) -> Strided:
    """With no gaps: the lowest of `order` is fastest, and among equals the first."""
    sizes, ranks, strides, step = flat(shape), _spread(order, shape), dict[int, int](), 1
    for at in sorted(range(len(sizes)), key=ranks.__getitem__):
        strides[at], step = step, min(step * sizes[at], 2 * LIMITS["start"])
    return checked(shape, _like(shape, map(strides.__getitem__, range(len(sizes)))))


def row_major(shape: Nested) -> Strided:
    return ordered(shape, _like(shape, iter(range(len(flat(shape)), 0, -1))))


def composed(outer: Strided, inner: Strided) -> Strided:
    """outer(inner(c)), in the shape of `inner`. Raises InputError where the two do not divide each other."""
    if not isinstance(inner.shape, int) or not isinstance(inner.stride, int):
        return checked(*joined([composed(outer, mode) for mode in rank_modes(inner)]))
    (left, skip), found = (inner.shape, inner.stride), list[tuple[int, int]]()
    *modes, (_, last) = outer.modes or ((1, 0),)
    for size, stride in modes if skip else ():
        room = max(size // skip, 1)
        if left > 1 and ((size % skip and skip % size) or (left > room and left % room)):
            raise InputError("layout-divide", first=printed(outer.shape), second=":".join(map(printed, inner)))
        found.append((min(room, left), skip * stride))
        left, skip = max(left // room, 1), max(skip // size, 1)
    return Strided.of(Strided.of((*found, (left, skip * last))).modes)


def tiled(atom: Strided, shape: Nested, order: Nested = 0) -> Strided:
    """CuTe's tile_to_shape: copies of the atom, one after another."""
    sizes = [math.prod(flat(part)) for part in ((shape,) if isinstance(shape, int) else shape)]
    modes = [*rank_modes(atom), *[Strided(1, 0)] * (len(sizes) - len(rank_modes(atom)))]
    if len(modes) > len(sizes) or any(size % mode.size for size, mode in zip(sizes, modes, strict=True)):
        raise InputError("layout-divide", first=printed(shape), second=printed(atom.shape))
    copies = rank_modes(ordered(tuple(size // mode.size for size, mode in zip(sizes, modes, strict=True)), order))
    # CuTe fills any gaps between the atom's elements before it steps over the atom.
    gaps, covered = [], 1
    for size, stride in sorted((mode for mode in atom.modes if mode[1]), key=lambda mode: mode[1]):
        gaps.append((max(stride // covered, 1), covered))
        covered = size * stride
    rest = Strided.of((*gaps, (LIMITS["start"] // covered + 2, covered)))
    return checked(
        *joined([joined([mode, composed(rest, each)]) for mode, each in zip(modes, copies, strict=True)])
    )
