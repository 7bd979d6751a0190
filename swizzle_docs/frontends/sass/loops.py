"""An order in which to run basic blocks, so that threads which have parted meet again as early as they can.

Each block comes after all that lead to it, but for the jumps that close a loop. Addresses alone would not do,
since the compiler moves rare paths to the end of the code.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

Edges = Mapping[int, Sequence[int]]  # from each block's first address, to those of the blocks that may follow


class Loop(NamedTuple):
    header: int
    members: frozenset[int]
    body: "list[int | Loop]"  # which begins with the header


def reachable(starts: Iterable[int], edges: Edges) -> set[int]:
    return {*_postorder(starts, edges, set())}


def schedule(entry: int, edges: Edges) -> list[int | Loop]:
    """The strongly connected components in topological order, with each loop ordered likewise within."""
    order = _postorder([entry], edges, set())[::-1]
    predecessors: dict[int, list[int]] = {block: [] for block in order}
    for block in order:
        for successor in filter(predecessors.__contains__, edges[block]):
            predecessors[successor].append(block)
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
