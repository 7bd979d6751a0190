"""The graph of basic blocks: its loops, an order in which to run it, and where its ways meet again."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

Edges = Mapping[int, Sequence[int]]  # from each block's first address, to those of the blocks that may follow


class Loop(NamedTuple):
    header: int
    members: frozenset[int]
    body: "list[int | Loop]"  # which begins with the header


def reachable(starts: Iterable[int], edges: Edges) -> set[int]:
    return {*_postorder(starts, edges, set())}


def schedule(entry: int, edges: Edges) -> list[int | Loop]:
    """The strongly connected components in topological order, with each loop ordered likewise within.

    Each block then comes after all that lead to it, so threads which have parted meet again as early as they can.
    Addresses alone would not do, since the compiler moves rare paths to the end of the code.
    """
    order = _postorder([entry], edges, set())[::-1]
    predecessors = _reversed({block: edges[block] for block in order})
    placed: set[int] = set()
    items: list[int | Loop] = []
    for block in order:
        members = frozenset(_postorder([block], predecessors, placed))
        if len(members) > 1 or (members and block in edges[block]):
            one_trip = {member: [each for each in edges[member] if each != block] for member in members}
            items.append(Loop(block, members, schedule(block, one_trip)))
        elif members:
            items.append(block)
    return items


def immediate_postdominators(edges: Edges, end: int) -> dict[int, int]:
    """For each block that can reach `end`, the first block through which every way there leads."""
    order = _postorder([end], _reversed({**edges, end: []}), set())
    rank = {block: index for index, block in enumerate(order)}
    nearest = {end: end}

    def common(first: int, second: int) -> int:
        while first != second:
            first, second = (nearest[first], second) if rank[first] < rank[second] else (first, nearest[second])
        return first

    is_settled = False
    while not is_settled:
        is_settled = True
        for block in reversed(order[:-1]):
            found = reduce(common, (successor for successor in edges[block] if successor in nearest))
            is_settled &= nearest.get(block) == found
            nearest[block] = found
    return nearest


def _reversed(edges: Edges) -> dict[int, list[int]]:
    predecessors: dict[int, list[int]] = {block: [] for block in edges}
    for block, successors in edges.items():
        for successor in filter(predecessors.__contains__, successors):
            predecessors[successor].append(block)
    return predecessors


def _postorder(starts: Iterable[int], edges: Edges, seen: set[int]) -> list[int]:
    """Depth first, over the blocks that are among the edges' keys and not yet `seen`, which it adds to."""
    order = []
    stack = [(-1, iter(starts))]
    while stack:
        block, successors = stack[-1]
        unseen = next((each for each in successors if each in edges and each not in seen), None)
        if unseen is None:
            order.append(block)
            stack.pop()
        else:
            seen.add(unseen)
            stack.append((unseen, iter(edges[unseen])))
    return order[:-1]
