"""What a run has done to shared memory so far, and what it has had to assume."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ....data import LIMITS
from ....model import InputError, Op
from ....model.basics import ceil_div
from ....trace import INACTIVE, DiagnosticKind, UnknownReason
from ..text.instruction import Instruction
from .launch import WARP_SIZE
from .values import RegisterValue, Threads

CallPath = tuple[Instruction, ...]  # the calls that were not inlined, outermost first, and then an instruction
Pattern = bytes  # each thread's address, as 32-bit integers


class RecordedAccess(NamedTuple):
    """What an instruction does to shared memory."""

    op: Op
    width: int | None  # bytes for each thread
    uncounted: UnknownReason | None = None  # why the model has no count for it, whatever its addresses


@dataclass(eq=False)
class AccessRecord:
    access: RecordedAccess
    counts: Counter[Pattern] = field(default_factory=Counter)
    unknown: UnknownReason | None = None  # why its addresses are not known
    varies: bool = False  # whether trips that were not counted take other addresses


class AccessRecorder:
    def __init__(self) -> None:
        self.accesses: dict[CallPath, AccessRecord] = {}
        self.remarks: dict[tuple[Instruction, DiagnosticKind], UnknownReason] = {}
        self.undecided_loop_exits: set[Instruction] = set()
        self.calls: CallPath = ()
        self.access_count = 0  # only to tell whether a piece of code made any
        self.is_probing = False  # whether this is a look at loop trips that are not counted
        self._distinct_instructions = 0

    def remark(self, instruction: Instruction, kind: DiagnosticKind, reason: UnknownReason) -> None:
        self.remarks.setdefault((instruction, kind), reason)

    def record(
        self, instruction: Instruction, access: RecordedAccess, address: RegisterValue, threads: Threads
    ) -> None:
        """Raises InputError past the limit on distinct instructions."""
        path = (*self.calls, instruction)
        record = self.accesses.get(path) or self.accesses.setdefault(path, AccessRecord(access))
        self.access_count += 1
        is_uncounted_trip = self.is_probing and bool(record.counts)
        if not address.is_known_for(threads):
            record.varies |= is_uncounted_trip
            record.unknown = record.unknown or (None if is_uncounted_trip else address.reason)
            return
        pattern = np.where(threads, address.bits, INACTIVE).astype(np.int32).tobytes()
        is_new = pattern not in record.counts
        if is_uncounted_trip:
            record.varies |= is_new
            return
        record.counts[pattern] += 1
        self._distinct_instructions += is_new * ceil_div(len(threads), WARP_SIZE)
        if self._distinct_instructions > LIMITS["instructions"]:
            raise InputError("kernel-instructions", at=instruction, limit=LIMITS["instructions"])
