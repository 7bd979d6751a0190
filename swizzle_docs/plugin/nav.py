"""The generated pages' places in a hand-written `nav`."""

from collections.abc import Iterator
from typing import Any

Nav = list[Any]


def _slots(nav: Nav) -> Iterator[tuple[Nav, int, str]]:
    """Each page, with the list that holds it and its position there."""
    for at, item in enumerate(nav):
        target = next(iter(item.values()), None) if isinstance(item, dict) else item
        if isinstance(target, list):
            yield from _slots(target)
        elif isinstance(target, str):
            yield nav, at, target


def add_pages(nav: Nav, title: str, gallery: str, examples: list[str], playground: str) -> None:
    """Pages that the nav already names keep their places, so a second call changes nothing."""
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
