"""The generations of GPU that place a launch's constants differently, and how to tell them by their code."""

import re
from collections.abc import Sequence
from typing import NamedTuple

# ptxas begins every kernel, and no other function, by loading the stack pointer.
STACK_LOAD = re.compile(r"(?P<opcode>MOV|IMAD|LDC)[\w.]* +R1, *(?:RZ, *RZ, *)?c\[0x0\] *\[(?P<offset>0x\w+)\]")
_LAUNCH_CONSTANT = re.compile(r"c\[0x0\] *\[(0x[0-9a-f]{1,8})\]")
_STACK_BEFORE_VOLTA = ("0x20", "0x44")


class Generation(NamedTuple):
    oldest: int
    newest: int
    parameter_base: int  # where the parameters begin in constant bank 0

    def __str__(self) -> str:
        return f"sm_{self.oldest}" if self.oldest == self.newest else f"sm_{self.oldest}–sm_{self.newest}"


BEFORE_HOPPER = Generation(75, 89, 0x160)
HOPPER = Generation(90, 90, 0x210)
BLACKWELL = Generation(100, 121, 0x380)


def generation_of(architecture: int) -> Generation:
    return next((each for each in (BEFORE_HOPPER, HOPPER) if architecture <= each.newest), BLACKWELL)


def is_before_volta(instructions: Sequence[str]) -> bool:
    stack_load = _stack_load(instructions)
    return stack_load is not None and stack_load["offset"] in _STACK_BEFORE_VOLTA


def evident_generation(instructions: Sequence[str]) -> Generation | None:
    """None unless the code leaves no doubt."""
    stack_load = _stack_load(instructions)
    if stack_load is None or stack_load["offset"] != "0x28":
        return BLACKWELL if stack_load and stack_load["offset"] == "0x37c" else None
    if any("SR_CgaCtaId" in text for text in instructions):  # no earlier GPU has clusters
        return HOPPER
    # The choice of opcode is only the compiler's habit, so the place of the parameters must agree with it.
    by_habit = HOPPER if stack_load["opcode"] == "LDC" else BEFORE_HOPPER
    offsets = (int(offset, 16) for text in instructions for offset in _LAUNCH_CONSTANT.findall(text))
    lowest = min((offset for offset in offsets if offset >= BEFORE_HOPPER.parameter_base), default=None)
    if lowest is None:
        return None
    descriptor = HOPPER.parameter_base - 8  # of global memory, which Hopper keeps just before the parameters
    return by_habit if by_habit is (HOPPER if lowest >= descriptor else BEFORE_HOPPER) else None


def _stack_load(instructions: Sequence[str]) -> re.Match[str] | None:
    return next(filter(None, map(STACK_LOAD.match, instructions)), None)
