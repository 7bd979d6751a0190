"""Cost and memory by layout, and cost by triple."""

import math
from typing import NamedTuple

from ..analysis.tile import TileAnalysis
from ..model import InputError, Layout, Triple, log2, place
from ..model.cost import cost_if_legal
from ..report.text import grounds, layout_kind, suggestion_lines
from .palette import TONE_COUNT, TONES, ink_on
from .scene import PANEL, Box, Figure, FigureOptions, Label, Panel, Scene


class Bar(NamedTuple):
    kind: str  # a layout kind, or solver
    padding: int
    total: int
    conflict_free: bool
    bytes: int


def bars(analysis: TileAnalysis) -> list[Bar]:
    tile, found = analysis.tile, analysis.suggestion
    # Where no padding frees every access, one vector of it shows what padding can do.
    trial = max(tile.dtype.fitting(each.access.rule.unit_bytes) for each in analysis.accesses)
    layouts: dict[str, Layout] = {"plain": analysis.plain}
    if tile.outer > 1:
        layouts["padded"] = place(tile.padded(tile.padding or found.padding or trial))
    if analysis.layout.moved_count:
        layouts[layout_kind(analysis.layout)] = analysis.layout
    if best := next((fix for fix in analysis.fixes if fix.swizzle), None):
        layouts["solver"] = best.layout
    result = []
    for kind, layout in layouts.items():
        costs = [cost for each in analysis.accesses if (cost := cost_if_legal(layout, each))]
        if len(costs) == len(analysis.accesses):
            free = all(cost.conflict_free for cost in costs)
            result.append(Bar(kind, layout.tile.padding, sum(cost.total for cost in costs), free, layout.bytes))
    return result


def cost_figure(ask: FigureOptions) -> Figure:
    if not ask.analysis.is_counted:
        raise InputError("no-count")
    translate, rows = ask.translate, bars(ask.analysis)
    names = [translate(f"chart.{bar.kind}") + (f" +{bar.padding}" if bar.padding else "") for bar in rows]
    verdicts = [translate("text.free" if bar.conflict_free else "text.conflicts") for bar in rows]
    parts = zip(names, verdicts, rows, strict=True)
    results = translate.join(
        translate("chart.result", name=name, verdict=text, **bar._asdict()) for name, text, bar in parts
    )

    def panel(key: str, values: list[int], colours: list[str]) -> Panel:
        scene = Scene(PANEL, 24 * len(rows))
        for at, (name, value, colour) in enumerate(zip(names, values, colours, strict=True)):
            length = max(round(170 * value / max(values)), 1)
            scene.boxes.append(Box(104, at * 24 + 2, length, 18, colour))
            scene.labels.append(Label(98, at * 24 + 15, name, "ink", "end", 12))
            scene.labels.append(Label(110 + length, at * 24 + 15, str(value), "ink", "start", 12))
        return Panel(translate(key), scene, results)

    panels = [
        panel(
            "chart.total", [bar.total for bar in rows], ["good" if bar.conflict_free else "bad" for bar in rows]
        ),
        panel("chart.bytes", [bar.bytes for bar in rows], ["muted" for _ in rows]),
    ]
    return Figure(panels, translate.join([results, grounds(ask.analysis, translate)]))


def heat_grid(analysis: TileAnalysis) -> list[list[Triple]]:
    """A row for each shift, at the winner's base or else the least that keeps the vectors whole. Empty
    where the tile allows none of them, or their totals would be estimates."""
    winner = analysis.suggestion.triple or Triple(
        0, log2(max(each.access.vector for each in analysis.accesses)), 1
    )
    distances = range(1, (analysis.tile.count - 1).bit_length() - winner.base)
    widths = range(1, min(max(6, winner.bits), len(distances)) + 1)
    if analysis.solver.needs_tma or not analysis.solver.search.exact:
        return []
    grid = [[Triple(bits, winner.base, -n if winner.shift < 0 else n) for bits in widths] for n in distances]
    return grid if any(_allowed(analysis, triple) for row in grid for triple in row) else []


def _allowed(analysis: TileAnalysis, triple: Triple) -> bool:
    return abs(triple.shift) >= triple.bits and analysis.solver.search.allows(triple.xor())


def heat_figure(ask: FigureOptions) -> Figure:
    analysis, translate = ask.analysis, ask.translate
    if not (grid := heat_grid(analysis)):
        raise InputError("no-heatmap")
    search, winner = analysis.solver.search, analysis.suggestion.triple
    totals = {triple: search.total(triple.xor()) for row in grid for triple in row if _allowed(analysis, triple)}
    worst = max([1, *(math.log(total / search.ideal) for total in totals.values())])
    scene, cell = Scene(PANEL, 38 + 20 * len(grid), zoom=1.3), (PANEL - 46) // len(grid[0])
    scene.labels += [Label(44 + cell * len(grid[0]) / 2, 12, "bits", "ink"), Label(20, 30, "shift", "ink")]
    scene.labels += [Label(44 + (x + 0.5) * cell, 30, str(triple.bits)) for x, triple in enumerate(grid[0])]
    for y, row in enumerate(grid):
        scene.labels.append(Label(20, 50 + 20 * y, str(row[0].shift)))
        for x, triple in enumerate(row):
            box, ink = (44 + x * cell, 36 + 20 * y, cell - 1, 19), "muted"
            if triple in totals:
                tone = round((TONE_COUNT - 1) * (1 - math.log(totals[triple] / search.ideal) / worst))
                scene.boxes.append(Box(*box, TONES[tone]))
                ink = ink_on(tone)
            scene.labels.append(Label(box[0] + cell / 2, box[1] + 14, str(totals.get(triple, "–")), ink))
            if triple == winner:
                scene.outline(*box, "mark", 2.5)
    caption = [
        translate("chart.heat", base=grid[0][0].base, ideal=search.ideal),
        translate("chart.heat-winner") if winner else "",
    ]
    return Figure(
        [Panel("", scene, suggestion_lines(analysis, translate)[0])],
        translate.join([*caption, grounds(analysis, translate)]),
    )
