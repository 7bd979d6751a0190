"""A source file, counted from what the compiler makes of it. Each patch is compiled and counted too."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..frontends.cuda.interface import KernelInterface
from ..frontends.cuda.patches.blockers import Blocked, PatchBlocker
from ..frontends.cuda.patches.search import ArrayFixes, KernelFix
from ..frontends.cuda.program import Program
from ..frontends.cuda.source.files import FACTS, SourceFiles
from ..frontends.cuda.targets import compute_capability
from ..frontends.sass.machine.launch import ArgumentField, Launch, constant_fields, constant_variables
from ..frontends.sass.request import GRID_NAMES, choose_kernel, is_positional, launch_of
from ..frontends.sass.text.listing import Kernel
from ..frontends.sass.text.mangling import plain_name
from ..frontends.sass.toolkit import binaries, programs
from ..frontends.sass.toolkit.compiler import Compilation, compile_to_cubin
from ..model import InputError
from ..trace import Buffer, BufferCost, Diagnostic, DiagnosticKind
from ..trace.layouts import Outcome
from .kernel import Announce, Basis, Emitted, Provenance
from .kernel_machine_code import MachineCodeAnalysis, number_in
from .kernel_source import SourceAnalysis, kernel_request


class KernelBuilder:
    """Compiles the kernel that the user means, from its own text or from a patched one."""

    def __init__(self, keys: Mapping[str, Any], flags: Sequence[str], announce: Announce) -> None:
        self._keys = keys
        self._flags = flags
        self._announce = announce
        capability = compute_capability(keys["gpu"]) if "gpu" in keys else None
        number, suffix = capability or (FACTS["usual_architecture"], "")
        self.architecture = f"sm_{number}{suffix}"
        self.compiler_version = ""
        self.applied_names: set[str] = set()  # of the user's values, those that reached the compiler or the launch
        # The source knows a kernel by its plain name. What follows that, as in gemm<128, picks one instance.
        self._entry: str | None = keys.get("entry")
        self._plain_entry = self._entry and re.split(r"[<(]", self._entry)[0]

    def launch(self, files: SourceFiles, is_patched: bool = False) -> Launch:
        """Raises InputError."""
        interface = self._interface(files)
        kernel = self._kernel(self._compilation(files, interface, is_patched), interface, is_patched)
        fields = [*_named_fields(interface, kernel)] if interface else []
        constants = [*_named_constants(interface, kernel)] if interface else constant_fields(kernel)
        settable = {*GRID_NAMES, *(field.name for field in [*fields, *constants])}
        numbers = {}
        for name, text in self._keys.get("let", {}).items():
            if name in settable or is_positional(name):
                number = interface.number(name) if interface else None
                numbers[name] = number_in(name, text) if number is None else number
        block = self._keys.get("block") or (interface.block if interface else None)
        self.applied_names = {*numbers, *(interface.applied_names if interface else self._keys.get("let", {}))}
        return launch_of(kernel, block, fields, numbers, constants)

    def _interface(self, files: SourceFiles) -> KernelInterface | None:
        """None where only the compiler can find the kernel, as when a library's header defines it."""
        try:
            return KernelInterface(Program(replace(kernel_request(self._keys, files), entry=self._plain_entry)))
        except InputError as error:
            if error.code == "kernel-entry" and self._keys.get("let"):
                raise  # what a value means depends on the kernel, whose parameter it may be
            return None

    def _compilation(self, files: SourceFiles, interface: KernelInterface | None, is_patched: bool) -> Compilation:
        values = self._keys.get("let", {})
        macros = interface.macros if interface else {name: values[name] for name in values if name.isidentifier()}
        if "__CUDA_ARCH__" in macros:  # which the compiler sets for itself
            raise InputError("compile-replace", name="__CUDA_ARCH__")
        if interface and interface.hidden_from_conditions:
            raise InputError("compile-replace", name=interface.hidden_from_conditions[0])
        changed = interface.texts_with_values() if interface else {}
        texts = {}
        if changed or is_patched:  # all are copied, so that each copy includes the others
            texts = {name: text for name, text in files.texts.items() if text} | changed
        folder = files.path.parent.resolve()
        return Compilation(
            folder / files.main,
            self.architecture,
            [folder.resolve() for folder in files.include_folders],
            {name: text for name, text in macros.items() if not is_positional(name)},
            kernel_request(self._keys, files).build_macros,
            files.forced_headers,
            self._flags,
            {Path(os.path.normpath(folder / name)): text for name, text in texts.items()},
            headers_found=sorted(name for name, text in files.texts.items() if text is not None),
        )

    def _kernel(self, compilation: Compilation, interface: KernelInterface | None, is_patched: bool) -> Kernel:
        """A template that the file instantiates is taken as it stands. Otherwise it is instantiated here."""
        with TemporaryDirectory() as folder:
            cubin = Path(folder, "kernel.cubin")
            entries: Sequence[binaries.BinaryEntry] = []
            names_an_instance = self._entry != self._plain_entry
            if interface is None or names_an_instance or interface.is_instantiated_by_the_file:
                entries = self._entries(compilation, cubin, is_patched)
            if interface:
                entries = [entry for entry in entries if _is_instance_of(entry.symbol, interface.name)]
            if interface and not entries:
                entries = self._entries(replace(compilation, instance=interface.instance()), cubin, is_patched)
            if not entries:
                raise InputError("compile-no-kernel")
            wanted = self._entry if interface is None or names_an_instance else None
            return choose_kernel(entries, wanted, None, programs.demangled, partial(binaries.disassemble, cubin))

    def _entries(self, compilation: Compilation, cubin: Path, is_patched: bool) -> list[binaries.BinaryEntry]:
        compiled = compile_to_cubin(compilation, lambda: self._announce(self.architecture, is_patched))
        self.compiler_version = compiled.version
        cubin.write_bytes(compiled.cubin)
        return [entry for entry in binaries.entries(cubin) if compiled.symbol in (None, entry.symbol)]


