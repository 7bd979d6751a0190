"""The public JSON. Keys may be added; none may go, or change its meaning."""

from typing import Any

from ..analysis.load import AnyAnalysis
from ..analysis.tile import AccessResult, TileAnalysis
from ..data.words import translator
from .kernel import record as kernel_record
from .text import note_text


def counts(each: AccessResult) -> dict[str, int | None]:
    found: dict[str, int | None] = {
        "wavefronts": each.cost.wavefronts,
        "ideal": each.cost.ideal,
        "plain": each.plain.wavefronts if each.plain else None,
        "instructions": len(each.lanes),
        "total": each.cost.total,
        "conflicts": each.cost.conflicts,
    }
    return found if each.access.op.is_counted else dict.fromkeys(found)


def to_json(analysis: AnyAnalysis) -> dict[str, Any]:
    if not isinstance(analysis, TileAnalysis):
        return kernel_record.to_json(analysis)
    triple, found = analysis.stated_triple, analysis.suggestion
    spellings = {notation: spelling.value for notation, spelling in analysis.spellings.items()}
    return {
        "gpu": analysis.gpu.key,
        "swizzle": triple and triple._asdict(),
        "accesses": [counts(each) for each in analysis.accesses],
        "notes": [{"code": note.code, "message": note_text(note, translator("en"))} for note in analysis.notes],
        "suggestion": {
            "swizzle": found.triple and found.triple._asdict(),
            "conflict_free": found.conflict_free,
            "padding": found.padding,
        },
        "fixes": [
            {
                "kind": fix.kind,
                "keys": analysis.keys_of(fix),
                "conflict_free": fix.conflict_free,
                "total": fix.total,
                "extra_bytes": fix.extra_bytes,
            }
            for fix in analysis.fixes
        ],
        "spellings": {
            "elements": (elements := spellings["elements"]) and elements._asdict(),
            "bytes": (on_bytes := spellings["bytes"]) and on_bytes._asdict(),
            "tma": spellings["tma"],
            "triton": (shared := spellings["triton"]) and shared.ir,
        },
    }
