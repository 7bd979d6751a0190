"""Statements other than loops."""

from functools import partial

from ...engine import Problem
from ..machine.block import Block
from ..machine.ctype import Doubt, opaque
from ..machine.scope import Scope
from ..machine.values import Place, Value, arithmetic, unknown
from ..text.files import LIMITS
from ..text.syntax import Node, Unreadable
from . import flow
from .functions import coerce
from .names import constant, parameter_name, settle
from .variables import initial

_SYNTAX = Doubt("syntax")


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
    for each in node.all("declarator"):
        m.scope.names[parameter_name(each)] = m.hold(unknown(opaque(_SYNTAX), _SYNTAX))


def block(m: Block, node: Node) -> None:
    outer, m.scope = m.scope, Scope(m.scope)
    try:
        for each in node.kids:
            run(m, each)
    finally:
        m.scope = outer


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
    """Each case is a branch that runs on to a break."""
    value, cases = m.value(node["condition"]["value"]), node["body"].kids
    if any(each.kind != "case_statement" for each in cases):
        raise Unreadable

    def enter(at: int) -> None:
        with m.within(Scope(m.scope)), flow.until(m, "break"):
            for case in cases[at:]:
                for each in case.kids["value" in case.fields :]:
                    run(m, each)

    def try_from(order: list[int]) -> None:
        if order and "value" in (case := cases[order[0]]).fields:
            found = flow.truth(m, arithmetic("==", value, constant(m, case["value"]), m.mask))
            flow.branch(m, node, found, partial(enter, order[0]), partial(try_from, order[1:]))
        elif order:
            enter(order[0])

    try_from(sorted(range(len(cases)), key=lambda at: "value" not in cases[at].fields))


def give_back(m: Block, node: Node) -> None:
    exit = m.exits["return"]
    if node.kids and exit.type:
        type, item = initial(m, exit.type, node.kids[0], node)
        by_reference = type.kind == "ref" and isinstance(item.value, Place)
        value = item.value if by_reference else coerce(m, item, type.of if type.kind == "ref" else type)
        if not (exit.value and exit.lanes):
            exit.value = value
        elif m.mask:
            exit.value = flow.pick(m, exit.value, value, m.mask, m.doubt if exit.lanes & m.mask else None)
    flow.jump(m, "return")
