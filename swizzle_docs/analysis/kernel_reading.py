"""Chooses the reader for a kernel's file.

A tile never imports this, and so never loads a front end. The reader of machine code is slow to load too, so it is
imported where it is used. So is its toolkit, which a browser cannot run.
"""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from ..formats.examples.files import is_inside
from ..formats.examples.kernel import FileKind, kind_of
from ..frontends.cuda.program import Program
from ..frontends.cuda.source.files import SourceFiles
from ..frontends.cuda.targets import target_for
from ..model import InputError, InputErrors, run_all
from .kernel import Announce, Basis, KernelAnalysis, Provenance
from .kernel_source import SourceAnalysis, analyse_source, kernel_request

_PROGRAMS = ("nvcc", "nvdisasm", "cuobjdump")
# Errors under either reader.
_ABOUT_THE_VALUES = ("kernel-unused", "kernel-irreplaceable", "kernel-value", "kernel-array")
# The machine code could not be had. Any other error is about what the user asked, and the source would not help.
_NO_MACHINE_CODE = ("compile-", "program-", "sass-", "binary-damaged")


@dataclass(frozen=True)
class ReaderOptions:
    """How a kernel is to be read, beyond its keys."""

    from_example: bool
    checked_names: Collection[str]  # the values for which a misspelt name is an error
    compiles_if_possible: bool  # where the key `from` does not say
    may_run_programs: bool
    compile_commands: Path | None
    announce: Announce


def source_files(keys: Mapping[str, Any], folder: Path, fenced: bool, flagged_includes: list[str]) -> SourceFiles:
    """An example may read nothing outside its `folder`, but for the folders that the command line adds."""
    flagged = [Path(name) for name in flagged_includes]
    own = [folder / name.replace("\\", "/") for name in keys.get("include", [])]
    for name, path in zip([*flagged_includes, *keys.get("include", [])], [*flagged, *own], strict=True):
        is_outside = fenced and path not in flagged and not is_inside(path, folder)
        if is_outside or not os.path.isdir(path):  # noqa: PTH112 (it never raises)
            raise InputError("kernel-include", "include", name=name, fenced=fenced and path not in flagged)
    path = folder / keys["kernel"].replace("\\", "/")
    return SourceFiles(path, [*flagged, *own], [folder, *flagged] if fenced else None)


def analyse_kernel(keys: Mapping[str, Any], files: SourceFiles, options: ReaderOptions) -> KernelAnalysis:
    """Raises InputErrors."""
    try:
        if files.texts.get(files.main) is None and not files.may_read(files.path):
            raise InputError("kernel-file", "kernel", name=keys["kernel"])
        analysis = _read(keys, files, options)
    except OSError as error:
        raise InputError("unreadable", "kernel", detail=error.strerror) from None
    expected = keys.get("expect", {})
    run_all(
        (("expect", str(line)), partial(analysis.check_expectation, line, expected[line])) for line in expected
    )
    return analysis


def _read(keys: Mapping[str, Any], files: SourceFiles, options: ReaderOptions) -> KernelAnalysis:
    kind = kind_of(files.path) or FileKind.SOURCE
    needs_programs = kind is FileKind.BINARY or (kind is FileKind.SOURCE and keys.get("from") == "compiled")
    if needs_programs and not options.may_run_programs:
        raise InputError("kernel-needs-toolkit", "kernel" if kind is FileKind.BINARY else "from")
    if kind is FileKind.TRITON_SOURCE:
        raise InputError("kernel-triton")
    if kind is FileKind.PTX:
        raise InputError("kernel-ptx")
    if kind is FileKind.SOURCE:
        return _read_source_file(keys, files, options)
    if keys.get("from") == "source":
        raise InputError("kernel-no-source", "from")
    from .kernel_machine_code import analyse_machine_code

    return analyse_machine_code(keys, files, options.from_example, is_listing=kind is FileKind.LISTING)


def _read_source_file(keys: Mapping[str, Any], files: SourceFiles, options: ReaderOptions) -> KernelAnalysis:
    files.read(files.main)
    compiler_flags: Sequence[str] = ()
    if options.compile_commands:
        from ..frontends.sass.toolkit.compile_commands import flags_for

        build = flags_for(files.path, options.compile_commands)
        compiler_flags = build.others
        if build.architecture:
            keys = {"gpu": build.architecture, **keys}
        files = replace(
            files,
            include_folders=[*files.include_folders, *build.include_folders],
            forced_headers=build.forced_headers,
            build_macros=build.macros,
        )
    source = _source_or_problem(keys, files, options)
    if keys.get("from", "compiled" if options.compiles_if_possible else "source") == "source":
        return _fall_back(source, Provenance())
    return _compiled_or_source(keys, files, options, compiler_flags, source)


def _source_or_problem(
    keys: Mapping[str, Any], files: SourceFiles, options: ReaderOptions
) -> SourceAnalysis | InputError:
    """The compiler may well manage what the reader of source cannot."""
    try:
        return analyse_source(keys, files, options.from_example, options.checked_names)
    except InputError as error:
        if error.code in _ABOUT_THE_VALUES:
            raise
        return error


def _compiled_or_source(
    keys: Mapping[str, Any],
    files: SourceFiles,
    options: ReaderOptions,
    compiler_flags: Sequence[str],
    source: SourceAnalysis | InputError,
) -> KernelAnalysis:
    must_compile = keys.get("from") == "compiled"
    if obstacle := _why_not_compile(keys, files):
        if must_compile:
            raise obstacle.error or InputError("compile-not-cuda", "from")
        return _fall_back(source, obstacle)
    from .kernel_compiled import CompiledAnalysis, KernelBuilder

    try:
        builder = KernelBuilder(keys, compiler_flags, options.announce)
        answer = source if isinstance(source, SourceAnalysis) else None
        return CompiledAnalysis(keys, files, builder, answer, options.from_example)
    except InputError as error:
        if must_compile or not error.code.startswith(_NO_MACHINE_CODE):
            raise
        if isinstance(source, InputError):
            raise InputErrors(error, source) from None
        return _fall_back(source, Provenance(Basis.COMPILE_FAILED, error=error))


def _why_not_compile(keys: Mapping[str, Any], files: SourceFiles) -> Provenance | None:
    from ..frontends.sass.toolkit import programs

    gpu = target_for(keys.get("gpu", "nvidia")).gpu
    is_fragment = False
    try:
        program = Program(kernel_request(keys, files))
        gpu = program.target.gpu
        is_fragment = program.unit.is_fragment and "__shared__" in program.unit.words
    except InputError:
        pass
    if gpu.isa != "nvidia" or gpu.is_toy or files.path.suffix.lower() == ".hip":
        return Provenance(Basis.NOT_FOR_NVIDIA)
    if is_fragment:
        return Provenance(Basis.FRAGMENT)
    if missing := next((name for name in _PROGRAMS if programs.find(name) is None), None):
        return Provenance(Basis.NO_COMPILER, {"name": missing}, InputError("no-program", "from", name=missing))
    return None


def _fall_back(source: SourceAnalysis | InputError, provenance: Provenance) -> SourceAnalysis:
    if isinstance(source, InputError):
        raise source
    source.provenance = provenance
    return source
