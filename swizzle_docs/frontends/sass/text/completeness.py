"""What shows that lines are missing from a kernel whose instructions have no addresses."""

from ....model import InputError
from .code import Code
from .generations import STACK_LOAD
from .instruction import Instruction
from .operands import Immediate

_CODE_ALIGNMENT = 128


def check_is_whole(code: Code) -> None:
    """Raises InputError. A missing end or label is found later, by following the branches."""
    first, last = code.instructions[0], code.instructions[-1]
    if not STACK_LOAD.match(first.text):
        raise InputError("sass-start", line=first.listing_line)
    if _has_wrong_length(code) or _may_have_moved_targets(code):
        raise InputError("sass-missing", line=last.listing_line)


def _has_wrong_length(code: Code) -> bool:
    """NOPs pad a kernel to its alignment. A label follows the last of them, and so shows that all were copied."""
    end = code.instructions[-1].next_address
    is_padded = code.instructions[-1].opcode == "NOP"
    return is_padded and end in code.labels.values() and end % _CODE_ALIGNMENT != 0


def _may_have_moved_targets(code: Code) -> bool:
    """A kernel ends in a branch to itself. Where targets are numbers, that one tells how long the kernel was."""
    branches = [each for each in code.instructions if _numeric_target(each) is not None]
    return bool(branches) and _numeric_target(branches[-1]) != branches[-1].address


def _numeric_target(instruction: Instruction) -> int | float | None:
    match instruction.operands[-1:]:
        case (Immediate(value=target),) if instruction.opcode in ("BRA", "CALL"):
            return target
    return None
