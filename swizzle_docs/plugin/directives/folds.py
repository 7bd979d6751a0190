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
    folds = {
        "wavefronts": ["table:accesses", "table:lanes"],
        "parameters": ["table:parameters", "table:spellings"],
        "tile": ["figure:tile"],
        "cost": ["figure:chart"],
        "solver": ["text:suggestion", "figure:heatmap"] if heat_grid(request.analysis) else ["text:suggestion"],
        "exports": ["code:exports"]
        if solver_helps(request.analysis)
        else [],  # the page's code is then the cure's
        "source": ["code:yaml"],
    }
    items = [
        (name, request.say(f"section.{name}"), [_THINGS[thing](replace(request, thing=thing)) for thing in things])
        for name, things in folds.items()
        if things
    ]
    return html.part("folds", items)


FOLDS: dict[str, Callable[[Request], str]] = {"table:reference": _reference}
