"""The public JSON. Keys may be added; none may go, or change its meaning."""

from typing import Any

from ..analysis import Analysis
from ..analysis.load import Loaded
from ..data.words import words
from . import kernel
from .text import note_text


def to_json(analysis: Loaded) -> dict[str, Any]:
    if not isinstance(analysis, Analysis):
        return kernel.to_json(analysis)
    triple, found = analysis.stated_triple, analysis.suggestion
    return {
        "gpu": analysis.gpu.key,
        "swizzle": triple and triple._asdict(),
        "accesses": [
            {
                "wavefronts": each.cost.wavefronts,
                "ideal": each.cost.ideal,
                "plain": each.plain and each.plain.wavefronts,
                "instructions": len(each.lanes),
                "total": each.cost.total,
                "conflicts": each.cost.conflicts,
            }
            for each in analysis.accesses
        ],
        "notes": [{"code": note.code, "message": note_text(note, words("en"))} for note in analysis.notes],
        "suggestion": {
            "swizzle": found.triple and found.triple._asdict(),
            "conflict_free": found.conflict_free,
            "padding": found.padding,
        },
    }
