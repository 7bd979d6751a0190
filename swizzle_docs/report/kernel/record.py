"""A kernel's JSON. Keys may be added; none may go, or change its meaning."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ...data.words import translator
from ...trace import BufferCost, Location, SiteCost
from .fixes import advice_text, no_patch_text
from .notes import Wording, note_text, reason_text
from .sites import collision, printable
from .verdict import basis_text

if TYPE_CHECKING:
    from ...analysis.kernel import Emitted, KernelAnalysis


def to_json(analysis: "KernelAnalysis") -> dict[str, Any]:
    wording = Wording(translator("en"), analysis.from_example)
    return {
        "gpu": analysis.gpu.key,
        "from": analysis.provenance.basis.reader,
        "from_reason": basis_text(analysis, wording.translate) or None,
        "entry": analysis.name,
        "block": [*analysis.trace.block],
        "conflict_free": analysis.profile.conflict_free,
        "partial": analysis.profile.partial,
        "sites": [_site(cost, wording) for cost in analysis.profile.sites],
        "arrays": [_array(analysis, buffer) for buffer in analysis.profile.buffers],
        "notes": [
            {
                "code": diagnostic.kind.code,
                "line": diagnostic.location.line if diagnostic.location else None,
                "message": note_text([diagnostic], analysis.trace.source.main, wording).text,
            }
            for diagnostic in analysis.diagnostics
        ],
    }


def _place(location: Location) -> dict[str, Any]:
    return {"file": printable(location.file), "line": location.line}


def _site(cost: SiteCost, wording: Wording) -> dict[str, Any]:
    site = cost.site
    unknown = cost.unknown
    record = _place(site.location) | {
        "called_from": [*map(_place, site.location.called_from)],
        "array": cost.buffer_name,
        "op": site.op.name,
        **_counts(cost),
        "reason": unknown and reason_text(unknown, wording),
    }
    if cost.readings:
        record["readings"] = [_reading(reading) for reading in cost.readings]
    return record


def _counts(cost: SiteCost) -> dict[str, Any]:
    warps = cost.warps
    queue = collision(cost)
    return {
        "instruction": cost.site.instruction,
        "bytes": cost.site.width,
        "wavefronts": warps and warps.cost.wavefronts,
        "ideal": warps and warps.cost.ideal,
        "instructions": warps and warps.instructions,
        "total": warps and warps.total,
        "conflicts": warps and warps.conflicts,
        "collision": queue and queue._asdict(),
    }


def _reading(costs: Sequence[SiteCost]) -> dict[str, Any]:
    """Its worst instruction, with the totals of them all."""
    counted = [cost.warps for cost in costs if cost.warps]
    return _counts(max(costs, key=lambda cost: cost.conflicts)) | {
        "instructions": sum(warps.instructions for warps in counted),
        "total": sum(warps.total for warps in counted),
        "conflicts": sum(warps.conflicts for warps in counted),
    }


def _array(analysis: "KernelAnalysis", cost: BufferCost) -> dict[str, Any]:
    translate = translator("en")
    return {
        "name": cost.buffer.name,
        "line": cost.buffer.declared_at.line,
        "bytes": cost.buffer.size,
        "total": cost.total if cost.all_counted else None,
        "conflicts": cost.conflicts if cost.all_counted else None,
        "cures": [
            {
                "kind": fix.kind.value,
                "lines": fix.lines,
                "total": fix.outcome.total,
                "conflict_free": not fix.outcome.conflicts,
                "extra_bytes": fix.extra_bytes,
                "compiled": _compiled(analysis.emitted_before_and_after(cost, fix)),
            }
            for fix in analysis.fixes[cost].fixes
        ],
        "no_patch": no_patch_text(analysis, cost, translate) or None,
        "advice": advice_text(analysis, cost, translate) or None,
    }


def _compiled(emitted: "tuple[Emitted, Emitted] | None") -> dict[str, Any] | None:
    if emitted is None:
        return None
    before, after = ({"instructions": dict(build.instructions), "registers": build.registers} for build in emitted)
    return {"before": before, "after": after}
