"""A thread block and its loops, and the names that they give to formulas."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ...data import LIMITS
from ...model import Expr, InputError, Operation, under_key
from ...model.access import VARIABLES
from ...model.expression import INT_MAX
from .parser import Let, constant


def constants(lanes: int, block: Sequence[int] = ()) -> dict[str, Expr]:
    sizes = {f"blockDim.{axis}": size for axis, size in zip("xyz", block, strict=False)}
    return {**sizes, **{f"blockIdx.{axis}": 0 for axis in "xyz"}, "warpSize": lanes}


def variables(lanes: int, block: Sequence[int]) -> dict[str, Expr]:
    """Threads are numbered with x fastest, and warps are cut from that order."""
    x, y, _ = block
    places = [
        Operation("%", ("tid", x)),
        Operation("%", (Operation("/", ("tid", x)), y)),
        Operation("/", ("tid", x * y)),
    ]
    thread = {f"threadIdx.{axis}": place for axis, place in zip("xyz", places, strict=True)}
    return {name: name for name in VARIABLES} | thread | constants(lanes, block)


def block_of(stated: Mapping[str, Any], lanes: int, let: Let) -> list[int]:
    """Its x, y and z."""
    given, most = _listed(stated.get("threads", lanes)), LIMITS["threads"]
    with under_key("threads"):
        block = [*(constant(size, constants(lanes), let, 1, most) for size in given), 1, 1][:3]
        if math.prod(block) > most:
            raise InputError(
                "range", value=f"{' × '.join(map(str, given))} = {math.prod(block)}", least=1, most=most
            )
    return block


def loops_of(stated: Mapping[str, Any], known: Mapping[str, Expr], let: Let) -> dict[str, range]:
    """Outermost first."""
    loops, steps = {}, 1
    for name, given in stated.get("for", {}).items():
        with under_key("for", name):
            bounds = [constant(each, known, let, -INT_MAX, INT_MAX) for each in _listed(given)]
            if bounds[2:] == [0] or not range(*bounds):
                raise InputError("empty-loop", bounds=", ".join(map(str, bounds)))
            loops[name] = range(*bounds)
            if (steps := steps * len(loops[name])) > LIMITS["steps"]:
                raise InputError("too-many-steps", count=steps, limit=LIMITS["steps"])
    return loops


def _listed(value: Any) -> list[int | str]:
    return value if isinstance(value, list) else [value]
