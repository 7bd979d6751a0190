"""Data as it was written, checked against the format's keys and put into one spelling.

{"DType": "__half", "shape": "8 x 64", "padding": "0", "swizzle": "Sw<3,3,3>"} becomes
{"dtype": "half", "shape": [8, 64], "swizzle": {"bits": 3, "base": 3, "shift": 3}}. That is still an example file.
"""

import re
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from ...data import FORMAT, LIMITS
from ...model import InputError, InputErrors, run_all, under_key
from ..gpus import gpu_name
from ..lanes import Placement, is_addressed, placement_of
from ..names import dtype_named, nearest, op_named
from . import formulas, kernel, swizzle_key, values
from .addresses import LOGICAL, layout_keys
from .formulas import FormulaScope
from .key_table import KEY_BY_SPELLING, KEYS, SWIZZLE_FORMS, KeyRow, bounds
from .swizzle_key import is_pasted

Keys = dict[str, Any]

UNKNOWN_MAJOR = "unknown"
_EMPTY_SCOPE = FormulaScope()
# Stands in where `let` or `for` has an error. It accepts any name, so that one mistake is not reported again
# in every formula.
_UNKNOWN_SCOPE = FormulaScope(let=None)
_TYPED_SHAPE = re.compile(r"^(?:tensor<)?(?P<shape>[1-9][0-9]*x[1-9][0-9]*)x(?P<dtype>[a-z]\w*)>?$")
# For each inner section, the top-level key under which it is written.
_PARENT_KEYS = {"gpu": "gpu", "access": "accesses", **dict.fromkeys(SWIZZLE_FORMS, "swizzle")}


def read_section(data: object, name: str, scope: FormulaScope = _EMPTY_SCOPE) -> Keys:
    """Reads a mapping as the section of that name, such as example, access or kernel. Raises InputErrors.

    Keys may come in any case. Empty values count as absent, and defaults are left out.
    """
    written = _by_key(data, name)
    not_required: Collection[str] = ()
    if name == "example":
        _move_type_out_of_shape(written)
        if "layout" in written or is_pasted(written.get("swizzle")):
            not_required = ("dtype", "shape")  # the pasted text may state them
        if values.is_cute_shape(written.get("shape")):
            written.setdefault("major", UNKNOWN_MAJOR)  # CuTe's default is column-major, and ours is not
        scope = _scope_of_let(written.get("let"))
    elif name == "access" and "for" in written:
        scope = _scope_with_loops(scope, written["for"])

    keys = _keys_to_read(written, name, not_required)
    results = run_all(((key,), partial(_read_key, key, written, name, scope)) for key in keys)
    defaults = {key: KEYS[name][key].get("default") for key in keys}
    return {key: value for key, value in zip(keys, results, strict=True) if value not in (None, defaults[key])}


def _by_key(data: object, section_name: str) -> Keys:
    """Respells the known keys and drops those that are empty. Unknown keys stay, to be reported."""
    if not isinstance(data, Mapping):
        raise InputError("not-mapping")
    written = {}
    for spelling, value in data.items():
        key = KEY_BY_SPELLING[section_name].get(values.squash_key(str(spelling)), str(spelling))
        if key in written:
            raise InputError("duplicate-key", key)
        is_empty = value is None or (isinstance(value, str) and not value.strip())
        if not is_empty or key not in KEYS[section_name]:
            written[key] = value
    return written


def _move_type_out_of_shape(written: Keys) -> None:
    """Turns MLIR's 8x64xf16 into `shape` and `dtype`. Where the file has both types, their sizes must agree."""
    shape = written.get("shape")
    match = _TYPED_SHAPE.match(values.lowercase_line(shape)) if isinstance(shape, str) else None
    if not match:
        return
    written["shape"] = match["shape"]
    written.setdefault("dtype", match["dtype"])
    with under_key("shape"):
        bits = dtype_named(match["dtype"]).bits
    with under_key("dtype"):
        element = dtype_named(values.quotable_name(written["dtype"]).lower())
    if element.bits != bits:
        raise InputError("layout-type", "shape", bits=bits, dtype=element.name, own=element.bits)


def _scope_of_let(let: object) -> FormulaScope:
    try:
        return FormulaScope(formulas.resolve_let(let))
    except InputErrors:  # _read_let raises them again, along with the errors of the other keys
        return _UNKNOWN_SCOPE


