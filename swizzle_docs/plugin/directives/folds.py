"""An example's reference material, folded."""

from collections.abc import Callable
from dataclasses import replace

from ...figures.charts import heat_grid
from ...report.story import solver_helps
from .. import html
from .listings import LISTINGS
from .pictures import PICTURES
from .prose import PROSE
from .request import Request
from .tables import TABLES

_THINGS = LISTINGS | PICTURES | PROSE | TABLES


def _reference(request: Request) -> str:
    analysis = request.analysis
    solver = {"text:suggestion": True, "table:fixes": analysis.fixes, "figure:heatmap": heat_grid(analysis)}
    folds = {
        "wavefronts": ["table:accesses", *["table:lanes"] * analysis.is_counted],
        "parameters": ["table:parameters", "table:spellings"],
        "tile": ["figure:tile"],
        "cost": ["figure:chart"] * analysis.is_counted,
        "solver": [thing for thing, shown in solver.items() if shown],
        "exports": ["code:exports"] * solver_helps(analysis),  # the page's code is then the cure's
        "source": ["code:yaml"],
    }
    items = [
        (
            name,
            request.translate(f"section.{name}"),
            [_THINGS[thing](replace(request, thing=thing)) for thing in things],
        )
        for name, things in folds.items()
        if things
    ]
    return html.part("folds", items)


FOLDS: dict[str, Callable[[Request], str]] = {"table:reference": _reference}
