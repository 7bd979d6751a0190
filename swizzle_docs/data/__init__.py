"""The package's tables: GPUs, operations, element types, the format's keys, published cases and words."""

import json
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


@cache
def table(name: str) -> dict[str, Any]:
    """One TOML file of this folder, by its path without the suffix, such as `gpus/nvidia`."""
    return tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8"))


def names_in(folder: str) -> list[str]:
    """The names of the tables in a subfolder, in order."""
    return sorted(path.stem for path in (FOLDER / folder).glob("*.toml"))


def published_cases() -> list[dict[str, Any]]:
    """Instructions whose wavefronts others have measured on NVIDIA GPUs, each with its source."""
    sources = json.loads((FOLDER / "published.json").read_text("utf-8"))["sources"]
    return [case | {"source": source} for source in sources for case in source["cases"]]


FORMAT = table("format")
LIMITS: dict[str, int] = FORMAT["limits"]
