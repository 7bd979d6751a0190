"""A kernel that was pasted into the site. It is read as the command line reads it, with no disk or program."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from ..data import table
from ..formats.examples.kernel import FileKind
from ..formats.examples.keys import read_section
from ..frontends.cuda.program import PreprocessedFile
from ..frontends.cuda.source.files import SourceFiles
from ..frontends.cuda.source.pasted_files import PastedFiles
from ..frontends.sass.text.listing import Listing, is_listing
from ..model import InputError, InputErrors
from .kernel import Basis, KernelAnalysis
from .kernel_source import analyse_source, kernel_request

_KEYS = ("entry", "block", "let", "gpu")
_UNNAMED = "kernel"
# Pasted text has no suffix by which to tell these from CUDA.
_PTX = re.compile(r"^\.version \d", re.MULTILINE)
_TRITON = re.compile(r"^@(triton|gluon)\.jit\b", re.MULTILINE)


class KernelChoice(NamedTuple):
    entry: str  # as the key takes it
    name: str


@dataclass
class PastedKernel:
    """It has either an analysis or errors. The rest is filled in as far as the reading came."""

    files: SourceFiles
    is_listing: bool
    keys: Mapping[str, Any] = field(default_factory=dict)
    kernels: list[KernelChoice] = field(default_factory=list)
    analysis: KernelAnalysis | None = None
    errors: tuple[InputError, ...] = ()


def read_pasted(draft: Mapping[str, Any]) -> PastedKernel:
    """Takes a draft of the kernel page: see web/kernel/draft.js."""
    source = draft["source"]
    is_machine_code = is_listing(source)
    name = _file_name(draft.get("file", ""), FileKind.LISTING if is_machine_code else FileKind.SOURCE)
    files = PastedFiles(Path(name), given={**draft.get("headers", {}), name: source})
    pasted = PastedKernel(files, is_machine_code)
    try:
        _read(pasted, {key: draft[key] for key in _KEYS if key in draft})
    except InputErrors as group:
        pasted.errors = group.errors
    return pasted


def as_pasted(analysis: KernelAnalysis) -> PastedKernel:
    """An example's kernel, as if its draft had been read."""
    is_machine_code = analysis.provenance.basis is Basis.MACHINE_CODE
    pasted = PastedKernel(analysis.files, is_machine_code, analysis.keys, analysis=analysis)
    pasted.kernels = _kernels_in(pasted)
    return pasted


def _file_name(given: str, kind: FileKind) -> str:
    """The name under which the command line would read the text as this kind."""
    path = PureWindowsPath(given)  # which takes either slash
    suffixes: list[str] = table("kernel")["suffixes"][kind]
    if not path.name.isprintable() or not path.stem.strip("."):
        return _UNNAMED + suffixes[0]
    return path.name if path.suffix.lower() in suffixes else path.stem + suffixes[0]


def _read(pasted: PastedKernel, written_keys: dict[str, Any]) -> None:
    """Raises InputErrors."""
    files = pasted.files
    text = files.text(files.main)
    if not pasted.is_listing and _PTX.search(text) and "__global__" not in text:
        raise InputError("kernel-ptx")
    if not pasted.is_listing and _TRITON.search(text):
        raise InputError("kernel-triton")
    try:
        pasted.keys = read_section({"kernel": files.main, **written_keys}, "kernel")
    except InputErrors:
        with suppress(InputError):  # a half-typed field must not take the menu of kernels away
            pasted.kernels = _kernels_in(pasted)
        raise
    pasted.kernels = _kernels_in(pasted)
    if len(pasted.kernels) <= 1:  # there is no menu then, in which to undo an earlier choice
        pasted.keys = {key: value for key, value in pasted.keys.items() if key != "entry"}
    if pasted.is_listing:
        from .kernel_machine_code import analyse_machine_code  # slow to import

        pasted.analysis = analyse_machine_code(pasted.keys, files, from_example=True, is_listing=True)
    else:
        pasted.analysis = analyse_source(pasted.keys, files, False, checked_names=pasted.keys.get("let", ()))


def _kernels_in(pasted: PastedKernel) -> list[KernelChoice]:
    """Raises InputError."""
    files = pasted.files
    if not pasted.is_listing:
        names = PreprocessedFile(kernel_request(pasted.keys, files)).kernel_names
        return [KernelChoice(name, name) for name in names]
    names_by_symbol = {kernel.symbol: kernel.name for kernel in Listing(files.text(files.main)).kernels}
    all_names = [*names_by_symbol.values()]
    return [
        KernelChoice(symbol, name if all_names.count(name) == 1 else symbol)  # a template's instances share one
        for symbol, name in names_by_symbol.items()
    ]
