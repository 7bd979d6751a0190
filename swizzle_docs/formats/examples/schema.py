"""The JSON Schema of an example file, for editors. It describes the tidy spellings."""

from ...data import LIMITS
from .. import gpus
from ..names import BITS, MENU
from ..swizzles import tma
from .keys import FORMS, KEYS, Data, bounds
from .values import PATTERNS

SCHEMA_FILE = "example.schema.json"


def json_schema() -> Data:
    def named(*examples: str) -> Data:
        return {"type": "string", "examples": examples}

    def either(plain: Data, *sections: str) -> Data:
        return {"anyOf": [plain, *({"$ref": f"#/$defs/{name}"} for name in sections)]}

    def up_to(count: int, item: Data) -> Data:
        return {"anyOf": [{"type": "array", "items": item, "minItems": 1, "maxItems": count}, item]}

    formula = {"type": ["string", "integer"], "maxLength": LIMITS["formula"]}
    size = formula | {"minimum": 1}
    text = either({"type": "string"}, "text")
    readers: dict[str, Data] = {
        **{"line": text, "prose": text, "formula": formula, "remap": formula},
        **{"shape": up_to(2, size), "pair": up_to(2, size), "threads": up_to(3, size)},
        "padding": formula | {"minimum": 0, "maximum": LIMITS["elements"]},
        "let": {"type": ["object", "string"], "additionalProperties": formula},
        "loops": {"type": "object", "additionalProperties": up_to(3, formula)},
        "block": up_to(3, size),
        "given": {"type": ["object", "string"], "additionalProperties": {"type": ["string", "number", "boolean"]}},
        "lines": {"type": "object", "additionalProperties": {"type": "integer", "minimum": 1}},
        **{"scalar": {"type": "string"}, "pasted": {"type": "string"}, "copy": {"type": ["string", "object"]}},
        **{name: {"type": "array", "items": {"type": "integer", "minimum": 0}} for name in ("bases", "axes")},
        "pattern": {
            "anyOf": [
                {"enum": KEYS["access"]["pattern"]["names"]},
                {"pattern": PATTERNS["fragment"], "type": "string"},
            ]
        },
        "offsets": {"type": "array", "items": {"type": ["integer", "null"]}},
        "gpu": either(named(*gpus.NAMES), "gpu"),
        "target": either(named(*gpus.NAMES), "gpu"),
        "folders": {"type": ["array", "string"], "items": {"type": "string"}},
        "dtype": named(*BITS),
        "op": named(*(name for names in MENU.values() for name in names)),
        "swizzle": either(named("none", "auto", "best", "Swizzle<3,3,3>", *tma.MODES), *FORMS),
        "accesses": {"type": "array", "items": either({"type": "null"}, "access"), "maxItems": LIMITS["accesses"]},
    }

    def entry(key: Data) -> Data:
        about = {"description": key["about"]} | ({"default": key["default"]} if "default" in key else {})
        if "range" in key:
            return about | {"type": "integer"} | dict(zip(("minimum", "maximum"), bounds(key), strict=True))
        return about | ({"enum": key["choices"]} if "choices" in key else readers[key["read"]])

    sections: dict[str, Data] = {
        section: {
            "type": "object",
            "properties": {name: entry(key) for name, key in keys.items()},
            "required": [name for name, key in keys.items() if "required" in key],
            "additionalProperties": False,
        }
        for section, keys in KEYS.items()
    }
    # A pasted layout may state the type and the shape.
    pasted = {
        "required": ["swizzle"],
        "properties": {"swizzle": {"type": "string", "pattern": PATTERNS["pasted"]}},
    }
    sections["example"]["anyOf"] = [
        {"required": sections["example"].pop("required")},
        {"required": ["layout"]},
        pasted,
    ]
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "Swizzle example"}
    kinds = {
        "if": {"required": ["kernel"]},
        "then": {"$ref": "#/$defs/kernel"},
        "else": {"$ref": "#/$defs/example"},
    }
    every_key = {name: entry(key) for name, key in (KEYS["kernel"] | KEYS["example"]).items()}
    return head | {"type": "object", "properties": every_key} | kinds | {"$defs": sections}
