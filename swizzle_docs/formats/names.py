"""Element types and instructions by name, and the hint for a mistyped one."""

import math
import re
from collections.abc import Iterable

from ..data import table
from ..model import DType, InputError, Op

_TYPES, _OPERATIONS = table("types"), table("operations")
BITS = {name: int(bits) for bits, names in _TYPES["bits"].items() for name in names.split(", ")}
MENU: dict[str, list[str]] = _OPERATIONS["menu"]


def dtype(text: str) -> DType:
    """From a spelling in lower case. Raises InputError for an unknown one."""
    if match := re.search(_TYPES["four_bits"], text):
        name = f"{match[1] or match[2] or ''}int4_t"
    elif re.search(_TYPES["unmodelled"], text):
        raise InputError("sub-byte", value=text)
    else:
        name = re.sub(_TYPES["decoration"], "", text, flags=re.ASCII)
    if name not in BITS:
        raise InputError("unknown-type", value=text, nearest=nearest(name or text, BITS))
    return DType(name, BITS[name])


def operation(text: str) -> Op:
    """Raises InputError for a name that is unknown, or whose instruction is not modelled."""
    if match := re.match(_OPERATIONS["operands"], text, re.IGNORECASE):
        text = ", ".join(filter(None, match.groups()))  # of the operands, only cp.async's size matters
    name = re.sub(_OPERATIONS["inert"], "", squash(text))
    for row in _OPERATIONS["ops"]:
        if match := re.fullmatch(row["pattern"], name):
            bits = row.get("bits", 1) * math.prod(int(number) for number in match.groups() if number)
            widths = (bits // 8,) if bits > 1 else tuple(row.get("widths", ()))
            return Op(
                row.get("name", text), row["kind"], widths, row.get("lanes"), "transposed" in row, row.get("isa")
            )
    # Real instructions differ from each other by a letter, so only our own names are offered for a slip.
    hint = nearest(name, [row["name"] for row in _OPERATIONS["ops"] if "name" in row])
    if not hint and re.match(_OPERATIONS["unmodelled"], name):
        raise InputError("unmodelled-op", value=text)
    raise InputError("choice", value=text, nearest=hint, choices=_OPERATIONS["summary"])


def squash(name: str) -> str:
    """What is left of a name when its case and separators are set aside."""
    return re.sub(r"[\s_-]", "", name.lower())


def nearest(name: str, choices: Iterable[str]) -> str | None:
    """The one choice that is a slip of the fingers away, if there is one.

    Another number or first letter makes another thing: float3 is not float2, nor cfloat float.
    """
    typed = squash(name)[:40]
    outline = _outline(typed)
    alike = {choice: _slips(typed, squash(choice)) for choice in choices if _outline(squash(choice)) == outline}
    least = min([2 if len(typed) > 7 else 1, *alike.values()])
    closest = [choice for choice, slips in alike.items() if slips == least]
    return closest[0] if len(closest) == 1 else None


def _outline(name: str) -> list[str]:
    return [name[:1], *re.findall("[0-9]+", name)]


def _slips(a: str, b: str) -> int:
    """Letters added, dropped, changed or exchanged with their neighbour."""
    rows = [list(range(len(b) + 1))]
    for i in range(1, len(a) + 1):
        rows.append(row := [i])
        for j in range(1, len(b) + 1):
            row.append(min(rows[i - 1][j] + 1, row[j - 1] + 1, rows[i - 1][j - 1] + (a[i - 1] != b[j - 1])))
            if i > 1 and j > 1 and a[i - 1] == b[j - 2] and a[i - 2] == b[j - 1]:
                row[j] = min(row[j], rows[i - 2][j - 2] + 1)
    return rows[-1][-1]
