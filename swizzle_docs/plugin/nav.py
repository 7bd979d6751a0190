"""The generated pages' places in the navigation."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from mkdocs.structure.nav import Navigation, Section
from mkdocs.structure.pages import Page

Nav = list[Any]


def _slots(nav: Nav) -> Iterator[tuple[Nav, int, str]]:
    """Each page, with the list that holds it and its position there."""
    for at, item in enumerate(nav):
        target = next(iter(item.values()), None) if isinstance(item, dict) else item
        if isinstance(target, list):
            yield from _slots(target)
        elif isinstance(target, str):
            yield nav, at, target


def add_pages(nav: Nav, title: str, gallery: str, examples: list[str], playground: str) -> list[str]:
    """For a hand-written `nav`. Pages that it names keep their places. Returns the examples that it lacked."""
    named = {path: (holder, at) for holder, at, path in _slots(nav)}
    missing = [path for path in examples if path not in named]
    if gallery not in named:
        nav.append({title: [gallery, *missing]})
    elif missing:
        holder, at = named[gallery]
        if isinstance(holder[at], dict) or holder is nav:
            label = next(iter(holder[at])) if isinstance(holder[at], dict) else title
            holder[at] = {label: [gallery, *missing]}
        else:
            holder += missing
    if playground not in named:
        nav.append(playground)
    return missing


def _pages(items: Sequence[Any]) -> Iterator[Page]:
    for item in items:
        yield from _pages(item.children) if item.is_section else [item] if item.is_page else []


def regroup(nav: Navigation, groups: Sequence[tuple[str | None, Sequence[str]]]) -> None:
    """Moves pages, by their sources, to the end of their section: in order, and under a title if there is one."""
    found: Mapping[str, Page] = {page.file.src_uri: page for page in _pages(nav.items)}
    for title, sources in groups:
        if pages := [found[source] for source in sources if source in found]:
            parent = pages[0].parent
            holder = parent.children if parent else nav.items
            holder[:] = [item for item in holder if not any(item is page for page in pages)]
            if title is None:
                holder += pages
                continue
            holder.append(section := Section(title, [*pages]))
            section.parent = parent
            for page in pages:
                page.parent = section
    nav.pages = [*_pages(nav.items)]
    for before, after in pairwise([None, *nav.pages, None]):
        if before:
            before.next_page = after
        if after:
            after.previous_page = before
