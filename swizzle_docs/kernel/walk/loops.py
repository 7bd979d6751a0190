"""Loops. One that starts as it did before is not run again: its counts are repeated, and its results put back.

That is what makes a GEMM quick to read, since its inner loops never look at the outer one's counter.
"""

from contextlib import nullcontext
from typing import NamedTuple

from ...engine import Problem
from ..machine import memory
from ..machine.block import Block
from ..machine.ctype import Doubt
from ..machine.memory import Slots, Variable
from ..machine.scope import Scope
from ..machine.trace import Tally
from ..machine.values import Value
from ..text.files import LIMITS
from ..text.syntax import Node
from . import flow
from .statements import run

_KEPT = 64  # starts remembered for each loop


class _Memo(NamedTuple):
    tally: Tally
    ends: list[tuple[int, Slots]]  # the variables that it changed, by their place among those that it can reach


def loop(m: Block, node: Node) -> None:
    if not m.mask:
        return _loop(m, node)
    key, variables = _start(m, node)
    memos, trace = m.memos.setdefault(node, {}), m.trace
    if (memo := memos.get(key)) is None:
        mask = m.mask
        with trace.apart() as tally, m.watching() as changed:
            _loop(m, node)
        ends = [(at, variable.slots) for at, variable in enumerate(variables) if variable in changed]
        local = any(_points_to_variables(slots) for _, slots in ends)
        if m.mask == mask and not local and "return" not in node.names:
            if len(memos) == _KEPT:
                memos.clear()
            memos[key] = _Memo(tally, ends)
        return None
    m.work += len(memo.tally.passes) >> 6
    if memo.tally.passes:
        trace.tally.repeats[memo.tally] += 1
        trace.happened()
    for at, slots in memo.ends:
        m.change(variables[at], slots)
    return None


def _points_to_variables(slots: Slots) -> bool:
    return any(isinstance(home, Variable) for each in slots.values() for home in each.homes)


def _start(m: Block, node: Node) -> tuple[object, list[Variable]]:
    """All that the loop can depend on. Variables go by their order, since each outer trip has new ones."""
    found = [m.scope.find(name) for name in ("this", *node.names)]
    variables = [
        each
        for each in m.reachable(*(each for each in found if isinstance(each, Value)))
        if isinstance(each, Variable)
    ]
    order = {variable: at for at, variable in enumerate(variables)}

    def key(value: object) -> object:
        if not isinstance(value, Value):
            return tuple(map(id, value)) if isinstance(value, list) else value
        if isinstance(value.n, dict):
            return value.type, *((at, key(each)) for at, each in value.n.items())
        return value.type.doubt or value.type, value.key, *(order.get(home, home) for home in value.homes)

    def contents(variable: Variable) -> object:
        if variable.keyed and variable.keyed[0] is variable.slots:
            return variable.keyed[1]
        made = frozenset((at, key(each)) for at, each in variable.slots.items())  # which keeps its hash
        variable.keyed = None if _points_to_variables(variable.slots) else (variable.slots, made)
        return made

    held = [(each.mask, contents(each)) for each in variables]
    m.work += len(found)
    return (m.mask, m.trace.probing, m.blame, *map(key, found), *held), variables


def _loop(m: Block, node: Node) -> None:
    with m.within(Scope(m.scope)), flow.until(m, "break"):
        if "initializer" in node.fields:
            m.eval(node["initializer"])
        exit, condition = m.exits["break"], node.fields.get("condition")
        endless = condition is None or condition.bare.kind in ("true", "number_literal")
        for trip in range(LIMITS["trips"] + 1):
            tested = condition and (trip or node.kind != "do_statement")
            found = flow.test(m, condition) if condition and tested else flow.Test(m.mask, 0)
            # An endless loop is left by a break, which is then its condition.
            if endless and trip and found.yes & (exit.lanes | m.exits["return"].lanes):
                found = flow.Test(found.yes, found.yes, m.doubt)
            if found.doubt and found.yes:
                return _unknown_trips(m, node, found, found.doubt, first=not trip)
            exit.unsure |= bool(exit.lanes & found.no)
            exit.lanes |= found.no
            m.mask = found.yes
            if trip == 0 or m.mask:
                _trip(m, node)
            if not m.mask:
                return None
    raise Problem("kernel-trips", **(m.blame or node).at, limit=LIMITS["trips"])


def _trip(m: Block, node: Node) -> None:
    with flow.until(m, "continue") if "continue" in node.names else nullcontext():
        run(m, node["body"])
    if "update" in node.fields:
        m.eval(node["update"])


def _unknown_trips(m: Block, node: Node, found: flow.Test, doubt: Doubt, first: bool) -> None:
    """One trip is counted. Then trips that are not, until all that any trip could change is unknown."""
    trace, probing, events = m.trace, m.trace.probing, m.trace.events
    try:
        for trip in range(LIMITS["calls"]):
            trace.probing, m.mask = probing or trip > 0 or not first, found.yes
            with m.watching() as before:
                _trip(m, node)
                if "condition" in node.fields and trip:
                    m.mask = flow.test(m, node["condition"]).yes
            changed = False
            for variable, slots in before.items():
                variable.slots = memory.agreed(slots, variable.slots, doubt)
                changed |= any(
                    at not in slots or (each.doubt and not slots[at].doubt) for at, each in variable.slots.items()
                )
            if trace.probing and not changed:
                break
    finally:
        trace.probing = probing
    m.mask = found.yes | found.no
    if trace.events > events or not first:
        m.remark(node, "loop", doubt)
