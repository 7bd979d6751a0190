"""Physical memory under the banks: how the tile's rows lie on them, and where the lanes land."""

from itertools import groupby, pairwise

import numpy as np

from ..data.words import Words
from ..engine import TileSchedule
from ..report.cause import banks_text
from ..report.text import grounds, inner_axis, layout_name
from .queue import lane_colour, lead, sides
from .scene import GUTTER, PANEL, WIDE, Ask, Box, Chip, Figure, Label, Line, Panel, Scene, text_width

_ROW = 24
Cells = list[int | None]  # of one line: each one's first element, -1 for padding, or None outside the tile


def lines_figure(ask: Ask) -> Figure:
    analysis, say = ask.analysis, ask.say
    both = sides(analysis, analysis.accesses[ask.number], ask.side)
    facts = {"line": both[0].rule.line, "phases": both[0].ideal > 1, "gaps": both[-1].layout.has_gaps}
    axis = inner_axis(analysis.tile, say)
    caption = [lead(ask), say("figure.lines", axis=axis, **facts), grounds(analysis, say, ask.number)]
    return Figure([lines_panel(each, say) for each in both], say.join(caption))


def lines_panel(served: TileSchedule, say: Words) -> Panel:
    lines, note, name = shown_lines(served), _note(served, say), layout_name(served.layout, say)
    rule = served.rule
    columns = range(rule.line // rule.unit)
    # A phone has room to label eight cells, which will do if the lanes are all among them.
    bands = {
        turn.address % rule.line // rule.unit // 8
        for turn in served.costliest
        if turn.address // rule.line in lines
    }
    scene = _scene(served, lines, columns[8 * min(bands) :][:8] if len(bands) == 1 else columns, PANEL, say)
    wide = [_scene(served, lines, columns, WIDE, say)] if len(columns) > 8 else []
    for each in (scene, *wide):
        each.write(0, each.height, note, "ink")
    title = say("figure.lines-heading", name=name)
    return Panel(title, scene, say("figure.queue-alt", heading=title, cause=note), "ink", *wide)


def shown_lines(served: TileSchedule) -> dict[int, Cells]:
    """The first lines that the costliest phase touches, and those between where a row is a few lines."""
    layout, rule, tile = served.layout, served.rule, served.layout.tile
    narrow = rule.line // rule.unit > 8
    numbers = sorted({turn.address // rule.line for turn in served.costliest})[: 4 if narrow else 8]
    if narrow and 1 < (long := tile.dtype.bytes(tile.panel) // rule.line) <= 4 and tile.outer > 1:
        numbers = sorted({*numbers, *range(numbers[0], numbers[0] + long * (4 if long == 2 else 1))})
    owners = np.full(layout.storage, -1)
    owners[layout.offsets] = np.arange(tile.count)

    def owner(address: int) -> int | None:
        begins, ends = (tile.dtype.fitting(max(address + n - tile.start, 0)) for n in (0, rule.unit))
        inside = owners[begins:ends].tolist()
        return next((each for each in inside if each >= 0), -1) if inside else None

    return {n: [owner(n * rule.line + at) for at in range(0, rule.line, rule.unit)] for n in numbers}


def _note(served: TileSchedule, say: Words) -> str:
    """What is particular to this tile, or to its swizzle."""
    rule, tile = served.rule, served.layout.tile
    if served.layout.moved:
        used = len({turn.bank for turn in served.costliest}) * (rule.unit // rule.word)
        return say("lines.all" if used == rule.banks else "lines.some", used=used, banks=rule.banks)
    size, odd = divmod(tile.pitch * tile.dtype.bits, 8)
    facts = {"size": size, "banks": rule.banks, "axis": say(f"axis.{tile.major}"), "dtype": tile.dtype.name}
    facts |= {"span": rule.unit // rule.word, "count": rule.line // rule.unit, "width": rule.unit}
    parts = []
    if rule.unit > rule.word:
        parts.append(say("lines.elements" if rule.unit == tile.dtype.bytes(1) else "lines.vectors", **facts))
    if tile.outer > 1 and not odd and not tile.strides:
        if size % rule.line == 0:
            parts.append(
                say("lines.once" if size == rule.line else "lines.wide", times=size // rule.line, **facts)
            )
        elif rule.line % size == 0:
            parts.append(say("lines.narrow", rows=rule.line // size, **facts))
        elif size % rule.word == 0:
            parts.append(say("lines.slides", step=size % rule.line // rule.word, **facts))
    return say.join(parts)


def _scene(served: TileSchedule, lines: dict[int, Cells], columns: range, width: int, say: Words) -> Scene:
    rule, tile = served.rule, served.layout.tile
    scene, pitch = Scene(width, _ROW + 2, zoom=1.1), min((width - GUTTER) / len(columns), 72)
    lefts, roomy = {column: GUTTER + n * pitch for n, column in enumerate(columns)}, pitch >= 20
    scene.labels.append(Label(GUTTER - 6, 15, say("axis.bank"), anchor="end"))
    for column, x in lefts.items():
        banks = banks_text(column * rule.unit // rule.word, rule.unit // rule.word)
        scene.cell(
            Box(x, 0 if roomy else 16, pitch - 1, 22 if roomy else 6, "ink"), banks if roomy else "", "paper"
        )
        if not roomy and column % (len(columns) // 8) == 0:
            scene.labels.append(Label(x + pitch / 2, 12, banks.partition("–")[0]))
    lanes = {
        divmod(turn.address // rule.unit, rule.line // rule.unit): turn for turn in reversed(served.costliest)
    }
    rows = {n: [-1 if each is None else each // tile.inner for each in cells] for n, cells in lines.items()}
    mixed = any(len(set(each) - {-1}) > 1 for each in rows.values())
    for previous, number in pairwise([min(lines) - 1, *lines]):
        if skipped := number - previous - 1:
            scene.height += 14
            scene.labels.append(
                Label(GUTTER + 4, scene.height - 4, say("lines.skipped", count=skipped), anchor="start")
            )
        y, names = scene.height + 22 * mixed, f"axis.{tile.major}-number"
        for row, run in groupby(columns, rows[number].__getitem__):
            if row >= 0 and mixed:
                _brace(scene, [lefts[column] for column in run], pitch, y, say(names, number=row))
        one_row = not mixed and tile.outer > 1
        name = (
            say(names, number=max(rows[number]))
            if one_row and max(rows[number]) >= 0
            else _short(number * rule.line)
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
    if len(columns) * rule.unit < rule.line:
        shown = banks_text(columns[0] * rule.unit // rule.word, len(columns) * rule.unit // rule.word)
        scene.height += 14
        scene.labels.append(
            Label(width, scene.height - 3, say("lines.cropped", shown=shown, banks=rule.banks), anchor="end")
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
