"""Linear algebra over GF(2). A vector is the bits of an integer, and XOR adds two."""

from collections.abc import Iterable, Mapping

import numpy as np

from .basics import Ints, log2

Basis = dict[int, int]  # independent vectors, each under its leading (highest) bit, which no other leads with


def reduce_by(vector: int, basis: Mapping[int, int]) -> int:
    """The vector modulo the span of the basis. It is zero exactly if the vector lies in that span."""
    for leading_bit in sorted(basis, reverse=True):
        vector = min(vector, vector ^ basis[leading_bit])  # the smaller is the one without that bit
    return vector


def extend(basis: Basis, vectors: Iterable[int]) -> Basis:
    """A new basis, which spans the vectors too."""
    extended = dict(basis)
    for vector in vectors:
        remainder = reduce_by(vector, extended)
        if remainder:
            extended[log2(remainder)] = remainder
    return extended


def eliminate(vectors: Ints, pivot: int) -> Ints:
    """One step of Gaussian elimination: the vectors modulo the pivot, so that none has its leading bit."""
    reduced: Ints = np.minimum(vectors, vectors ^ pivot)
    return reduced


def basis_of(vectors: Ints) -> Basis:
    """A basis of the span of many vectors."""
    basis = {}
    vectors = vectors[vectors != 0]
    while vectors.size:
        pivot = int(vectors.max())
        basis[log2(pivot)] = pivot
        vectors = eliminate(vectors, pivot)
        vectors = vectors[vectors != 0]
    return basis
