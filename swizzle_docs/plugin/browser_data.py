"""The words, tables and presets that the site's scripts read. web/common/site.js loads them."""

from collections.abc import Collection, Mapping
from typing import Any

from ..data import FORMAT, LIMITS
from ..data.words import Translator
from ..figures import palette, tiles
from ..formats import gpus
from ..formats.names import BITS, MENU, dtype_named, op_named
from ..formats.swizzles import tma
from ..report.playground.examination import examine
from ..report.playground.lowering import Json, lower_gpu, lower_rules
from ..report.playground.offers import offer_fixes

USUAL_EXAMPLE = {"dtype": "float", "shape": [32, 32]}  # what the playground opens on


def playground_data(translate: Translator) -> Json:
    """All that the playground needs for its first result."""
    modes = {name: {"triple": mode.triple._asdict(), "span": mode.span} for name, mode in tma.MODES.items()}
    return {
        **common_data(translate, wanted=("play", "access", "text.gap", "text.list", "text.predicted-for")),
        "usualExample": USUAL_EXAMPLE,
        "usualGpu": gpus.DEFAULT_GPU,
        "usualAccesses": FORMAT["usual_accesses"],
        "gpus": {name: _gpu(name, translate) for name in gpus.NAMES},
        "ops": {name: _op(name, translate) for names in MENU.values() for name in names},
        "typeBits": {name: bits for name, bits in BITS.items() if dtype_named(name).name == name},
        "tma": {"modes": modes, "alignment": FORMAT["tma"]["alignment"]},
    }


def figures_data(translate: Translator) -> Json:
    """What draws a figure, in a chapter or in the playground."""
    sections = ("text", "figure", "cause", "layout", "axis", "live", "ask", "wires", "stage")
    return {
        **common_data(translate, sections),
        "tones": palette.TONES,
        "firstLightTone": palette.FIRST_LIGHT_TONE,
        "maxLabelled": tiles.MAX_LABELLED_CELLS,
    }


def recording(keys: Mapping[str, Any], translate: Translator) -> Json:
    """Python's answers for a preset, so that the playground has them before Python has loaded."""
    request = {"example": keys}
    examination = examine(request, translate, None)
    del examination["result"]["counts"]  # large arrays, which the fast path makes again
    return {"link": keys, "examination": examination, "offers": offer_fixes(request, translate, None)}


def common_data(translate: Translator, wanted: Collection[str]) -> Json:
    """`wanted` names whole sections of the catalogue, or single keys."""
    words = {
        key: text for key, text in translate.entries.items() if key in wanted or key.partition(".")[0] in wanted
    }
    return {"language": translate.language, "words": words, "limits": LIMITS}


def _gpu(name: str, translate: Translator) -> Json:
    gpu = gpus.hardware(name)
    return lower_gpu(gpu, translate) | {"rules": lower_rules(gpu)}


def _op(name: str, translate: Translator) -> Json:
    op = op_named(name)
    return {
        "label": translate("op.named" if op.isa else f"op.{op.name}", name=op.name),
        "kind": op.kind,
        "isa": op.isa,
        "isCounted": op.is_counted,
        "widths": op.widths,
        "addressLanes": op.address_lanes,
    }
