"""The public Python API."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from .analysis import Analysis, load
from .engine import Ints, Problem
from .export import export
from .report.record import to_json
from .spec.files import ExampleError, fault


class Result:
    """An analysed example. Get one from `analyze`."""

    def __init__(self, analysis: Analysis, file: str) -> None:
        self._analysis = analysis
        self._file = file

    @property
    def offsets(self) -> Ints:
        """Each element's physical offset, by logical row and column: what `swizzle-docs map` prints."""
        return self._analysis.layout.grid.copy()

    @property
    def wavefronts(self) -> list[int]:
        """The worst instruction's predicted wavefronts, for each access."""
        return [access.cost.wavefronts for access in self._analysis.accesses]

    @property
    def conflict_free(self) -> bool:
        return self._analysis.conflict_free

    def to_dict(self) -> dict[str, Any]:
        """What `swizzle-docs analyze --json` prints. This runs the solver."""
        return to_json(self._analysis)

    def export(self, target: str) -> str:
        """What `swizzle-docs export` prints. Raises ExampleError where the target cannot express the layout."""
        try:
            return export(self._analysis, target)
        except Problem as problem:
            raise ExampleError(fault(self._file, problem)) from None


def analyze(example: str | PathLike[str] | Mapping[str, object]) -> Result:
    """Analyse an example file, or a mapping with the same keys. Raises ExampleError for bad input."""
    if isinstance(example, Mapping):
        return Result(load.from_data(example), "<example>")
    return Result(load.from_path(Path(example)), str(example))
