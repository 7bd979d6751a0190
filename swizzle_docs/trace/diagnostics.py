"""Places in a program, reasons why a value is unknown, and remarks on how far an answer can be trusted."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple


class Location(NamedTuple):
    file: str
    line: int
    called_from: tuple["Location", ...] = ()  # the calls that lead here, innermost first

    @property
    def outermost(self) -> "Location":
        """The kernel's own line: the call that leads here, or this line if there is no call."""
        return self.called_from[-1] if self.called_from else self

    @property
    def without_callers(self) -> "Location":
        return Location(self.file, self.line)


class Cause(StrEnum):
    """Each value is a key of the catalogues' section `unknown`."""

    DATA = "data"
    MISSING_VALUE = "value"  # a kernel's argument that the user did not give
    UNDECLARED_NAME = "name"
    UNFOLLOWED_CALL = "call"
    ATOMIC = "atomic"
    INLINE_ASSEMBLY = "asm"
    UNMODELLED_INSTRUCTION = "unmodelled"
    UNKNOWN_INSTRUCTION = "opcode"  # in machine code
    BULK_ACCESS = "bulk"  # by a unit that works out its own addresses, such as TMA
    UNSUPPORTED_SYNTAX = "syntax"
    POINTER_STORED = "stored"
    SEVERAL_ARRAYS = "arrays"
    UNTRACED_ADDRESS = "origin"
    UNINITIALIZED = "unset"
    UNDEFINED_BEHAVIOUR = "undefined"
    FAR_ADDRESS = "far"
    MISALIGNED = "misaligned"
    COMPILER_CHOICE = "compiler"  # the site has `readings`


class UnknownReason(NamedTuple):
    """Why a value is unknown. `names` are the variables, functions or instructions that are to blame."""

    cause: Cause
    names: tuple[str, ...] = ()

    @property
    def user_can_settle(self) -> bool:
        """Whether a value for each of the names would make it known."""
        return self.cause in (Cause.MISSING_VALUE, Cause.UNDECLARED_NAME)


def combine_reasons(first: UnknownReason | None, second: UnknownReason | None) -> UnknownReason | None:
    """The reason for a value that depends on two others. One that the user cannot settle prevails."""
    if first is None or second is None or first == second:
        return first or second
    if first.user_can_settle and second.user_can_settle:
        cause = first.cause if first.cause is second.cause else Cause.UNDECLARED_NAME
        return UnknownReason(cause, tuple(dict.fromkeys(first.names + second.names)))
    return second if first.user_can_settle else first


class DiagnosticKind(StrEnum):
    """Each value is a key of the catalogues' section `remark`."""

    UNCOUNTED_ACCESS = "unknown"
    BULK_ACCESS = "bulk"
    VARYING_ADDRESSES = "varies"
    UNFOLLOWED_JUMP = "jump"
    COMPLETE_FROM_SOURCE = "source"
    UNSUPPORTED_STATEMENT = "syntax"
    HARMLESS_UNSUPPORTED_STATEMENT = "skipped"
    UNTRACED_POINTER = "pointer"
    UNFOLLOWED_CALL = "unfollowed"  # of a function that may use shared memory of its own
    UNDECIDED_DIRECTIVE = "undecided"
    UNREAD_CODE = "unread-code"  # a header that is included inside the kernel
    UNLAUNCHED_DEFAULT = "default"  # of a template parameter that the file only ever gives other values
    UNSEEN_FUNCTION = "unseen"
    UNDECIDED_BRANCH = "branch"
    UNKNOWN_TRIP_COUNT = "loop"
    UNREACHED_ACCESS = "unreached"
    OUT_OF_BOUNDS = "outside"
    SEVERAL_READINGS = "readings"
    OUTDATED_EXPECTATION = "expect"
    UNREAD_HEADER = "header"
    MALFORMED_DIRECTIVE = "directive"
    IGNORED_DIRECTIVE = "ignored"
    ASSUMED_ARCHITECTURE = "arch"
    UNUSED_VALUE = "unused"
    ASSUMED_RULE = "assumed-rule"
    TOY_GPU = "toy"

    @property
    def code(self) -> str:
        """Its name in the JSON and the manual, where kinds that differ only in wording are one."""
        return _SHARED_CODES.get(self, self.value)

    @property
    def makes_partial(self) -> bool:
        return self in _PARTIAL


_SHARED_CODES = {
    DiagnosticKind.UNFOLLOWED_CALL: "unseen",
    DiagnosticKind.UNREAD_CODE: "header",
    DiagnosticKind.TOY_GPU: "assumed-rule",
}
_PARTIAL = {
    DiagnosticKind.UNCOUNTED_ACCESS,
    DiagnosticKind.VARYING_ADDRESSES,
    DiagnosticKind.UNFOLLOWED_JUMP,
    DiagnosticKind.SEVERAL_READINGS,
    DiagnosticKind.UNSUPPORTED_STATEMENT,
    DiagnosticKind.UNTRACED_POINTER,
    DiagnosticKind.UNFOLLOWED_CALL,
    DiagnosticKind.UNDECIDED_DIRECTIVE,
    DiagnosticKind.UNREAD_CODE,
    DiagnosticKind.UNLAUNCHED_DEFAULT,
}


@dataclass(frozen=True)
class Diagnostic:
    kind: DiagnosticKind
    location: Location | None = None
    reason: UnknownReason | None = None
    params: Mapping[str, object] = field(default_factory=dict)  # what its sentence mentions
