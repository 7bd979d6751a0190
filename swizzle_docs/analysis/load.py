"""An analysis from a file, its bytes or a mapping. Each raises ExampleError, with the lines of the faults."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

from ..formats.examples.example import read_example
from ..formats.examples.files import ExampleError, LocatedError, example_error, locate_error, read_bytes
from ..formats.examples.kernel import kind_of, names_a_kernel
from ..formats.examples.keys import section
from ..formats.examples.punctuation import normalize_yaml, quote_attributes
from ..formats.examples.text import Document, decode, parse
from ..model import InputError, InputErrors
from ..model.solver.triples import Progress
from .all_errors import all_errors
from .tile import TileAnalysis, analyse_tile

if TYPE_CHECKING:
    from .kernel import KernelAnalysis

AnyAnalysis: TypeAlias = "TileAnalysis | KernelAnalysis"
_Result = TypeVar("_Result")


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


def from_path(path: Path, progress: Progress | None = None, options: KernelOptions = _NO_OPTIONS) -> AnyAnalysis:
    data = read_bytes(path)
    if kind_of(path):
        return _kernel(Document({"kernel": path.name}), str(path), path.parent, options, is_stored=False)
    return from_bytes(data, str(path), progress, options=options)


def from_bytes(
    data: bytes,
    file: str,
    progress: Progress | None = None,
    folder: Path | None = None,
    options: KernelOptions = _NO_OPTIONS,
) -> AnyAnalysis:
    """`folder` is where the file is, if its name does not say."""

    def analyse(document: Document) -> AnyAnalysis:
        if names_a_kernel(document.data):
            return _kernel(document, file, folder or Path(file).parent, options, is_stored=True)
        if (options.flags or options.compile_commands) and options.are_required:
            raise InputError("kernel-flags")
        return from_document(document, file, progress)

    return read_yaml(data, file, analyse)


def read_yaml(data: bytes, file: str, analyse: Callable[[Document], _Result]) -> _Result:
    """Parses a file's bytes, and gives the document to `analyse`.

    The text is tried with its punctuation normalized and then as it is, so that normalizing never spoils a good
    file. If neither will do, the errors are those of the first.
    """
    try:
        text = decode(data)
    except InputError as error:
        raise example_error(file, Document(), [error]) from None
    failures = []
    for attempt in dict.fromkeys([quote_attributes(normalize_yaml(text)), quote_attributes(text)]):
        try:
            return analyse(parse(attempt))
        except InputError as error:
            failures.append(example_error(file, Document(), [error]))
        except ExampleError as failure:
            failures.append(failure)
    raise failures[0]


def from_data(data: Mapping[str, object], file: str = "<example>") -> TileAnalysis:
    return from_document(Document(data), file)


def from_mapping(data: Mapping[str, object], file: str) -> AnyAnalysis:
    """A caller's own mapping may name a kernel anywhere."""
    return (
        _kernel(Document(data), file, Path(), _NO_OPTIONS, is_stored=False)
        if names_a_kernel(data)
        else from_data(data, file)
    )


def tile_of(loaded: AnyAnalysis) -> TileAnalysis:
    if not isinstance(loaded, TileAnalysis):
        raise InputError("kernel-not-tile")
    return loaded


def from_document(document: Document, file: str, progress: Progress | None = None) -> TileAnalysis:
    """Analyses a tile. A kernel is refused."""
    try:
        analysis = analyse_tile(read_example(document.data), progress)
    except InputErrors as group:
        errors = [*document.errors, *all_errors(document.data, group.errors)]
        raise example_error(file, document, errors) from None
    if document.errors:
        raise example_error(file, document, document.errors)
    analysis.document = document
    return analysis


def located(loaded: AnyAnalysis, file: object, error: InputError) -> ExampleError:
    """For a fault that shows only later, as in an export."""
    return ExampleError(locate_error(file, error, loaded.document.line(error)))


def _kernel(
    document: Document, file: str, folder: Path, options: KernelOptions, is_stored: bool
) -> "KernelAnalysis":
    """A stored example reads nothing outside its folder, and still opens if it gives a value that finds no use."""
    from .kernel_reading import ReaderOptions, analyse_kernel, source_files

    try:
        own = section(document.data, "kernel")
        flags = section({"kernel": file, **options.flags}, "kernel")
        keys = own | flags | {"kernel": own["kernel"], "let": own.get("let", {}) | flags.get("let", {})}
        if not document.errors:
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
    except InputErrors as group:
        if any("line" in error.params for error in group.errors):
            kernel = folder / own["kernel"]
            raise ExampleError(*(_in_kernel(kernel, error) for error in group.errors)) from None
        document.errors += group.errors
    raise example_error(file, document, document.errors)


def _in_kernel(kernel: Path, error: InputError) -> LocatedError:
    """A fault in the kernel's own file, or in one that it leads to."""
    error.path = ("kernel",)
    file = kernel.parent / str(error.params.get("file", kernel.name))
    return locate_error(file, error, Document().line(error))
