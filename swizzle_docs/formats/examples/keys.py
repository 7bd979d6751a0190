"""Data as it was written, checked against the format's keys and put into one spelling.

{"DType": "__half", "shape": "8 x 64", "padding": "0", "swizzle": "Sw<3,3,3>"} becomes
{"dtype": "half", "shape": [8, 64], "swizzle": {"bits": 3, "base": 3, "shift": 3}}. That is still an example file.
"""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from ...data import FORMAT, LIMITS, table
from ...model import InputError, InputErrors, run_all, under_key
from ..gpus import gpu_name
from ..lanes import placing
from ..names import dtype, nearest, operation
from ..swizzles import tma
from . import formulas, kernel, values
from .formulas import Scope
from .values import squash

Data = dict[str, Any]
_FOR_ANY = {key: FORMAT["keys"]["example"][key] for key in ("title", "description", "group", "order")}
KEYS: dict[str, dict[str, Data]] = FORMAT["keys"] | {"kernel": _FOR_ANY | table("kernel")["keys"]}
FORMS: list[str] = FORMAT["swizzle_forms"]
_OUTERMOST = Scope()


def bounds(key: Data) -> list[int]:
    return [LIMITS.get(bound, bound) for bound in key["range"]]


def section(data: object, name: str, scope: Scope = _OUTERMOST) -> Data:
    """Keys may come in any case. Empty values count as absent, and defaults are left out. Raises InputErrors."""
    if not isinstance(data, Mapping):
        raise InputError("not-mapping")
    keys, given = KEYS[name], {}
    known = {name: key for key in keys for name in (squash(key), keys[key].get("alias"))}
    for written, value in data.items():
        key = known.get(squash(str(written)), str(written))
        if key in given:
            raise InputError("duplicate-key", key)
        if key not in keys or not (value is None or (isinstance(value, str) and not value.strip())):
            given[key] = value
    excused = _excused(given) if name == "example" else []
    if name == "example":
        try:
            scope = Scope(formulas.resolved(given.get("let")))
        except InputErrors:  # it is raised again below, along with the other keys' faults
            scope = Scope(None)
    if name == "access" and "for" in given:
        loops = given["for"]
        scope = Scope(scope.let, [*map(str, loops)]) if isinstance(loops, Mapping) else Scope(None)

    def read(key: str) -> object:
        if key not in keys:
            raise _unknown(key, given[key], name)
        if key not in given:
            raise InputError("missing-key")
        if "read" in keys[key]:
            return _READERS[keys[key]["read"]](given[key], keys[key], scope)
        if "range" in keys[key]:
            return values.whole(given[key], *bounds(keys[key]))
        return values.choice(given[key], keys[key]["choices"])

    # A key that lacks its space is not missing as well.
    typed = {*excused, *(key.partition(":")[0] for key in given)}
    wanted = [key for key in keys if key in given or ("required" in keys[key] and key not in typed)]
    wanted += sorted(given.keys() - keys)
    found = zip(wanted, run_all(((key,), partial(read, key)) for key in wanted), strict=True)
    return {key: value for key, value in found if value not in (None, keys[key].get("default"))}


def is_pasted(swizzle: object) -> bool:
    """Whether it is a layout's text, and no name or triple."""
    text = values.word(swizzle) if isinstance(swizzle, str) else ""
    ours = (re.match(values.PATTERNS[name], text.replace(" ", "")) for name in ("cute", "bare"))
    is_formula = re.match(values.PATTERNS["bare_formula"], str(swizzle).strip())
    return bool(re.search(values.PATTERNS["pasted"], text)) and not any(ours) and not is_formula


def _excused(given: Data) -> list[str]:
    """The required keys that another key may state. A type in the shape, as in 8x64xf16, becomes `dtype` here."""
    shape = given.get("shape")
    if match := isinstance(shape, str) and re.match(values.PATTERNS["typed_shape"], values.word(shape)):
        given["shape"] = match[1]
        with under_key("shape"):
            bits = dtype(match[2]).bits
        with under_key("dtype"):
            own = dtype(values.name(given.setdefault("dtype", match[2])).lower())
        if own.bits != bits:
            raise InputError("layout-type", "shape", bits=bits, dtype=own.name, own=own.bits)
    return ["dtype", "shape"] if "layout" in given or is_pasted(given.get("swizzle")) else []


def _unknown(key: str, value: object, name: str) -> InputError:
    if value is None and (name == "text" or key.endswith(")")):
        return InputError("comma")
    if ":" in key:
        return InputError("key-space", key=values.shown(key.partition(":")[0]))
    offered = {each: None for form in (FORMS if name in FORMS else [name]) for each in KEYS[form]}
    homes = {"gpu": "gpu", "access": "accesses", **dict.fromkeys(FORMS, "swizzle")} if name == "example" else {}
    home = next((home for form, home in homes.items() if key in KEYS[form]), None)
    return InputError(
        "unknown-key", nearest=not home and nearest(key, offered), home=home, keys=", ".join(offered)
    )


def _text(value: object, one_line: bool) -> object:
    given = section(value, "text") if isinstance(value, Mapping) else {"en": value}
    texts = {language: text for language, each in given.items() if (text := values.prose(each, one_line))}
    return texts if len(texts) > 1 else next(iter(texts.values()), None)


def _let(value: object, scope: Scope) -> object:
    if scope.let is None:
        formulas.resolved(value)
    return formulas.read_let(value) or None


