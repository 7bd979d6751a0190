"""Loads an example and analyses it, as a tile or as a kernel.

    from_path       a YAML file, or a kernel's own file
    from_bytes      the content of a YAML file
    from_mapping    keys that a Python caller gives
    from_data       the same, for a tile only
    from_variation  an example's keys, of which we have changed some
    from_document   parsed YAML, for a tile only

Each raises ExampleError, which gives every mistake with its file and line.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

from ..formats.examples.example import read_example
from ..formats.examples.files import ExampleError, LocatedError, example_error, locate_error, read_bytes
from ..formats.examples.kernel import kind_of, names_a_kernel
from ..formats.examples.keys import Keys, read_section
from ..formats.examples.punctuation import normalize_yaml, quote_attributes
from ..formats.examples.text import Document, decode, parse_yaml
from ..model import InputError, InputErrors
from ..model.basics import ProgressCallback
from .all_errors import all_errors
from .tile import TileAnalysis, analyse_tile

if TYPE_CHECKING:
    from .kernel import KernelAnalysis

AnyAnalysis: TypeAlias = "TileAnalysis | KernelAnalysis"
_Result = TypeVar("_Result")


class KernelOptions(NamedTuple):
    """What a command adds to a kernel's example."""

    flags: Mapping[str, Any] = {}  # keys from the command line, which override the example's own
    rejects_flags_for_tile: bool = True  # otherwise a tile ignores them
    defers_budget: bool = False  # the caller checks `max_conflicts` itself, or not at all
    compiles_if_possible: bool = False  # applies only to a source file that no example names
    may_run_programs: bool = True  # the compiler and the disassembler
    compile_commands: Path | None = None
    announce_compiling: Callable[[str, bool], None] = lambda architecture, is_patched: None


_NO_OPTIONS = KernelOptions()


def from_path(
    path: Path, progress: ProgressCallback | None = None, options: KernelOptions = _NO_OPTIONS
) -> AnyAnalysis:
    """Analyses an example file. A kernel's own file stands for an example that only names it."""
    content = read_bytes(path)  # first, so that an unreadable file of any kind gives the same error
    is_kernel_file = kind_of(path) is not None
    if is_kernel_file:
        document = Document({"kernel": path.name})
        return _load_kernel(document, str(path), path.parent, options, from_example_file=False)
    return from_bytes(content, str(path), progress, options=options)


def from_bytes(
    content: bytes,
    file: str,
    progress: ProgressCallback | None = None,
    folder: Path | None = None,
    options: KernelOptions = _NO_OPTIONS,
) -> AnyAnalysis:
    """Analyses YAML. `file` is its name in errors. A kernel is looked for in `folder`, or else beside `file`."""

    def analyse(document: Document) -> AnyAnalysis:
        if names_a_kernel(document.data):
            return _load_kernel(document, file, folder or Path(file).parent, options, from_example_file=True)
        has_kernel_flags = bool(options.flags or options.compile_commands)
        if has_kernel_flags and options.rejects_flags_for_tile:
            raise InputError("kernel-flags")
        return from_document(document, file, progress)

    return read_yaml(content, file, analyse)


def read_yaml(content: bytes, file: str, analyse: Callable[[Document], _Result]) -> _Result:
    """Parses a file's bytes, and gives the document to `analyse`.

    The text is tried with its punctuation normalized and then as it is, so that normalizing never spoils a good
    file. If neither will do, the errors are those of the first.
    """
    try:
        text = decode(content)
    except InputError as error:
        raise example_error(file, Document(), [error]) from None

    normalized = quote_attributes(normalize_yaml(text))
    as_written = quote_attributes(text)
    attempts = [normalized] if normalized == as_written else [normalized, as_written]
    failures = []
    for attempt in attempts:
        try:
            return analyse(parse_yaml(attempt))
        except InputError as error:
            failures.append(example_error(file, Document(), [error]))
        except ExampleError as failure:
            failures.append(failure)
    raise failures[0]


