"""Loads and stores. Shared ones are recorded, local ones are carried out, and whatever else is loaded is data."""

import numpy as np

from ....formats.names import op_named
from ....model import Op
from ....trace import Cause, UnknownReason
from ..machine.launch import LOCAL_WINDOW, SHARED_WINDOW
from ..machine.path import UNSET
from ..machine.recorder import RecordedAccess
from ..machine.state import Machine, Unmodelled
from ..machine.values import DATA, FALSE, TRUE, RegisterValue, Threads, apply, choose, join, sign_extended, unknown
from ..text.instruction import Instruction
from ..text.operands import Address, Operand
from .moves import is_signed_load, width_of
from .registry import implements, leading_predicates

LOAD = op_named("load")
STORE = op_named("store")
_COPY = op_named("cp.async")
_OTHER = Op("other", "other", (), None, False, None)
_ATOMIC = _OTHER._replace(name="atomic")
_SHARED_ADDRESS_BITS = 24  # the byte above them picks a block of the cluster
_MATRIX_ROW_BYTES = 16
_LOADED = unknown(DATA)


def _address_operand(instruction: Instruction) -> Operand:
    """The first, since a copy names its destination first."""
    for operand in instruction.operands:
        if isinstance(operand, Address):
            return operand
    raise Unmodelled


def _in_window(address: RegisterValue) -> RegisterValue:
    return sign_extended(address, _SHARED_ADDRESS_BITS)


def _access_shared(machine: Machine, instruction: Instruction, access: RecordedAccess) -> None:
    threads = (
        machine.active & (machine.launch.lanes < access.op.address_lanes)
        if access.op.address_lanes
        else machine.active
    )
    address = _in_window(machine.address(_address_operand(instruction)))
    machine.access_shared(instruction, access, address, threads)


