"""A tile's reference material, folded."""

from dataclasses import replace

from ...analysis.tile import TileAnalysis
from ...figures.charts import heat_grid
from ...report.story import solver_helps
from .. import html
from .directive import Directive
from .listings import LISTINGS
from .pictures import PICTURES
from .prose import PROSE
from .request import Request
from .tables import TABLES
from .variation import OVERRIDE_KEYS

_RENDERERS = PROSE | {name: directive.render for name, directive in (LISTINGS | PICTURES | TABLES).items()}


def _reference(request: Request) -> str:
    folds = []
    analysis = request.analysis
    directives_by_fold = _directives_by_fold(analysis)
    if not request.shows_example_as_written:
        del directives_by_fold["source"]
    for fold_id, names in directives_by_fold.items():
        if names:
            blocks = [_RENDERERS[name](replace(request, name=name).with_analysis(analysis)) for name in names]
            folds.append((fold_id, request.translate(f"section.{fold_id}"), blocks))
    return html.part("folds", folds)


def _directives_by_fold(analysis: TileAnalysis) -> dict[str, list[str]]:
    folds = {
        "wavefronts": ["table:accesses"],
        "parameters": ["table:parameters", "table:spellings"],
        "tile": ["figure:tile"],
        "cost": [],
        "solver": ["text:suggestion"],
        "exports": [],
        "source": ["code:yaml"],
    }
    if analysis.is_counted:
        folds["wavefronts"].append("table:lanes")
        folds["cost"].append("figure:chart")
    if analysis.fixes:
        folds["solver"].append("table:fixes")
    if heat_grid(analysis):
        folds["solver"].append("figure:heatmap")
    if solver_helps(analysis):  # the page's own code section then shows the fix, and not this layout
        folds["exports"].append("code:exports")
    return folds


FOLDS: dict[str, Directive] = {"table:reference": Directive(_reference, OVERRIDE_KEYS)}
