"""A kernel as it was built: from a binary, or from a listing."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

from ..data import table
from ..formats import gpus
from ..frontends.cuda.patches.blockers import Blocked, PatchBlocker
from ..frontends.cuda.patches.search import ArrayFixes
from ..frontends.cuda.source.files import SourceFiles
from ..frontends.cuda.targets import compute_capability, target_for
from ..frontends.sass.advice import TileAdvice, advise
from ..frontends.sass.locations import SourceReader
from ..frontends.sass.machine.launch import Launch
from ..frontends.sass.request import choose_kernel, launch_of
from ..frontends.sass.text.listing import Listing
from ..frontends.sass.toolkit import binaries, programs
from ..frontends.sass.tracing import trace_of
from ..model import Hardware, InputError
from ..trace import Buffer, BufferCost, cost
from .kernel import Basis, KernelAnalysis, Provenance

_LARGEST_LISTING: int = table("kernel")["limits"]["listing"]


class MachineCodeAnalysis(KernelAnalysis):
    """With no source to change, it has advice and no patch."""

    def __init__(self, keys: Mapping[str, Any], files: SourceFiles, launch: Launch, from_example: bool) -> None:
        trace, self._libraries = trace_of(launch, nvidia_gpu(keys), _source_reader(files))
        super().__init__(keys, files, cost(trace), from_example)
        self.launch = launch
        self.provenance = Provenance(Basis.MACHINE_CODE, {"architecture": f"sm_{launch.kernel.architecture}"})
        self._advice = cache(self._advice_for)

    @cached_property
    def fixes(self) -> dict[BufferCost, ArrayFixes]:
        return {buffer: self.without_patch(buffer) for buffer in self.profile.buffers}

    def without_patch(self, buffer: BufferCost) -> ArrayFixes:
        is_beyond_help = buffer.conflicts and not self._advice(buffer)
        return ArrayFixes(blocked=Blocked(PatchBlocker.NO_BETTER_LAYOUT) if is_beyond_help else None)

    @property
    def fixed(self) -> KernelAnalysis:
        return self

    def tile_advice(self, buffer: BufferCost) -> Sequence[TileAdvice]:
        result = self.fixes[buffer]
        is_negligible = result.blocked and result.blocked.blocker is PatchBlocker.NEGLIGIBLE
        return () if result.fixes or result.advice or is_negligible else self._advice(buffer)

    def _advice_for(self, buffer: BufferCost) -> list[TileAdvice]:
        return [*advise(buffer, self.gpu, self._libraries, self.as_declared(buffer))]

    def as_declared(self, buffer: BufferCost) -> Buffer | None:
        return None


def nvidia_gpu(keys: Mapping[str, Any]) -> Hardware:
    """Raises InputError for any other."""
    gpu = target_for(keys.get("gpu", gpus.DEFAULT_GPU)).gpu
    if gpu.isa != "nvidia" or gpu.is_toy:
        raise InputError("binary-gpu", "gpu")
    return gpu


def _source_reader(files: SourceFiles) -> SourceReader:
    """A file below the kernel's folder is named from there, as the reader of source names it."""
    folder = files.path.parent.resolve()

    @cache
    def read(name: str) -> tuple[str, Sequence[str]] | None:
        with suppress(InputError, OSError, ValueError):  # the instruction is then shown in place of the line
            path = Path(os.path.realpath(folder / name))
            name = (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()
            name = files.main if path == files.path.resolve() else name
            return (name, files.lines(name)) if files.read(name) else None
        return None

    return read


def number_in(name: str, text: str) -> int | float:
    """Raises InputError."""
    text = {"true": "1", "false": "0"}.get(text.lower(), text)
    with suppress(ValueError):
        return int(text, 0)
    with suppress(ValueError):
        return float(text.removesuffix("f"))
    raise InputError("binary-number", "let", name, value=text)


def analyse_machine_code(
    keys: Mapping[str, Any], files: SourceFiles, from_example: bool, is_listing: bool
) -> MachineCodeAnalysis:
    """Raises InputError, or OSError."""
    nvidia_gpu(keys)
    capability = compute_capability(keys["gpu"]) if "gpu" in keys else None
    wanted = keys.get("entry"), capability[0] if capability else None
    text = _read_listing(files.path) if is_listing else None
    if text is None:
        disassemble = partial(binaries.disassemble, files.path)
        kernel = choose_kernel(binaries.entries(files.path), *wanted, programs.demangled, disassemble)
    else:
        # An example must open the same on every machine, so it does without a demangler.
        demangle = list if from_example else programs.demangled
        kernel = choose_kernel(Listing(text).kernels, *wanted, demangle, lambda kernel: kernel)
    numbers = {name: number_in(name, value) for name, value in keys.get("let", {}).items()}
    analysis = MachineCodeAnalysis(keys, files, launch_of(kernel, keys.get("block"), [], numbers), from_example)
    if text is not None:
        files.texts[files.main] = text  # so that a page is made again when its listing changes
    return analysis


def _read_listing(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(_LARGEST_LISTING + 1)
    if len(data) > _LARGEST_LISTING:
        raise InputError("sass-size", limit=_LARGEST_LISTING >> 20)
    if b"\0" in data:
        raise InputError("kernel-encoding")
    return data.decode("utf-8", "surrogateescape")
