"""The JSON Schema of an example file, for editors. It describes the tidy spellings."""

from ...data import LIMITS
from .. import gpus
from ..fragment_names import FRAGMENT_PATTERN
from ..names import BITS, MENU
from ..swizzles import tma
from .key_table import KEYS, SWIZZLE_FORMS, KeyRow, bounds
from .keys import Keys
from .swizzle_key import PASTED_PATTERN, SEARCHES
from .values import NO_PANELS

SCHEMA_FILE = "example.schema.json"


def json_schema() -> Keys:
    """Builds the schema of a file, which is a kernel's if it has the key `kernel` and otherwise a tile's."""
    by_reader = _schema_of_each_reader()

    def properties(rows: dict[str, KeyRow]) -> Keys:
        return {key: _key_schema(row, by_reader) for key, row in rows.items()}

    sections: dict[str, Keys] = {}
    for name, rows in KEYS.items():
        sections[name] = {
            "type": "object",
            "properties": properties(rows),
            "required": [key for key, row in rows.items() if "required" in row],
            "additionalProperties": False,
        }
    # A pasted layout may state the type and the shape.
    sections["example"]["anyOf"] = [
        {"required": sections["example"].pop("required")},
        {"required": ["layout"]},
        {"required": ["swizzle"], "properties": {"swizzle": {"type": "string", "pattern": PASTED_PATTERN}}},
    ]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Swizzle example",
        "type": "object",
        "properties": properties(KEYS["kernel"] | KEYS["example"]),
        "if": {"required": ["kernel"]},
        "then": _reference("kernel"),
        "else": _reference("example"),
        "$defs": sections,
    }


def _key_schema(row: KeyRow, by_reader: dict[str, Keys]) -> Keys:
    schema = {"description": row["about"]}
    if "default" in row:
        schema["default"] = row["default"]
    if "range" in row:
        least, most = bounds(row)
        return schema | {"type": "integer", "minimum": least, "maximum": most}
    if "choices" in row:
        return schema | {"enum": row["choices"]}
    return schema | by_reader[row["read"]]


def _schema_of_each_reader() -> dict[str, Keys]:
    """By the `read` of a key's row, as the readers in keys.py are."""
    string = {"type": "string"}
    translatable = _or_section(string, "text")
    formula = {"type": ["string", "integer"], "maxLength": LIMITS["formula"]}
    size = formula | {"minimum": 1}
    natural_numbers = {"type": "array", "items": {"type": "integer", "minimum": 0}}
    gpu = _or_section(_string_such_as(*gpus.NAMES), "gpu")
    sweep = {"enum": KEYS["access"]["pattern"]["names"]}
    fragment = {"pattern": FRAGMENT_PATTERN, "type": "string"}
    access = _or_section({"type": "null"}, "access")
    return {
        "scalar": string,
        "line": translatable,
        "prose": translatable,
        # The tile
        "gpu": gpu,
        "let": {"type": ["object", "string"], "additionalProperties": formula},
        "dtype": _string_such_as(*BITS),
        "shape": _up_to(2, size),
        "padding": formula | {"minimum": 0, "maximum": LIMITS["elements"]},
        # Its layout
        "panel": {
            "anyOf": [{"type": "integer", "minimum": 1, "maximum": LIMITS["elements"]}, {"const": NO_PANELS}]
        },
        "pasted": string,
        "swizzle": _or_section(_string_such_as("none", *SEARCHES, "Swizzle<3,3,3>", *tma.MODES), *SWIZZLE_FORMS),
        "remap": formula,
        "bases": natural_numbers,
        "axes": natural_numbers,
        # Its accesses
        "accesses": {"type": "array", "items": access, "maxItems": LIMITS["accesses"]},
        "op": _string_such_as(*(name for names in MENU.values() for name in names)),
        "pattern": {"anyOf": [sweep, fragment]},
        "pair": _up_to(2, size),
        "formula": formula,
        "addresses": _or_section({"enum": KEYS["access"]["addresses"]["names"]}, "layout"),
        "loops": {"type": "object", "additionalProperties": _up_to(3, formula)},
        "threads": _up_to(3, size),
        "offsets": {"type": "array", "items": {"type": ["integer", "null"]}},
        "copy": {"type": ["string", "object"]},
        # A kernel
        "target": gpu,
        "folders": {"type": ["array", "string"], "items": string},
        "block": _up_to(3, size),
        "given": {"type": ["object", "string"], "additionalProperties": {"type": ["string", "number", "boolean"]}},
        "lines": {"type": "object", "additionalProperties": {"type": "integer", "minimum": 1}},
    }


def _reference(section: str) -> Keys:
    return {"$ref": f"#/$defs/{section}"}


def _string_such_as(*examples: str) -> Keys:
    return {"type": "string", "examples": examples}


def _or_section(schema: Keys, *sections: str) -> Keys:
    return {"anyOf": [schema, *map(_reference, sections)]}


def _up_to(count: int, item: Keys) -> Keys:
    """A list of up to that many, or one item alone."""
    return {"anyOf": [{"type": "array", "items": item, "minItems": 1, "maxItems": count}, item]}
