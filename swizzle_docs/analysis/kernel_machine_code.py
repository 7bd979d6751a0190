"""A kernel as it was built: from a binary, or from a listing.

A browser reads listings but can run no program, so the toolkit is imported where it is used.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

from ..data import table
from ..formats import gpus
from ..frontends.cuda.patches.blockers import Blocked, PatchBlocker
from ..frontends.cuda.patches.search import ArrayFixes
from ..frontends.cuda.source.files import SourceFiles, split_lines
from ..frontends.cuda.targets import compute_capability, target_for
from ..frontends.sass.advice import TileAdvice, advise
from ..frontends.sass.locations import ListingFile, SourceReader
from ..frontends.sass.machine.launch import Launch
from ..frontends.sass.request import choose_kernel, launch_of
from ..frontends.sass.text.listing import Kernel, Listing
from ..frontends.sass.tracing import trace_of
from ..model import Hardware, InputError
from ..trace import Buffer, BufferCost, cost
from .kernel import Basis, KernelAnalysis, Provenance

_LARGEST_LISTING: int = table("kernel")["limits"]["listing"]


class MachineCodeAnalysis(KernelAnalysis):
    """With no source to change, it has advice and no patch."""

    def __init__(
        self,
        keys: Mapping[str, Any],
        files: SourceFiles,
        launch: Launch,
        from_example: bool,
        listing: ListingFile | None = None,
    ) -> None:
        trace, self._libraries = trace_of(launch, nvidia_gpu(keys), _source_reader(files), listing)
        super().__init__(keys, files, cost(trace), from_example)
        self.launch = launch
        kernel = launch.kernel
        architecture = f"sm_{kernel.architecture}" if kernel.architecture else str(kernel.generation)
        self.provenance = Provenance(Basis.MACHINE_CODE, {"architecture": architecture})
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
    @cache
    def read(path: str) -> tuple[str, Sequence[str]] | None:
        with suppress(InputError, OSError, ValueError):  # the instruction is then shown in place of the line
            name = files.find_compiled(path)
            return (name, files.lines(name)) if name else None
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
    architecture = capability[0] if capability else None
    if not is_listing:
        kernel = _kernel_of_binary(files.path, keys.get("entry"), architecture)
        return MachineCodeAnalysis(keys, files, _launch(kernel, keys), from_example)
    text = _listing_text(files)
    # An example must open the same on every machine, so it does without a demangler.
    demangle = list if from_example else _demangled
    try:
        kernels = Listing(text, architecture).kernels
        kernel = choose_kernel(kernels, keys.get("entry"), architecture, demangle, lambda kernel: kernel)
        listing = ListingFile(files.main, split_lines(text))
        analysis = MachineCodeAnalysis(keys, files, _launch(kernel, keys), from_example, listing)
    except InputError as error:
        if "line" in error.params:
            error.params.setdefault("file", files.main)
        raise
    files.texts[files.main] = text  # so that a page is made again when its listing changes
    return analysis


def _launch(kernel: Kernel, keys: Mapping[str, Any]) -> Launch:
    numbers = {name: number_in(name, value) for name, value in keys.get("let", {}).items()}
    return launch_of(kernel, keys.get("block"), [], numbers)


def _kernel_of_binary(path: Path, entry: str | None, architecture: int | None) -> Kernel:
    from ..frontends.sass.toolkit import binaries

    disassemble = partial(binaries.disassemble, path)
    return choose_kernel(binaries.entries(path), entry, architecture, _demangled, disassemble)


def _demangled(symbols: list[str]) -> list[str]:
    from ..frontends.sass.toolkit import programs

    return programs.demangled(symbols)


def _listing_text(files: SourceFiles) -> str:
    """A listing may be far larger than a source file, so `files` does not load it."""
    text = files.texts.get(files.main)
    if text is None:
        with files.path.open("rb") as file:
            data = file.read(_LARGEST_LISTING + 1)
        text, size = data.decode("utf-8", "surrogateescape"), len(data)
    else:
        size = len(text)
    if size > _LARGEST_LISTING:
        raise InputError("sass-size", limit=_LARGEST_LISTING >> 20)
    if "\0" in text:
        raise InputError("kernel-encoding")
    return text
