"""Chooses the directives that make up an example's generated page.

A tile's page gives the verdict, why it is so, a picture, the fix and the code. No figure stands in two sections.
"""

from typing import TYPE_CHECKING, NamedTuple

from ...analysis.solver import LayoutKind
from ...analysis.tile import TileAnalysis
from ...figures.bits import drawn_swizzle
from ...formats.lanes import Placement, placement_of
from ...report.story import solver_helps

if TYPE_CHECKING:
    from ...analysis.kernel import KernelAnalysis


class PlannedSection(NamedTuple):
    name: str  # as in section:NAME, and the id of its heading
    heading_key: str | None  # in the catalogues
    directives: list[str]  # empty if this example has nothing to show here


_TOP = PlannedSection("top", None, ["text:verdict", "text:description"])
_REFERENCE = PlannedSection("reference", "section.reference", ["table:reference"])


def tile_plan(analysis: TileAnalysis) -> list[PlannedSection]:
    if analysis.readings:
        return _plan_of_readings(analysis)
    return [
        _TOP,
        _access_section(analysis),
        PlannedSection("picture", "section.picture", _picture_directives(analysis)),
        PlannedSection("numbers", "section.numbers", _fix_directives(analysis)),
        _code_section(analysis),
        PlannedSection("notes", "section.notes", ["text:notes"] if analysis.notes else []),
        _REFERENCE,
    ]


def _plan_of_readings(analysis: TileAnalysis) -> list[PlannedSection]:
    """With no verdict there is no fix to explain. The sections keep their names, for pages that place them."""
    has_own_description = "description" in analysis.keys  # a generated one would only repeat the counts
    return [
        _TOP if has_own_description else _TOP._replace(directives=["text:verdict"]),
        PlannedSection("access", "reading.heading", ["figure:access side=after"]),
        *(PlannedSection(name, None, []) for name in ("picture", "numbers", "code", "notes")),
        _REFERENCE._replace(directives=["code:yaml"]),
    ]


def kernel_plan(analysis: "KernelAnalysis") -> list[PlannedSection]:
    plan = [_TOP, PlannedSection("listing", "section.listing", ["code:kernel"])]
    if analysis.provenance.basis.reader == "compiled":
        plan.append(PlannedSection("sass", "section.sass", ["code:sass"]))
    return [
        *plan,
        PlannedSection("cures", "section.cures", ["code:cures"] if analysis.profile.conflicts else []),
        PlannedSection("cured", "section.cured", ["code:cured"] if analysis.best_fixes else []),
        PlannedSection("notes", "section.notes", ["text:notes"] if analysis.diagnostics else []),
        _REFERENCE,
    ]


def _layout_is_a_fix(analysis: TileAnalysis) -> bool:
    """Whether the page presents the example's own layout as the fix for a conflict of the plain layout."""
    if not analysis.differs_from_plain or analysis.tma_obstacle:
        return False
    plain_cost = analysis.accesses[analysis.main_access].plain_cost
    if plain_cost is None or not plain_cost.conflicts:
        return False
    return drawn_swizzle(analysis) is not None or analysis.conflict_free


def _access_section(analysis: TileAnalysis) -> PlannedSection:
    """Why the main access conflicts, why it would in the plain layout, or why it does not."""
    if _layout_is_a_fix(analysis) and analysis.conflict_free:
        heading_key = "section.access-plain"
        figure = "figure:access side=before"
    else:
        heading_key = "section.access-free" if analysis.conflict_free else "section.access-conflict"
        figure = "figure:access"
    return PlannedSection("access", heading_key, [figure] if analysis.is_counted else [])


def _picture_directives(analysis: TileAnalysis) -> list[str]:
    """How the tile lies on the banks."""
    if not analysis.is_counted:
        return ["figure:window"]
    tile = analysis.tile
    access = analysis.accesses[analysis.main_access].access

    vector_fits_in_a_bank = 1 < access.vector <= tile.dtype.elements_in(analysis.gpu.bank_bytes)
    if analysis.layout.moved_count and vector_fits_in_a_bank and analysis.conflict_free:
        return ["figure:moves"]
    if tile.outer == 1:  # one line of memory
        return ["figure:lines" if analysis.differs_from_plain else "figure:lanes"]
    if placement_of(access.keys) in (Placement.ROW, Placement.COLUMN):
        return ["figure:lines"]
    return ["figure:asks", "figure:lines"]  # the reader cannot guess which elements the lanes ask for


def _fix_directives(analysis: TileAnalysis) -> list[str]:
    """What the example's own layout does, and then what the solver would do."""
    if not analysis.is_counted:
        return ["table:fixes"] if analysis.fixes else []
    return [*_own_layout_directives(analysis), *_solver_directives(analysis)]


def _own_layout_directives(analysis: TileAnalysis) -> list[str]:
    is_a_fix = _layout_is_a_fix(analysis)
    has_sliders = drawn_swizzle(analysis) is not None
    directives = []
    if analysis.layout.moved_count or is_a_fix:
        directives.append("text:derivation")
    if has_sliders:
        directives.append("try:swizzle" if is_a_fix else "try:element")
    elif is_a_fix:
        directives.append("figure:access side=after")
    return directives


def _solver_directives(analysis: TileAnalysis) -> list[str]:
    directives = []
    if not analysis.conflict_free or analysis.tma_obstacle:
        directives.append("text:suggestion")
        if analysis.fixes:
            directives.append("table:fixes")
    if solver_helps(analysis):
        if analysis.fixes[0].kind is LayoutKind.TRIPLE:
            directives.append("try:swizzle swizzle=best")
        else:
            directives.append("figure:access side=after swizzle=best")
    return directives


def _code_section(analysis: TileAnalysis) -> PlannedSection:
    """The exports: of the solver's layout if that is better, and otherwise of the example's."""
    if solver_helps(analysis):
        return PlannedSection("code", "section.code-solved", ["code:exports swizzle=best"])
    return PlannedSection("code", "section.code", ["code:exports"])
