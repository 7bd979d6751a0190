"""A pasted layout, read with the help of the file's other keys and checked against them."""

from collections.abc import Collection

from ...model import InputError, under_key
from ..formulas.parser import Bindings
from ..names import dtype_named
from ..paste import PastedLayout, TileContext, read_layout
from .keys import Keys
from .swizzle_key import SEARCHES, is_pasted
from .values import NO_PANELS


def read_pasted(tile_keys: Keys, written_keys: Collection[str], let: Bindings) -> PastedLayout:
    """Reads the text under `layout`, or else under `swizzle`. Raises InputError where a key contradicts it."""
    element = dtype_named(tile_keys["dtype"]) if "dtype" in tile_keys else None
    context = TileContext(
        element, tile_keys.get("shape"), tile_keys["major"], tile_keys.get("unit"), let, tile_keys["start"]
    )
    key = "layout" if "layout" in tile_keys else "swizzle"
    with under_key(key):
        pasted = read_layout(tile_keys[key], context)

    swizzle = tile_keys.get("swizzle")
    states_swizzle_too = key == "layout" and "swizzle" in written_keys and swizzle not in SEARCHES
    if states_swizzle_too and pasted.swizzle:
        raise InputError("two-swizzles", "swizzle")
    if states_swizzle_too and is_pasted(swizzle):
        type_name = pasted.keys.get("dtype") or tile_keys.get("dtype", "char")
        pasted = _with_pasted_swizzle(pasted, tile_keys["swizzle"], context._replace(dtype=dtype_named(type_name)))
    _check_agreement(pasted, tile_keys, written_keys)
    return pasted


def _with_pasted_swizzle(pasted: PastedLayout, text: str, context: TileContext) -> PastedLayout:
    """Adds a second text, which must be a swizzle alone."""
    with under_key("swizzle"):
        second = read_layout(text, context)
    if second.keys.keys() != {"dtype"}:
        raise InputError("two-swizzles", "swizzle")
    return pasted._replace(swizzle=second.swizzle)


def _check_agreement(pasted: PastedLayout, tile_keys: Keys, written_keys: Collection[str]) -> None:
    for key in ("shape", "major", "panel", "padding", "start"):
        if key not in written_keys or key not in pasted.keys:
            continue
        in_file = tile_keys[key]
        in_text = pasted.keys[key]
        if in_file == in_text or (in_file == NO_PANELS and in_text == _line_length(pasted)):
            continue
        if key == "shape":
            raise InputError("layout-shape", key, key=key, value=_as_product(in_file), stated=_as_product(in_text))
        raise InputError("layout-conflict", key, key=key, value=in_file, stated=in_text)


def _line_length(pasted: PastedLayout) -> int:
    rows, cols = pasted.keys["shape"]
    return int(cols if pasted.keys["major"] == "row" else rows)


def _as_product(shape: tuple[int, int]) -> str:
    rows, cols = shape
    return f"{rows} × {cols}"
