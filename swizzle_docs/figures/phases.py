"""Which lanes a GPU serves together, and how one such group queues on the banks."""

from collections import defaultdict

from ..data.words import Words
from ..report.text import access_name, grounds, runs
from .accesses import Served, served
from .scene import PANEL, Ask, Box, Figure, Label, Panel, Scene

_COLUMNS = 16
_GUTTER = 48
_MOST_ROWS = 16


def phases_figure(ask: Ask) -> Figure:
    analysis, say = ask.analysis, ask.say
    result, each = analysis.accesses[ask.number], served(analysis, ask.number, say)[-1]
    worst = int(result.cost.depths[result.shown].argmax())
    lit = [lane for lane, (phase, _) in each.turns.items() if phase == worst]
    depth = int(result.cost.depths[result.shown, worst])
    colour = "bad" if depth > 1 else "good"
    facts = {"phase": worst + 1, "lanes": runs(lit), "count": depth, "name": each.name}
    groups, queue = say("figure.phases-heading", **facts), say("figure.phase-heading", **facts)
    panels = [
        Panel(groups, _groups(each, lit, colour, say), groups),
        Panel(queue, _queue(each, lit, colour, say), queue, colour),
    ]
    caption = [
        say("figure.access-lead", tile=analysis.tile.name, name=access_name(result.access, say)),
        say("figure.phases", phases=each.ideal, total=each.wavefronts),
        grounds(analysis, say, ask.number),
    ]
    return Figure(panels, say.join(caption))


def _groups(each: Served, lit: list[int], colour: str, say: Words) -> Scene:
    """Every lane by its number, above the number of its phase."""
    count = len(each.rule.phase)
    columns = min(count, _COLUMNS)
    scene, cell = Scene(PANEL, count // columns * 42), (PANEL - _GUTTER) // columns
    for lane in range(count):
        x, y = _GUTTER + lane % columns * cell, lane // columns * 42
        if lane % columns == 0:
            scene.labels += [
                Label(_GUTTER - 6, y + dy, say(f"axis.{key}"), anchor="end")
                for key, dy in (("lane", 15), ("phase", 34))
            ]
        scene.boxes.append(Box(x, y, cell - 1, 22, colour if lane in lit else "cell"))
        scene.labels.append(Label(x + (cell - 1) / 2, y + 15, str(lane), "paper" if lane in lit else "ink"))
        phase = str(each.turns[lane][0] + 1) if lane in each.turns else "–"
        scene.labels.append(Label(x + (cell - 1) / 2, y + 34, phase, colour if lane in lit else "muted"))
    return scene


def _queue(each: Served, lit: list[int], colour: str, say: Words) -> Scene:
    """A column for each group of banks that a lane covers, or for the 16 round the longest queue."""
    span, begins = each.rule.unit // each.rule.word, min(each.turns[lane][1] for lane in lit)
    cells: dict[tuple[int, int], list[int]] = defaultdict(list)
    for lane in lit:
        cells[each.turns[lane][1] - begins, each.words[lane][0] % each.rule.banks // span].append(lane)
    last, deepest = max(cells, key=lambda cell: cell[0])
    columns = min(each.rule.banks // span, _COLUMNS)
    first, cell, rows = deepest // columns * columns, (PANEL - _GUTTER) // columns, min(last + 1, _MOST_ROWS)
    scene = Scene(PANEL, 18 + rows * 23 + (16 if rows <= last else 0))
    scene.labels.append(Label(_GUTTER - 6, 11, say("axis.bank"), anchor="end"))
    for column in range(first, first + columns):
        x, bank = _GUTTER + (column - first) * cell, column * span
        banks = runs([*range(bank, bank + span)]) if cell > 30 else str(bank)
        scene.labels.append(Label(x + (cell - 1) / 2, 11, banks))
        for row in range(rows):
            lanes = cells.get((row, column))
            scene.boxes.append(Box(x, 18 + row * 23, cell - 1, 22, colour if lanes else "cell"))
            if lanes:  # of lanes that share a word, the first stands for all
                name = f"L{lanes[0]}{'+' if len(lanes) > 1 else ''}" if cell > 30 else str(lanes[0])
                scene.labels.append(Label(x + (cell - 1) / 2, 33 + row * 23, name, "paper"))
    scene.labels += [
        Label(_GUTTER - 6, 33 + row * 23, say("axis.pass", number=row + 1), anchor="end") for row in range(rows)
    ]
    if rows <= last:
        scene.labels.append(
            Label(_GUTTER, scene.height - 3, say("figure.more", count=last + 1 - rows), anchor="start")
        )
    return scene