def _is_instance_of(symbol: str, name: str) -> bool:
    """The symbol also names the inline namespaces, which the source may leave out."""
    parts = iter(plain_name(symbol).split("::"))
    return all(part in parts for part in name.split("::")) and next(parts, None) is None


def _named_fields(interface: KernelInterface, kernel: Kernel) -> Iterator[ArgumentField]:
    """The binary says where each parameter is, and the source what is in it."""
    if len(interface.parameters) != len(kernel.parameters or ()):
        return
    for described, (offset, size) in zip(interface.parameters, kernel.parameters or (), strict=True):
        if described.size is None and size <= 8:
            yield ArgumentField(described.name, offset, size)
        elif described.size == size:
            yield from (
                ArgumentField(scalar.name, offset + scalar.offset, scalar.size, scalar.is_float)
                for scalar in described.scalars
            )


def _named_constants(interface: KernelInterface, kernel: Kernel) -> Iterator[ArgumentField]:
    for variable in constant_variables(kernel):
        scalars = interface.constant_scalars(variable.name, variable.size)
        yield from (
            ArgumentField(scalar.name, variable.offset + scalar.offset, scalar.size, scalar.is_float)
            for scalar in scalars
        )
        if not scalars and variable in constant_fields(kernel):
            yield variable


class CompiledAnalysis(MachineCodeAnalysis):
    """`source` is the other reader's answer, if it has one. It writes the patches, which are judged here."""

    def __init__(
        self,
        keys: Mapping[str, Any],
        files: SourceFiles,
        builder: KernelBuilder,
        source: SourceAnalysis | None,
        from_example: bool,
        is_patched: bool = False,
    ) -> None:
        super().__init__(keys, files, builder.launch(files, is_patched), from_example)
        self._builder = builder
        self._source = source
        self._patched: dict[str, CompiledAnalysis] = {}
        compiler = {"version": builder.compiler_version, "architecture": builder.architecture}
        self.provenance = Provenance(Basis.COMPILED, compiler)
        for name in keys.get("let", {}):
            if name in builder.applied_names:
                continue
            if source and name in source.replaced_names:
                raise InputError("compile-replace", name=name)
            params = {"name": name, "nearest": None, "is_in_source": True}
            self.remarks.append(Diagnostic(DiagnosticKind.UNUSED_VALUE, None, None, params))
        if source and self.profile.partial and _has_seen_everything(source):
            self.remarks.append(Diagnostic(DiagnosticKind.COMPLETE_FROM_SOURCE))

    def _with(self, fixes: Sequence[KernelFix]) -> "CompiledAnalysis":
        """Raises InputError."""
        text = self.patched_text(fixes)
        if text not in self._patched:
            files = self.files.with_main(text)
            self._patched[text] = CompiledAnalysis(self.keys, files, self._builder, None, self.from_example, True)
        return self._patched[text]

    @property
    def fixed(self) -> "CompiledAnalysis":
        return self._with(self.best_fixes)

    @cached_property
    def fixes(self) -> dict[BufferCost, ArrayFixes]:
        results = {buffer: self._fixes_for(buffer) for buffer in self.profile.buffers}
        best = {buffer: result.fixes[0] for buffer, result in results.items() if result.fixes}
        kept: list[KernelFix] = []
        for buffer, fix in best.items():  # they are exported together, so each must gain beside the others
            if self._gains([*kept, fix], kept):
                kept.append(fix)
            else:
                results[buffer] = ArrayFixes(blocked=self._why_dropped([[*kept, fix]]))
        return results

    def _fixes_for(self, buffer: BufferCost) -> ArrayFixes:
        in_source = _namesake(buffer, self._source.profile.buffers) if self._source and buffer.conflicts else None
        if not (self._source and in_source and in_source.conflicts):
            return self.without_patch(buffer)
        offered = self._source.fixes[in_source]
        kept = [fix for source_fix in offered.fixes if (fix := self._as_compiled(buffer, source_fix))]
        if offered.fixes and not kept:
            return ArrayFixes(blocked=self._why_dropped([[fix] for fix in offered.fixes]))
        kept.sort(key=lambda fix: fix.outcome.total)
        # The source's advice uses the user's own names, but its numbers hold only where both readers agree.
        has_same_counts = in_source.total == buffer.total and in_source.conflicts == buffer.conflicts
        agrees = has_same_counts and in_source.all_counted
        advice = offered.advice if agrees else None
        if advice and kept and kept[0].outcome.total <= advice.outcome.total:
            advice = None
        if kept or advice or agrees:
            return ArrayFixes(kept, advice, offered.blocked if advice or not kept else None)
        return self.without_patch(buffer)

    def _gains(self, fixes: Sequence[KernelFix], others: Sequence[KernelFix]) -> bool:
        with suppress(InputError):
            before = self._with(others).profile if others else self.profile
            after = self._with(fixes).profile
            has_become_partial = after.partial and not before.partial
            return after.total < before.total and not has_become_partial
        return False

    def _why_dropped(self, attempts: Sequence[Sequence[KernelFix]]) -> Blocked:
        """For patches of which none gains. Each attempt is a set of them that was applied together."""
        for fixes in attempts:
            try:
                after = self._with(fixes).profile
            except InputError as error:
                if error.code == "compile-failed":
                    return Blocked(PatchBlocker.NOT_COMPILED, name=str(error.params["detail"]))
                return Blocked(PatchBlocker.NOT_CONFIRMED)
            if after.partial and not self.profile.partial:
                return Blocked(PatchBlocker.NOT_CONFIRMED)
        return Blocked(PatchBlocker.NO_GAIN_COMPILED)

    def _as_compiled(self, buffer: BufferCost, fix: KernelFix) -> KernelFix | None:
        """With the compiler's counts. None if it gains nothing there."""
        after = _namesake(buffer, self._with([fix]).profile.buffers) if self._gains([fix], []) else None
        if after is None or after.total >= buffer.total:
            return None
        return fix._replace(outcome=Outcome(after.total, after.conflicts), extra_instructions=0)

    def emitted_before_and_after(self, buffer: BufferCost, fix: KernelFix) -> tuple[Emitted, Emitted]:
        patched = self._with([fix])
        return self._emitted(buffer), patched._emitted(_namesake(buffer, patched.profile.buffers) or buffer)

    def _emitted(self, buffer: BufferCost) -> Emitted:
        instructions: Counter[str] = Counter()
        for site_cost in buffer.sites:
            instructions[str(site_cost.site.instruction)] += site_cost.warps.instructions if site_cost.warps else 0
        return Emitted(+instructions, self.launch.kernel.register_count)

    def as_declared(self, buffer: BufferCost) -> Buffer | None:
        in_source = _namesake(buffer, self._source.profile.buffers) if self._source else None
        return in_source.buffer if in_source else None


def _has_seen_everything(source: SourceAnalysis) -> bool:
    """A library's function, which the reader of source does not see, may have shared memory of its own."""
    kinds = {diagnostic.kind for diagnostic in source.profile.diagnostics}
    return not source.profile.partial and DiagnosticKind.UNSEEN_FUNCTION not in kinds


def _namesake(buffer: BufferCost, others: Sequence[BufferCost]) -> BufferCost | None:
    """None where the name is not that of exactly one."""
    namesakes = [other for other in others if other.buffer.name == buffer.buffer.name]
    return namesakes[0] if len(namesakes) == 1 else None
