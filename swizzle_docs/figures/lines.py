"""Physical memory under the banks: how the tile's rows lie on them, and where the lanes land."""

from itertools import groupby, pairwise

import numpy as np

from ..data.words import Translator
from ..model import TileSchedule
from ..report.cause import banks_text
from ..report.text import grounds, inner_axis, layout_name
from .queue import lane_colour, lead, sides
from .scene import GUTTER, PANEL, WIDE, Box, Chip, Figure, FigureOptions, Label, Line, Panel, Scene, text_width

_ROW = 24
Cells = list[int | None]  # of one line: each one's first element, -1 for padding, or None outside the tile


def lines_figure(ask: FigureOptions) -> Figure:
    analysis, translate = ask.analysis, ask.translate
    both = sides(analysis, analysis.accesses[ask.number], ask.side)
    params = {"line": both[0].rule.bank_row_bytes, "phases": both[0].ideal > 1, "gaps": both[-1].layout.has_gaps}
    axis = inner_axis(analysis.tile, translate)
    caption = [lead(ask), translate("figure.lines", axis=axis, **params), grounds(analysis, translate, ask.number)]
    return Figure([lines_panel(each, translate) for each in both], translate.join(caption))


def lines_panel(served: TileSchedule, translate: Translator) -> Panel:
    lines, note, name = shown_lines(served), _note(served, translate), layout_name(served.layout, translate)
    rule = served.rule
    columns = range(rule.bank_row_bytes // rule.unit_bytes)
    # A phone has room to label eight cells, which will do if the lanes are all among them.
    bands = {
        turn.address % rule.bank_row_bytes // rule.unit_bytes // 8
        for turn in served.costliest
        if turn.address // rule.bank_row_bytes in lines
    }
    scene = _scene(served, lines, columns[8 * min(bands) :][:8] if len(bands) == 1 else columns, PANEL, translate)
    wide = [_scene(served, lines, columns, WIDE, translate)] if len(columns) > 8 else []
    for each in (scene, *wide):
        each.write(0, each.height, note, "ink")
    title = translate("figure.lines-heading", name=name)
    return Panel(title, scene, translate("figure.queue-alt", heading=title, cause=note), "ink", *wide)


def shown_lines(served: TileSchedule) -> dict[int, Cells]:
    """The first lines that the costliest phase touches, and those between where a row is a few lines."""
    layout, rule, tile = served.layout, served.rule, served.layout.tile
    narrow = rule.bank_row_bytes // rule.unit_bytes > 8
    numbers = sorted({turn.address // rule.bank_row_bytes for turn in served.costliest})[: 4 if narrow else 8]
    if narrow and 1 < (long := tile.dtype.bytes(tile.panel) // rule.bank_row_bytes) <= 4 and tile.outer > 1:
        numbers = sorted({*numbers, *range(numbers[0], numbers[0] + long * (4 if long == 2 else 1))})
    owners = np.full(layout.storage, -1)
    owners[layout.offsets] = np.arange(tile.count)

    def owner(address: int) -> int | None:
        begins, ends = (tile.dtype.fitting(max(address + n - tile.start, 0)) for n in (0, rule.unit_bytes))
        inside = owners[begins:ends].tolist()
        return next((each for each in inside if each >= 0), -1) if inside else None

    return {
        n: [owner(n * rule.bank_row_bytes + at) for at in range(0, rule.bank_row_bytes, rule.unit_bytes)]
        for n in numbers
    }


def _note(served: TileSchedule, translate: Translator) -> str:
    """What is particular to this tile, or to its swizzle."""
    rule, tile = served.rule, served.layout.tile
    if served.layout.moved_count:
        used = len({turn.bank for turn in served.costliest}) * (rule.unit_bytes // rule.bank_bytes)
        return translate("lines.all" if used == rule.banks else "lines.some", used=used, banks=rule.banks)
    size, odd = divmod(tile.pitch * tile.dtype.bits, 8)
    params = {"size": size, "banks": rule.banks, "axis": translate(f"axis.{tile.major}"), "dtype": tile.dtype.name}
    params |= {
        "span": rule.unit_bytes // rule.bank_bytes,
        "count": rule.bank_row_bytes // rule.unit_bytes,
        "width": rule.unit_bytes,
    }
    parts = []
    if rule.unit_bytes > rule.bank_bytes:
        parts.append(
            translate("lines.elements" if rule.unit_bytes == tile.dtype.bytes(1) else "lines.vectors", **params)
        )
    if tile.outer > 1 and not odd and not tile.strides:
        if size % rule.bank_row_bytes == 0:
            parts.append(
                translate(
                    "lines.once" if size == rule.bank_row_bytes else "lines.wide",
                    times=size // rule.bank_row_bytes,
                    **params,
                )
            )
        elif rule.bank_row_bytes % size == 0:
            parts.append(translate("lines.narrow", rows=rule.bank_row_bytes // size, **params))
        elif size % rule.bank_bytes == 0:
            parts.append(translate("lines.slides", step=size % rule.bank_row_bytes // rule.bank_bytes, **params))
    return translate.join(parts)


def _scene(
    served: TileSchedule, lines: dict[int, Cells], columns: range, width: int, translate: Translator
) -> Scene:
    rule, tile = served.rule, served.layout.tile
    scene, pitch = Scene(width, _ROW + 2, zoom=1.1), min((width - GUTTER) / len(columns), 72)
    lefts, roomy = {column: GUTTER + n * pitch for n, column in enumerate(columns)}, pitch >= 20
    scene.labels.append(Label(GUTTER - 6, 15, translate("axis.bank"), anchor="end"))
    for column, x in lefts.items():
        banks = banks_text(column * rule.unit_bytes // rule.bank_bytes, rule.unit_bytes // rule.bank_bytes)
        scene.cell(
            Box(x, 0 if roomy else 16, pitch - 1, 22 if roomy else 6, "ink"), banks if roomy else "", "paper"
        )
        if not roomy and column % (len(columns) // 8) == 0:
            scene.labels.append(Label(x + pitch / 2, 12, banks.partition("–")[0]))
    lanes = {
        divmod(turn.address // rule.unit_bytes, rule.bank_row_bytes // rule.unit_bytes): turn
        for turn in reversed(served.costliest)
    }
    rows = {n: [-1 if each is None else each // tile.inner for each in cells] for n, cells in lines.items()}
    mixed = any(len(set(each) - {-1}) > 1 for each in rows.values())
    for previous, number in pairwise([min(lines) - 1, *lines]):
        if skipped := number - previous - 1:
            scene.height += 14
            scene.labels.append(
                Label(GUTTER + 4, scene.height - 4, translate("lines.skipped", count=skipped), anchor="start")
            )
        y, names = scene.height + 22 * mixed, f"axis.{tile.major}-number"
        for row, run in groupby(columns, rows[number].__getitem__):
            if row >= 0 and mixed:
                _brace(scene, [lefts[column] for column in run], pitch, y, translate(names, number=row))
        one_row = not mixed and tile.outer > 1
        name = (
            translate(names, number=max(rows[number]))
            if one_row and max(rows[number]) >= 0
            else _short(number * rule.bank_row_bytes)
        )
        scene.labels.append(Label(GUTTER - 6, y + 15, name, anchor="end"))
        for column, x in lefts.items():
            element = lines[number][column]
            if turn := lanes.get((number, column)):
                text = f"L{turn.lane}" if roomy else ""
                scene.chips.append(Chip(x, y, pitch - 1, _ROW - 2, lane_colour(turn), text, str(turn.lane)))
            elif element == -1:
                scene.outline(x + 0.5, y + 0.5, pitch - 2, _ROW - 3, "muted", 1)
                scene.lines.append(Line(((x + 0.5, y + _ROW - 2.5), (x + pitch - 1.5, y + 0.5))))
            elif element is not None:
                box = Box(x, y, pitch - 1, _ROW - 2, "shade" if element // tile.inner % 2 else "cell")
                fits = roomy and text_width(str(element % tile.inner)) < pitch
                scene.cell(box, element % tile.inner if fits else "", "ink")
        scene.height = y + _ROW
    if len(columns) * rule.unit_bytes < rule.bank_row_bytes:
        shown = banks_text(
            columns[0] * rule.unit_bytes // rule.bank_bytes, len(columns) * rule.unit_bytes // rule.bank_bytes
        )
        scene.height += 14
        scene.labels.append(
            Label(width, scene.height - 3, translate("lines.cropped", shown=shown, banks=rule.banks), anchor="end")
        )
    scene.height += 4
    return scene


def _brace(scene: Scene, lefts: list[float], pitch: float, y: float, name: str) -> None:
    left, right = lefts[0] + 1, lefts[-1] + pitch - 2
    scene.lines.append(Line(((left, y - 1), (left, y - 4), (right, y - 4), (right, y - 1))))
    if text_width(name) <= right - left + 3:
        scene.labels.append(Label((left + right) / 2, y - 7, name))


def _short(address: int) -> str:
    return f"{address} B" if address < 10**5 else f"{address >> 10}K" if address < 10**8 else f"{address >> 20}M"
