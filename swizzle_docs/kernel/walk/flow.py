"""Conditions, branches and jumps.

A condition gives the threads that may find it true and those that may find it false. Where it is unknown, a
thread is in both: each way is then gone through from the same state, and what they disagree on becomes unknown.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ..machine import memory
from ..machine.block import Block, Exit, Journal
from ..machine.ctype import BOOL, Doubt, worse
from ..machine.values import Place, Value, blend, convert, lanes_of, mask_of, unknown
from ..text.syntax import Node, Unreadable


class Test(NamedTuple):
    yes: int
    no: int
    doubt: Doubt | None = None

    def flipped(self, flip: bool = True) -> "Test":
        return Test(self.no, self.yes, self.doubt) if flip else self


def truth(m: Block, value: Value) -> Test:
    value = convert(value, BOOL)
    if value.n is None:
        return Test(m.mask, m.mask, value.doubt)
    yes = m.mask & mask_of(value.n)
    return Test(yes, m.mask & ~yes)


def test(m: Block, node: Node) -> Test:
    node = node.bare
    if node.kind == "unary_expression" and node.sign in ("!", "not"):
        return test(m, node["argument"]).flipped()
    if node.kind != "binary_expression" or node.sign not in ("&&", "||", "and", "or"):
        return truth(m, m.value(node))
    either, found = node.sign in ("||", "or"), []
    left = test(m, node["left"]).flipped(either)
    branch(m, node, left, lambda: found.append(test(m, node["right"]).flipped(either)))
    yes, no = found[0].yes, left.no | found[0].no
    return Test(yes, no, worse(left.doubt, found[0].doubt) if yes & no else None).flipped(either)


def as_value(m: Block, found: Test) -> Value:
    if found.doubt:
        return unknown(BOOL, found.doubt)
    return Value(BOOL, lanes_of(found.yes, m.threads).view("u1") if found.yes and found.no else int(found.yes > 0))


def branch(
    m: Block, node: Node, found: Test, then: Callable[[], object], otherwise: Callable[[], object] = lambda: None
) -> None:
    """Both ways are always gone through, if with no thread, so that every use of an array is seen."""
    if not (found.doubt and found.yes & found.no):
        m.mask = found.yes
        then()
        left, m.mask = m.mask, found.no
        otherwise()
        m.mask |= left
        return
    events, ends, left = m.trace.events, [], 0
    for mask, way in ((found.yes, then), (found.no, otherwise)):
        m.mask = mask
        with m.watching() as before:
            way()
        ends.append({variable: variable.slots for variable in before})
        for variable, slots in before.items():
            variable.slots = slots
        if m.mask != mask:
            m.doubt = m.trace.pending[m.blame or node, "branch"] = found.doubt
        left |= m.mask
    for variable in ends[0] | ends[1]:
        first, second = (end.get(variable, variable.slots) for end in ends)
        variable.slots = memory.agreed(first, second, found.doubt)
    m.mask = left
    if m.trace.events > events:
        m.trace.remarks.setdefault((m.blame or node, "branch"), found.doubt)


def pick(m: Block, old: Value, new: Value, mask: int, doubt: Doubt | None) -> Value:
    """`new` for the threads of the mask; with a doubt, either for any of them. Places give a place."""
    if isinstance(new, Place) and isinstance(old, Place):
        at = pick(m, old.address(), new.address(), mask, doubt)
        return Place(new.type, at.n, at.homes, at.doubt, at.anchor)
    a, b, lanes = memory.slots_of(old), memory.slots_of(new), lanes_of(mask, m.threads)
    slots = memory.agreed(a, b, doubt) if doubt else memory.combine(a, b, lambda x, y: blend(x, y, lanes))
    return memory.read(slots, 0, new.type)


def leave(exit: Exit, mask: int) -> None:
    exit.unsure |= bool(exit.lanes & mask)
    exit.lanes |= mask


def jump(m: Block, kind: str) -> None:
    if kind not in m.exits:
        raise Unreadable
    leave(m.exits[kind], m.mask)
    m.mask = 0


@contextmanager
def until(m: Block, kind: str) -> Iterator[Journal]:
    """The stretch that a break, continue or return leaves. If it is unsure where, what it changed is unknown."""
    outer, m.exits = m.exits, m.exits | {kind: (exit := Exit())}
    try:
        with m.watching() as before:
            yield before
    finally:
        m.exits = outer
    leave(exit, m.mask)
    m.mask = exit.lanes
    for variable, slots in before.items() if exit.unsure else ():
        written = {at: value for at, value in variable.slots.items() if slots.get(at) is not value}
        variable.slots = memory.agreed(slots, variable.slots | memory.forgotten(written, m.doubt), m.doubt)
