"""Single values as people write them."""

import json
import re
from collections.abc import Mapping, Sequence

from ...data import FORMAT, LIMITS
from ...model import InputError
from ...model.basics import is_power_of_two
from ...model.expression import INT_MAX
from .. import names
from .punctuation import to_ascii

PATTERNS: dict[str, str] = FORMAT["patterns"]


def squash(key: str) -> str:
    return names.squash(to_ascii(key))


def shown(value: object) -> str:
    """Short, and on one line, for a message."""
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    text = "[…]" if isinstance(value, list | tuple) else "{…}" if isinstance(value, dict) else str(value)
    text = re.sub(PATTERNS["control"], " ", " ".join(text.split()))
    return text if len(text) <= 100 else text[:99] + "…"


def scalar(value: object) -> str:
    if not isinstance(value, str | int | float):
        raise InputError("not-scalar")
    return str(value).lower() if isinstance(value, bool) else str(value)


def name(value: object) -> str:
    return shown(to_ascii(scalar(value)))


def spaced(value: object) -> str:
    return " ".join(to_ascii(scalar(value)).split())


def word(value: object) -> str:
    return spaced(value).lower()


def whole(value: object, least: int, most: int) -> int:
    text = word(value) if isinstance(value, str | int | float) else ""
    if re.match(PATTERNS["boolean"], text):
        raise InputError("boolean", value=shown(value))
    if not re.match(PATTERNS["number"], text):
        raise InputError("not-number", value=shown(value))
    number = int(text, 0) if "x" in text or "b" in text else int(text.partition(".")[0])
    if not least <= number <= most:
        raise InputError("range", value=shown(value), least=least, most=most)
    return number


def power(value: object, least: int, most: int) -> int:
    if not is_power_of_two(number := whole(value, least, most)):
        raise InputError("not-power", value=number, least=least, most=most)
    return number


def choice(value: object, choices: Sequence[str]) -> str:
    typed = squash(word(value))
    if (known := FORMAT["aliases"].get(typed, typed)) in choices:
        return str(known)
    raise InputError(
        "choice", value=shown(value), nearest=names.nearest(typed, choices), choices=", ".join(choices)
    )


def two(value: object, allow_single: bool) -> Sequence[object]:
    if isinstance(value, list | tuple) and len(value) == 1:
        value = value[0]
    if isinstance(value, str) and (
        match := re.match(PATTERNS["pair"], word(value))
        or re.match(PATTERNS["cute_shape"], word(value))
        or re.match(PATTERNS["named_pair"], spaced(value))
        or re.match(PATTERNS["subscripts"], spaced(value))
    ):
        value = match.groups()
    elif allow_single and isinstance(value, str | int | float) and not word(value).startswith("0x"):
        value = (1, value)
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise InputError("not-pair")
    return value


def pair(value: object, allow_single: bool) -> list[int]:
    return [whole(size, 1, LIMITS["elements"]) for size in two(value, allow_single)]


def offsets(value: object) -> list[int | None]:
    idle = (None, "", "none", "null")
    items = value if isinstance(value, list | tuple) else [None]  # too few for any GPU
    return [None if (word(v) if isinstance(v, str) else v) in idle else whole(v, 0, INT_MAX) for v in items]


def bases(value: object) -> list[int]:
    if not isinstance(value, list | tuple) or not 0 < len(value) <= LIMITS["offset_bits"]:
        raise InputError("not-bases")
    return [whole(each, 0, LIMITS["elements"] - 1) for each in value]


def axes(value: object) -> list[int]:
    if sorted(found := [whole(each, 0, 1) for each in two(value, allow_single=False)]) != [0, 1]:
        raise InputError("not-order")
    return found


def pattern(value: object, sweeps: Sequence[str]) -> str:
    if match := re.match(PATTERNS["fragment"], word(value)):
        return "{}.m{}n{}k{}.{}{}".format(*match.groups(""))
    if re.search("mma|mfma", word(value)):
        raise InputError("fragment-name", value=shown(value))
    return choice(value, sweeps)


def pasted(value: object) -> str:
    """Source code, which is read once the other keys are known."""
    if len(text := prose(to_ascii(scalar(value)), one_line=False)) > LIMITS["let"]:
        raise InputError("text-length", length=len(text), limit=LIMITS["let"])
    return text


def copy(value: object) -> str:
    """A tiler and a thread-value layout become the lines that a TiledCopy prints."""

    def text(part: object) -> str:
        return f"({', '.join(map(scalar, part))})" if isinstance(part, list | tuple) else scalar(part)

    if isinstance(value, list | tuple) and len(value) == 2:
        value = dict(zip(("tiler", "tv"), value, strict=True))
    if isinstance(value, Mapping):
        if None in value.values():
            raise InputError("comma")
        value = "\n".join(f"{key}: {text(part)}" for key, part in value.items())
    return pasted(value)


def prose(value: object, one_line: bool) -> str:
    text = re.sub(PATTERNS["control"], " ", scalar(value)).strip()
    if one_line and len(text := " ".join(text.split())) > LIMITS["title"]:
        raise InputError("text-length", length=len(text), limit=LIMITS["title"])
    return text
