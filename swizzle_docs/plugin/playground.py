"""The playground's form."""

from collections.abc import Iterable

from ..data import table
from ..data.words import Words
from ..export import LAYOUT_TARGETS
from ..notation import gpus, tma
from ..notation.names import MENU
from . import html

_COMMON_TYPES = (
    "fp4",
    "char",
    "int8",
    "fp8",
    "half",
    "bf16",
    "int",
    "float",
    "half2",
    "double",
    "float2",
    "float4",
)


def form(say: Words) -> str:
    def named(prefix: str, *values: str) -> list[tuple[str, str]]:
        return [(value, say(prefix + value)) for value in values]

    def plain(values: Iterable[object]) -> list[tuple[object, object]]:
        return [(value, value) for value in values]

    lists = {"types": _COMMON_TYPES, "modes": tma.MODES, "targets": LAYOUT_TARGETS, "ops": MENU}
    real = [(name, say.translated(table(f"gpus/{name}")["label"])) for name in gpus.NAMES]
    usual = gpus.hardware(gpus.USUAL)  # a toy takes from it the sizes that are left out
    toy = {"lanes": usual.lanes, "banks": usual.banks, "bank_bytes": usual.word}
    return html.template("playground.html", say=say, named=named, plain=plain, gpus=real, toy=toy, **lists)
