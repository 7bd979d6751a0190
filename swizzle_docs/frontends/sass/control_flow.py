"""A kernel as basic blocks."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from ...model import InputError
from .graphs import reachable
from .instructions import Step, decode
from .instructions.decoding import with_data_cut_short
from .machine.launch import Launch
from .text.code import Code
from .text.instruction import INSTRUCTION_BYTES, Instruction
from .text.operands import Immediate, Register, Symbol

RESULT_REGISTERS = [f"R{number}" for number in range(4, 16)]  # in which a function may return its value


class Transfer(Enum):
    """How a block ends."""

    FALL_THROUGH = auto()
    JUMP = auto()
    INDIRECT_JUMP = auto()
    CALL = auto()
    UNSEEN_CALL = auto()  # of a function that is not in the kernel's own code
    RETURN = auto()
    EXIT = auto()


@dataclass(eq=False)
class Block:
    start: int
    steps: list[Step]
    last: Instruction
    transfer: Transfer
    targets: list[int]  # where it may jump to, or the function that it calls
    live: set[str] = field(default_factory=set)  # the registers that matter at its start
    is_unconditional: bool = False  # whether its conditions make no difference, and are not worked out

    @property
    def conditions(self) -> list[Register]:
        """The predicates that must all hold for the transfer to happen."""
        if self.transfer is Transfer.FALL_THROUGH or self.is_unconditional:
            return []
        operands = (self.last.guard, *self.last.operands)
        return [each for each in operands if isinstance(each, Register) and each.is_predicate]

    @property
    def target_register(self) -> Register | None:
        is_indirect = self.transfer in (Transfer.INDIRECT_JUMP, Transfer.UNSEEN_CALL)
        registers = (each for each in self.last.operands if isinstance(each, Register) and not each.is_predicate)
        return next(registers, None) if is_indirect else None

    @property
    def successors(self) -> list[int]:
        """Within its function."""
        is_call = self.transfer in (Transfer.CALL, Transfer.UNSEEN_CALL)
        may_go_on = is_call or self.conditions or self.transfer is Transfer.FALL_THROUGH
        return ([] if is_call else self.targets) + ([self.last.next_address] if may_go_on else [])


def basic_blocks(launch: Launch) -> dict[int, Block]:
    """Those that can be reached, by their first addresses. Raises InputError where control leaves the code."""
    blocks = {block.start: block for block in _split(launch.kernel.code, launch)}
    edges = {start: [*block.targets, *block.successors] for start, block in blocks.items()}
    reached = {start: blocks[start] for start in sorted(reachable([0], edges))}
    for start, block in reached.items():
        if not blocks.keys() >= {*edges[start]}:
            raise InputError("sass-cut", instruction=block.last.text, line=block.last.listing_line)
    return reached


def _split(code: Code, launch: Launch) -> Iterator[Block]:
    transfers = [_transfer(instruction, code) for instruction in code.instructions]
    starts = {target for _, targets in transfers for target in targets}
    start, steps = 0, []
    for instruction, (transfer, targets) in zip(code.instructions, transfers, strict=True):
        if transfer is Transfer.FALL_THROUGH:
            steps.append(decode(instruction, launch))
        is_last = instruction.next_address in starts or instruction is code.instructions[-1]
        if transfer is not Transfer.FALL_THROUGH or is_last:
            yield Block(start, [*with_data_cut_short(steps)], instruction, transfer, targets)
            start, steps = instruction.next_address, []


def _transfer(instruction: Instruction, code: Code) -> tuple[Transfer, list[int]]:
    target = _target(instruction, code)
    match instruction.opcode:
        case "BRA" if "DIV" in instruction.modifiers:
            return Transfer.FALL_THROUGH, []  # it leads to a slower copy, for a warp that has not come together
        case "BRA" | "JMP":
            return Transfer.JUMP, [-1 if target is None else target]
        case "BRX" | "BRXU" | "JMX" | "JMXU":
            labels = dict.fromkeys(instruction.branch_targets)
            return Transfer.INDIRECT_JUMP, [code.labels.get(label.strip(), -1) for label in labels]
        case "CALL" if target is None or "ABS" in instruction.modifiers:
            return Transfer.UNSEEN_CALL, []
        case "CALL" if target is not None:
            # The compiler leaves a very long loop by a guarded call, over the branch that would repeat it.
            is_jump = instruction.guard and target == instruction.next_address + INSTRUCTION_BYTES
            return Transfer.JUMP if is_jump else Transfer.CALL, [target]
        case "RET":
            return Transfer.RETURN, []
        case "EXIT" | "KILL":
            return Transfer.EXIT, []
        case "BPT" if "TRAP" in instruction.modifiers:
            return Transfer.EXIT, []
    return Transfer.FALL_THROUGH, []


def _target(instruction: Instruction, code: Code) -> int | None:
    is_indirect_call = instruction.opcode == "CALL" and len(instruction.operands) > 1
    match () if is_indirect_call else instruction.operands[-1:]:
        case (Symbol(name=label),):
            is_in_own_code = label.startswith((".L", "$"))
            return code.labels.get(label, -1 if is_in_own_code else None)
        case (Immediate(value=int(address)),):
            return address
    return None
