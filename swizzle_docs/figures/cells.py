"""Part of the logical tile in large cells, a lane's vector to each. web/figures/cells.js has `cells_panel`."""

from ..data.words import Translator
from ..model import TileSchedule
from ..model.basics import ceil_div
from ..report.text import grounds
from .queue import lane_colour, lead, sides
from .scene import PANEL, Box, Figure, FigureOptions, Label, Panel, Scene

_LEFT, _TOP, _WIDE, _HIGH, _SIDE = 34, 18, 30, 24, 8  # _SIDE cells each way
_MAP_LEFT, _MAP_WIDE = 286, 48  # a map of the whole tile


def _grain(served: TileSchedule) -> tuple[int, int]:
    """The rows and columns of the tile that one cell holds."""
    tile = served.layout.tile
    vector = tile.dtype.fitting(served.rule.width)
    return (1, vector) if tile.major == "row" else (vector, 1)


def _frame(ys: range, xs: range, pitch: int) -> Scene:
    scene = Scene(PANEL, _TOP + len(ys) * _HIGH + 2, zoom=1.1)
    scene.labels.append(Label(_LEFT - 6, 12, "y \\ x", anchor="end"))
    scene.labels += [Label(_LEFT + n * pitch + pitch / 2 - 1, 12, str(x)) for n, x in enumerate(xs)]
    scene.labels += [Label(_LEFT - 6, _TOP + n * _HIGH + 15, str(y), anchor="end") for n, y in enumerate(ys)]
    return scene


def cells_panel(served: TileSchedule, picked: int, translate: Translator) -> Panel:
    """Each cell's bank, on the page of the tile that holds the picked element."""
    tile, rule, (high, wide) = served.layout.tile, served.rule, _grain(served)
    row, col = tile.coordinates(picked)
    top, left = row - row % (_SIDE * high), col - col % (_SIDE * wide)
    ys, xs = range(top, tile.rows, high)[:_SIDE], range(left, tile.cols, wide)[:_SIDE]
    scene = _frame(ys, xs, _WIDE)
    lit = {turn.element: lane_colour(turn) for turn in served.lane_accesses}
    for down, y in enumerate(ys):
        for along, x in enumerate(xs):
            index = tile.index(y, x)
            bank = tile.address(int(served.layout.offsets[index])) // rule.bank_bytes % rule.banks
            box = Box(_LEFT + along * _WIDE, _TOP + down * _HIGH, _WIDE - 2, _HIGH - 2, lit.get(index, "cell"))
            scene.cell(box, bank, "paper" if index in lit else "ink")
    x, y = _LEFT + (col - left) // wide * _WIDE, _TOP + (row - top) // high * _HIGH
    scene.outline(x - 1.5, y - 1.5, _WIDE + 1, _HIGH + 1, "accent", 3)
    if tile.rows > _SIDE * high or tile.cols > _SIDE * wide:
        tall = min(max(_MAP_WIDE * tile.rows // tile.cols, 22), _SIDE * _HIGH - 2)
        scene.height = max(scene.height, _TOP + tall + 2)
        scene.boxes.append(Box(_MAP_LEFT, _TOP, _MAP_WIDE, tall, "cell"))
        scene.labels.append(Label(_MAP_LEFT + _MAP_WIDE / 2, 12, translate("axis.whole")))
        begins = _MAP_LEFT + _MAP_WIDE * left // tile.cols, _TOP + tall * top // tile.rows
        size = ceil_div(_MAP_WIDE * len(xs) * wide, tile.cols), ceil_div(tall * len(ys) * high, tile.rows)
        scene.outline(*begins, *size, "accent", 2)
    title = translate("figure.cells-heading", tile=tile.name)
    return Panel(title, scene, translate("figure.cells-alt", tile=tile.name, element=tile.element_name(picked)))


def asks_figure(ask: FigureOptions) -> Figure:
    """Each lane's name on the cell that it asks for, with the costliest phase lit."""
    analysis, translate, tile = ask.analysis, ask.translate, ask.analysis.tile
    (served,) = sides(analysis, analysis.accesses[ask.number], "after")
    (high, wide), lit = _grain(served), {turn.lane for turn in served.costliest}
    places = {tile.coordinates(turn.element): turn.lane for turn in reversed(served.lane_accesses)}
    top, left = min(places)
    ys, xs = range(top, tile.rows, high)[:16], range(left - left % (_SIDE * wide), tile.cols, wide)[:_SIDE]
    scene, lanes = _frame(ys, xs, 37), {(y // high, x // wide): lane for (y, x), lane in places.items()}
    for down, y in enumerate(ys):
        for along, x in enumerate(xs):
            lane = lanes.get((y // high, x // wide))
            fill = "cell" if lane is None else "ink" if lane in lit else "shade"
            box = Box(_LEFT + along * 37, _TOP + down * _HIGH, 35, _HIGH - 2, fill)
            scene.cell(box, "" if lane is None else f"L{lane}", "paper" if lane in lit else "ink")
    title = translate("figure.asks-heading")
    caption = [lead(ask), translate("figure.asks", vector=high * wide), grounds(analysis, translate, ask.number)]
    alt = translate(
        "figure.asks-alt",
        lane=served.lane_accesses[0].lane,
        element=tile.element_name(served.lane_accesses[0].element),
    )
    return Figure([Panel(title, scene, alt)], translate.join(caption))
