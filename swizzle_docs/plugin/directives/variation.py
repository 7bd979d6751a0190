"""An example with some of its keys replaced, or with no swizzle. An index still names the same elements."""

from collections.abc import Mapping
from typing import Any

from ...analysis import load
from ...analysis.tile import TileAnalysis
from ...data import FORMAT
from ...formats.examples.files import ExampleError
from ...formats.examples.keys import Keys, read_section
from ...formats.examples.punctuation import normalize_yaml
from ...formats.examples.text import parse_yaml
from ...model import InputError, Op, under_key

# The options that replace a key of the example.
OVERRIDE_KEYS = ("dtype", "shape", "major", "panel", "padding", "start", "swizzle", "gpu", "vector")


def override_value(key: str, text: str) -> object:
    """A value in braces is YAML, as in a file. Any other stays text, which every key accepts."""
    if not text.startswith("{"):
        return text
    with under_key(key):
        document = parse_yaml(normalize_yaml(text))
        if document.errors:
            raise document.errors[0]
    return document.data


def overridden(analysis: TileAnalysis | None, overrides: Mapping[str, object]) -> TileAnalysis:
    """The example with these keys in place of its own. With no example, a tile with the usual accesses."""
    keys: Keys
    if analysis is None:
        keys = {"accesses": FORMAT["usual_accesses"]}
        takes_vector = [True] * len(keys["accesses"])
    else:
        keys = _keys_to_override(analysis, overrides)
        takes_vector = [has_free_width(result.access.op) for result in analysis.accesses]

    replaced = dict(overrides)
    if "vector" in replaced:
        if not any(takes_vector):
            raise InputError("fixed-width", "vector")
        vector = {"vector": replaced.pop("vector")}
        accesses = zip(keys["accesses"], takes_vector, strict=True)
        replaced["accesses"] = [access | vector if takes else access for access, takes in accesses]
    return load.from_variation(keys | replaced | {"title": None})


def has_free_width(op: Op) -> bool:
    """Whether `vector` decides how many bytes a lane of this instruction moves."""
    return op.is_counted and len(op.widths) != 1


def variable_keys(analysis: TileAnalysis) -> Keys:
    """The example's keys, with no search left to make, and a panel that outlasts a change of swizzle."""
    return analysis.spelled_out() | {"title": None, "panel": analysis.tile.panel}


def unswizzled(analysis: TileAnalysis, padding: int) -> TileAnalysis:
    """The example with no swizzle, and this padding. Raises InputError if that would break a vector."""
    keys = variable_keys(analysis) | _without_swizzle(analysis) | {"padding": padding}
    try:
        return load.from_variation(keys)
    except ExampleError:
        raise InputError("no-plain") from None


def _without_swizzle(analysis: TileAnalysis) -> dict[str, Any]:
    """What to write over the keys to remove the swizzle, even one that is part of a pasted function."""
    return analysis.example.keys_for(analysis.tile, None)


def _keys_to_override(analysis: TileAnalysis, overrides: Mapping[str, object]) -> Keys:
    """A pasted layout stays as it is, unless an override replaces a part of it."""
    replaces_no_part = overrides.keys() <= {"gpu", "vector"} or overrides.get("swizzle") == "best"
    keys = analysis.keys_to_vary(keeps_pasted_text=replaces_no_part)
    if "panel" in analysis.example.written_keys:  # the keys omit a usual panel, which another shape would change
        keys.setdefault("panel", read_section(analysis.document.data, "example")["panel"])
    if analysis.example.pasted and "swizzle" in overrides and not replaces_no_part:
        return keys | _without_swizzle(analysis)
    return keys