def from_mapping(data: Mapping[str, object], file: str) -> AnyAnalysis:
    """Analyses a caller's own keys. Unlike an example file, they may name a kernel in any folder."""
    if names_a_kernel(data):
        return _load_kernel(Document(data), file, Path(), _NO_OPTIONS, from_example_file=False)
    return from_data(data, file)


def from_data(data: Mapping[str, object], file: str = "<example>") -> TileAnalysis:
    """Analyses a tile's keys."""
    return from_document(Document(data), file)


def from_variation(data: Mapping[str, object]) -> TileAnalysis:
    """Analyses keys that a page has varied. They mean just what the manual says, and so have one reading."""
    return from_data(data).settled


def from_document(document: Document, file: str, progress: ProgressCallback | None = None) -> TileAnalysis:
    """Analyses a tile. A kernel is refused."""
    try:
        analysis = analyse_tile(read_example(document.data), progress)
    except InputErrors as group:
        errors = [*document.errors, *all_errors(document.data, group.errors)]
        if all(error.code == "expect" for error in errors):
            _mention_readings(document.data, errors)
        raise example_error(file, document, errors) from None
    if document.errors:
        raise example_error(file, document, document.errors)
    analysis.document = document
    return analysis


def _mention_readings(data: object, wrong_expectations: Sequence[InputError]) -> None:
    """An `expect` may fail only because its author meant another reading."""
    without_expectations = read_example(data).to_data()
    readings = analyse_tile(read_example(without_expectations)).readings
    for error in wrong_expectations:
        error.params["readings"] = len(readings)


def require_tile(analysis: AnyAnalysis) -> TileAnalysis:
    """Returns the analysis if it is a tile's. Raises InputError for a kernel's."""
    if not isinstance(analysis, TileAnalysis):
        raise InputError("kernel-not-tile")
    return analysis


def locate_late_error(analysis: AnyAnalysis, file: object, error: InputError) -> ExampleError:
    """Gives its file and line to an error that arose after loading, as in an export."""
    return ExampleError(locate_error(file, error, analysis.document.line(error)))


def _load_kernel(
    document: Document, file: str, folder: Path, options: KernelOptions, *, from_example_file: bool
) -> "KernelAnalysis":
    """Analyses the kernel that a document names.

    An example file reads nothing outside its folder, and still opens if it gives a value that finds no use.
    """
    from .kernel_reading import ReaderOptions, analyse_kernel, source_files  # slow to import, and no tile needs it

    try:
        own_keys = read_section(document.data, "kernel")
        flags = read_section({"kernel": file, **options.flags}, "kernel")  # `kernel` only because it is required
        keys = _with_flags(own_keys, flags)
        if not document.errors:
            files = source_files(own_keys, folder, from_example_file, flags.get("include", []))
            keys_to_check = flags if from_example_file else keys
            reader_options = ReaderOptions(
                from_example=from_example_file,
                checked_names=keys_to_check.get("let", ()),
                compiles_if_possible=options.compiles_if_possible and not from_example_file,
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
        are_in_kernel_source = any("line" in error.params for error in group.errors)
        if are_in_kernel_source:
            kernel_path = folder / own_keys["kernel"]
            raise ExampleError(*(_locate_in_kernel(kernel_path, error) for error in group.errors)) from None
        document.errors += group.errors
    raise example_error(file, document, document.errors)


def _with_flags(own_keys: Keys, flags: Keys) -> Keys:
    """Lets the flags override an example's keys, and `let` name by name. The kernel stays the example's."""
    let = own_keys.get("let", {}) | flags.get("let", {})
    return own_keys | flags | {"kernel": own_keys["kernel"], "let": let}


def _locate_in_kernel(kernel_path: Path, error: InputError) -> LocatedError:
    """Locates an error in the kernel's own file, or in one that it includes."""
    error.path = ("kernel",)
    file = kernel_path.parent / str(error.params.get("file", kernel_path.name))
    return locate_error(file, error, Document().line(error))
