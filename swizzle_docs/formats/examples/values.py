"""Single values as people write them. Each reader returns one spelling, or raises InputError."""

import json
import re
from collections.abc import Mapping, Sequence

from ...data import FORMAT, LIMITS
from ...model import InputError
from ...model.basics import is_power_of_two
from ...model.expression import INT_MAX
from .. import names
from ..fragment_names import FRAGMENT_PATTERN
from .punctuation import to_ascii

BOOLEANS = ("true", "false", "yes", "no", "on", "off")
NO_PANELS = "none"
_IDLE_LANE = (None, "", "none", "null")
_MAX_SHOWN_LENGTH = 100

_CONTROL_CHARACTER: re.Pattern[str] = re.compile(FORMAT["patterns"]["control"])
_INTEGER = re.compile(r"^[+-]?(0x[0-9a-f]{1,15}|0b[01]{1,60}|[0-9]{1,18}(\.0+)?)$")

# The ways to write two sizes in one string. Each pattern captures the two.
_TWO_NUMBERS = re.compile(r"^[\[(]? ?([0-9]+) ?(?:[x*,]|\] ?\[) ?(0|[1-9][0-9]*) ?[\])]?$")  # 8x64, (8, 64)
_STATIC_INTEGER = r"(?:cute::)?(?:_|int<)?([0-9]+)(?:>(?:\{\})?)?"  # _8, Int<8>{}
_CUTE_SHAPE = re.compile(
    rf"^(?:cute::|cute\.)?(?:shape ?<|make_shape ?\(|\() ?{_STATIC_INTEGER}, ?{_STATIC_INTEGER} ?[>)](?:\{{\}})?$"
)
_SIZE_OR_NAME = r"([A-Za-z1-9_][A-Za-z0-9_]*)"
_TWO_NAMES = re.compile(rf"^[\[(]? ?{_SIZE_OR_NAME}(?: ?[*,] ?| x ){_SIZE_OR_NAME} ?[\])]?$")  # BM x BK
_TWO_SUBSCRIPTS = re.compile(r"^\[([^\[\]]+)\] ?\[([^\[\]]+)\]$")  # [BM][BK + 1]


def squash_key(key: str) -> str:
    """Drops a key's case, its separators and any full-width forms, so that its spellings compare equal."""
    return names.squash(to_ascii(key))


def shown(value: object) -> str:
    """Writes a value for a message: short, and on one line."""
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, list | tuple):
        return "[…]"
    if isinstance(value, dict):
        return "{…}"
    text = _CONTROL_CHARACTER.sub(" ", " ".join(str(value).split()))
    return text if len(text) <= _MAX_SHOWN_LENGTH else text[: _MAX_SHOWN_LENGTH - 1] + "…"


def as_sequence(value: object) -> Sequence[object]:
    """One item may stand for a list of one."""
    return value if isinstance(value, list | tuple) else [value]


def scalar(value: object) -> str:
    """Reads a string, a number or a boolean, as text."""
    if not isinstance(value, str | int | float):
        raise InputError("not-scalar")
    return str(value).lower() if isinstance(value, bool) else str(value)


def quotable_name(value: object) -> str:
    """Reads the name of a type, an instruction or a GPU, in a form that a message can quote."""
    return shown(to_ascii(scalar(value)))


def one_line(value: object) -> str:
    """Reads a scalar as one line, with ASCII punctuation and single spaces."""
    return " ".join(to_ascii(scalar(value)).split())


def lowercase_line(value: object) -> str:
    return one_line(value).lower()


def integer(value: object, least: int, most: int) -> int:
    """Reads an integer within these bounds: decimal, hexadecimal or binary."""
    text = lowercase_line(value) if isinstance(value, str | int | float) else ""
    if text in BOOLEANS:
        raise InputError("boolean", value=shown(value))
    if not _INTEGER.match(text):
        raise InputError("not-number", value=shown(value))
    has_base_prefix = "x" in text or "b" in text
    number = int(text, 0) if has_base_prefix else int(text.partition(".")[0])
    if not least <= number <= most:
        raise InputError("range", value=shown(value), least=least, most=most)
    return number


def power_of_two(value: object, least: int, most: int) -> int:
    number = integer(value, least, most)
    if not is_power_of_two(number):
        raise InputError("not-power", value=number, least=least, most=most)
    return number


def choice(value: object, choices: Sequence[str]) -> str:
    """Reads one of these words, or an alias of one."""
    typed = squash_key(lowercase_line(value))
    meant: str = FORMAT["aliases"].get(typed, typed)
    if meant not in choices:
        hint = names.nearest(typed, choices)
        raise InputError("choice", value=shown(value), nearest=hint, choices=", ".join(choices))
    return meant


