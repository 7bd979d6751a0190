"""What a block is given: its special registers, its arguments and the other constants."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from math import prod
from typing import NamedTuple

import numpy as np

from ....trace import Cause, UnknownReason
from ..text.generations import BLACKWELL
from ..text.listing import Kernel
from ..text.mangling import float_parameters, variable_name
from .values import ALL, DATA, NONE, WORD, RegisterValue, constant, unknown

WARP_SIZE = 32
# The upper halves of the generic addresses of shared and of local memory. Any two that differ would do.
SHARED_WINDOW = 0x7F01
LOCAL_WINDOW = 0x7F02
_STACK_TOP = 0xFFFC00
_LAUNCH_BANK = 0
_COMPILER_BANK = 2  # its own constants, and the tables of a switch
_USER_BANK = 3  # __constant__ variables, which the host may change
_ADDRESS_BANK = 4  # the addresses of functions and global variables


class ArgumentField(NamedTuple):
    """A scalar among the kernel's arguments, which the user can give by its name."""

    name: str
    offset: int  # from the first parameter
    size: int
    is_float: bool = False


class _DriverLayout(NamedTuple):
    """Where the driver puts what it knows of a launch, in constant bank 0."""

    block_size: int
    grid_size: int
    stack_top: int
    local_window: int
    shared_window: int | None  # later GPUs have a special register for it


_BEFORE_BLACKWELL = _DriverLayout(
    block_size=0x0, grid_size=0xC, stack_top=0x28, local_window=0x20, shared_window=0x18
)
_BLACKWELL = _DriverLayout(
    block_size=0x360, grid_size=0x370, stack_top=0x37C, local_window=0x2F8, shared_window=None
)


def positional_fields(kernel: Kernel) -> Iterator[ArgumentField]:
    """arg0, arg1 and so on. A struct's words are named by their offsets, as in arg0.at8."""
    floats = float_parameters(kernel.symbol)
    for index, (offset, size) in enumerate(kernel.parameters or ()):
        if size in (1, 2, 4, 8):
            yield ArgumentField(f"arg{index}", offset, size, is_float=index in floats)
        if size > 4:
            yield from (ArgumentField(f"arg{index}.at{word}", offset + word, 4) for word in range(0, size, 4))
    if kernel.parameters is None:
        yield from (ArgumentField(f"args.at{word}", word, 4) for word in range(0, 4096, 4))


def constant_variables(kernel: Kernel) -> list[ArgumentField]:
    """Each __constant__ variable, with the bytes up to the next."""
    contents = kernel.constant_bank(_USER_BANK)
    ends = dict(pairwise(sorted({*contents.labels.values(), len(contents.data)})))
    named = ((name, start) for name, start in contents.labels.items() if not name.startswith("."))
    return [ArgumentField(variable_name(name), start, ends.get(start, start) - start) for name, start in named]


def constant_fields(kernel: Kernel) -> list[ArgumentField]:
    """Where no source gives their types: the __constant__ variables that are small enough to be scalars."""
    return [field for field in constant_variables(kernel) if field.size in (1, 2, 4, 8)]


