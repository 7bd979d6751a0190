"""Sorts a site's examples into the groups that their files name."""

from collections.abc import Iterable
from typing import NamedTuple

from ..data.words import Translator
from .entry import Entry


class ExampleGroup(NamedTuple):
    names: dict[str, str]  # by language, or under "" for any; empty for the examples that name no group
    entries: list[Entry]

    def title(self, translate: Translator) -> str:
        return translate.select(self.names) if self.names else translate("page.ungrouped")

    def has_name(self, name: str) -> bool:
        """In any language, and in any letter case."""
        return any(name.casefold() == own.casefold() for own in self.names.values())


def group_entries(entries: Iterable[Entry]) -> list[ExampleGroup]:
    """The groups in the order of their first examples, with the examples that name none last.

    A file joins a group by any of its names, so one file can translate the name for all.
    """
    ordered = sorted(entries, key=_stated_order)
    # Those with translations go first, since only they can show that two single names mean one group.
    translated_first = sorted(ordered, key=lambda entry: isinstance(entry.about.group, str))
    groups: list[ExampleGroup] = []
    for entry in translated_first:
        names = _group_names(entry)
        group = _find_group(groups, names)
        if group is None:
            group = ExampleGroup(names={}, entries=[])
            groups.append(group)
        for language, name in names.items():
            group.names.setdefault(language, name)
        group.entries.append(entry)

    for group in groups:
        group.entries.sort(key=ordered.index)
    return sorted(groups, key=lambda group: (not group.names, ordered.index(group.entries[0])))


def _stated_order(entry: Entry) -> tuple[bool, int | None]:
    """A sort key that puts the examples with no `order` last."""
    return entry.about.order is None, entry.about.order


def _group_names(entry: Entry) -> dict[str, str]:
    group = entry.about.group
    if isinstance(group, str):
        return {"": group}
    return dict(group or {})


def _find_group(groups: Iterable[ExampleGroup], names: dict[str, str]) -> ExampleGroup | None:
    for group in groups:
        shares_a_name = any(map(group.has_name, names.values()))
        both_are_unnamed = not group.names and not names
        if shares_a_name or both_are_unnamed:
            return group
    return None
