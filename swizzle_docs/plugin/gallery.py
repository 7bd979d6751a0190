"""The gallery: a card for each example, by group."""

import json

from markupsafe import Markup

from ..analysis.tile import TileAnalysis
from ..data.words import Translator
from ..formats.names import nearest
from ..model import InputError
from ..report.kernel import verdict as kernel_verdict
from ..report.story import verdict
from . import html
from .entry import Entry
from .library import Library


def cards(library: Library, translate: Translator, only: str | None = None) -> str:
    """With `only`, the group that has this name in any language, and no heading."""
    groups = [group for group in library.groups if only is None or only in group.names.values()]
    if only is not None and not groups:
        names = [name for group in library.groups for name in group.names.values()]
        raise InputError("unknown-group", "group", name=only, nearest=nearest(only, names))
    headed = only is None and library.is_grouped
    shown = [
        (
            f"group-{number}",
            headed and group.title(translate),
            [_card(each, translate) for each in group.entries if not each.faults],
        )
        for number, group in enumerate(groups, 1)
    ]
    return html.part("gallery", shown, library.faults if only is None else ())  # faults get this far in `serve`


def _card(entry: Entry, translate: Translator) -> Markup:
    def make() -> str:
        if isinstance(loaded := entry.loaded, TileAnalysis):
            subject, result = loaded.tile.name, verdict(loaded, translate, brief=True)
        else:
            subject, result = loaded.trace.source.main, kernel_verdict.verdict(loaded, translate, brief=True)
        return json.dumps([f"{subject} · {translate.select(loaded.gpu.label)}", result, loaded.conflict_free])

    links = html.link(entry.page), html.link(entry.asset("thumbnail.svg"))
    return html.part(
        "card", *links, entry.title(translate), *json.loads(entry.memo.get(f"{translate.language} card", make))
    )
