"""From what the user asks about, to one kernel and its launch."""

import re
import struct
from collections.abc import Callable, Mapping, Sequence
from math import prod
from typing import Protocol, TypeVar

from ...data import LIMITS, table
from ...formats.names import nearest
from ...model import InputError
from .machine.launch import ArgumentField, Launch, constant_fields, positional_fields
from .text.listing import Kernel
from .text.mangling import plain_name

Demangler = Callable[[list[str]], list[str]]
GRID_NAMES = [f"{vector}.{axis}" for vector in ("blockIdx", "gridDim") for axis in "xyz"]
_POSITIONAL = re.compile(r"arg\d+(\.at\d+)?")
_NUMBERED_COPY = re.compile(r"(.*)#(\d+)")  # a lambda's demangled name has a # inside it
_USUAL_ARCHITECTURE: int = table("kernel")["usual_architecture"]
_MOST_NAMES_SHOWN = 5000


class KernelCandidate(Protocol):
    @property
    def symbol(self) -> str: ...
    @property
    def stated_architecture(self) -> int | None: ...


_Candidate = TypeVar("_Candidate", bound=KernelCandidate)


def is_positional(name: str) -> bool:
    return bool(_POSITIONAL.fullmatch(name))


def choose_kernel(
    candidates: Sequence[_Candidate],
    wanted: str | None,
    architecture: int | None,
    demangle: Demangler,
    load: Callable[[_Candidate], Kernel],
) -> Kernel:
    """`wanted` is a whole name or a unique part of one, and may end in a copy's number. Raises InputError."""
    if not candidates:
        raise InputError("binary-foreign")
    numbered = _NUMBERED_COPY.fullmatch(wanted or "")
    name, number = numbered.groups() if numbered else (wanted or "", "")
    symbols = [*dict.fromkeys(each.symbol for each in candidates)]
    if name not in symbols and (name or len(symbols) > 1):
        name = _chosen_symbol(dict(zip(symbols, demangle(symbols), strict=True)), name)
    builds = [each for each in candidates if each.symbol == (name or symbols[0])]
    chosen = _built_for(builds, architecture).stated_architecture
    return _chosen_copy([load(each) for each in builds if each.stated_architecture == chosen], number)


def _chosen_copy(kernels: Sequence[Kernel], number: str) -> Kernel:
    """Each of a library's files may have its own static kernel of one name."""
    distinct = {tuple(each.text for each in kernel.code.instructions): kernel for kernel in kernels}
    numbered = {str(index): kernel for index, kernel in enumerate(distinct.values(), 1)}
    if kernel := numbered.get(number or ("1" if len(numbered) == 1 else "")):
        return kernel
    raise InputError("binary-copies", "entry", count=len(numbered), name=kernels[0].symbol)


def _chosen_symbol(names: Mapping[str, str], wanted: str | None) -> str:
    def squeezed(text: str) -> str:
        """Demanglers differ in their spaces, and in writing 128 as (int)128."""
        return re.sub(r"\s|\((?:unsigned )?(?:int|bool|long)\)(?=-?\d)", "", text)

    part = squeezed(wanted or "")
    matching = [symbol for symbol in names if f"::{plain_name(symbol)}".endswith(f"::{wanted}")]
    matching = matching or [symbol for symbol, name in names.items() if part in squeezed(name) or part in symbol]
    if len(matching) == 1:
        return matching[0]
    shown = "".join(f"\n  {names[symbol]}" for symbol in (matching or [*names])[:_MOST_NAMES_SHOWN])
    if matching:
        raise InputError("binary-entry", "entry", count=len(matching), value=wanted, choices=shown)
    raise InputError("binary-no-entry", "entry", value=wanted, choices=shown)


def _built_for(builds: Sequence[_Candidate], architecture: int | None) -> _Candidate:
    """A GPU runs the newest code of its own generation that is no newer than itself."""
    newest_first = sorted(builds, key=lambda each: -(each.stated_architecture or 0))
    wanted = architecture or _USUAL_ARCHITECTURE
    for build in newest_first:
        stated = build.stated_architecture or wanted
        if stated <= wanted and stated // 10 == wanted // 10:
            return build
    if architecture is None:
        return newest_first[0]
    choices = ", ".join(dict.fromkeys(f"sm_{each.stated_architecture}" for each in newest_first))
    raise InputError("binary-architecture", "gpu", architecture=architecture, choices=choices)


def launch_of(
    kernel: Kernel,
    block: Sequence[int] | None,
    named: Sequence[ArgumentField],
    numbers: Mapping[str, int | float],
    constants: Sequence[ArgumentField] | None = None,
) -> Launch:
    """`named` and `constants` are the arguments and __constant__ scalars, as a source has them.

    Raises InputError.
    """
    constants = constant_fields(kernel) if constants is None else constants
    fields = [*named, *positional_fields(kernel)]
    by_name = {field.name: field for field in [*constants, *fields]}
    by_name |= {name: ArgumentField(name, 0, 4) for name in GRID_NAMES}
    given = {}
    for name, number in numbers.items():
        if name not in by_name:
            count = len(kernel.parameters or ())
            raise InputError("binary-value", "let", name, name=name, nearest=nearest(name, by_name), count=count)
        given[name] = _bits(number, by_name[name])
    return Launch(kernel, _block_of(kernel, block), fields, constants, given)


def _bits(number: int | float, field: ArgumentField) -> int:
    is_float = field.is_float or isinstance(number, float)
    try:
        if is_float:
            return int.from_bytes(struct.pack({2: "<e", 4: "<f", 8: "<d"}[field.size], number), "little")
        return int.from_bytes(int(number).to_bytes(field.size, "little", signed=number < 0), "little")
    except (OverflowError, KeyError):
        raise InputError("binary-range", "let", field.name, value=number, size=field.size) from None


def _block_of(kernel: Kernel, given: Sequence[int] | None) -> tuple[int, ...]:
    required, largest = kernel.required_block, kernel.largest_block
    block = (*given, 1, 1)[:3] if given else required
    if block is None or not 0 < prod(block) <= LIMITS["threads"]:
        raise InputError("binary-block", "block", most=largest and prod(largest))
    if required and block != required:
        raise InputError("binary-other-block", "block", block=",".join(map(str, required)))
    if largest and prod(block) > prod(largest):
        raise InputError("binary-large-block", "block", most=prod(largest))
    return block
