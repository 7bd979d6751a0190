"""Fills the template of the playground's form with the choices that its menus offer."""

from collections.abc import Callable, Iterable
from functools import partial

from ..data import table
from ..data.words import Translator
from ..formats import gpus
from ..formats.names import MENU
from ..formats.swizzles import tma
from ..report.code import LAYOUT_TARGETS
from . import html
from .help_lines import HelpLines

_MenuOption = tuple[str, str]  # its value and its label

# A name comes straight before those that begin with it, so that typing it in the open menu stops there.
_COMMON_TYPES = (
    "fp4",
    "fp8",
    "char",
    "int",
    "int8",
    "bf16",
    "half",
    "half2",
    "float",
    "float2",
    "float4",
    "double",
)


def form(translate: Translator, has_section: Callable[[str, str], bool]) -> str:
    """The form's HTML, in one language. `has_section` says whether the site has a page with an anchor."""
    default_gpu = gpus.hardware(gpus.DEFAULT_GPU)  # a toy GPU takes from it the sizes that are left out
    toy_defaults = {"lanes": default_gpu.lanes, "banks": default_gpu.banks, "bank_bytes": default_gpu.bank_bytes}
    return html.template(
        "playground.html",
        translate=translate,
        translated_options=partial(_translated_options, translate),
        literal_options=_literal_options,
        help_lines=HelpLines(translate, has_section),
        kernel_page=html.KERNEL_PAGE,
        types=_COMMON_TYPES,
        modes=tma.MODES,
        targets=LAYOUT_TARGETS,
        ops=MENU,
        gpus=_gpu_options(translate),
        toy=toy_defaults,
    )


def _translated_options(translate: Translator, key_prefix: str, *values: str) -> list[_MenuOption]:
    """Labels each value with the catalogue's sentence for `key_prefix` followed by it."""
    return [(value, translate(key_prefix + value)) for value in values]


def _literal_options(values: Iterable[str]) -> list[_MenuOption]:
    """Labels each value with itself."""
    return [(value, value) for value in values]


def _gpu_options(translate: Translator) -> list[_MenuOption]:
    return [(name, translate.select(table(f"gpus/{name}")["label"])) for name in gpus.NAMES]
