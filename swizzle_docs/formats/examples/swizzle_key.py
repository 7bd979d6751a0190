"""The many things that the key `swizzle` can hold: a name, CuTe's three numbers, a mapping or pasted text."""

import re
from collections.abc import Mapping

from ...model import InputError
from ..names import nearest
from ..swizzles import tma
from . import values
from .key_table import KEY_BY_SPELLING, KEYS, SWIZZLE_FORMS, bounds
from .values import squash_key

SEARCHES = ("auto", "best")
PASTED_PATTERN = "[(<:=#]|^sw_[0-9]"  # what only source code has; the JSON Schema holds this too

_NAMED_SWIZZLES = {"none": None, "tma-none": None, **{name: name for name in (*SEARCHES, *tma.MODES)}}
# These two match text in lower case and without spaces.
_CUTE_SWIZZLE = re.compile(
    r"""^(?:[a-z]*(?:::|\.))*                       # namespaces
        (?:make_)? (?:swizzle|sw)
        [<(] (?P<bits>[^,]+) , (?P<base>[^,]+) , (?P<shift>[^,]+?) [>)]
        (?:\{\}|\(\))? ;?$""",
    re.VERBOSE,
)
_THREE_BARE_NUMBERS = re.compile(r"^[\[(<]?-?[0-9]+,-?[0-9]+,-?[0-9]+[\])>]?$")
_BARE_FORMULA = re.compile(r"^[^=;\n]*\^[^=;\n]*$")  # one expression with an XOR


def is_pasted(swizzle: object) -> bool:
    """Whether the value is a layout's source code, and no name, triple or formula."""
    if not isinstance(swizzle, str):
        return False
    text = values.lowercase_line(swizzle)
    if not re.search(PASTED_PATTERN, text):
        return False
    compact = text.replace(" ", "")
    is_triple = _CUTE_SWIZZLE.match(compact) or _THREE_BARE_NUMBERS.match(compact)
    return not is_triple and not _BARE_FORMULA.match(swizzle.strip())


def form_of(swizzle: Mapping[object, object]) -> str:
    """Tells from a mapping's keys which section it is. With none that is known, it is taken for CuTe's."""
    written = {squash_key(str(key)) for key in swizzle}
    telling = written - {"unit"}  # which several forms have
    forms = [form for form in SWIZZLE_FORMS if not telling.isdisjoint(KEY_BY_SPELLING[form])]
    form = forms[0] if forms else "cute"
    has_stray_unit = "unit" in written and "unit" not in KEYS[form]
    if len(forms) > 1 or has_stray_unit:
        raise InputError("mixed-swizzle")
    return form


def read_text(value: object) -> str | dict[str, int] | None:
    """Reads a swizzle that is no mapping. Swizzle<3,3,3> becomes the mapping of its three numbers."""
    if isinstance(value, list | tuple):
        raise InputError("bare-triple")
    if is_pasted(value):
        return values.source_code(value)
    text = values.lowercase_line(value).replace(" ", "")
    typed_name = squash_key(text).replace("cutensormapswizzle", "tma")
    for name, swizzle in _NAMED_SWIZZLES.items():
        if squash_key(name) == typed_name:
            return swizzle
    if match := _CUTE_SWIZZLE.match(text):
        rows = KEYS["cute"]
        return {key: values.integer(number, *bounds(rows[key])) for key, number in match.groupdict().items()}
    if _THREE_BARE_NUMBERS.match(text):
        raise InputError("bare-triple")
    if "^" in text:
        raise InputError("bare-formula")
    raise InputError(
        "unknown-swizzle",
        value=values.shown(value),
        nearest=nearest(text, _NAMED_SWIZZLES),
        choices=", ".join(["none", *SEARCHES, "Swizzle<bits, base, shift>", *tma.MODES]),
    )
