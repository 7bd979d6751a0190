"""What a compiler may do to the accesses in and around a branch. The source never settles whether it does."""

from functools import lru_cache

import numpy as np

from ..machine import symbolic
from ..machine.events import AccessEvent, Marker
from ..machine.recorder import SiteRecord
from ..source.syntax import Node
from .assumptions import Assumptions
from .instructions import Step, is_ordinary

_BETWEEN_ARMS = [Marker.JOIN, Marker.BRANCH]


def with_arms_fused(code: list[Step], assumptions: Assumptions) -> list[Step]:
    """`c ? s[i] : s[j]` may become `s[c ? i : j]`, in which the lanes of both arms meet."""
    result = [*code]
    for position, (first, second) in enumerate(zip(code, code[3:], strict=False)):
        if not (isinstance(first, AccessEvent) and isinstance(second, AccessEvent) and result[position] is first):
            continue
        are_in_two_arms = code[position + 1 : position + 3] == _BETWEEN_ARMS and not first.mask & second.mask
        if are_in_two_arms and _are_alike(first, second) and assumptions.allows_uncertain():
            addresses = np.maximum(*(np.frombuffer(each.pattern, np.int32) for each in (first, second)))
            result[position] = first._replace(
                pattern=addresses.tobytes(),
                mask=first.mask | second.mask,
                address=symbolic.either(first.address, second.address),
                absorbed=first.absorbed | second.absorbed | {second.site},
            )
            result[position + 3] = Marker.DETOUR
    return result


def _are_alike(first: AccessEvent, second: AccessEvent) -> bool:
    one, other = first.site, second.site
    is_same_operation = (one.array, one.op, first.width) == (other.array, other.op, second.width)
    return is_same_operation and is_ordinary(one) and is_ordinary(other)


def may_sink_into_branch(load: SiteRecord) -> bool:
    """A load whose value is only used under an `if` may be moved there, away from its neighbours."""
    return _is_only_used_under_if(load.path[-1])


@lru_cache(1024)
def _is_only_used_under_if(load: Node) -> bool:
    declarator = load.with_parentheses.parent
    if declarator is None or declarator.kind != "init_declarator":
        return False
    name, block = declarator["declarator"], declarator.enclosing("compound_statement")
    if block is None or name.kind != "identifier":
        return False
    uses = [node for node in block.walk() if node.text == name.text and node.first > declarator.last]
    return bool(uses) and all(_is_under_if(use, block) for use in uses)


def _is_under_if(use: Node, block: Node) -> bool:
    inside = (node for node in use.ancestors() if node.first > block.first and node.kind == "if_statement")
    return any(use.first > statement["condition"].last for statement in inside)