def two_items(value: object, allow_single: bool = False) -> Sequence[object]:
    """Splits a list or a string into two items, still unread. With `allow_single`, n stands for [1, n]."""
    if isinstance(value, list | tuple) and len(value) == 1:  # YAML reads [8x64] as a list of one
        value = value[0]
    if isinstance(value, list | tuple) and len(value) == 2:
        return value
    match = _match_two_sizes(value) if isinstance(value, str) else None
    if match:
        return match.groups()
    # 0x10 may be a number, or a shape with no rows.
    if allow_single and isinstance(value, str | int | float) and not lowercase_line(value).startswith("0x"):
        return 1, value
    raise InputError("not-pair")


def _match_two_sizes(text: str) -> re.Match[str] | None:
    line = one_line(text)  # an author's names keep their case
    return (
        _TWO_NUMBERS.match(line.lower())
        or _CUTE_SHAPE.match(line.lower())
        or _TWO_NAMES.match(line)
        or _TWO_SUBSCRIPTS.match(line)
    )


def is_cute_shape(value: object) -> bool:
    """Whether two sizes are written as CuTe writes them. (8, 64) alone is not, since Python prints that too."""
    line = lowercase_line(value) if isinstance(value, str) else ""
    return bool(_CUTE_SHAPE.match(line)) and not _TWO_NUMBERS.match(line)


def panel(value: object) -> int | str:
    if isinstance(value, str) and lowercase_line(value) == NO_PANELS:
        return NO_PANELS
    return integer(value, 1, LIMITS["elements"])


def two_sizes(value: object) -> list[int]:
    return [integer(size, 1, LIMITS["elements"]) for size in two_items(value)]


def offsets(value: object) -> list[int | None]:
    """Reads an offset for each lane, with None for an idle one. Their count is checked against the GPU later."""
    if not isinstance(value, list | tuple):
        return [None]  # too few for any GPU
    return [None if _is_idle(item) else integer(item, 0, INT_MAX) for item in value]


def _is_idle(item: object) -> bool:
    return (lowercase_line(item) if isinstance(item, str) else item) in _IDLE_LANE


def bases(value: object) -> list[int]:
    if not isinstance(value, list | tuple) or not 0 < len(value) <= LIMITS["offset_bits"]:
        raise InputError("not-bases")
    return [integer(base, 0, LIMITS["elements"] - 1) for base in value]


def axis_order(value: object) -> list[int]:
    """Reads Triton's `order`: [1, 0] or [0, 1]."""
    order = [integer(axis, 0, 1) for axis in two_items(value)]
    if sorted(order) != [0, 1]:
        raise InputError("not-order")
    return order


def pattern(value: object, sweeps: Sequence[str]) -> str:
    """Reads the name of a sweep, or of a matrix instruction's fragment."""
    text = lowercase_line(value)
    if match := re.match(FRAGMENT_PATTERN, text):
        family, m, n, k, operand, trans = match.groups(default="")
        return f"{family}.m{m}n{n}k{k}.{operand}{trans}"
    if "mma" in text or "mfma" in text:
        raise InputError("fragment-name", value=shown(value))
    return choice(value, sweeps)


def source_code(value: object) -> str:
    """Takes pasted text, which is parsed once the other keys are known."""
    text = prose(to_ascii(scalar(value)))
    if len(text) > LIMITS["let"]:
        raise InputError("text-length", length=len(text), limit=LIMITS["let"])
    return text


def tiled_copy(value: object) -> str:
    """Takes a printed TiledCopy. A tiler and a TV layout, in a list or a mapping, become the lines of one."""
    if isinstance(value, list | tuple) and len(value) == 2:
        value = {"tiler": value[0], "tv": value[1]}
    if isinstance(value, Mapping):
        if None in value.values():  # YAML has cut {tiler: (8, 8)} at its comma
            raise InputError("comma")
        value = "\n".join(f"{label}: {_tuple_or_scalar(field)}" for label, field in value.items())
    return source_code(value)


def _tuple_or_scalar(value: object) -> str:
    return f"({', '.join(map(scalar, value))})" if isinstance(value, list | tuple) else scalar(value)


def prose(value: object) -> str:
    """Reads text as it is written, but for control characters."""
    return _CONTROL_CHARACTER.sub(" ", scalar(value)).strip()


def title(value: object) -> str:
    """Reads prose that must fit on one line."""
    text = " ".join(prose(value).split())
    if len(text) > LIMITS["title"]:
        raise InputError("text-length", length=len(text), limit=LIMITS["title"])
    return text
