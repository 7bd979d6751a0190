"""The hardware alone: words dealt to banks, and bytes gathered into words."""

from ..data.words import Translator
from ..model import Hardware
from .palette import TONES, Role, ink_on, tone_of
from .scene import PANEL_WIDTH, Box, Figure, Label, Panel, Scene

_CELL_HEIGHT = 24
_CELL_BASELINE = 16

# Words under their banks.
_BANKS_PER_PANEL = 16
_BANK_ROWS_SHOWN = 3
_BANK_PITCH = 21
_BANK_NUMBER_BASELINE = 12
_WORDS_TOP = 18
_BANKS_HEIGHT = 94

# Bytes above their words.
_MAX_SMALL_WORD_BYTES = 4  # three such words fit a panel; a larger one has a panel to itself
_SMALL_WORD_WIDTH = 108
_WORD_PITCH = 113
_WORD_NAME_BASELINE = 40
_BANK_TOP = 47
_BYTES_HEIGHT = 74


def banks_figure(gpu: Hardware, translate: Translator) -> Figure:
    """Draw the first words under their banks, in panels that stand side by side or stack on a phone."""
    count = min(gpu.banks, _BANKS_PER_PANEL)
    alt = translate("figure.banks-alt", banks=gpu.banks)
    panels = []
    for first in range(0, gpu.banks, count):
        banks = range(first, first + count)
        heading = translate("figure.banks-heading", first=banks[0], last=banks[-1])
        panels.append(Panel(heading, _banks_scene(gpu, banks), alt))
    return Figure(panels, translate("figure.banks", word=gpu.bank_bytes, gpu=gpu.label))


def _banks_scene(gpu: Hardware, banks: range) -> Scene:
    scene = Scene(PANEL_WIDTH, _BANKS_HEIGHT)
    for column, bank in enumerate(banks):
        left = column * _BANK_PITCH
        middle = left + _BANK_PITCH // 2
        tone = tone_of(bank, gpu.banks)
        scene.labels.append(Label(middle, _BANK_NUMBER_BASELINE, str(bank), Role.INK))
        for bank_row in range(_BANK_ROWS_SHOWN):
            top = _WORDS_TOP + bank_row * (_CELL_HEIGHT + 1)
            word = bank_row * gpu.banks + bank
            scene.boxes.append(Box(left, top, _BANK_PITCH - 1, _CELL_HEIGHT, TONES[tone]))
            scene.labels.append(Label(middle, top + _CELL_BASELINE, str(word), ink_on(tone)))
    return scene


def bytes_figure(gpu: Hardware, translate: Translator) -> Figure:
    """Draw the bytes of the first words, and of those where the banks start again."""
    word_bytes = gpu.bank_bytes
    if word_bytes <= _MAX_SMALL_WORD_BYTES:
        byte_width = _SMALL_WORD_WIDTH // word_bytes
        word_runs = [range(3), range(gpu.banks - 1, gpu.banks + 2)]
    else:
        byte_width = PANEL_WIDTH // word_bytes
        word_runs = [range(1), range(gpu.banks, gpu.banks + 1)]

    alt = translate("figure.bytes-alt", word=word_bytes, line=gpu.bank_row_bytes)
    panels = []
    for words in word_runs:
        heading = translate(
            "figure.bytes-heading", first=words.start * word_bytes, last=words.stop * word_bytes - 1
        )
        panels.append(Panel(heading, _bytes_scene(gpu, words, byte_width, translate), alt))
    return Figure(panels, translate("figure.bytes", word=word_bytes, gpu=gpu.label))


def _bytes_scene(gpu: Hardware, words: range, byte_width: int, translate: Translator) -> Scene:
    scene = Scene(PANEL_WIDTH, _BYTES_HEIGHT)
    word_width = gpu.bank_bytes * byte_width
    for column, word in enumerate(words):
        left = column * _WORD_PITCH
        for byte in range(gpu.bank_bytes):
            x = left + byte * byte_width
            address = word * gpu.bank_bytes + byte
            scene.boxes.append(Box(x, 0, byte_width - 1, _CELL_HEIGHT, Role.CELL))
            scene.labels.append(Label(x + byte_width // 2, _CELL_BASELINE, str(address), Role.INK))

        middle = left + word_width // 2
        scene.labels.append(Label(middle, _WORD_NAME_BASELINE, translate("axis.word-number", number=word)))

        bank = word % gpu.banks
        tone = tone_of(bank, gpu.banks)
        bank_name = translate("axis.bank-number", number=bank)
        scene.boxes.append(Box(left, _BANK_TOP, word_width - 1, _CELL_HEIGHT, TONES[tone]))
        scene.labels.append(Label(middle, _BANK_TOP + _CELL_BASELINE, bank_name, ink_on(tone), size=12))
    return scene
