"""PTX's registers, and the instructions that use shared memory. ptx_integers.py has those that compute."""

import re
from collections.abc import Sequence
from functools import lru_cache

from ....formats.names import op_named
from ....model import InputError, Op
from ....trace import Cause, UnknownReason
from ..machine import memory
from ..machine.access import ATOMIC, LOAD, OTHER, STORE, access_shared, escape, load, record_uncounted
from ..machine.arithmetic import arithmetic
from ..machine.memory import shared_targets
from ..machine.state import InterpreterState
from ..machine.types import DATA, LONG, UINT
from ..machine.values import Value, convert, unknown_value
from ..source.syntax import Node
from . import ptx_integers
from .expressions import note_address_used_as_value
from .pointers import offset_pointer

THREAD_RANK = "[rank]"  # the library's name for each thread's number in the block
_UNTRACED = UnknownReason(Cause.UNTRACED_ADDRESS)
_IMMEDIATE = re.compile(r"(?P<number>-?(0[xX][\da-fA-F]{1,16}|0|[1-9]\d{0,17}))U?")
_SPECIAL_VECTORS = {"%tid": "threadIdx", "%ntid": "blockDim", "%ctaid": "blockIdx", "%nctaid": "gridDim"}
# They order or cache an access, and change neither its addresses nor its width.
_ORDERING = re.compile(r"\.(relaxed|acquire|release|cta|cluster|gpu|sys|L2::cache_hint)(?![\w:])")
_AMD_LDS = re.compile(r"ds_(read|write|load|store)")


class PtxMachine:
    def __init__(self, state: InterpreterState, statement: Node) -> None:
        self._state = state
        self._statement = statement
        self.registers: dict[str, Value] = {}

    def execute(self, opcode: str, texts: Sequence[str], is_guarded: bool) -> None:
        operands = [self._address(text) if text.startswith("[") else self.read(text) for text in texts]
        addresses = [operand for operand, text in zip(operands, texts, strict=True) if text.startswith("[")]
        result = None
        if addresses and (op := _memory_op(opcode, _copy_size(opcode, operands))):
            self._access(op, opcode, addresses[0])
        else:
            takes_scalars = texts and not any(text.startswith(("{", "[")) for text in texts)
            result = self._compute(opcode, operands[1:]) if takes_scalars else None
            if result is None:
                self._pass_over(opcode, operands, has_address=bool(addresses))
        if texts and not texts[0].startswith("["):
            self._write(texts[0], result or unknown_value(LONG, DATA), is_guarded)

    def read(self, text: str) -> Value:
        text = text.strip()
        if immediate := _IMMEDIATE.fullmatch(text):
            return convert(Value(UINT, int(immediate["number"], 0)), LONG)
        value = self.registers.get(text) or self._special_register(text)
        return value or unknown_value(LONG, UnknownReason(Cause.INLINE_ASSEMBLY))

    def _write(self, destination: str, result: Value, is_guarded: bool) -> None:
        registers = re.findall(r"[%\w]+", destination)
        for register in registers:
            if is_guarded or register != registers[0]:  # as in `setp p|q`
                self.registers[register] = unknown_value(LONG, DATA, result, self.read(register))
            else:
                self.registers[register] = result

    def _special_register(self, text: str) -> Value | None:
        library = self._state.library
        if text == "%laneid":
            return arithmetic("%", library.find(THREAD_RANK), Value(UINT, self._state.gpu.lanes))
        vector, _, axis = text.partition(".")
        if vector in _SPECIAL_VECTORS and axis in ("x", "y", "z"):
            value = load(self._state, library.find(_SPECIAL_VECTORS[vector]), self._statement)
            return memory.read(memory.slots_of(value), value.type.fields[axis].offset, UINT)
        return None

    def _address(self, text: str) -> Value:
        """Such as [%1], [%1+-16] or [%1 + 4*%2]."""
        base, *terms = re.split(r"\+|(?<=[\w\s])(?=-)", text.strip("[]"))
        address = self.read(base)
        for term in filter(str.strip, terms):
            product = Value(LONG, -1 if term.strip().startswith("-") else 1)
            for factor in term.strip().removeprefix("-").split("*"):
                product = arithmetic("*", product, self.read(factor.strip("() ")))
            address = self._offset(address, product)
        return address

    def _offset(self, address: Value, offset: Value) -> Value:
        return offset_pointer(self._state, convert(address, LONG), offset, self._statement)

    def _access(self, op: Op, opcode: str, address: Value) -> None:
        (width,) = op.widths
        op = {"load": LOAD, "store": STORE}.get(op.kind) or (op if op.address_lanes else op._replace(name=op.kind))
        if shared_targets(address):
            access_shared(self._state, address, op, self._statement, width)
        elif ".shared" in opcode or op.address_lanes:
            record_uncounted(self._state, self._statement, None, op, _UNTRACED, width)

    def _compute(self, opcode: str, sources: Sequence[Value]) -> Value | None:
        result = ptx_integers.compute(self._state, opcode, sources)
        if result and not opcode.startswith(ptx_integers.COPIES):
            note_address_used_as_value(*sources)
        return result

    def _pass_over(self, opcode: str, operands: Sequence[Value], has_address: bool) -> None:
        """An instruction that is not modelled may use any address that it is given."""
        uses_shared = _AMD_LDS.match(opcode) or (has_address and ".shared" in opcode)
        if uses_shared and not any(operand.points_to for operand in operands):
            record_uncounted(self._state, self._statement, None, OTHER, _UNTRACED)
        is_atomic = opcode.startswith(("atom.", "red."))
        reason = UnknownReason(Cause.ATOMIC if is_atomic else Cause.INLINE_ASSEMBLY, (opcode,))
        for operand in operands:
            escape(self._state, operand, self._statement, reason, ATOMIC if is_atomic else OTHER)


def _copy_size(opcode: str, operands: Sequence[Value]) -> int | None:
    """cp.async gives its width as its third operand."""
    is_stated = opcode.startswith("cp.async") and len(operands) > 2 and operands[2].is_uniform
    return operands[2].content if is_stated else None


@lru_cache(1024)
def _memory_op(opcode: str, copy_size: int | None) -> Op | None:
    """None for an instruction that is not modelled."""
    name = _ORDERING.sub("", opcode)
    if ".trans" in name:  # PTX takes these modifiers in any order
        name = name.replace(".trans", "").replace(".b16", "") + ".trans"
    try:
        op = op_named(f"{name},{copy_size}" if copy_size else name)
    except InputError:
        return None
    return op if len(op.widths) == 1 else None
