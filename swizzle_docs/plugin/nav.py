"""Gives the added pages their places in the navigation."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from mkdocs.structure.nav import Navigation, Section
from mkdocs.structure.pages import Page

WrittenNav = list[Any]  # as in mkdocs.yml: each item is a path, {title: path} or {title: WrittenNav}


class NavGroup(NamedTuple):
    title: str | None
    source_uris: Sequence[str]


class _NavSlot(NamedTuple):
    """Where a hand-written nav names a page."""

    siblings: WrittenNav
    position: int


def add_page(nav: WrittenNav, page: str) -> None:
    """Adds a page at the end of a hand-written nav, unless the nav names it."""
    if page not in _slots_by_page(nav):
        nav.append(page)


def add_examples(nav: WrittenNav, gallery_title: str, gallery: str, examples: list[str]) -> list[str]:
    """Adds the examples that a hand-written nav lacks, in the gallery's section. Returns those examples."""
    slots = _slots_by_page(nav)
    missing = [page for page in examples if page not in slots]
    if gallery not in slots:
        nav.append({gallery_title: [gallery, *missing]})
        return missing
    if not missing:
        return missing

    siblings, position = slots[gallery]
    gallery_item = siblings[position]
    if isinstance(gallery_item, dict):  # the author's title for the gallery becomes its section's
        siblings[position] = {next(iter(gallery_item)): [gallery, *missing]}
    elif siblings is nav:
        siblings[position] = {gallery_title: [gallery, *missing]}
    else:  # it has a section already
        siblings.extend(missing)
    return missing


def regroup(navigation: Navigation, groups: Sequence[NavGroup]) -> None:
    """Moves each group's pages to the end of their section, in order, and under its title if it has one."""
    pages_by_source = {page.file.src_uri: page for page in _pages_in(navigation.items)}
    for group in groups:
        pages = [pages_by_source[uri] for uri in group.source_uris if uri in pages_by_source]
        if pages:
            _move_to_end(navigation, pages, group.title)
    navigation.pages = list(_pages_in(navigation.items))
    _link_neighbours(navigation.pages)


def lift_only_page(navigation: Navigation, source_uri: str) -> None:
    """Removes the section that MkDocs makes for the folder of this page, if the page is alone in it."""
    page = next((page for page in _pages_in(navigation.items) if page.file.src_uri == source_uri), None)
    section = page.parent if page else None
    if page and section and len(section.children) == 1:
        siblings = section.parent.children if section.parent else navigation.items
        siblings[[id(item) for item in siblings].index(id(section))] = page
        page.parent = section.parent


def _slots_by_page(nav: WrittenNav) -> dict[str, _NavSlot]:
    slots = {}
    for position, item in enumerate(nav):
        target = next(iter(item.values()), None) if isinstance(item, dict) else item
        if isinstance(target, list):
            slots.update(_slots_by_page(target))
        elif isinstance(target, str):
            slots[target] = _NavSlot(nav, position)
    return slots


def _pages_in(items: Sequence[Any]) -> Iterator[Page]:
    for item in items:
        if item.is_section:
            yield from _pages_in(item.children)
        elif item.is_page:
            yield item


def _move_to_end(navigation: Navigation, pages: list[Page], title: str | None) -> None:
    parent = pages[0].parent
    siblings = parent.children if parent else navigation.items
    moved_ids = {id(page) for page in pages}
    siblings[:] = [item for item in siblings if id(item) not in moved_ids]
    if title is None:
        siblings.extend(pages)
        return
    section = Section(title, list(pages))
    section.parent = parent
    siblings.append(section)
    for page in pages:
        page.parent = section


def _link_neighbours(pages: Sequence[Page]) -> None:
    """Sets each page's previous and next page."""
    for previous, following in pairwise([None, *pages, None]):
        if previous:
            previous.next_page = following
        if following:
            following.previous_page = previous
