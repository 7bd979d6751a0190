"""One instruction: the words that it touches, and how they queue on the banks.

web/figures/queue.js draws the live form of `queue_scene`, and a test holds the two to the same shapes.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..analysis import Analysis
from ..data.words import Words
from ..engine import Cost, Layout, Rule
from ..engine.cost import schedule
from ..report.text import access_name, grounds, layout_name
from .scene import PANEL, Ask, Box, Figure, Label, Line, Panel, Scene

_ROW = 9
_ACROSS = 288  # pixels for all the banks, or all the lanes
_GUTTER = PANEL - _ACROSS


@dataclass(frozen=True)
class Served:
    """One instruction under one layout."""

    name: str
    rule: Rule
    words: dict[int, range]  # by lane
    turns: dict[int, tuple[int, int]]  # by lane: its phase and wavefront
    wavefronts: int
    ideal: int

    @property
    def colour(self) -> str:
        return "bad" if self.wavefronts > self.ideal else "good"

    @property
    def lines(self) -> list[int]:
        return sorted({words[0] // self.rule.banks for words in self.words.values()})

    def panel(self, scene: Scene, say: Words) -> Panel:
        facts = {"name": self.name, "count": self.wavefronts, "ideal": self.ideal}
        alt = say(f"figure.access-alt-{self.colour}", **facts)
        return Panel(say("figure.access-heading", **facts), scene, alt, self.colour)


def served(analysis: Analysis, number: int, say: Words) -> list[Served]:
    """The telling instruction before and after; just once where there is no before."""
    each = analysis.accesses[number]
    at, rule = each.shown, each.access.rule

    def under(layout: Layout, cost: Cost) -> Served:
        where = layout.addresses(each.lanes[at])
        turns = schedule(where, rule)
        words = {
            lane: range(where[lane] // rule.word, (where[lane] + rule.width - 1) // rule.word + 1)
            for lane in turns
        }
        return Served(layout_name(layout, say), rule, words, turns, int(cost.each[at]), int(cost.each_ideal[at]))

    before = [under(analysis.plain, each.plain)] if analysis.changed and each.plain else []
    return [*before, under(analysis.layout, each.cost)]


def access_figure(ask: Ask, bare: bool = False, named: bool = True) -> Figure:
    """`bare` leaves out the numbers, so that the panels may shrink and share a phone's width."""
    analysis, say, number = ask.analysis, ask.say, ask.number
    both = served(analysis, number, say)
    room, tall = max(len(each.lines) for each in both), any(each.wavefronts > 16 for each in both)
    panels = [each.panel(queue_scene(each, room, tall, bare, say), say) for each in both]
    access = analysis.accesses[number].access
    facts = {"name": access_name(access, say), "tile": analysis.tile.name, "line": access.rule.line}
    lead = say("figure.access-lead", **facts) if named and not bare else ""
    key = say("figure.access-bare" if bare else "figure.access", **facts)
    return Figure(panels, say.join([lead, key, grounds(analysis, say, number)]))


def queue_scene(each: Served, room: int, tall: bool, bare: bool, say: Words) -> Scene:
    """`room` is how many lines of memory to leave room for, and `tall` whether the queue may be long."""
    left, top, pitch = (0, 0, 6) if bare else (_GUTTER, 16, _ROW)
    lines, banks = each.lines, each.rule.banks
    scene, cell = Scene(left + _ACROSS), _ACROSS / banks
    for row, line in enumerate(lines):
        scene.boxes.append(Box(left, top + row * pitch, _ACROSS - 1, pitch - 1, "cell"))
        if not bare and row % (4 if len(lines) > 8 else 2) == 0:
            scene.labels.append(
                Label(left - 4, top + row * pitch + 8, _short(line * each.rule.line), anchor="end")
            )
    for word in sorted({word for words in each.words.values() for word in words}):
        y = top + lines.index(word // banks) * pitch
        scene.boxes.append(Box(left + word % banks * cell, y, cell - 1, pitch - 1, each.colour))
    for bank in range(1, banks):
        x = left + bank * cell - 0.5
        scene.lines.append(Line(((x, top), (x, top + len(lines) * pitch)), "paper"))
    if not bare:
        scene.labels.append(Label(left - 4, 11, say("axis.byte"), anchor="end"))
    step = _ROW if not tall else 4 if bare else 5
    _stack(scene, each, top + room * pitch + (8 if bare else 22), step, bare, say)
    return scene


def _short(address: int) -> str:
    return str(address) if address < 10**6 else f"{address >> 10}K" if address < 10**8 else f"{address >> 20}M"


def _stack(scene: Scene, each: Served, top: int, step: int, bare: bool, say: Words) -> None:
    """Below the banks, a row for each wavefront; a gap parts the phases."""
    left, banks = 0 if bare else _GUTTER, each.rule.banks
    phases, cell = sorted({phase for phase, _ in each.turns.values()}), _ACROSS / banks
    ys = {lane: top + 3 + turn * step + phases.index(phase) * 5 for lane, (phase, turn) in each.turns.items()}
    scene.lines.append(Line(((left, top), (left + _ACROSS - 1, top))))
    for y, bank in sorted({(y, word % banks) for lane, y in ys.items() for word in each.words[lane]}):
        scene.boxes.append(Box(left + bank * cell, y, cell - 1, step - 1, each.colour))
    scene.height = max(ys.values()) + step + 4
    if not bare:
        scene.labels += _ticks(banks, top - 5, say("axis.bank"))
        scene.labels.append(Label(left - 4, scene.height - 4, f"× {each.wavefronts}", each.colour, "end"))


def _ticks(count: int, y: int, name: str) -> Iterator[Label]:
    yield Label(_GUTTER - 6, y, name, anchor="end")
    for n in range(0, count, max(count // 8, 1)):
        yield Label(_middle(n, count), y, str(n))


def _middle(n: int, count: int) -> float:
    return _GUTTER + (n + 0.5) * _ACROSS / count - 0.5


def lanes_figure(ask: Ask) -> Figure:
    """Lanes wired to banks, a panel for each access."""
    analysis, say, panels = ask.analysis, ask.say, []
    count = analysis.gpu.lanes
    cell = _ACROSS / count
    for number in range(len(analysis.accesses)) if ask.access is None else [ask.access]:
        each, scene = served(analysis, number, say)[-1], Scene(PANEL)
        scene.labels += _ticks(count, 11, say("axis.lane"))
        for lane in range(count):
            scene.boxes.append(
                Box(_GUTTER + lane * cell, 16, cell - 1, 8, "ink" if lane in each.words else "cell")
            )
        for lane, words in each.words.items():
            end = _middle(words[0] % each.rule.banks, each.rule.banks)
            scene.lines.append(Line(((_middle(lane, count), 25), (end, 78)), each.colour, 0.8))
        _stack(scene, each, 96, _ROW if each.wavefronts <= 16 else 5, False, say)
        panels.append(replace(each, name=access_name(analysis.accesses[number].access, say)).panel(scene, say))
    return Figure(panels, say.join([say("figure.lanes"), grounds(analysis, say, ask.access)]))