def _scope_with_loops(scope: FormulaScope, loops: object) -> FormulaScope:
    if not isinstance(loops, Mapping):
        return _UNKNOWN_SCOPE
    return FormulaScope(scope.let, [str(name) for name in loops])


def _keys_to_read(written: Keys, section_name: str, not_required: Collection[str]) -> list[str]:
    """Lists the keys that are written or missing, in the table's order, and then the unknown ones."""
    rows = KEYS[section_name]
    # `dtype:half` is reported as a key that lacks its space, so dtype is not missing as well.
    excused = {*not_required, *(key.partition(":")[0] for key in written)}
    known = [key for key, row in rows.items() if key in written or ("required" in row and key not in excused)]
    return known + sorted(written.keys() - rows)


def _read_key(key: str, written: Keys, section_name: str, scope: FormulaScope) -> object:
    row = KEYS[section_name].get(key)
    if row is None:
        raise _unknown_key(key, written[key], section_name)
    if key not in written:
        raise InputError("missing-key")
    if "read" in row:
        return _READERS[row["read"]](written[key], row, scope)
    if "range" in row:
        return values.integer(written[key], *bounds(row))
    return values.choice(written[key], row["choices"])


def _unknown_key(key: str, value: object, section_name: str) -> InputError:
    """Finds the likeliest cause: a comma in braces, no space after a colon, the wrong level, or a typo."""
    # Inside braces, YAML ends a value at a comma. So `{en: Rows, then columns}` has an empty key "then columns",
    # and `{row: min(lane, 7)}` has an empty key "7)".
    follows_a_comma = value is None and (section_name == "text" or key.endswith(")"))
    if follows_a_comma:
        return InputError("comma")
    if ":" in key:
        return InputError("key-space", key=values.shown(key.partition(":")[0]))
    sections = SWIZZLE_FORMS if section_name in SWIZZLE_FORMS else [section_name]
    choices = dict.fromkeys(choice for name in sections for choice in KEYS[name])
    parent = _parent_key(key) if section_name == "example" else None
    hint = None if parent else nearest(key, choices)
    return InputError("unknown-key", nearest=hint, home=parent, keys=", ".join(choices))


def _parent_key(key: str) -> str | None:
    """The top-level key under which this one belongs, such as `accesses` for `vector`."""
    return next((parent for section, parent in _PARENT_KEYS.items() if key in KEYS[section]), None)


def _read_translatable(value: object, read: Callable[[object], str]) -> str | dict[str, str] | None:
    """Reads one text, or a mapping with one for each language. A mapping of one becomes its text."""
    written = read_section(value, "text") if isinstance(value, Mapping) else {"en": value}
    texts = {language: read(text) for language, text in written.items()}
    texts = {language: text for language, text in texts.items() if text}
    return texts if len(texts) > 1 else next(iter(texts.values()), None)


def _read_gpu(value: object, read_name: Callable[[object], str]) -> object:
    """Reads a toy's sizes, or a name."""
    return read_section(value, "gpu") if isinstance(value, Mapping) else read_name(value)


def _read_let(value: object, scope: FormulaScope) -> object:
    if scope.let is None:
        formulas.resolve_let(value)  # raises the errors that _scope_of_let put off
    return formulas.read_let(value) or None


def _read_swizzle(value: object, scope: FormulaScope) -> object:
    if not isinstance(value, Mapping):
        return swizzle_key.read_text(value)
    return read_section(value, swizzle_key.form_of(value), scope) if value else None


def _read_addresses(value: object, names: list[str], scope: FormulaScope) -> object:
    if not isinstance(value, Mapping):
        return values.choice(value, names)
    return layout_keys(read_section(value, "layout", FormulaScope(scope.let)))


def _read_accesses(value: object, scope: FormulaScope) -> list[Keys] | None:
    items = [value] if isinstance(value, Mapping) else value
    if not isinstance(items, list | tuple):
        raise InputError("not-list")
    if len(items) > LIMITS["accesses"]:
        raise InputError("too-many-accesses", count=len(items), limit=LIMITS["accesses"])
    jobs = [
        ((number,), partial(_read_access, item, scope)) for number, item in enumerate(items) if item is not None
    ]
    return run_all(jobs) or None


