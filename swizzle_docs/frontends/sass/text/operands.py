"""An instruction's operands."""

import re
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

_HEX = r"0x[0-9a-fA-F]{1,16}"
_REGISTER = re.compile(r"(?P<file>U?[RP])(?P<number>\d{1,3}|Z|T)")
_DECORATED = re.compile(r"(?P<prefix>[-~!]?)(?P<bar>\|?)(?P<core>[^|.]+(?:\[.*\])?)\|?(?P<suffix>(?:\.\w+)*)\|?")
_CONSTANT = re.compile(rf"c\[(?P<bank>{_HEX})\]\s*\[(?P<address>[^\]]*)\]")
_MEMORY = re.compile(r"(?:desc\[\w+\])?\[(?P<address>[^\]]*)\]")
_INTEGER = re.compile(rf"-?{_HEX}")
_FLOAT = re.compile(r"[-+]?(\d+(\.\d*)?(e[-+]?\d+)?|INF)")
_LABEL = re.compile(r"`\((?P<name>.*)\)")


@dataclass(frozen=True, kw_only=True)
class Operand:
    prefix: str = ""  # - negates, ~ inverts the bits, and ! inverts a predicate
    is_absolute: bool = False
    suffix: str = ""  # such as the 64 of R2.64, or the X4 of R2.X4


@dataclass(frozen=True)
class Register(Operand):
    """A register or a predicate, of a thread or of its warp."""

    file: str  # R, UR, P or UP
    number: int | None  # None for RZ, which is always zero, and PT, which is always true

    @cached_property
    def name(self) -> str:
        return f"{self.file}{self.number}"

    @property
    def is_predicate(self) -> bool:
        return self.file.endswith("P")

    def following(self, distance: int) -> "Register":
        """A wide operand names the first of several registers."""
        return _plain_register(self.file, None if self.number is None else self.number + distance)


_plain_register = cache(Register)


@dataclass(frozen=True)
class Immediate(Operand):
    value: int | float  # a listing writes integers in hexadecimal, and floats in decimal


@dataclass(frozen=True)
class Address(Operand):
    """The sum of some registers and an offset."""

    registers: tuple[Register, ...]
    offset: int


@dataclass(frozen=True)
class Constant(Operand):
    bank: int
    address: Address


@dataclass(frozen=True)
class Symbol(Operand):
    """A special register, a label, or whatever else has no number."""

    name: str


def is_predicate(operand: Operand) -> bool:
    return isinstance(operand, Register) and operand.is_predicate


@lru_cache(4096)
def parse_operand(text: str) -> Operand:
    text = text.replace(".reuse", "")  # a hint to the register cache
    if _INTEGER.fullmatch(text):
        return Immediate(int(text, 16))
    if _FLOAT.fullmatch(text):
        return Immediate(float(text))
    if label := _LABEL.fullmatch(text):
        return Symbol(label["name"])
    if memory := _MEMORY.fullmatch(text):
        return _address(memory["address"]) or Symbol(text)
    parts = _DECORATED.fullmatch(text)
    if parts and (core := _register(parts["core"]) or _constant(parts["core"])):
        suffix = parts["suffix"].removeprefix(".")
        return replace(core, prefix=parts["prefix"], is_absolute=bool(parts["bar"]), suffix=suffix)
    return Symbol(text)


def _register(text: str) -> Register | None:
    match = _REGISTER.fullmatch(text)
    return match and Register(match["file"], int(match["number"]) if match["number"].isdigit() else None)


def _constant(text: str) -> Constant | None:
    match = _CONSTANT.fullmatch(text)
    address = match and _address(match["address"])
    return Constant(int(match["bank"], 16), address) if match and address else None


def _address(text: str) -> Address | None:
    registers = []
    offset = 0
    for term in text.split("+"):
        name, _, suffix = term.strip().partition(".")
        if register := _register(name):
            registers.append(replace(register, suffix=suffix))
        elif _INTEGER.fullmatch(name):
            offset += int(name, 16)
        else:
            return None
    return Address(tuple(registers), offset)
