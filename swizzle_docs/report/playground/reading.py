"""Reads what the playground holds, which may be wrong in any way. The last reading is kept for the next task."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ...analysis import load
from ...analysis.tile import TileAnalysis
from ...formats.examples.example import Example, read_example
from ...formats.examples.files import ExampleError, LocatedError
from ...formats.examples.keys import Keys
from ...formats.examples.text import Document
from ...model import InputErrors
from ...model.basics import ProgressCallback

_FILE = "playground.yaml"


@dataclass(frozen=True)
class Draft:
    """How far an input could be taken. Each field is None if that stage failed."""

    data: object  # as the YAML or the form gave it
    example: Example | None  # if its keys and values are valid
    analysis: TileAnalysis | None  # if they also fit together
    errors: tuple[LocatedError, ...] = ()


_latest: dict[str, Draft] = {}


def read_draft(given: Mapping[str, Any], progress: ProgressCallback | None = None) -> Draft:
    """From {"text": YAML} or {"example": the form's keys}."""
    source = {"text": given["text"]} if "text" in given else {"example": given["example"]}
    key = json.dumps(source)
    if key not in _latest:
        _latest.clear()
        _latest[key] = _read(source, progress)
    return _latest[key]


def _read(source: Mapping[str, Any], progress: ProgressCallback | None) -> Draft:
    documents = []

    def analyse(document: Document) -> TileAnalysis:
        documents.append(document)
        return load.from_document(document, _FILE, progress)

    try:
        if "text" in source:
            analysis = load.read_yaml(source["text"].encode(errors="replace"), _FILE, analyse)
        else:
            analysis = analyse(Document(source["example"]))
    except ExampleError as failure:
        if not documents or documents[0].errors:  # no data, or data that dropped a repeated key
            return Draft(None, None, None, failure.faults)
        data = documents[0].data
        return Draft(data, example_if_valid(data), None, failure.faults)
    return Draft(analysis.document.data, analysis.example, analysis)


def example_if_valid(data: object) -> Example | None:
    with suppress(InputErrors):
        return read_example(data)
    return None


def editable_keys(example: Example) -> Keys:
    """Its keys in their one spelling, without `expect`, which any edit would turn into an error."""
    return {**example.keys, "accesses": example.to_data()["accesses"]}


def form_keys(example: Example) -> Keys:
    """What fills the form. That has a field for the type and the sizes even where a pasted layout states them."""
    keys = editable_keys(example)
    if not example.pasted:
        return keys
    if "layout" not in keys:  # one field takes a pasted text, whichever key it stood under
        keys["layout"] = keys.pop("swizzle")
    tile = example.tile
    from_layout: Keys = {"dtype": tile.dtype.name, "shape": [tile.rows, tile.cols], "major": tile.major.value}
    if tile.start:
        from_layout["start"] = tile.start
    return from_layout | keys
