"""One offset's bits going through the XOR."""

from math import cos, sin, tau

import numpy as np

from ..analysis import Analysis
from ..engine import Problem, log2
from ..engine.basics import is_power_of_two
from ..notation.cute import Cute
from .scene import PANEL, Ask, Box, Figure, Label, Line, Panel, Scene


def drawn_rule(analysis: Analysis) -> Cute | None:
    """The stated XOR, or the one that a formula comes to."""
    triple = analysis.elements.value
    found = analysis.stated if isinstance(analysis.stated, Cute) else Cute(triple) if triple else None
    return found if found and found.triple.bits else None


def _sample_index(analysis: Analysis) -> int:
    """An element that moves, from a place whose bits are a mix of ones and zeros."""
    tile, layout = analysis.tile, analysis.layout
    wanted = tile.index(min(10, tile.rows - 1), min(33, tile.cols * 5 // 8))
    moved = np.flatnonzero(layout.offsets != layout.stored)
    return int(moved[np.abs(moved - wanted).argmin()]) if len(moved) else wanted


def bits_figure(ask: Ask) -> Figure:
    analysis, say = ask.analysis, ask.say
    if (rule := drawn_rule(analysis)) is None:
        raise Problem("no-bits")
    index = _sample_index(analysis) if ask.element is None else ask.element
    tile, triple = analysis.tile, rule.triple
    before = tile.address(tile.stored(index)) if rule.on_bytes else tile.stored(index)
    xor = triple.xor()
    after = xor(before)
    count = max(triple.reach, (tile.address(tile.storage - 1) if rule.on_bytes else tile.storage - 1).bit_length())
    cell = max(min(PANEL // count, 30), 16)
    scene = Scene(max(count * cell, PANEL), 180 if triple.base else 158, zoom=1.5)
    right = (scene.width + count * cell) // 2

    def span(low: int, width: int) -> tuple[float, float]:
        return right - (low + width) * cell, right - low * cell - 1

    def bracket(low: int, width: int, y: int, tip: int, text: str, colour: str) -> float:
        begin, end = span(low, width)
        scene.lines.append(Line(((begin, y + tip), (begin, y), (end, y), (end, y + tip)), colour))
        half = 3.1 * len(text)
        x = min(max((begin + end) / 2, half), scene.width - half)
        scene.labels.append(Label(x, y - 4 if tip > 0 else y + 13, text, colour))
        return (begin + end) / 2

    row_is_a_field = tile.panel == tile.inner and is_power_of_two(tile.pitch) and tile.outer > 1 < tile.pitch
    if row_is_a_field and not rule.on_bytes:
        low = log2(tile.pitch)
        y, x = tile.coordinates(index)
        high_text, low_text = (f"y = {y}", f"x = {x}")[:: 1 if tile.major == "row" else -1]
        bracket(low, count - low, 16, 4, high_text, "muted")
        bracket(0, low, 16, 4, low_text, "muted")
    roomy = triple.bits * cell >= 64
    y_x = bracket(triple.y_low, triple.bits, 40, 4, f"Y: bits = {triple.bits}" if roomy else "Y", "y")
    z_x = bracket(triple.z_low, triple.bits, 40, 4, f"Z: bits = {triple.bits}" if roomy else "Z", "z")
    for bit in range(count):
        field = "y" if xor.read >> bit & 1 else "z" if xor.changed >> bit & 1 else "cell"
        x_left = span(bit, 1)[0]
        for top, value in ((46, before), (116, after)):
            scene.boxes.append(Box(x_left, top, cell - 1, 24, field))
            ink = "ink" if field == "cell" else "paper"
            scene.labels.append(Label(x_left + cell / 2 - 0.5, top + 17, str(value >> bit & 1), ink, size=13))
        scene.labels.append(Label(x_left + cell / 2 - 0.5, 153, str(bit)))
    beyond = z_x + (8 if z_x > y_x else -8)
    scene.lines.append(Line(((y_x, 71), (y_x, 92), (beyond, 92)), "ink", 1.3))
    scene.lines.append(Line(((z_x, 71), (z_x, 115)), "ink", 1.3))
    scene.lines.append(
        Line(tuple((z_x + 8 * cos(n * tau / 20), 92 + 8 * sin(n * tau / 20)) for n in range(21)), "ink", 1.3)
    )
    side, anchor = (-12, "end") if z_x > y_x or z_x > 80 else (12, "start")
    scene.labels.append(Label(z_x + side, 108, f"shift = {triple.shift}", "ink", anchor))
    if triple.base:
        bracket(0, triple.base, 162, -4, f"base = {triple.base}", "muted")

    facts = {
        "element": tile.element(index),
        "kind": say("figure.address" if rule.on_bytes else "figure.offset"),
        "before": before,
        "after": after,
        "y": before >> triple.y_low & triple.mask,
        "z": before >> triple.z_low & triple.mask,
        "result": after >> triple.z_low & triple.mask,
    }
    heading = say("figure.bits-heading", **facts)
    caption = [say("figure.bits", **facts)]
    if rule.on_bytes and tile.dtype.scale:
        caption.append(
            say("figure.bits-bytes" if tile.dtype.scale > 0 else "figure.bits-halves", extra=tile.dtype.scale)
        )
    return Figure([Panel(heading, scene, heading)], say.join(caption))
