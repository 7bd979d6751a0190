"""A thread block and its loops, and the names that they give to formulas."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ...data import LIMITS
from ...model import Expr, InputError, Operation, under_key
from ...model.access import VARIABLES
from ...model.expression import INT_MAX
from .parser import Bindings, evaluate_constant

_AXES = "xyz"


def constants(lanes: int, block_dim: Sequence[int] = ()) -> dict[str, Expr]:
    """CUDA's names that are the same for every thread. The block is the first of its grid."""
    sizes = {f"blockDim.{axis}": size for axis, size in zip(_AXES, block_dim, strict=False)}
    block_index = {f"blockIdx.{axis}": 0 for axis in _AXES}
    return {**sizes, **block_index, "warpSize": lanes}


def variables(lanes: int, block_dim: Sequence[int]) -> dict[str, Expr]:
    """Every built-in name of an access's formulas. Threads are numbered with x fastest, and cut into warps."""
    size_x, size_y, _ = block_dim
    return {
        **{name: name for name in VARIABLES},
        "threadIdx.x": Operation("%", ("tid", size_x)),
        "threadIdx.y": Operation("%", (Operation("/", ("tid", size_x)), size_y)),
        "threadIdx.z": Operation("/", ("tid", size_x * size_y)),
        **constants(lanes, block_dim),
    }


def block_dim_of(access_keys: Mapping[str, Any], lanes: int, let: Bindings) -> list[int]:
    """Evaluates `threads` to the block's x, y and z. The default is one warp."""
    written = _as_list(access_keys.get("threads", lanes))
    most = LIMITS["threads"]
    with under_key("threads"):
        block_dim = [evaluate_constant(size, constants(lanes), let, 1, most) for size in written]
        threads = math.prod(block_dim)
        if threads > most:
            product = " × ".join(map(str, written))
            raise InputError("range", value=f"{product} = {threads}", least=1, most=most)
    return block_dim + [1] * (len(_AXES) - len(block_dim))


def loops_of(access_keys: Mapping[str, Any], built_in: Mapping[str, Expr], let: Bindings) -> dict[str, range]:
    """Evaluates `for` to a range for each loop, outermost first."""
    loops = {}
    steps = 1
    for name, written in access_keys.get("for", {}).items():
        with under_key("for", name):
            bounds = [evaluate_constant(bound, built_in, let, -INT_MAX, INT_MAX) for bound in _as_list(written)]
            never_advances = len(bounds) == 3 and bounds[2] == 0
            if never_advances or not range(*bounds):
                raise InputError("empty-loop", bounds=", ".join(map(str, bounds)))
            loop = range(*bounds)
            steps *= (loop[-1] - loop[0]) // loop.step + 1  # len() overflows at 32 bits in WebAssembly
            if steps > LIMITS["steps"]:
                raise InputError("too-many-steps", count=steps, limit=LIMITS["steps"])
            loops[name] = loop
    return loops


def _as_list(value: Any) -> list[int | str]:
    return value if isinstance(value, list) else [value]
