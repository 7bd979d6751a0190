"""An analysis from a file, its bytes or a mapping. Each raises ExampleError, with the lines of the faults."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from ..engine import Problem, Refusal
from ..engine.solve.triples import Progress
from ..spec.example import read_example
from ..spec.files import ExampleError, Fault, fault, read_bytes, refused
from ..spec.kernel import kind_of, names_a_kernel
from ..spec.keys import section
from ..spec.punctuation import mend_yaml, quote_attributes
from ..spec.text import Document, decode, parse
from . import Analysis, analyse

if TYPE_CHECKING:
    from .kernel import KernelAnalysis

Loaded: TypeAlias = "Analysis | KernelAnalysis"


class KernelOptions(NamedTuple):
    """What a command adds to a kernel's example."""

    flags: Mapping[str, Any] = {}  # keys that go before the example's own
    are_required: bool = True  # whether it is an error to give flags for a tile
    defers_budget: bool = False  # whether the caller checks `max_conflicts` itself, or not at all
    compiles_if_possible: bool = False  # a source file that no example names
    may_run_programs: bool = True  # the compiler and the disassembler
    compile_commands: Path | None = None
    announce_compiling: Callable[[str, bool], None] = lambda architecture, is_patched: None


_NO_OPTIONS = KernelOptions()


def from_path(path: Path, progress: Progress | None = None, options: KernelOptions = _NO_OPTIONS) -> Loaded:
    data = read_bytes(path)
    if kind_of(path):
        return _kernel(Document({"kernel": path.name}), str(path), path.parent, options, False)
    return from_bytes(data, str(path), progress, options=options)


def from_bytes(
    data: bytes,
    file: str,
    progress: Progress | None = None,
    folder: Path | None = None,
    options: KernelOptions = _NO_OPTIONS,
) -> Loaded:
    """`folder` is where the file is, if its name does not say."""
    try:
        text = decode(data)
    except Problem as problem:
        raise refused(file, Document(), [problem]) from None
    errors = []
    # Mending must never spoil a file that is good as it is.
    for attempt in dict.fromkeys(map(quote_attributes, [mend_yaml(text), text])):
        try:
            if names_a_kernel((document := parse(attempt)).data):
                return _kernel(document, file, folder or Path(file).parent, options, True)
            if (options.flags or options.compile_commands) and options.are_required:
                raise Problem("kernel-flags")
            return _tile(document, file, progress)
        except Problem as problem:
            errors.append(refused(file, Document(), [problem]))
        except ExampleError as error:
            errors.append(error)
    raise errors[0]


def from_data(data: Mapping[str, object], file: str = "<example>") -> Analysis:
    return _tile(Document(data), file, None)


def from_mapping(data: Mapping[str, object], file: str) -> Loaded:
    """A caller's own mapping may name a kernel anywhere."""
    return (
        _kernel(Document(data), file, Path(), _NO_OPTIONS, False)
        if names_a_kernel(data)
        else from_data(data, file)
    )


def tile_of(loaded: Loaded) -> Analysis:
    if not isinstance(loaded, Analysis):
        raise Problem("kernel-not-tile")
    return loaded


def _tile(document: Document, file: str, progress: Progress | None) -> Analysis:
    try:
        analysis = analyse(read_example(document.data), progress)
    except Refusal as refusal:
        raise refused(file, document, [*document.problems, *refusal.problems]) from None
    if document.problems:
        raise refused(file, document, document.problems)
    analysis.document = document
    return analysis


def located(loaded: Loaded, file: object, problem: Problem) -> ExampleError:
    """For a fault that shows only later, as in an export."""
    return ExampleError(fault(file, problem, loaded.document.line(problem)))


def _kernel(
    document: Document, file: str, folder: Path, options: KernelOptions, is_stored: bool
) -> "KernelAnalysis":
    """A stored example reads nothing outside its folder, and still opens if it gives a value that finds no use."""
    from .kernel_reading import ReaderOptions, analyse_kernel, source_files

    try:
        own = section(document.data, "kernel")
        flags = section({"kernel": file, **options.flags}, "kernel")
        keys = own | flags | {"kernel": own["kernel"], "let": own.get("let", {}) | flags.get("let", {})}
        if not document.problems:
            files = source_files(own, folder, is_stored, flags.get("include", []))
            reader_options = ReaderOptions(
                from_example=is_stored,
                checked_names=(flags if is_stored else keys).get("let", ()),
                compiles_if_possible=options.compiles_if_possible and not is_stored,
                may_run_programs=options.may_run_programs,
                compile_commands=options.compile_commands,
                announce=options.announce_compiling,
            )
            analysis = analyse_kernel(keys, files, reader_options)
            analysis.document = document
            if not options.defers_budget:
                analysis.check_budget()
            return analysis
    except Refusal as refusal:
        if any("line" in problem.facts for problem in refusal.problems):
            kernel = folder / own["kernel"]
            raise ExampleError(*(_in_kernel(kernel, problem) for problem in refusal.problems)) from None
        document.problems += refusal.problems
    raise refused(file, document, document.problems)


def _in_kernel(kernel: Path, problem: Problem) -> Fault:
    """A fault in the kernel's own file, or in one that it leads to."""
    problem.path = ("kernel",)
    file = kernel.parent / str(problem.facts.get("file", kernel.name))
    return fault(file, problem, Document().line(problem))