def _swizzle(value: object, scope: Scope) -> object:
    if not isinstance(value, Mapping):
        return _named_swizzle(value)
    given = {squash(str(key)) for key in value}
    names = {
        form: {*map(squash, KEYS[form]), *(key.get("alias") for key in KEYS[form].values())} for form in FORMS
    }
    forms = [form for form in FORMS if (given - {"unit"}) & names[form]] or FORMS[:1]
    if len(forms) > 1 or ("unit" in given and "unit" not in KEYS[forms[0]]):
        raise InputError("mixed-swizzle")
    return section(value, forms[0], scope) if value else None


def _named_swizzle(value: object) -> object:
    if isinstance(value, list | tuple):
        raise InputError("bare-triple")
    if is_pasted(value):
        return values.pasted(value)
    text = values.word(value).replace(" ", "")
    named = {"none": None, "tma-none": None, **{name: name for name in ("auto", "best", *tma.MODES)}}
    for name, swizzle in named.items():
        if squash(name) == squash(text).replace("cutensormapswizzle", "tma"):
            return swizzle
    if match := re.match(values.PATTERNS["cute"], text):
        keys = zip(KEYS["cute"].items(), match.groups(), strict=False)
        return {name: values.whole(number, *bounds(key)) for (name, key), number in keys}
    if re.match(values.PATTERNS["bare"], text):
        raise InputError("bare-triple")
    if "^" in text:
        raise InputError("bare-formula")
    choices = ", ".join(["none", "auto", "best", "Swizzle<bits, base, shift>", *tma.MODES])
    raise InputError("unknown-swizzle", value=values.shown(value), nearest=nearest(text, named), choices=choices)


def _access(value: object, scope: Scope) -> Data:
    given = section(value, "access", scope)
    ways = [found[0] for keys in FORMAT["ways"] if (found := [key for key in keys if key in given])]
    if len(ways) > 1:
        raise InputError("mixed-access", ways[1], other=ways[0])
    op = operation(given.get("op", "load"))
    if not op.is_counted and (stray := next((key for key in given if key not in ("op", "name")), None)):
        raise InputError("tma-keys", stray)
    if not ways and not op.address_lanes and op.is_counted:
        raise InputError("no-pattern")
    if given.get("pattern") == "block" and "lanes" not in given:
        raise InputError("missing-key", "lanes")
    if "lanes" in given and given.setdefault("pattern", "block") != "block":
        raise InputError("mixed-access", "lanes", other=f"pattern: {given['pattern']}")
    for key in ("steps", "threads", "when", "for"):
        if key in given and placing(given) != "formula":
            raise InputError("formula-only", key)
    if "for" in given and "steps" in given:
        raise InputError("steps-and-for", "steps")
    if "unit" in given and "index" not in given:
        raise InputError("index-only", "unit")
    return given


def _accesses(value: object, scope: Scope) -> list[Data] | None:
    items = [value] if isinstance(value, Mapping) else value
    if not isinstance(items, list | tuple):
        raise InputError("not-list")
    if len(items) > LIMITS["accesses"]:
        raise InputError("too-many-accesses", count=len(items), limit=LIMITS["accesses"])
    return (
        run_all(((at,), partial(_access, item, scope)) for at, item in enumerate(items) if item is not None)
        or None
    )


_READERS: dict[str, Callable[[Any, Data, Scope], object]] = {
    "scalar": lambda value, *_: values.scalar(value),
    "line": lambda value, *_: _text(value, one_line=True),
    "prose": lambda value, *_: _text(value, one_line=False),
    "power": lambda value, key, _: values.power(value, *bounds(key)),
    "pair": lambda value, *_: values.pair(value, allow_single=False),
    "bases": lambda value, *_: values.bases(value),
    "axes": lambda value, *_: values.axes(value),
    "pasted": lambda value, *_: values.pasted(value),
    "copy": lambda value, *_: values.copy(value),
    "pattern": lambda value, key, _: values.pattern(value, key["names"]),
    "offsets": lambda value, *_: values.offsets(value),
    "gpu": lambda value, *_: section(value, "gpu") if isinstance(value, Mapping) else gpu_name(values.name(value)),
    "dtype": lambda value, *_: dtype(values.name(value).lower()).name,
    "op": lambda value, *_: operation(values.name(value)).name,
    "let": lambda value, _, scope: _let(value, scope),
    "padding": lambda value, _, scope: formulas.size(value, 0, LIMITS["elements"], scope),
    "shape": lambda value, _, scope: formulas.shape(value, scope),
    "threads": lambda value, _, scope: formulas.threads(value, scope),
    "loops": lambda value, _, scope: formulas.loops(value, scope),
    "formula": lambda value, _, scope: formulas.of_lanes(value, scope),
    "remap": lambda value, key, scope: formulas.of_elements(value, key["names"], scope),
    "swizzle": lambda value, _, scope: _swizzle(value, scope),
    "target": lambda value, *_: section(value, "gpu") if isinstance(value, Mapping) else kernel.gpu(value),
    "folders": lambda value, *_: kernel.folders(value),
    "block": lambda value, *_: kernel.block(value),
    "given": lambda value, *_: kernel.given(value),
    "lines": lambda value, *_: kernel.lines(value),
    "accesses": lambda value, _, scope: _accesses(value, scope),
}
