"""The format's keys, by section. data/format.toml and data/kernel.toml have a row for each."""

from typing import Any

from ...data import FORMAT, LIMITS, table
from .values import squash_key

KeyRow = dict[str, Any]

_OF_EVERY_EXAMPLE = {key: FORMAT["keys"]["example"][key] for key in ("title", "description", "group", "order")}
KEYS: dict[str, dict[str, KeyRow]] = FORMAT["keys"] | {
    "layout": {key: FORMAT["keys"]["example"][key] for key in FORMAT["layout_keys"]},
    "kernel": _OF_EVERY_EXAMPLE | table("kernel")["keys"],
}
SWIZZLE_FORMS: list[str] = FORMAT["swizzle_forms"]  # the sections that a mapping under `swizzle` can be


def _spellings(rows: dict[str, KeyRow]) -> dict[str, str]:
    aliases = {row["alias"]: key for key, row in rows.items() if "alias" in row}
    return {squash_key(key): key for key in rows} | aliases


# For each section, the key that a squashed spelling stands for.
KEY_BY_SPELLING = {section: _spellings(rows) for section, rows in KEYS.items()}


def bounds(row: KeyRow) -> list[int]:
    """A key's least and greatest value. The table gives each as a number, or as the name of a limit."""
    return [LIMITS.get(bound, bound) for bound in row["range"]]
