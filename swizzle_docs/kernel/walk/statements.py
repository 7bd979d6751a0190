"""Statements other than loops."""

from functools import partial

from ...engine import Problem
from ..machine.block import Block
from ..machine.ctype import BOOL, Doubt, opaque
from ..machine.scope import Scope
from ..machine.values import Place, Value, arithmetic, unknown
from ..text.files import LIMITS
from ..text.syntax import Node, Unreadable
from . import flow
from .functions import as_object, coerce
from .names import constant, parameter_name, settle
from .variables import initial

_SYNTAX, _TRUE = Doubt("syntax"), Value(BOOL, 1)


def run(m: Block, node: Node) -> None:
    """With no active thread, a statement is gone through once for each call that leads to it."""
    if not m.mask:
        if (key := (*m.calls[-2:], node)) in m.visited:
            return
        m.visited.add(key)
    if m.work > LIMITS["work"]:
        raise Problem("kernel-work", **(m.blame or node).at, limit=LIMITS["work"])
    mask = m.mask
    try:
        if node.broken:
            raise Unreadable
        m.eval(node)
    except Unreadable:
        m.mask = mask
        _skip(m, node)


def _skip(m: Block, node: Node) -> None:
    m.remark(node, "syntax", _SYNTAX)
    for name in ("this", *node.names):
        if isinstance(found := settle(m, m.scope.find(name), name), Value):
            m.give_up(found, node, _SYNTAX)
    for name in {*map(parameter_name, node.all("declarator"))} - {"this"}:
        m.scope.names[name] = m.hold(unknown(opaque(_SYNTAX), _SYNTAX))


def block(m: Block, node: Node) -> None:
    outer, m.scope = m.scope, Scope(m.scope)
    try:
        for each in node.kids:
            run(m, each)
        m.note_aliases(node)
    finally:
        m.scope = outer


def bracketed(m: Block, node: Node) -> Value:
    """An expression, or GNU's ({ statements; value; })."""
    if (inner := node.kids[0]).kind != "compound_statement":
        found: Value = m.eval(inner)
        return found
    if not inner.kids or inner.kids[-1].kind != "expression_statement" or not inner.kids[-1].kids:
        raise Unreadable
    with m.within(Scope(m.scope)):
        for each in inner.kids[:-1]:
            run(m, each)
        return m.value(inner.kids[-1].kids[0])


def wrapped(m: Block, node: Node) -> None:
    """An expression with its semicolon, or a statement after `else` or a label."""
    if node.kind == "expression_statement":
        for each in node.kids:
            m.eval(each)
    else:
        run(m, node.kids[-1])


def choice(m: Block, node: Node) -> None:
    condition, otherwise = node["condition"], node.fields.get("alternative")
    with m.within(Scope(m.scope)):
        if "initializer" in condition.fields:
            m.eval(condition["initializer"].kids[0])
        ways = [partial(run, m, way) for way in (node["consequence"], otherwise) if way]
        flow.branch(m, node, flow.test(m, condition["value"]), *ways)


def switch(m: Block, node: Node) -> None:
    """Threads join at their labels, and run on together. For an unknown value, each label is a branch."""
    value, cases = m.value(node["condition"]["value"]), node["body"].kids
    if any(each.kind != "case_statement" for each in cases):
        raise Unreadable
    order = sorted(cases, key=lambda case: "value" not in case.fields)
    tests = [
        flow.truth(
            m, arithmetic("==", value, constant(m, case["value"]), m.mask) if "value" in case.fields else _TRUE
        )
        for case in order
    ]

    def enter(joining: dict[Node, int]) -> None:
        m.mask = 0
        with m.within(Scope(m.scope)), flow.until(m, "break"):
            for case in cases:
                m.mask |= joining.get(case, 0)
                for each in case.kids["value" in case.fields :]:
                    run(m, each)

    def try_from(at: int) -> None:
        if at < len(order):
            flow.branch(m, node, tests[at], lambda: enter({order[at]: m.mask}), partial(try_from, at + 1))

    if any(each.doubt for each in tests):
        return try_from(0)
    left, joining = m.mask, {}
    for case, found in zip(order, tests, strict=True):
        joining[case], left = left & found.yes, left & ~found.yes
    enter(joining)
    m.mask |= left
    return None


def give_back(m: Block, node: Node) -> None:
    exit = m.exits["return"]
    if node.kids and exit.type:
        type, item = initial(m, exit.type, node.kids[0], node)
        by_reference = type.kind == "ref" and isinstance(as_object(item), Place)
        value = item.value if by_reference else coerce(m, item, type.of if type.kind == "ref" else type)
        if not (exit.value and exit.lanes):
            exit.value = value
        elif m.mask:
            exit.value = flow.pick(m, exit.value, value, m.mask, m.doubt if exit.lanes & m.mask else None)
    flow.jump(m, "return")
