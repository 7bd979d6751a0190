"""The sections of an example's generated page: `section:NAME` places one, and `section:all` all of them."""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ...analysis.tile import TileAnalysis
from ...figures.bits import drawn_rule
from ...formats.lanes import placing
from ...model import InputError
from ...report.story import solver_helps
from .. import html
from .request import Request

if TYPE_CHECKING:
    from ...analysis.kernel import KernelAnalysis

Plan = dict[str, list[str]]  # the directives of each section, by the key of its heading's words


class Section(NamedTuple):
    name: str
    heading: str
    blocks: list[str]


def _of_tile(analysis: TileAnalysis) -> Plan:
    """Verdict, why, picture, cure, code. No figure stands in two."""
    each, tile = analysis.accesses[analysis.main_access], analysis.tile
    own = drawn_rule(analysis)
    helped = (
        analysis.differs_from_plain and each.plain and each.plain.conflicts and (own or analysis.conflict_free)
    )
    why = "plain" if helped else "free" if analysis.conflict_free else "conflict"
    cure = ["text:derivation"] if analysis.layout.moved_count or helped else []
    fixed = any("index" in each.access.keys for each in analysis.accesses)  # no slider moves an index
    if own and not fixed:
        cure.append("try:swizzle" if helped else "try:element")
    elif helped:
        cure.append("figure:access side=after")
    if not analysis.conflict_free or analysis.tma_obstacle:
        cure += ["text:suggestion", *["table:fixes"] * bool(analysis.fixes)]
    solved = " swizzle=best" if solver_helps(analysis) else ""
    if solved and not fixed:
        cure.append(
            f"try:swizzle{solved}" if analysis.fixes[0].kind == "triple" else f"figure:access side=after{solved}"
        )
    picture = ["figure:lanes" if tile.outer == 1 and not analysis.differs_from_plain else "figure:lines"]
    if analysis.layout.moved_count and 1 < each.access.vector <= tile.dtype.fitting(analysis.gpu.bank_bytes):
        picture = ["figure:moves"]
    elif tile.outer > 1 and placing(each.access.keys) not in ("row", "column"):
        picture.insert(0, "figure:asks")
    drawn = ["figure:access side=before" if helped else "figure:access"]
    if not analysis.is_counted:
        drawn, picture, cure = [], ["figure:window"], ["table:fixes"] * bool(analysis.fixes)
    return {
        "top": ["text:verdict", "text:description"],
        f"access-{why}": drawn,
        "picture": picture,
        "numbers": cure,
        "code-solved" if solved else "code": [f"code:exports{solved}"],
        "notes": ["text:notes"] if analysis.notes else [],
        "reference": ["table:reference"],
    }


def _of_kernel(analysis: "KernelAnalysis") -> Plan:
    return {
        "top": ["text:verdict", "text:description"],
        "listing": ["code:kernel"],
        **({"sass": ["code:sass"]} if analysis.provenance.basis.reader == "compiled" else {}),
        "cures": ["code:cures"] if analysis.profile.conflicts else [],
        "cured": ["code:cured"] if analysis.best_fixes else [],
        "notes": ["text:notes"] if analysis.diagnostics else [],
        "reference": ["table:reference"],
    }


def sections(request: Request, show: Callable[[Request], str]) -> list[Section]:
    entry, wanted, found = request.file, request.thing.removeprefix("section:"), []

    def planned() -> str:
        return json.dumps(_of_kernel(entry.kernel) if entry.is_kernel else _of_tile(entry.analysis))

    plan: Plan = json.loads(entry.memo.get("sections", planned))
    keys = {key.partition("-")[0]: key for key in plan}
    if request.options or wanted not in (*keys, "all"):
        raise InputError("no-section", request.thing, names=", ".join(keys))
    for name, key in keys.items():
        if wanted in (name, "all"):
            # A link to a section that is left out still lands near its place.
            blocks: list[str] = [] if plan[key] else [html.part("spot", name)]
            for thing in plan[key]:
                blocks += [html.part("spot", "bits")] * thing.startswith("try:")
                blocks.append(show(Request.parse(f". {thing}", request.context._replace(own=entry.name))))
            found.append(
                Section(name, request.translate(f"section.{key}") if plan[key] and name != "top" else "", blocks)
            )
    return found
