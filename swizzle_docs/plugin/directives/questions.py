"""How an exercise states its tile and its accesses: with all that the answer depends on, and nothing usual."""

from collections.abc import Sequence

from ...analysis.tile import AccessResult, TileAnalysis
from ...data.words import Translator
from ...formats import gpus
from ...formats.examples.writing import flow
from ...formats.swizzles import cute
from ...model import Layout
from ...report import text
from ...report.code.expressions import c_expression

_KEYS_IN_GENERATED_NAME = ("op", "vector", "pattern")
_PLACEMENT_KEYS = (
    "row",
    "col",
    "offset",
    "index",
    "unit",
    "offsets",
    "copy",
    "lanes",
    "when",
    "steps",
    "for",
    "threads",
)


def tile_text(analysis: TileAnalysis, translate: Translator) -> str:
    """As in: float[32][32], padded by 1, on AMD gfx942."""
    swizzle = text.swizzle_text(analysis)
    has_no_short_name = swizzle == "layout"
    layout = _layout_text(analysis.layout, "" if has_no_short_name else swizzle, translate)
    gpu = None if analysis.gpu.key == gpus.DEFAULT_GPU else translate.select(analysis.gpu.label)
    return translate("ask.setting", layout=layout, gpu=gpu)


def access_text(result: AccessResult, translate: Translator) -> str:
    """An access's name, with the keys that the name does not tell, as its file has them."""
    stated = result.access.keys
    keys = list(_PLACEMENT_KEYS)
    if "name" in stated:  # a name of the author's own hides what ours would tell
        keys = [*_KEYS_IN_GENERATED_NAME, *keys]
    code = "; ".join(f"{key}: {_as_written(stated[key])}" for key in keys if key in stated)
    return translate("ask.access", name=text.access_name(result.access, translate), code=code)


def remarks(analysis: TileAnalysis, results: Sequence[AccessResult], translate: Translator) -> str:
    """Sentences on the author's own names, and on the layout in which each physical address counts."""
    sentences = []
    if let := analysis.keys.get("let"):
        sentences.append(translate("ask.let", names=_as_written(let)))
    for result in results:
        if layout := result.access.written_for:
            triple = cute.spell_elements(layout, None, None).value if layout.moved_count else None
            sentences.append(
                translate(
                    "ask.written-for",
                    name=text.access_name(result.access, translate),
                    layout=_layout_text(layout, str(triple) if triple else "", translate),
                )
            )
    return translate.join(dict.fromkeys(sentences))


def _layout_text(layout: Layout, swizzle: str, translate: Translator) -> str:
    """`swizzle` names it. Where that and the tile's keys do not tell the layout, its expression is given."""
    tile = layout.tile
    needs_expression = bool(tile.strides) or (layout.moved_count > 0 and not swizzle)
    return translate(
        "ask.layout",
        tile=tile.name,
        major=not tile.is_row_major,
        panel=tile.panel if tile.has_panels else None,
        padding=tile.padding,
        start=tile.start,
        swizzle=None if needs_expression else swizzle,
        expression=c_expression(layout) if needs_expression else None,
    )


def _as_written(value: object) -> str:
    """A value on one line. A formula needs no quotes here, and pasted lines are set apart by semicolons."""
    if isinstance(value, str):
        return "; ".join(line.strip().removesuffix(";") for line in value.splitlines() if line.strip())
    return flow(value)
