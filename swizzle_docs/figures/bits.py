"""One offset's bits going through the XOR, and into a bank. web/figures/bits.js draws the same in the browser."""

import numpy as np

from ..analysis.tile import TileAnalysis
from ..data.words import Translator
from ..formats.swizzles.cute import Cute
from ..model import BankRule, InputError, Tile, Triple, log2
from ..model.basics import is_power_of_two
from ..report.cause import banks_text
from ..report.text import predicted_for
from .scene import PANEL, Box, Chip, Figure, FigureOptions, Label, Line, Panel, Scene, text_width

_SPARE = 2  # bits drawn above the offset's own, so that the row stays still while the numbers move its fields


def drawn_rule(analysis: TileAnalysis) -> Cute | None:
    """The stated XOR, or the one that a formula comes to."""
    triple = analysis.element_triple.value
    found = (
        analysis.stated_swizzle if isinstance(analysis.stated_swizzle, Cute) else Cute(triple) if triple else None
    )
    return found if found and found.triple.bits else None


def picked(ask: FigureOptions) -> int:
    """Unless one is asked for: an element that moves, from a place whose bits are a mix of ones and zeros."""
    if ask.element is not None:
        return ask.element
    tile, layout, each = ask.analysis.tile, ask.analysis.layout, ask.analysis.accesses[ask.number]
    wanted = tile.index(min(5, tile.rows - 1), min(3 * each.access.vector, tile.cols - 1))
    if np.ptp(
        (each.plain or each.cost).instruction_wavefronts
    ):  # the instructions differ, and one of them tells the story
        wanted = int(each.lanes[each.representative].max())
    moved = np.flatnonzero(layout.offsets != layout.stored)
    return int(moved[np.abs(moved - wanted).argmin()]) if len(moved) else wanted


def bits_figure(ask: FigureOptions) -> Figure:
    analysis, translate = ask.analysis, ask.translate
    if (swizzle := drawn_rule(analysis)) is None:
        raise InputError("no-bits")
    rule = analysis.accesses[ask.number].access.rule
    panel = bits_panel(analysis.tile, rule, swizzle, picked(ask), translate)
    return Figure(
        [panel], translate.join([bits_key(analysis.tile, swizzle, translate), predicted_for(analysis, translate)])
    )


def bits_key(tile: Tile, swizzle: Cute, translate: Translator) -> str:
    scale = tile.dtype.scale if swizzle.on_bytes else 0
    extra = translate("figure.bits-bytes" if scale > 0 else "figure.bits-halves", extra=scale) if scale else ""
    return translate.join([translate("figure.bits"), extra])


def _inside(x: float, text: str, width: float) -> float:
    """As near to x as lets the text fit."""
    half = text_width(text) // 2 + 3
    return min(max(x, half), width - half)