def _word_count(instruction: Instruction) -> int:
    return max(width_of(instruction) // 4, 1)


# ---- Shared memory ----


@implements("LDS", None)
def load_shared(machine: Machine, instruction: Instruction) -> None:
    _access_shared(machine, instruction, RecordedAccess(LOAD, width_of(instruction)))
    machine.write_words(instruction.operands[0], [_LOADED] * _word_count(instruction))


@implements("STS", None)
def store_shared(machine: Machine, instruction: Instruction) -> None:
    _access_shared(machine, instruction, RecordedAccess(STORE, width_of(instruction)))


@implements("LDGSTS", None)
def copy_to_shared(machine: Machine, instruction: Instruction) -> None:
    """A last predicate only chooses between the data and zeros, so every active thread stores."""
    _access_shared(machine, instruction, RecordedAccess(_COPY, width_of(instruction)))


@implements("LDSM STSM", None)
def move_matrices(machine: Machine, instruction: Instruction) -> None:
    count = next((int(modifier) for modifier in instruction.modifiers if modifier in ("2", "4")), 1)
    name = "ldmatrix" if instruction.opcode == "LDSM" else "stmatrix"
    is_8_by_8 = bool(instruction.modifiers & {"M88", "MT88"})
    op = op_named(f"{name}.x{count}" + ".trans" * ("MT88" in instruction.modifiers))
    reason = UnknownReason(Cause.UNMODELLED_INSTRUCTION, (instruction.mnemonic,))
    _access_shared(machine, instruction, RecordedAccess(op, _MATRIX_ROW_BYTES, None if is_8_by_8 else reason))
    if instruction.opcode == "LDSM":
        registers = count * (2 if "MT1616" in instruction.modifiers else 1)
        machine.write_words(instruction.operands[0], [_LOADED] * registers)


def _atomic(instruction: Instruction) -> RecordedAccess:
    return RecordedAccess(_ATOMIC, width_of(instruction), UnknownReason(Cause.ATOMIC, (instruction.mnemonic,)))


def _write_atomic_results(machine: Machine, instruction: Instruction) -> None:
    predicates, (first, *_) = leading_predicates(instruction.operands)
    for predicate in predicates:
        machine.write(predicate, _LOADED)
    if not isinstance(first, Address):
        is_wide = instruction.modifiers & {"F64", "S64", "U64"}
        machine.write_words(first, [_LOADED] * (2 if is_wide else _word_count(instruction)))


@implements("ATOMS", None)
def atomic_on_shared(machine: Machine, instruction: Instruction) -> None:
    """Those in the system's own part of shared memory are the compiler's book-keeping, and are left out."""
    address = _in_window(machine.address(_address_operand(instruction)))
    is_users = (address.bits >= machine.launch.kernel.first_shared_address) | address.unknown
    machine.access_shared(instruction, _atomic(instruction), address, machine.active & is_users)
    _write_atomic_results(machine, instruction)


@implements("STAS REDAS", None)
def access_unmodelled(machine: Machine, instruction: Instruction) -> None:
    """A store to another block of the cluster, or an unknown opcode that takes an address."""
    reason = UnknownReason(Cause.UNMODELLED_INSTRUCTION, (instruction.mnemonic,))
    machine.access_shared(instruction, RecordedAccess(_OTHER, None, reason), unknown(reason), machine.active)


def _list_bulk_access(machine: Machine, instruction: Instruction, name: str) -> None:
    reason = UnknownReason(Cause.BULK_ACCESS, (instruction.opcode,))
    machine.access_shared(
        instruction, RecordedAccess(_OTHER._replace(name=name), None, reason), unknown(reason), machine.active
    )


@implements("UTMALDG UTMASTG UTMAREDG UBLKCP UBLKRED", None)
def tensor_memory_accelerator(machine: Machine, instruction: Instruction) -> None:
    _list_bulk_access(machine, instruction, "tma")


@implements("UTCHMMA UTCIMMA UTCQMMA UTCOMMA UTCCP", None)
def tensor_core_of_blackwell(machine: Machine, instruction: Instruction) -> None:
    _list_bulk_access(machine, instruction, "tcgen05")


@implements("HGMMA IGMMA QGMMA BGMMA", None)
def warp_group_multiply(machine: Machine, instruction: Instruction) -> None:
    _list_bulk_access(machine, instruction, "wgmma")
    _, shape, accumulator, *_ = instruction.mnemonic.split(".")
    columns = int(shape.split("x")[1])  # of 64 rows, which 128 threads share
    machine.write_words(
        instruction.operands[0], [_LOADED] * min(columns // (4 if accumulator == "F16" else 2), 128)
    )


@implements("SYNCS", None)
def asynchronous_barrier(machine: Machine, instruction: Instruction) -> None:
    """A wait is taken to succeed at once, since its loop does nothing but try again."""
    predicates, rest = leading_predicates(instruction.operands)
    for predicate in predicates:
        machine.write(predicate, TRUE if "TRYWAIT" in instruction.modifiers else _LOADED)
    if rest and not isinstance(rest[0], Address):
        machine.write_words(rest[0], [_LOADED] * 2)


# ---- Local memory, which holds spilt registers and the arrays that a thread indexes ----


def _load_local(machine: Machine, instruction: Instruction, address: RegisterValue) -> list[RegisterValue]:
    width, memory = width_of(instruction), machine.local_words(to_write=False)
    words = [unknown(address.reason or DATA)] * _word_count(instruction)
    for start, threads in machine.distinct(address):
        for index, earlier in enumerate(words):
            word = memory.get(start - start % 4 + 4 * index, UNSET)
            if width < 4:
                word = word >> 8 * (start % 4) & (1 << 8 * width) - 1
            words[index] = choose(threads, word, earlier)
    return [sign_extended(words[0], 8 * width)] if is_signed_load(instruction) else words


def _store_local(machine: Machine, instruction: Instruction, address: RegisterValue, threads: Threads) -> None:
    width, memory = width_of(instruction), machine.local_words(to_write=True)
    words = [machine.bits(instruction.operands[-1], word) for word in range(_word_count(instruction))]
    if not address.is_known_for(threads):
        anywhere = address.unknown & threads
        memory.update(
            {at: choose(anywhere, join(old, words[0], address.reason), old) for at, old in memory.items()}
        )
    for start, at_start in machine.distinct(address):
        if not (at_start & threads).any():
            continue
        for index, word in enumerate(words):
            at = start - start % 4 + 4 * index
            old = memory.get(at)
            if width < 4:
                mask = (1 << 8 * width) - 1 << 8 * (start % 4)
                word = (old or FALSE) & ~mask | word << 8 * (start % 4) & mask
            memory[at] = machine.guarded(choose(at_start & threads, word, old or word), old)


@implements("LDL", None)
def load_local(machine: Machine, instruction: Instruction) -> None:
    address = _in_window(machine.address(_address_operand(instruction)))
    machine.write_words(instruction.operands[0], _load_local(machine, instruction, address))


@implements("STL", None)
def store_local(machine: Machine, instruction: Instruction) -> None:
    _store_local(machine, instruction, _in_window(machine.address(_address_operand(instruction))), machine.active)


# ---- Generic addresses, whose upper half tells the memory ----


def _generic_address(machine: Machine, instruction: Instruction) -> RegisterValue:
    return machine.address(_address_operand(instruction), is_wide="E" in instruction.modifiers)


def _is_always_global(machine: Machine) -> bool:
    kernel = machine.launch.kernel
    return not kernel.makes_shared_pointers and not kernel.makes_local_pointers


def _is_in(window: int, address: RegisterValue) -> Threads:
    return (address.bits >> 32 == window) & ~address.unknown


def _may_be_shared(machine: Machine, address: RegisterValue) -> Threads:
    """An argument is never. A pointer from memory may be, if the kernel makes pointers to shared memory at all."""
    is_from_memory = address.reason is not None and not address.reason.user_can_settle
    if_unknown = address.may_point_to_shared | (is_from_memory and machine.launch.kernel.makes_shared_pointers)
    return _is_in(SHARED_WINDOW, address) | (address.unknown & if_unknown)


def _access_generic(
    machine: Machine, instruction: Instruction, access: RecordedAccess, address: RegisterValue
) -> None:
    threads = machine.active & _may_be_shared(machine, address)
    machine.access_shared(instruction, access, _in_window(address), threads)


@implements("LD", None)
def load_generic(machine: Machine, instruction: Instruction) -> None:
    if _is_always_global(machine):
        machine.write_words(instruction.operands[0], [_LOADED] * _word_count(instruction))
        return
    address = _generic_address(machine, instruction)
    _access_generic(machine, instruction, RecordedAccess(LOAD, width_of(instruction)), address)
    is_local = _is_in(LOCAL_WINDOW, address)
    words = _load_local(machine, instruction, choose(is_local, _in_window(address), _LOADED))
    machine.write_words(instruction.operands[0], words)


@implements("ST", None)
def store_generic(machine: Machine, instruction: Instruction) -> None:
    if _is_always_global(machine):
        return
    address = _generic_address(machine, instruction)
    _access_generic(machine, instruction, RecordedAccess(STORE, width_of(instruction)), address)
    is_local = _is_in(LOCAL_WINDOW, address)
    _store_local(machine, instruction, choose(is_local, _in_window(address), FALSE), machine.active & is_local)


@implements("ATOM RED", None)
def atomic_on_generic(machine: Machine, instruction: Instruction) -> None:
    if instruction.opcode == "ATOM":  # RED reaches global memory alone
        _access_generic(machine, instruction, _atomic(instruction), _generic_address(machine, instruction))
    _write_atomic_results(machine, instruction)


@implements("QSPC", "E S L G")
def query_address_space(machine: Machine, instruction: Instruction) -> None:
    address = _generic_address(machine, instruction)
    windows = {"S": [SHARED_WINDOW], "L": [LOCAL_WINDOW], "G": [SHARED_WINDOW, LOCAL_WINDOW]}
    (space,) = instruction.modifiers & windows.keys()
    is_in_space = apply(lambda bits: np.isin(bits >> 32, windows[space], invert=space == "G")[()], address)
    if space == "S":
        is_in_space = choose(_may_be_shared(machine, address), is_in_space, FALSE)
    predicates, (destination, _) = leading_predicates(instruction.operands)
    for predicate in predicates:
        machine.write(predicate, is_in_space)
    machine.write(destination, _LOADED)
