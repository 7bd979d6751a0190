"""The public Python API."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from .analysis import load
from .analysis.tile import TileAnalysis
from .formats.examples.files import ExampleError
from .model import InputError, Ints
from .report.code import export
from .report.record import to_json

__all__ = ["ExampleError", "Result", "analyze"]

_MAPPING_NAME = "<example>"  # stands for the file in errors


class Result:
    """An analysed example. Get one from `analyze`."""

    def __init__(self, analysis: load.AnyAnalysis, file: str) -> None:
        self._analysis = analysis
        self._file = file

    @property
    def offsets(self) -> Ints:
        """Each element's physical offset, by logical row and column: what `swizzle-docs map` prints."""
        with self._locating_errors():
            return load.require_tile(self._analysis).layout.grid.copy()

    @property
    def wavefronts(self) -> list[Any]:
        """The worst instruction's predicted wavefronts, for each access. None where there is no count."""
        if isinstance(self._analysis, TileAnalysis):
            return [access.cost.wavefronts or None for access in self._analysis.accesses]
        return [site.warps.cost.wavefronts if site.warps else None for site in self._analysis.profile.sites]

    @property
    def conflict_free(self) -> bool:
        """Whether no access has a conflict. False for a partial answer, or if any reading has one."""
        analysis = self._analysis
        if isinstance(analysis, TileAnalysis) and analysis.readings:
            return all(reading.analysis.conflict_free for reading in analysis.readings)
        return analysis.conflict_free

    def to_dict(self) -> dict[str, Any]:
        """What `swizzle-docs analyze --json` prints. This runs the solver."""
        return to_json(self._analysis)

    def export(self, target: str) -> str:
        """What `swizzle-docs export` prints. Raises ExampleError where the target cannot express the layout."""
        with self._locating_errors():
            return export(self._analysis, target)

    @contextmanager
    def _locating_errors(self) -> Iterator[None]:
        """Turn an InputError into an ExampleError, which names the file and the line."""
        try:
            yield
        except InputError as error:
            raise load.locate_late_error(self._analysis, self._file, error) from None


def analyze(example: str | PathLike[str] | Mapping[str, object]) -> Result:
    """Analyse an example file, a mapping with its keys, or a kernel's source. Raises ExampleError."""
    if isinstance(example, Mapping):
        return Result(load.from_mapping(example, _MAPPING_NAME), _MAPPING_NAME)
    return Result(load.from_path(Path(example)), str(example))
