"""C's integer expressions, as one tree that is evaluated on arrays and printed as source. Nothing reaches eval.

`lane * 2 + 1` is Operation("+", (Operation("*", ("lane", 2)), 1)), and on lanes [0, 1, 2] it gives [1, 3, 5].
"""

from .evaluation import APPLY, INT_MAX, evaluate
from .printing import source
from .tree import COMPARISONS, Expr, Operation, count_terms, fold, uses_operator

__all__ = [
    "APPLY",
    "COMPARISONS",
    "INT_MAX",
    "Expr",
    "Operation",
    "count_terms",
    "evaluate",
    "fold",
    "source",
    "uses_operator",
]
