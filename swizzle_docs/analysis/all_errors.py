"""Finds the errors that others hide.

An example is checked in stages, and a stage runs only if the one before it passed. So a misspelt swizzle would
hide an access that leaves the tile. Here the keys at fault are set aside, and the rest is checked again.
"""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto

from ..formats.examples.example import read_example
from ..formats.examples.keys import Keys
from ..formats.examples.swizzle_key import SEARCHES
from ..model import InputError, InputErrors, KeyPath
from .tile import analyse_tile

_MAX_ROUNDS = 5
_LAYOUT_KEYS = ("swizzle", "unit", "padding", "panel", "start")  # not `layout`, which may state the tile too
_PROSE_KEYS = ("title", "description", "group", "order")
_HARMLESS_ACCESS = {"offset": 0}
_HARMLESS_TILE = {"dtype": "float", "shape": [32, 32]}


class _Replaced(Enum):
    """How much of the example has been set aside, which decides whether a further error is still its own."""

    DETAILS = auto()
    LAYOUT = auto()
    TILE = auto()


def _holds_for_any_tile(error: InputError) -> bool:
    return error.code in ("overlap", "too-wide")


def _holds_for_any_layout(error: InputError) -> bool:
    depends_on_layout = error.code == "expect" or "index" in error.params or "blame" in error.params
    return _holds_for_any_tile(error) or (error.path[:1] == ("accesses",) and not depends_on_layout)


_STILL_HOLDS: dict[_Replaced, Callable[[InputError], bool]] = {
    _Replaced.DETAILS: lambda error: True,
    _Replaced.LAYOUT: _holds_for_any_layout,
    _Replaced.TILE: _holds_for_any_tile,
}


def all_errors(data: object, first_errors: Sequence[InputError]) -> list[InputError]:
    """The errors that stopped the analysis of this data, followed by those that they hid."""
    errors = list(first_errors)
    if not isinstance(data, Mapping):
        return errors
    rest = dict(data)
    latest = first_errors
    replaced = _Replaced.DETAILS
    for _ in range(_MAX_ROUNDS):
        if not latest or replaced is _Replaced.TILE:
            break
        smaller = _without(rest, latest)
        if smaller is None:
            replaced = _Replaced.TILE
            smaller = _HARMLESS_TILE | {"swizzle": rest.get("swizzle")}
        elif any(error.path[0] in _LAYOUT_KEYS for error in latest):
            replaced = _Replaced.LAYOUT
        rest = smaller
        if rest.get("swizzle") in SEARCHES:  # a search takes long, and adds no error of its own
            del rest["swizzle"]
            replaced = _Replaced.LAYOUT if replaced is _Replaced.DETAILS else replaced
        latest = _errors_of(rest)
        reported = {_part_at_fault(error) for error in errors}
        is_own = _STILL_HOLDS[replaced]
        errors += [error for error in latest if is_own(error) and _part_at_fault(error) not in reported]
    return errors


def _errors_of(data: Keys) -> Sequence[InputError]:
    try:
        analyse_tile(read_example(data))
    except InputErrors as group:
        return group.errors
    return ()


def _part_at_fault(error: InputError) -> KeyPath:
    """The top-level key, or the one access."""
    return error.path[:2] if _access_number(error) is not None else error.path[:1]


def _access_number(error: InputError) -> int | None:
    match error.path:
        case ("accesses", int(number), *_):
            return number
    return None


def _without(data: Keys, errors: Sequence[InputError]) -> Keys | None:
    """The data with the keys at fault removed or made harmless. None if the tile cannot do without one."""
    rest = dict(data)
    accesses = data.get("accesses")
    if isinstance(accesses, list):
        rest["accesses"] = list(accesses)
    for error in errors:
        number = _access_number(error)
        key = error.path[0] if error.path else None
        if number is not None and isinstance(accesses, list) and None not in accesses:
            rest["accesses"][number] = _HARMLESS_ACCESS
        elif key in data and key in (*_LAYOUT_KEYS, *_PROSE_KEYS):
            rest.pop(str(key), None)
        else:
            return None
    return rest
