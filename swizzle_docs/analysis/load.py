"""An analysis from a file, its bytes or a mapping. Each raises ExampleError, with the lines of the faults."""

from collections.abc import Mapping
from pathlib import Path

from ..engine import Problem, Refusal
from ..engine.solve.triples import Progress
from ..spec.example import read_example
from ..spec.files import ExampleError, read_bytes, refused
from ..spec.punctuation import mend_yaml
from ..spec.text import Document, decode, parse
from . import Analysis, analyse


def from_path(path: Path, progress: Progress | None = None) -> Analysis:
    return from_bytes(read_bytes(path), str(path), progress)


def from_bytes(data: bytes, file: str, progress: Progress | None = None) -> Analysis:
    try:
        text = decode(data)
    except Problem as problem:
        raise refused(file, Document(), [problem]) from None
    errors = []
    for attempt in dict.fromkeys([mend_yaml(text), text]):  # mending must never spoil a file that is good as it is
        try:
            return _from_document(parse(attempt), file, progress)
        except Problem as problem:
            errors.append(refused(file, Document(), [problem]))
        except ExampleError as error:
            errors.append(error)
    raise errors[0]


def from_data(data: Mapping[str, object], file: str = "<example>") -> Analysis:
    return _from_document(Document(data), file, None)


def _from_document(document: Document, file: str, progress: Progress | None) -> Analysis:
    try:
        analysis = analyse(read_example(document.data), progress)
    except Refusal as refusal:
        raise refused(file, document, [*document.problems, *refusal.problems]) from None
    if document.problems:
        raise refused(file, document, document.problems)
    return analysis
