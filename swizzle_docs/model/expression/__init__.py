"""C's integer expressions, as one tree that is evaluated on arrays and printed as source. Nothing reaches eval.

`lane * 2 + 1` is Operation("+", (Operation("*", ("lane", 2)), 1)), and on lanes [0, 1, 2] it gives [1, 3, 5].
"""

from .evaluation import INT_MAX, OPERATORS, evaluate
from .printing import to_source
from .tree import COMPARISONS, Expr, Operation, count_terms, fold, uses_operator

__all__ = [
    "COMPARISONS",
    "INT_MAX",
    "OPERATORS",
    "Expr",
    "Operation",
    "count_terms",
    "evaluate",
    "fold",
    "to_source",
    "uses_operator",
]
