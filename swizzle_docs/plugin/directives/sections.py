"""The sections of an example's generated page: `section:NAME` places one, and `section:all` all of them."""

import json
from collections.abc import Callable
from typing import NamedTuple

from ...model import InputError
from ..entry import Entry
from .page_plans import PlannedSection, kernel_plan, tile_plan
from .request import Request


class PageSection(NamedTuple):
    name: str
    heading: str  # empty if it has none
    blocks: list[str]  # of HTML


def render_sections(request: Request, render: Callable[[Request], str]) -> list[PageSection]:
    """The sections that a `section:` directive asks for, less those that have nothing to show."""
    entry = request.required_entry
    plan = _cached_plan(entry)
    names = [section.name for section in plan]
    wanted = request.name.removeprefix("section:")
    request.check_options(())
    if wanted not in (*names, "all"):
        raise InputError("no-section", request.name, names=", ".join(names))

    # A plan's directives name no example. Each is given `.`, which stands for the page's own.
    context = request.context._replace(page_example=entry.name)
    sections = []
    for section in plan:
        if wanted in (section.name, "all") and section.directives:
            heading = request.translate(section.heading_key) if section.heading_key else ""
            blocks = [render(Request.parse(f". {directive}", context)) for directive in section.directives]
            sections.append(PageSection(section.name, heading, blocks))
    return sections


def _cached_plan(entry: Entry) -> list[PlannedSection]:
    """A plan needs the analysis, which a warm build should not run. The cache holds only text, hence the JSON."""

    def plan_as_json() -> str:
        return json.dumps(
            kernel_plan(entry.kernel_analysis) if entry.is_kernel else tile_plan(entry.tile_analysis)
        )

    return [PlannedSection(*fields) for fields in json.loads(entry.memo.get("sections", plan_as_json))]