@dataclass(eq=False)
class Launch:
    """Where `fields` overlap, the first names an unknown value. `given` has the bits that the user gave."""

    kernel: Kernel
    block: Sequence[int]
    fields: Sequence[ArgumentField]
    constants: Sequence[ArgumentField]
    given: Mapping[str, int]

    def __post_init__(self) -> None:
        self.thread_count = prod(self.block)
        self.ranks = np.arange(self.thread_count, dtype=np.int64)
        self.lanes = self.ranks % WARP_SIZE
        self.constant_word = cache(self._constant_word)
        self._bank = cache(self.kernel.constant_bank)
        self._special_registers = self._known_special_registers()
        self._driver_words = self._known_driver_words()

    @property
    def has_jump_tables(self) -> bool:
        return bool(self._bank(_COMPILER_BANK).data)

    def special_register(self, name: str) -> RegisterValue:
        return self._special_registers.get(name) or unknown(UnknownReason(Cause.UNKNOWN_INSTRUCTION, (name,)))

    def _known_special_registers(self) -> dict[str, RegisterValue]:
        own_bit = 1 << self.lanes
        registers = {
            "SRZ": constant(0),
            "SR_LANEID": RegisterValue(self.lanes),
            "SR_EQMASK": RegisterValue(own_bit),
            "SR_LTMASK": RegisterValue(own_bit - 1),
            "SR_LEMASK": RegisterValue(2 * own_bit - 1),
            "SR_GEMASK": RegisterValue(WORD - (own_bit - 1)),
            "SR_GTMASK": RegisterValue(WORD - (2 * own_bit - 1)),
            "SR_CgaCtaId": constant(self._rank_in_cluster()),
            "SR_SWINHI": RegisterValue(np.int64(SHARED_WINDOW), NONE, None, may_point_to_shared=ALL),
        }
        for axis, letter in enumerate("xyz"):
            indices = self.ranks // prod(self.block[:axis]) % self.block[axis]
            registers[f"SR_TID.{letter.upper()}"] = RegisterValue(indices) if indices.any() else constant(0)
            registers[f"SR_CTAID.{letter.upper()}"] = constant(self.given.get(f"blockIdx.{letter}", 0) & WORD)
        return registers

    def _rank_in_cluster(self) -> int:
        sizes = [max(size, 1) for size in self.kernel.cluster or (1, 1, 1)]
        indices = (self.given.get(f"blockIdx.{letter}", 0) for letter in "xyz")
        return sum(index % sizes[axis] * prod(sizes[:axis]) for axis, index in enumerate(indices))

    def _known_driver_words(self) -> dict[int, RegisterValue]:
        layout = _BLACKWELL if self.kernel.generation == BLACKWELL else _BEFORE_BLACKWELL
        words = {
            layout.stack_top: constant(_STACK_TOP),
            layout.local_window: constant(0),
            layout.local_window + 4: constant(LOCAL_WINDOW),
        }
        if layout.shared_window is not None:
            words[layout.shared_window] = constant(0)
            words[layout.shared_window + 4] = self._special_registers["SR_SWINHI"]
        for axis, letter in enumerate("xyz"):
            words[layout.block_size + 4 * axis] = constant(self.block[axis])
            words[layout.grid_size + 4 * axis] = self._from_fields(
                [ArgumentField(f"gridDim.{letter}", 0, 4)], 0, 4
            )
        return words

    def _constant_word(self, bank: int, offset: int, size: int) -> RegisterValue:
        """Up to four bytes."""
        if bank == _LAUNCH_BANK and offset < self.kernel.parameter_base:
            return self._driver_words.get(offset) or unknown(
                UnknownReason(Cause.UNKNOWN_INSTRUCTION, (f"c[0x0][{offset:#x}]",))
            )
        if bank == _LAUNCH_BANK:
            return self._from_fields(self.fields, offset - self.kernel.parameter_base, size)
        if bank == _USER_BANK:
            return self._from_fields(self.constants, offset, size)
        contents = self._bank(bank)
        if bank == _ADDRESS_BANK:
            symbol = contents.symbolic.get(offset - offset % 8)
            return unknown(UnknownReason(Cause.UNFOLLOWED_CALL, (symbol,)) if symbol else DATA)
        if symbol := contents.symbolic.get(offset):
            label = re.search(r"\.L\w+", symbol)  # in a table of branch targets
            address = self.kernel.code.labels.get(label[0]) if label else None
            return unknown(DATA) if address is None else constant(address)
        return (
            constant(contents.integer(offset, size)) if 0 <= offset <= len(contents.data) - size else unknown(DATA)
        )

    def _from_fields(self, fields: Sequence[ArgumentField], offset: int, size: int) -> RegisterValue:
        bits = 0
        missing: dict[str, None] = {}
        is_in_a_field = False
        for byte in range(offset, offset + size):
            owners = [field for field in fields if field.offset <= byte < field.offset + field.size]
            is_in_a_field |= bool(owners)
            if given := next((field for field in owners if field.name in self.given), None):
                bits |= (self.given[given.name] >> 8 * (byte - given.offset) & 0xFF) << 8 * (byte - offset)
            elif owners:
                missing[owners[0].name] = None
        if missing:
            return unknown(UnknownReason(Cause.MISSING_VALUE, tuple(missing)))
        return constant(bits) if is_in_a_field else unknown(DATA)
