"""The start of one row, wired to where the swizzle puts it."""

from ..analysis.tile import TileAnalysis
from ..model import InputError
from ..report.text import inner_axis
from .scene import GUTTER, PANEL, Box, Figure, FigureOptions, Label, Line, Panel, Scene
from .tiles import Memory

_SINGLY = 4  # the most elements of a unit that are drawn one by one


def _telling_line(analysis: TileAnalysis, unit: int, count: int) -> int:
    """The first line whose first `count` units trade places among themselves; failing that, one that moves."""
    tile, layout = analysis.tile, analysis.layout

    def interest(line: int) -> tuple[bool, bool]:
        part = slice(line * tile.inner, line * tile.inner + count * unit)
        before, after = layout.stored[part].tolist(), layout.offsets[part].tolist()
        return before != after, sorted(after) == before

    return max(range(min(tile.outer, 64)), key=interest)


def moves_figure(ask: FigureOptions) -> Figure:
    analysis, translate, tile, layout = ask.analysis, ask.translate, ask.analysis.tile, ask.analysis.layout
    if not layout.moved_count:
        raise InputError("no-moves")
    unit = Memory(analysis, translate).unit
    parts = unit if unit <= _SINGLY else 1
    count = min(8, 16 // parts, tile.inner // unit)
    line = _telling_line(analysis, unit, count) if ask.element is None else ask.element // tile.inner
    firsts = [line * tile.inner + n * unit for n in range(count)]
    order, pitch = sorted(firsts, key=layout.offsets.__getitem__), min((PANEL - GUTTER) // count, 72)
    scene, cell = Scene(PANEL, 152, zoom=1.4), (pitch - 4) / parts
    for key, y in (("bank", 11), ("before", 33), ("after", 123), ("bank", 147)):
        scene.labels.append(Label(GUTTER - 6, y, translate(f"axis.{key}"), anchor="end"))
    for at, first in enumerate(firsts):
        fill, ink = ("shade", "ink") if at % 2 else ("ink", "paper")
        xs = [GUTTER + n * pitch for n in (at, order.index(first))]
        for x, y, offsets, bank_y in zip(xs, (17, 107), (layout.stored, layout.offsets), (11, 147), strict=True):
            for n in range(parts):
                box = Box(x + n * cell, y, cell - (0.5 if n < parts - 1 else 0), 24, fill)
                scene.cell(box, first % tile.inner + n, ink)
            bank = analysis.gpu.bank(tile.address(int(offsets[first])))
            scene.labels.append(Label(x + pitch / 2 - 2, bank_y, str(bank)))
        top, end = (x + pitch / 2 - 2 for x in xs)
        scene.lines.append(Line(((top, 42), (top, 50), (end, 94), (end, 105)), "ink", 1.3))
        scene.lines.append(Line(((end - 3.5, 100), (end, 105), (end + 3.5, 100)), "ink", 1.3))
    note = translate("figure.moves-together", unit=unit) if unit > 1 else ""
    scene.write(0, scene.height, note, "ink")
    params = {
        "tile": tile.name,
        "line": translate(f"axis.{tile.major}-number", number=line),
        "count": count * unit,
    }
    title = translate("figure.moves-heading", **params)
    axis = inner_axis(tile, translate)
    caption = translate(
        "figure.moves" if parts == unit else "figure.moves-first", axis=axis, gpu=analysis.gpu.label
    )
    alt = translate("figure.moves-alt", order=", ".join(str(first % tile.inner) for first in order), **params)
    return Figure([Panel(title, scene, translate.join([alt, note]))], caption)
