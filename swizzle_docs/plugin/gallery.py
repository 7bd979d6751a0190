"""The gallery: a card for each example, by group."""

import json

from markupsafe import Markup

from ..data.words import Translator
from ..formats.names import nearest
from ..model import InputError
from ..report.card import CardText, card_text
from . import html
from .entry import Entry
from .groups import ExampleGroup
from .library import Library


def cards(library: Library, translate: Translator, group_name: str | None = None) -> str:
    """The whole gallery, or with no heading the group that has this name in any language."""
    is_whole = group_name is None
    groups = library.groups if group_name is None else _groups_named(library, group_name)
    has_headings = is_whole and library.is_grouped
    shown_groups = []
    for number, group in enumerate(groups, 1):
        heading = group.title(translate) if has_headings else None
        group_cards = [card(entry, translate) for entry in group.entries if not entry.errors]
        shown_groups.append((f"group-{number}", heading, group_cards))
    errors = library.errors if is_whole else []  # only `mkdocs serve` gets this far with any
    return html.part("gallery", shown_groups, errors)


def _groups_named(library: Library, name: str) -> list[ExampleGroup]:
    groups = [group for group in library.groups if group.has_name(name)]
    if not groups:
        known_names = [known for group in library.groups for known in group.names.values()]
        raise InputError("unknown-group", "group", name=name, nearest=nearest(name, known_names))
    return groups


def card(entry: Entry, translate: Translator) -> Markup:
    cached = entry.memo.get(
        f"{translate.language} card", lambda: json.dumps(card_text(entry.any_analysis, translate))
    )
    return html.part(
        "card",
        href=html.link(entry.page),
        picture=html.link(entry.asset("thumbnail.svg")),
        title=entry.title(translate),
        text=CardText(*json.loads(cached)),
    )
