"""An index holds its layout, so another layout needs the same access in logical terms."""

from ..formats.examples.keys import Data
from ..model import Tile


def logical(access: Data, tile: Tile) -> Data:
    """The formulas that name the same elements, where no swizzle moves them."""
    if "index" not in access:
        return access
    rest, stored = {key: access[key] for key in access if key not in ("index", "unit")}, f"({access['index']})"
    if "unit" in access:
        stored += " * 2" if tile.dtype.scale < 0 else f" / {tile.dtype.bytes(1)}"
    if not tile.padding and tile.panel == tile.inner and tile.major == "row":
        return rest | {"offset": stored if "unit" in access else access["index"]}
    line, along = f"{stored} / {tile.pitch}", f"{stored} % {tile.pitch}"
    if tile.panel != tile.inner:
        line, along = f"{line} % {tile.outer}", f"{stored} / {tile.pitch * tile.outer} * {tile.panel} + {along}"
    return rest | ({"row": line, "col": along} if tile.major == "row" else {"row": along, "col": line})
