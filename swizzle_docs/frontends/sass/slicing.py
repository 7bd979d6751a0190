"""Cuts a kernel down to the instructions and branches on which a shared access can depend.

Most of a kernel computes data. Leaving that out makes a long GEMM quick to follow, and a loop that never touches
shared memory costs nothing, however many trips it has.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from .control_flow import Block, Transfer
from .graphs import immediate_postdominators, reachable
from .instructions import Step

_END = -1  # follows every block that may exit or return


def keep_what_matters(blocks: Mapping[int, Block]) -> None:
    kernel_slice = _Slice(blocks)
    while kernel_slice.grow():
        pass
    kernel_slice.apply()


def _needed_steps(steps: Sequence[Step], live_after: set[str]) -> tuple[list[Step], set[str]]:
    """Those that access shared memory or lead to a live register, and the registers that are live before them."""
    needed = []
    live = set(live_after)
    for step in reversed(steps):
        if step.accesses_shared or not step.writes.isdisjoint(live):
            needed.append(step)
            live -= step.overwrites
            live |= step.reads
    return needed[::-1], live


class _Slice:
    """Works backwards from the accesses. A branch matters if it decides whether anything that matters is run."""

    def __init__(self, blocks: Mapping[int, Block]) -> None:
        self._blocks = blocks
        ends = (Transfer.EXIT, Transfer.RETURN)
        self._edges = {
            start: [*block.successors, *[_END] * (block.transfer in ends or not block.successors)]
            for start, block in blocks.items()
        }
        self._meets_at = immediate_postdominators(self._edges, _END)
        self._deciders = self._branches_that_decide()
        self._in_kernel = reachable([0], self._edges)  # and not in a function that it calls
        self._callers: dict[int, list[Block]] = defaultdict(list)  # of the functions that a block is in
        for caller in blocks.values():
            for start in reachable(caller.targets, self._edges) if caller.transfer is Transfer.CALL else ():
                self._callers[start].append(caller)
        self._steps: dict[int, list[Step]] = {}
        self._transfers = {start for start, block in blocks.items() if self._always_matters(block)}

    def _branches_that_decide(self) -> dict[int, set[int]]:
        """For each block, those whose branches decide whether it runs."""
        deciders: dict[int, set[int]] = defaultdict(set)
        for start, successors in self._edges.items():
            for block in successors:
                while block not in (self._meets_at.get(start), _END) and start not in deciders[block]:
                    deciders[block].add(start)
                    block = self._meets_at.get(block, _END)
        return deciders

    def _always_matters(self, block: Block) -> bool:
        never_ends = block.start not in self._meets_at
        exits_inside_call = block.transfer is Transfer.EXIT and block.start not in self._in_kernel
        has_unseen_targets = block.transfer is Transfer.INDIRECT_JUMP and not block.targets
        return never_ends or exits_inside_call or has_unseen_targets or block.transfer is Transfer.UNSEEN_CALL

    def grow(self) -> bool:
        """Returns whether anything more turned out to matter."""
        has_grown = False
        for start, block in reversed([*self._blocks.items()]):
            self._steps[start], live = _needed_steps(block.steps, self._live_after(block))
            transfers = set()
            if self._steps[start] or start in self._transfers:
                transfers = self._deciders[start] | {caller.start for caller in self._callers[start]}
            has_grown |= live != block.live or not transfers <= self._transfers
            block.live = live
            self._transfers |= transfers
        return has_grown

    def _live_after(self, block: Block) -> set[str]:
        following = [*block.targets, *block.successors]
        if block.transfer is Transfer.RETURN:
            following += [caller.last.next_address for caller in self._callers[block.start]]
        tested = (
            [*block.conditions, *filter(None, [block.target_register])] if block.start in self._transfers else []
        )
        return {register.name for register in tested}.union(*(self._blocks[start].live for start in following))

    def apply(self) -> None:
        """A branch or a call that does not matter goes straight to where its ways meet."""
        for start, block in self._blocks.items():
            block.steps = self._steps[start]
            if start in self._transfers or block.transfer is Transfer.FALL_THROUGH:
                continue
            block.is_unconditional = True
            if self._meets_at[start] != _END:
                block.transfer, block.targets = Transfer.JUMP, [self._meets_at[start]]
            else:
                block.transfer, block.targets = Transfer.EXIT if start in self._in_kernel else Transfer.RETURN, []
