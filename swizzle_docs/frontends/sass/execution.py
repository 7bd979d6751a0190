"""One run of one kernel, by one block. Where a branch cannot be decided, its threads go every way."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, reduce

import numpy as np

from ...data import table
from ...model import InputError
from ...trace import Cause, DiagnosticKind, UnknownReason
from .control_flow import RESULT_REGISTERS, Block, Transfer, basic_blocks
from .graphs import Loop, schedule
from .instructions.warp import all_in_warp, any_in_warp
from .machine.launch import Launch
from .machine.path import UNSET, Path, UndecidedBranch, merge
from .machine.recorder import AccessRecorder
from .machine.state import Machine
from .machine.values import DATA, TRUE, RegisterValue, Threads, both, sign_extended, unknown
from .slicing import keep_what_matters
from .text.instruction import Instruction
from .text.mangling import plain_name
from .text.operands import Immediate, Register, Symbol

_LIMITS: dict[str, int] = table("kernel")["limits"]
_MOST_UNCERTAIN_TRIPS = 256  # of a loop with a known bound, which data may end sooner
_HARMLESS_FUNCTION = re.compile(r"vprintf|malloc|free|__assertfail")
_RETURNED = -1  # in place of a block's address
_EXITED = -2


@dataclass
class _Trip:
    """What is known of whether a loop goes on."""

    loop: Loop
    undecided_exit: tuple[Instruction, UnknownReason] | None = None
    ends_with_decided_test: bool = True


@dataclass
class _Frame:
    """One call of a function."""

    waiting: dict[int, Path]  # by the address of the block at which they wait
    trips: list[_Trip] = field(default_factory=list)  # innermost last


def run(launch: Launch) -> AccessRecorder:
    """Raises InputError. One about an instruction has it as its fact `at`."""
    try:
        with np.errstate(all="ignore"):  # integers wrap, as on the GPU
            execution = _Execution(launch)
            execution.call(0, Path(np.ones(launch.thread_count, np.bool_)))
    except RecursionError:
        raise InputError("kernel-depth", limit=_LIMITS["calls"]) from None
    return execution.recorder


class _Execution:
    def __init__(self, launch: Launch) -> None:
        self.recorder = AccessRecorder()
        self._launch = launch
        self._blocks = basic_blocks(launch)
        keep_what_matters(self._blocks)
        edges = {start: block.successors for start, block in self._blocks.items()}
        self._schedule_from = cache(lambda entry: schedule(entry, edges))
        self._live_anywhere = set[str]().union(*(block.live for block in self._blocks.values()))
        self._steps = 0

    def call(self, entry: int, path: Path) -> Path | None:
        """Returns the threads that come back."""
        frame = _Frame({entry: path})
        self._run(self._schedule_from(entry), frame)
        return frame.waiting.get(_RETURNED)

    def _run(self, items: Sequence[int | Loop], frame: _Frame) -> None:
        for item in items:
            if isinstance(item, Loop):
                if not item.members.isdisjoint(frame.waiting):
                    self._run_loop(item, frame)
            elif path := frame.waiting.pop(item, None):
                self._run_block(self._blocks[item], path, frame)

    def _send(self, path: Path, target: int, frame: _Frame) -> None:
        if target == _EXITED:
            return
        earlier = frame.waiting.get(target)
        live = self._live_anywhere if target == _RETURNED else self._blocks[target].live
        frame.waiting[target] = path = merge(earlier, path, live) if earlier else path
        if earlier and path.branches:
            others = [other for other in frame.waiting.values() if other is not path]
            closed = (key for key, branch in path.branches.items() if not branch.is_open)
            path.forget_branches({key for key in closed if not any(key in other.branches for other in others)})

    # ---- Loops ----

    def _run_trip(self, loop: Loop, frame: _Frame) -> _Trip:
        frame.trips.append(_Trip(loop))
        self._run(loop.body, frame)
        return frame.trips.pop()

    def _run_loop(self, loop: Loop, frame: _Frame) -> None:
        uncertain_trips = 0
        accesses_before = self.recorder.access_count
        for _ in range(_LIMITS["trips"]):
            trip = self._run_trip(loop, frame)
            if loop.header not in frame.waiting:
                return
            if trip.undecided_exit is None:
                continue
            uncertain_trips += 1
            has_known_bound = trip.ends_with_decided_test and uncertain_trips < _MOST_UNCERTAIN_TRIPS
            if not has_known_bound:
                branch, reason = trip.undecided_exit
                self._probe_other_trips(loop, frame, reason)
                self.recorder.undecided_loop_exits.add(branch)
                for path in frame.waiting.values():  # every thread leaves the loop in the end
                    path.forget_branches([branch])
                if self.recorder.access_count > accesses_before:
                    self.recorder.remark(branch, DiagnosticKind.UNKNOWN_TRIP_COUNT, reason)
                return
        raise InputError("kernel-trips", at=self._blocks[loop.header].last, limit=_LIMITS["trips"])

    def _probe_other_trips(self, loop: Loop, frame: _Frame, reason: UnknownReason) -> None:
        """Runs the body uncounted, forgetting whatever a trip changes, until it stands for any trip."""
        was_probing, self.recorder.is_probing = self.recorder.is_probing, True
        live = self._blocks[loop.header].live
        start = frame.waiting[loop.header]
        while True:
            frame.waiting[loop.header] = start.fork(start.threads)
            self._run_trip(loop, frame)
            again = frame.waiting.pop(loop.header, None)
            widened = merge(start, again, live, reason) if again else start
            if widened.knows_as_much_as(start):
                break
            start = widened
        self.recorder.is_probing = was_probing

    # ---- Blocks ----

    def _run_block(self, block: Block, path: Path, frame: _Frame) -> None:
        self._steps += len(block.steps) + 1
        if self._steps > _LIMITS["work"]:
            raise InputError("kernel-work", at=block.last, limit=_LIMITS["work"])
        machine = Machine(self._launch, self.recorder, path)
        for step in block.steps:
            if machine.begin(step.instruction.guard):
                step.run(machine, step.instruction)
        machine.begin(None)
        if block.transfer is Transfer.FALL_THROUGH:
            self._send(path, block.last.next_address, frame)
        else:
            self._transfer(block, machine, frame)

    def _transfer(self, block: Block, machine: Machine, frame: _Frame) -> None:
        path, following = machine.path, block.last.next_address
        condition = _condition(block, machine)
        reason = None if condition.is_known_for(path.threads) else condition.reason
        taking = path.threads & condition.may_be_true
        match block.transfer:
            case Transfer.INDIRECT_JUMP:
                ways, unknown_target = self._indirect_ways(block, machine, taking)
                reason = reason or unknown_target
            case Transfer.EXIT:
                ways = [(_EXITED, taking)]
            case Transfer.RETURN:
                ways = [(_RETURNED, taking)]
            case _:
                ways = [(block.targets[0] if block.targets else following, taking)]
        transfers = len(ways)
        ways.append((following, path.threads & condition.may_be_false))
        _note_exit_tests(block, reason, frame)

        taken = [(number, target, threads) for number, (target, threads) in enumerate(ways) if threads.any()]
        for number, target, threads in taken:
            way = path if len(taken) == 1 else path.fork(threads)
            if reason:
                way.branches = {
                    **way.branches,
                    block.last: UndecidedBranch(reason, len(taken), frozenset([number])),
                }
            if reason and number < transfers:
                for guard in _guards_that_hold_if_taken(block):
                    way.assume(guard)
            if number < transfers and block.transfer is Transfer.CALL:
                self._call_and_go_on(block, way, frame)
                continue
            if number < transfers and block.transfer is Transfer.UNSEEN_CALL:
                self._pass_over_call(block, way)
            self._send(way, target, frame)

    def _indirect_ways(
        self, block: Block, machine: Machine, taking: Threads
    ) -> tuple[list[tuple[int, Threads]], UnknownReason | None]:
        """And why the target is unknown, if it is."""
        register, offset = block.target_register, block.last.operands[-1:]
        target = sign_extended(machine.bits(register)) if register else unknown(DATA)
        # cuobjdump leaves out the targets, and Compiler Explorer the table that chooses among them.
        lacks_table = target.reason is DATA and not self._launch.has_jump_tables
        if not block.targets or register is None or lacks_table:
            reason = UnknownReason(Cause.UNKNOWN_INSTRUCTION, (block.last.opcode,))
            self.recorder.remark(block.last, DiagnosticKind.UNFOLLOWED_JUMP, reason)
            return [], None
        if isinstance(offset[0], Immediate):
            target = target + int(offset[0].value) + block.last.next_address
        is_unknown = target.unknown | ~np.isin(target.bits, block.targets)
        ways = [(start, taking & ((target.bits == start) | is_unknown)) for start in block.targets]
        return ways, (target.reason or DATA) if (is_unknown & taking).any() else None

    def _call_and_go_on(self, block: Block, path: Path, frame: _Frame) -> None:
        outer_calls = self.recorder.calls
        if len(outer_calls) >= _LIMITS["calls"]:
            raise InputError("kernel-depth", at=block.last, limit=_LIMITS["calls"])
        self.recorder.calls = (*outer_calls, block.last)
        returned = self.call(block.targets[0], path)
        self.recorder.calls = outer_calls
        if returned:
            self._send(returned, block.last.next_address, frame)

    def _pass_over_call(self, block: Block, path: Path) -> None:
        name = plain_name(_callee_name(block, path))
        reason = UnknownReason(Cause.UNFOLLOWED_CALL, (name,))
        path.registers |= dict.fromkeys(RESULT_REGISTERS, unknown(reason))
        if not _HARMLESS_FUNCTION.fullmatch(name):
            self.recorder.remark(block.last, DiagnosticKind.UNFOLLOWED_CALL, reason)


def _condition(block: Block, machine: Machine) -> RegisterValue:
    condition = reduce(both, map(machine.read, block.conditions), TRUE)
    if block.transfer is Transfer.JUMP and "U" in block.last.modifiers and condition.bits.ndim:
        # A uniform branch is taken by the whole warp, or by none of it.
        return (any_in_warp if "ANY" in block.last.modifiers else all_in_warp)(machine, condition)
    return condition


def _guards_that_hold_if_taken(block: Block) -> Sequence[Register]:
    """With ANY, one thread's predicate takes its whole warp along."""
    return () if "ANY" in block.last.modifiers else block.conditions


def _note_exit_tests(block: Block, undecided: UnknownReason | None, frame: _Frame) -> None:
    ends_function = block.transfer in (Transfer.EXIT, Transfer.RETURN)
    for trip in frame.trips:
        if ends_function or not trip.loop.members.issuperset(block.successors):
            trip.ends_with_decided_test = undecided is None
            if undecided:
                trip.undecided_exit = block.last, undecided


def _callee_name(block: Block, path: Path) -> str:
    """A call through a register has a name if the register was loaded from the table of addresses."""
    if register := block.target_register:
        reason = path.registers.get(register.name, UNSET).reason
        return reason.names[0] if reason and reason.cause is Cause.UNFOLLOWED_CALL else block.last.text
    return next((each.name for each in block.last.operands if isinstance(each, Symbol)), block.last.text)
