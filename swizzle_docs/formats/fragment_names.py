"""The name of one operand of a matrix instruction, such as mma.m16n8k16.a or v_mfma_f32_32x32x8f16.b."""

import re
from typing import NamedTuple

MATRIX_ELEMENT_BITS = 16  # what the .trans of ldmatrix and stmatrix keeps together

# The JSON Schema holds this too, so it has no named groups and no flags.
FRAGMENT_PATTERN = (
    r"^(?:v_)?(mma|mfma)(?:\.sync)?(?:\.aligned)?"
    r"(?:_[fi]\d+)?"  # AMD's type of the result
    r"[._]m?(\d{1,3})[nx](\d{1,3})[kx](\d{1,3})"  # M, N and K
    r"(?:_?(?:b?f|fp|i|xf)\d+)*"  # AMD's types of the inputs
    r"[._]([a-d])(\.trans)?$"  # the operand, and whether the tile holds it transposed
)


class Fragment(NamedTuple):
    family: str  # mma or mfma
    m: int
    n: int
    k: int
    operand: str  # a, b, c or d
    is_transposed: bool

    @property
    def is_accumulator(self) -> bool:
        return self.operand in ("c", "d")

    @property
    def shape(self) -> tuple[int, int]:
        """The operand's rows and columns. B is N by K, as in CuTe."""
        if self.is_accumulator:
            return self.m, self.n
        return (self.m if self.operand == "a" else self.n), self.k


def parse_fragment(name: str) -> Fragment | None:
    """Reads a name in lower case."""
    match = re.match(FRAGMENT_PATTERN, name)
    if not match:
        return None
    family, m, n, k, operand, trans = match.groups()
    return Fragment(family, int(m), int(n), int(k), operand, is_transposed=bool(trans))