class _Bits:
    """Rows of `count` bits, with bit 0 on the right."""

    def __init__(self, count: int) -> None:
        self.count, self.cell = count, max(min(PANEL // count, 30), 16)
        self.scene = Scene(max(count * self.cell, PANEL), 250, zoom=1.1)

    def edge(self, bit: int) -> float:
        """The right one."""
        return (self.scene.width + self.count * self.cell) // 2 - bit * self.cell

    def digit(self, bit: int, y: int, value: int, colour: str) -> None:
        box = Box(self.edge(bit + 1), y, self.cell - 1, 24, colour)
        self.scene.cell(box, value & 1, "ink" if colour == "cell" else "paper", 13)

    def bracket(self, low: int, width: int, y: int, text: str, colour: str, tip: int = 4) -> float:
        begin, end = self.edge(low + width), self.edge(low) - 1
        self.scene.lines.append(Line(((begin, y + tip), (begin, y), (end, y), (end, y + tip)), colour))
        x = _inside((begin + end) / 2, text, self.scene.width)
        self.scene.labels.append(Label(x, y - 4 if tip > 0 else y + 13, text, colour))
        return (begin + end) / 2


def bits_panel(
    tile: Tile, rule: BankRule, swizzle: Cute, index: int, translate: Translator, named: bool = True
) -> Panel:
    """Without `named`, the fields go by their letters alone."""
    triple, stored = swizzle.triple, tile.stored(index)
    before, last = (tile.address(n) if swizzle.on_bytes else n for n in (stored, tile.storage - 1))
    bits = _Bits(max(triple.reach, last.bit_length() + _SPARE * named, 1))
    scene, xor, y = bits.scene, triple.xor(), before >> triple.y_low & triple.mask
    after = xor(before)
    low, whole_rows = log2(tile.pitch), tile.panel == tile.inner and tile.outer > 1 and not tile.strides
    if whole_rows and low and is_power_of_two(tile.pitch) and not swizzle.on_bytes:
        names = [f"{name} = {n}" for name, n in zip("yx", tile.coordinates(index), strict=True)]
        high_name, low_name = names[:: 1 if tile.major == "row" else -1]
        bits.bracket(low, last.bit_length() - low, 16, high_name, "muted")
        bits.bracket(0, low, 16, low_name, "muted")
    for bit in range(bits.count):
        field = "y" if xor.read_mask >> bit & 1 else "z" if xor.changed_mask >> bit & 1 else "cell"
        for top, value in ((46, before), (130, after)):
            bits.digit(bit, top, value >> bit, "kept" if triple.bits and bit < triple.base else field)
    scene.lines.append(Line(((bits.edge(bits.count), 126), (bits.edge(0) - 1, 126)), "ink", 1.3))
    if triple.bits:
        _copy_down(bits, triple, y, named)

    scale = 0 if swizzle.on_bytes else tile.dtype.scale
    low, high = max(log2(rule.bank_bytes) - scale, 0), min(log2(rule.bank_row_bytes) - scale, bits.count)
    if low < high and (swizzle.on_bytes or tile.start % rule.bank_row_bytes == 0):
        bits.bracket(low, high - low, 161, translate("figure.bank-bits"), "muted", -4)
    was, bank = (
        (n if swizzle.on_bytes else tile.address(n)) // rule.bank_bytes % rule.banks for n in (before, after)
    )
    _arrival(scene, rule.banks, max(tile.dtype.bytes(1) // rule.bank_bytes, 1), was, bank, translate)
    params = {
        "element": tile.element_name(index),
        "before": before,
        "after": after,
        "was": was,
        "bank": bank,
        "y": y,
    }
    params |= {"z": before >> triple.z_low & triple.mask, "result": after >> triple.z_low & triple.mask}
    params["kind"] = translate("figure.address" if swizzle.on_bytes else "figure.offset")
    return Panel(translate("figure.bits-heading", **params), scene, translate("figure.bits-alt", **params))


def _copy_down(bits: _Bits, triple: Triple, y: int, named: bool) -> None:
    """The fields' names, and Y's bits brought under Z."""
    scene = bits.scene
    suffix = f": bits = {triple.bits}" if named and triple.bits * bits.cell >= 64 else ""
    y_x = bits.bracket(triple.y_low, triple.bits, 40, f"Y{suffix}", "y")
    z_x = bits.bracket(triple.z_low, triple.bits, 40, f"Z{suffix}", "z")
    scene.lines.append(Line(((y_x, 71), (y_x, 88), (z_x, 88), (z_x, 97)), "y", 1.5))
    scene.lines.append(Line(((z_x - 4, 92), (z_x, 97), (z_x + 4, 92)), "y", 1.5))
    for n in range(triple.bits):
        bits.digit(triple.z_low + n, 98, y >> n, "y")
    left = bits.edge(triple.z_low + triple.bits)
    x, anchor = (left - 6, "end") if left > 36 else (bits.edge(triple.z_low) + 6, "start")
    scene.labels.append(Label(x, 115, "XOR", "ink", anchor, 13))
    if named:
        x, anchor = (y_x - 6, "end") if y_x > 60 else (y_x + 6, "start")
        scene.labels.append(Label(x, 84, f"shift = {triple.shift}", "y", anchor))
    if named and triple.base:
        x = bits.edge(0) - triple.base * bits.cell / 2
        scene.labels += [Label(x, 84, "base", "kept"), Label(x, 97, f"= {triple.base}", "kept")]


def _arrival(scene: Scene, banks: int, span: int, was: int, bank: int, translate: Translator) -> None:
    """All the banks, with the element above its own and a mark under those that it left."""
    pitch, half = 288 / banks, 24 if span == 1 else 36
    for n in range(banks):
        scene.boxes.append(Box(24 + n * pitch, 216, pitch - 1, 12, "accent" if 0 <= n - bank < span else "shade"))
    here, there = (24 + (n + span / 2) * pitch - 0.5 for n in (bank, was))
    name = translate("figure.bank-is", span=span, banks=banks_text(bank, span))
    scene.chips.append(
        Chip(min(max(here - half, 0), PANEL - 2 * half), 188, 2 * half, 22, "accent", name, "element")
    )
    scene.lines.append(Line(((here, 210), (here, 216)), "accent", 2))
    scene.lines.append(Line(((there, 229), (there, 235))))
    text = translate(
        "figure.bank-same" if was == bank else "figure.bank-was", span=span, banks=banks_text(was, span)
    )
    scene.labels.append(Label(_inside(there, text, PANEL), 246, text))
