"""An index holds its layout, so another layout needs the same access in logical terms."""

from ..formats.examples.keys import Keys
from ..model import Tile


def without_index(access: Keys, tile: Tile) -> Keys:
    """Rewrites an access's `index` as formulas that name the same elements. The tile must have no swizzle."""
    if "index" not in access:
        return access
    other_keys = {key: value for key, value in access.items() if key not in ("index", "unit")}
    counts_bytes = "unit" in access
    stored = f"({access['index']})"
    if counts_bytes:
        stored += " * 2" if tile.dtype.is_sub_byte else f" / {tile.dtype.bytes(1)}"

    is_stored_in_logical_order = tile.is_row_major and not tile.padding and not tile.has_panels
    if is_stored_in_logical_order:
        return other_keys | {"offset": stored if counts_bytes else access["index"]}

    line = f"{stored} / {tile.pitch}"
    position = f"{stored} % {tile.pitch}"
    if tile.has_panels:
        panel_number = f"{stored} / {tile.pitch * tile.outer}"
        line = f"{line} % {tile.outer}"
        position = f"{panel_number} * {tile.panel} + {position}"
    if tile.is_row_major:
        return other_keys | {"row": line, "col": position}
    return other_keys | {"row": position, "col": line}
