"""The public JSON. Keys may be added; none may go, or change its meaning."""

from typing import Any

from ..analysis.load import AnyAnalysis
from ..analysis.readings import Reading
from ..analysis.solver import Fix
from ..analysis.tile import AccessResult, TileAnalysis
from ..data.words import translator
from ..model import Triple
from .kernel import record as kernel_record
from .readings import meaning_text
from .text import note_text


def to_json(analysis: AnyAnalysis) -> dict[str, Any]:
    """What `analyze --json` prints, for a tile or a kernel."""
    if not isinstance(analysis, TileAnalysis):
        return kernel_record.to_json(analysis)
    suggestion = analysis.suggestion
    record = {
        "gpu": analysis.gpu.key,
        "swizzle": _triple(analysis.stated_triple),
        "accesses": [access_counts(result) for result in analysis.accesses],
        "notes": [{"code": note.code, "message": note_text(note, translator("en"))} for note in analysis.notes],
        "suggestion": {
            "swizzle": _triple(suggestion.triple),
            "conflict_free": suggestion.conflict_free,
            "padding": suggestion.padding,
        },
        "fixes": [_fix(analysis, fix) for fix in analysis.fixes],
        "spellings": _spellings(analysis),
    }
    if analysis.readings:
        record["readings"] = [_reading(reading) for reading in analysis.readings]
    return record


def _reading(reading: Reading) -> dict[str, Any]:
    return {
        "meaning": meaning_text(reading, translator("en")),
        "keys": reading.keys,
        "accesses": [access_counts(result) for result in reading.analysis.accesses],
    }


def access_counts(result: AccessResult) -> dict[str, int | None]:
    """An access's numbers. All are None for an access that has no lanes to count."""
    numbers: dict[str, int | None] = {
        "wavefronts": result.cost.wavefronts,
        "ideal": result.cost.ideal,
        "plain": result.plain_cost.wavefronts if result.plain_cost else None,
        "instructions": len(result.lanes),
        "total": result.cost.total,
        "conflicts": result.cost.conflicts,
    }
    return numbers if result.access.op.is_counted else dict.fromkeys(numbers)


def _triple(triple: Triple | None) -> dict[str, int] | None:
    return None if triple is None else triple._asdict()


def _fix(analysis: TileAnalysis, fix: Fix) -> dict[str, Any]:
    return {
        "kind": fix.kind,
        "keys": analysis.keys_for_fix(fix),
        "conflict_free": fix.conflict_free,
        "total": fix.total if analysis.is_counted else None,
        "extra_bytes": fix.extra_bytes,
    }


def _spellings(analysis: TileAnalysis) -> dict[str, Any]:
    spellings = analysis.spellings
    triton_layout = spellings["triton"].value
    return {
        "elements": _triple(spellings["elements"].value),
        "bytes": _triple(spellings["bytes"].value),
        "tma": spellings["tma"].value,
        "triton": None if triton_layout is None else triton_layout.ir,
    }
