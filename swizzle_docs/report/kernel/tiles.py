"""A kernel's array as a link to the tile playground."""

from typing import TYPE_CHECKING, Any, NamedTuple

from ...data import LIMITS
from ...data.words import Translator
from ...trace import BufferCost, SiteCost
from .sites import op_text

if TYPE_CHECKING:
    from ...analysis.kernel import KernelAnalysis


class TileLink(NamedTuple):
    example: dict[str, Any]
    label: str


def tile_link(analysis: "KernelAnalysis", buffer_cost: BufferCost, translate: Translator) -> TileLink:
    """For a buffer that has a counted access."""

    def access_name(cost: SiteCost, is_worst_only: bool) -> str:
        line = cost.site.location.outermost.line
        return translate("kernel.site", number=line, op=op_text(cost, translate), worst=is_worst_only)

    limit = LIMITS["accesses"]
    is_cut_short = len(buffer_cost.counted) > limit
    label = translate("kernel.open", array=buffer_cost.buffer.name, most=limit if is_cut_short else None)
    return TileLink(analysis.as_tile(buffer_cost, access_name).example.to_data(), label)
