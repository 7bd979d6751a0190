"""The instructions to time: the published cases, patterns that test the steps of the rule, and seeded ones."""

import random
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from swizzle_docs import Result, analyze
from swizzle_docs.data import published_cases
from swizzle_docs.formats.names import MENU, op_named

SEEDED = 1000
SPAN = 8192  # bytes that the addresses stay within
_WIDTHS = (1, 2, 4, 8, 16)
_MATRIX_OPS = [name for name in MENU["PTX"] if op_named(name).address_lanes]


class Case(NamedTuple):
    group: str
    name: str
    op: str
    width: int
    addresses: list[int | None]  # None for an idle lane

    def analysed(self) -> Result:
        access = {"op": self.op, "vector": self.width, "offsets": self.addresses}
        return analyze({"dtype": "char", "shape": SPAN, "accesses": [access]})


def cases() -> list[Case]:
    published = [Case("published", c["id"], c["op"], c["bytes"], c["addresses"]) for c in published_cases()]
    return [*published, *_designed(), *_idle_phases(), *_seeded()]


def _case(group: str, name: str, op: str, width: int, addresses: list[int | None]) -> Case:
    used = op_named(op).address_lanes or 32
    return Case(group, name, op, width, addresses[:used] + [None] * (32 - used))


def _designed() -> Iterator[Case]:
    """Patterns whose count would differ if a step of the rule were wrong, beside plain ones to compare with."""
    patterns = {
        "in a row": list(range(32)),
        "stride 2": [lane * 2 for lane in range(32)],
        "stride 8": [lane * 8 for lane in range(32)],
        "pairs": [lane // 2 for lane in range(32)],
        "first 8 again": [lane % 8 for lane in range(32)],
        "all one": [0] * 32,
    }
    ops = [("store", 8), ("store", 16), ("cp.async", 4), ("cp.async", 8), ("cp.async", 16), ("cp.async.cg", 16)]
    ops += [(op, 16) for op in ("ldmatrix.x1", "ldmatrix.x4", "stmatrix.x1", "stmatrix.x2", "stmatrix.x4")]
    ops += [(op, width) for op in ("load", "store") for width in (1, 2)]
    for op, width in ops:
        for name, places in patterns.items():
            group = "cp.async" if op_named(op).kind == "cp.async" else "designed"
            yield _case(group, name, op, width, [place * max(width, 4) for place in places])


def _idle_phases() -> Iterator[Case]:
    """Wide accesses by only some quarters of the warp, which leave whole phases empty."""
    for op, width in product(("load", "store"), (8, 16)):
        patterns = {
            "in a row": [lane * width for lane in range(32)],
            "pairs": [lane // 2 * width for lane in range(32)],
            "2-way": [lane % 2 * 128 + lane // 2 * width for lane in range(32)],
        }
        for (name, places), quarters in product(patterns.items(), ("0", "3", "01", "02", "12", "012")):
            addresses = [place if str(lane // 8) in quarters else None for lane, place in enumerate(places)]
            yield Case("idle", f"{name}, quarters {quarters}", op, width, addresses)


def _seeded() -> Iterator[Case]:
    rng = random.Random(0)
    for number in range(SEEDED):
        op = rng.choice(["load", "load", "store", rng.choice(_MATRIX_OPS)])
        width = 16 if op in _MATRIX_OPS else rng.choice(_WIDTHS)
        stride, room = width << rng.randint(0, 3), rng.choice([2, 8, 32, 64])
        places = [rng.randrange(room) * stride for _ in range(32)]
        partner = rng.choice([0, 0, 1, 2])  # lanes in pairs, which may merge phases
        idle = 0 if op in _MATRIX_OPS else rng.choice([0, 0, 0.3, 0.8])
        addresses = [None if lane and rng.random() < idle else places[lane & ~partner] for lane in range(32)]
        yield _case("seeded", str(number), op, width, addresses)
