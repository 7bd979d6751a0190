"""The playground's form."""

from collections.abc import Iterable

from ..data import table
from ..data.words import Translator
from ..formats import gpus
from ..formats.names import MENU
from ..formats.swizzles import tma
from ..report.code import LAYOUT_TARGETS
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


def form(translate: Translator) -> str:
    def named(prefix: str, *values: str) -> list[tuple[str, str]]:
        return [(value, translate(prefix + value)) for value in values]

    def plain(values: Iterable[object]) -> list[tuple[object, object]]:
        return [(value, value) for value in values]

    lists = {"types": _COMMON_TYPES, "modes": tma.MODES, "targets": LAYOUT_TARGETS, "ops": MENU}
    real = [(name, translate.select(table(f"gpus/{name}")["label"])) for name in gpus.NAMES]
    usual = gpus.hardware(gpus.USUAL)  # a toy takes from it the sizes that are left out
    toy = {"lanes": usual.lanes, "banks": usual.banks, "bank_bytes": usual.bank_bytes}
    return html.template(
        "playground.html", translate=translate, named=named, plain=plain, gpus=real, toy=toy, **lists
    )
