"""One thread block in the middle of a run: which threads are active, what is in scope, and where it has got to."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from ....model import Hardware
from ....model.basics import Bools
from ....trace import DiagnosticKind, UnknownReason
from ..source.files import LIMITS
from ..source.syntax import Node, Unsupported
from . import memory
from .events import Marker
from .memory import SharedArray, Slots, Variable
from .recorder import CallPath, Recorder
from .scope import Function, Scope
from .types import DATA, UNSUPPORTED, Type
from .values import LValue, Value, threads_of

PRELUDE = "<prelude>"  # the file of the library functions that are written in C++
Handler = Callable[["InterpreterState", Node], Any]
Journal = dict[Variable, Slots]  # what each variable held before it was changed


class Context(Enum):
    """Where the code that is being evaluated stands."""

    NAMESPACE = auto()  # or in a struct: outside any function
    HOST_FUNCTION = auto()
    DEVICE_FUNCTION = auto()


class Jump(Enum):
    BREAK = "break"
    CONTINUE = "continue"
    RETURN = "return"


@dataclass
class JumpTarget:
    """The threads that have left a loop, one trip of it, or a function."""

    first_journal: int  # the index of the one that began with this code
    written: dict[Variable, set[int]] = field(default_factory=dict)  # offsets, by the time of any uncertain jump
    mask: int = 0
    is_ambiguous: bool = False  # whether some left in two places, after a branch that could not be decided
    value: Value | None = None  # what a function returns
    type: Type | None = None

    def arrive(self, mask: int) -> None:
        self.is_ambiguous |= bool(self.mask & mask)
        self.mask |= mask


class InterpreterState:
    def __init__(self, handlers: Mapping[str, Handler], gpu: Hardware, user_values: Mapping[str, Node]) -> None:
        self._handlers = handlers
        self.gpu = gpu
        self.recorder = Recorder(gpu.lanes)
        self.shared_arrays: dict[object, SharedArray] = {}
        self.callees: dict[Node, dict[Function, None]] = {}  # what each call has called
        # Expressions that were copied for a reference whose address is then taken. C++ may not have copied them.
        self.addressed_copies: set[Node] = set()
        # Types here have no const or volatile. These may have lost one on their way to a template's parameter.
        self.maybe_qualified_types: set[Type] = set()
        self.specialized_elsewhere: set[str] = set()  # templates, outside their own namespace or struct
        self.aligned_elsewhere: set[str] = set()  # structs, by a forward declaration
        self.undeclared_names: dict[Node, None] = {}  # in expressions, in the order in which they were met

        self.user_values = user_values
        self.wanted_values: set[str] = set()  # the names for which one was looked for
        self.overriding_values: set[str] = set()  # those that took the place of the source's own definition
        self.irreplaceable_values: set[str] = set()  # those that met a definition whose place they cannot take
        self.kernel_parameters: set[str] = set()  # without its template's
        self.host_parameters: list[Node] = []  # those of a launching function that took a user's value
        self.arguments_are_unknown = False  # whether the run stands for every block and any arguments

        self.library = Scope()
        self.globals = Scope(self.library)
        self.scope = self.globals
        self.context = Context.NAMESPACE
        self.call_path: CallPath = ()
        self.jump_targets: dict[Jump, JumpTarget] = {}

        self.thread_count = 1
        self.all_threads = 1
        self.mask = 1  # the active threads
        self.mask_is_exact = True  # false once it holds threads that only might be active
        self.last_undecided_jump: UnknownReason = DATA
        self.journals = [Journal()]  # innermost last

        self.rolled_loops = 0  # how many of the loops that are running have counters that are no constants

        self.steps = 0
        self.replayed_steps = 0  # that loops would have taken, had they been run again
        self.step_limit = LIMITS["work"]
        self.loop_memos: dict[Node, dict[object, Any]] = {}
        self.arithmetic_memos: dict[Node, tuple[list[object], int, Value]] = {}  # its inputs, mask and result
        self.visited_inactive: set[object] = set()  # the statements that were gone through with no thread

    @property
    def active_threads(self) -> Bools:
        return threads_of(self.mask, self.thread_count)

    def evaluate(self, node: Node) -> Any:
        """An expression gives a Value or an LValue. Raises Unsupported."""
        self.steps += 1
        if (handler := self._handlers.get(node.kind)) is None:
            raise Unsupported
        return handler(self, node)

    def path_to(self, node: Node) -> CallPath:
        """The calls that lead to a node, and then the node. What the prelude does is put down to its caller."""
        path = (*self.call_path, node)
        if node.location.file == PRELUDE:
            return tuple(each for each in path if each.location.file != PRELUDE) or path
        return path

    def remark(self, node: Node, kind: DiagnosticKind, reason: UnknownReason) -> None:
        if self.mask:
            self.recorder.remarks.setdefault((self.path_to(node)[-1], kind), reason)

    def mark(self, marker: Marker) -> None:
        if self.mask:
            self.recorder.mark(marker)

    def place_of(self, node: Node) -> dict[str, Any]:
        """The facts that put a InputError at a node."""
        location = self.path_to(node)[-1].location
        return {"file": location.file, "line": location.line}

    @contextmanager
    def inside(self, scope: Scope) -> Iterator[None]:
        outer, self.scope = self.scope, scope
        try:
            yield
        finally:
            self.scope = outer

    @contextmanager
    def with_mask(self, mask: int) -> Iterator[None]:
        outer, self.mask = self.mask, mask
        try:
            yield
        finally:
            self.mask = outer

    @contextmanager
    def at_compile_time(self, scope: Scope | None = None) -> Iterator[None]:
        """A constant is worked out with every thread, even where none is active."""
        with self.inside(scope or self.scope), self.with_mask(self.all_threads):
            yield

    @contextmanager
    def in_context(self, context: Context, call_path: CallPath) -> Iterator[None]:
        outer = self.context, self.call_path
        self.context, self.call_path = context, call_path
        try:
            yield
        finally:
            self.context, self.call_path = outer

    @contextmanager
    def journaling(self) -> Iterator[Journal]:
        """Yields the variables that the code inside changes, with what they held before."""
        self.journals.append(Journal())
        try:
            yield self.journals[-1]
        finally:
            for variable, slots in self.journals.pop().items():
                self.journals[-1].setdefault(variable, slots)

    def update(self, variable: Variable, slots: Slots) -> None:
        self.steps += len(slots) >> 4
        self.journals[-1].setdefault(variable, variable.slots)
        variable.slots = memory.forget(slots, UNSUPPORTED) if variable.has_unfollowed_alias else slots

    def new_variable(self, value: Value, is_constant: bool = False, initializer: Node | None = None) -> LValue:
        variable = Variable(memory.slots_of(value), self.mask, is_constant, initializer, created_at=self.steps)
        return LValue(value.type, 0, (variable,))

    def materialize(self, value: Value) -> LValue:
        """The object itself, or a temporary that holds the value."""
        return value if isinstance(value, LValue) else self.new_variable(value)