def _read_access(value: object, scope: FormulaScope) -> Keys:
    access = read_section(value, "access", scope)
    _check_placed_in_one_way(access)
    if "lanes" in access:
        access.setdefault("pattern", "block")
    _check_companion_keys(access)
    return access


def _check_placed_in_one_way(access: Keys) -> None:
    """An access places its lanes by one group of keys, such as `row` and `col`, or `offset`.

    A matrix instruction, such as ldmatrix, needs no such keys. TMA has no lanes, and takes none.
    """
    first_key_of_each_group = []
    for group in FORMAT["placement_keys"]:
        first_key_of_each_group += [key for key in group if key in access][:1]
    if len(first_key_of_each_group) > 1:
        raise InputError("mixed-access", first_key_of_each_group[1], other=first_key_of_each_group[0])
    op = op_named(access.get("op", "load"))
    is_matrix_instruction = op.address_lanes is not None
    if not op.is_counted:
        for key in access:
            if key not in ("op", "name"):
                raise InputError("tma-keys", key)
    elif not first_key_of_each_group and not is_matrix_instruction:
        raise InputError("no-pattern")


def _check_companion_keys(access: Keys) -> None:
    """Some keys mean something only beside another."""
    is_block_sweep = access.get("pattern") == "block"
    if is_block_sweep and "lanes" not in access:
        raise InputError("missing-key", "lanes")
    if "lanes" in access and not is_block_sweep:
        raise InputError("mixed-access", "lanes", other=f"pattern: {access['pattern']}")
    for key in ("steps", "threads", "when", "for"):
        if key in access and placement_of(access) is not Placement.FORMULA:
            raise InputError("formula-only", key)
    if "for" in access and "steps" in access:
        raise InputError("steps-and-for", "steps")
    if "unit" in access and "index" not in access:
        raise InputError("index-only", "unit")
    if "addresses" in access and not is_addressed(access):
        raise InputError("no-addresses", "addresses")
    if "index" in access and access.get("addresses") == LOGICAL:
        raise InputError("logical-index", "addresses")


# By the `read` of a key's row. Each takes the value, that row and the scope. schema.py has a schema for each.
_READERS: dict[str, Callable[[Any, KeyRow, FormulaScope], object]] = {
    "scalar": lambda value, *_: values.scalar(value),
    "line": lambda value, *_: _read_translatable(value, values.title),
    "prose": lambda value, *_: _read_translatable(value, values.prose),
    # The tile
    "gpu": lambda value, *_: _read_gpu(value, lambda name: gpu_name(values.quotable_name(name))),
    "power": lambda value, row, _: values.power_of_two(value, *bounds(row)),
    "let": lambda value, _, scope: _read_let(value, scope),
    "dtype": lambda value, *_: dtype_named(values.quotable_name(value).lower()).name,
    "shape": lambda value, _, scope: formulas.shape(value, scope),
    "padding": lambda value, _, scope: formulas.size(value, 0, LIMITS["elements"], scope),
    # Its layout
    "panel": lambda value, *_: values.panel(value),
    "pasted": lambda value, *_: values.source_code(value),
    "swizzle": lambda value, _, scope: _read_swizzle(value, scope),
    "remap": lambda value, row, scope: formulas.swizzle_formula(value, row["names"], scope),
    "bases": lambda value, *_: values.bases(value),
    "axes": lambda value, *_: values.axis_order(value),
    # Its accesses
    "accesses": lambda value, _, scope: _read_accesses(value, scope),
    "op": lambda value, *_: op_named(values.quotable_name(value)).name,
    "pattern": lambda value, row, _: values.pattern(value, row["names"]),
    "pair": lambda value, *_: values.two_sizes(value),
    "formula": lambda value, _, scope: formulas.lane_formula(value, scope),
    "addresses": lambda value, row, scope: _read_addresses(value, row["names"], scope),
    "loops": lambda value, _, scope: formulas.loops(value, scope),
    "threads": lambda value, _, scope: formulas.threads(value, scope),
    "offsets": lambda value, *_: values.offsets(value),
    "copy": lambda value, *_: values.tiled_copy(value),
    # A kernel
    "target": lambda value, *_: _read_gpu(value, kernel.target_name),
    "folders": lambda value, *_: kernel.folders(value),
    "block": lambda value, *_: kernel.block_dim(value),
    "given": lambda value, *_: kernel.named_values(value),
    "lines": lambda value, *_: kernel.wavefronts_by_line(value),
}
