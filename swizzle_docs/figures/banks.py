"""The hardware alone: words dealt to banks, and bytes gathered into words."""

from ..data.words import Translator
from ..model import Hardware
from .palette import TONES, ink_on, tone_of
from .scene import PANEL, Box, Figure, Label, Panel, Scene


def banks_figure(gpu: Hardware, translate: Translator) -> Figure:
    """In parts of 16 banks, which stand side by side or stack on a phone."""
    panels, count = [], min(gpu.banks, 16)
    for first in range(0, gpu.banks, count):
        scene = Scene(PANEL, 94)
        for at, bank in enumerate(range(first, first + count)):
            tone = tone_of(bank, gpu.banks)
            scene.labels.append(Label(at * 21 + 10, 12, str(bank), "ink"))
            for line in range(3):
                scene.boxes.append(Box(at * 21, 18 + line * 25, 20, 24, TONES[tone]))
                scene.labels.append(
                    Label(at * 21 + 10, 34 + line * 25, str(line * gpu.banks + bank), ink_on(tone))
                )
        heading = translate("figure.banks-heading", first=first, last=first + count - 1)
        panels.append(Panel(heading, scene, translate("figure.banks-alt", banks=gpu.banks)))
    return Figure(panels, translate("figure.banks", word=gpu.bank_bytes, gpu=gpu.label))


def bytes_figure(gpu: Hardware, translate: Translator) -> Figure:
    """The first words, and the place where the banks start again."""
    panels, size, count = [], gpu.bank_bytes, 3 if gpu.bank_bytes <= 4 else 1
    cell = 108 // size if count == 3 else PANEL // size
    for first in (0, gpu.banks - count // 3):
        scene = Scene(PANEL, 74)
        for at, word in enumerate(range(first, first + count)):
            left, bank, middle = at * 113, word % gpu.banks, at * 113 + size * cell // 2
            for byte in range(size):
                scene.boxes.append(Box(left + byte * cell, 0, cell - 1, 24, "cell"))
                scene.labels.append(Label(left + byte * cell + cell // 2, 16, str(word * size + byte), "ink"))
            tone = tone_of(bank, gpu.banks)
            scene.labels.append(Label(middle, 40, translate("axis.word-number", number=word)))
            scene.boxes.append(Box(left, 47, size * cell - 1, 24, TONES[tone]))
            scene.labels.append(
                Label(middle, 63, translate("axis.bank-number", number=bank), ink_on(tone), size=12)
            )
        heading = translate("figure.bytes-heading", first=first * size, last=(first + count) * size - 1)
        panels.append(Panel(heading, scene, translate("figure.bytes-alt", word=size, line=gpu.bank_row_bytes)))
    return Figure(panels, translate("figure.bytes", word=size, gpu=gpu.label))
