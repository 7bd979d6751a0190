"""An example's several readings in words, for the terminal, its page and the playground."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..analysis.ambiguities import Meaning
from ..analysis.readings import Reading
from ..analysis.tile import AccessResult, TileAnalysis
from ..data.words import Translator
from ..formats.examples.files import escape_undecodable
from ..formats.examples.keys import Keys
from ..formats.examples.writing import flow
from . import text


class Edit(NamedTuple):
    """One change to the file."""

    where: str  # such as "To choose it, write in access 2:"
    lines: list[str]  # of YAML


class Description(NamedTuple):
    name: str  # such as "Reading 1"
    meaning: str
    counts: list[str]  # a sentence for each access
    is_conflict_free: bool
    edits: list[Edit]  # that leave the file this reading alone


def lead(readings: Sequence[Reading], translate: Translator) -> str:
    """Say why there is no verdict."""
    return translate("reading.lead", count=len(readings))


def describe(readings: Sequence[Reading], translate: Translator) -> list[Description]:
    return [
        Description(
            name=translate("reading.name", number=number),
            meaning=meaning_text(reading, translate),
            counts=[_count(result, translate) for result in reading.analysis.accesses],
            is_conflict_free=reading.analysis.conflict_free,
            edits=_in_turn(list(_edits(reading.meanings, translate)), translate),
        )
        for number, reading in enumerate(readings, 1)
    ]


def meaning_text(reading: Reading, translate: Translator) -> str:
    return translate.join(
        translate(f"reading.{meaning.wording}", **meaning.params) for meaning in reading.meanings
    )


def notice(analysis: TileAnalysis, file: Path | str, translate: Translator) -> str:
    """Name a file that has several readings, in one line."""
    return escape_undecodable(translate("reading.notice", file=file, count=len(analysis.readings)))


def _count(result: AccessResult, translate: Translator) -> str:
    cost = result.cost
    return translate(
        "reading.count" if result.access.op.is_counted else "reading.uncounted",
        name=text.access_name(result.access, translate),
        verdict=text.access_verdict(cost, translate),
        wavefronts=cost.wavefronts,
        ideal=cost.ideal,
        total=cost.total if len(result.lanes) > 1 else None,
    )


def _in_turn(edits: list[Edit], translate: Translator) -> list[Edit]:
    """Words the edits as steps of which all are needed."""
    return [
        edit._replace(where=translate("reading.next-edit" if number else "reading.first-edit", edit=edit.where))
        for number, edit in enumerate(edits)
    ]


def _edits(meanings: Sequence[Meaning], translate: Translator) -> Iterator[Edit]:
    top_level_lines = []
    for meaning in meanings:
        if meaning.last_line:
            yield Edit(translate("reading.at-end"), [meaning.last_line])
        else:
            top_level_lines += _yaml_lines(meaning.keys)
    if top_level_lines:
        yield Edit(translate("reading.in-file"), top_level_lines)
    for meaning in meanings:
        for number, keys in meaning.access_keys.items():
            yield _access_edit(number + 1, keys, translate)


def _access_edit(number: int, keys: Keys | None, translate: Translator) -> Edit:
    if keys is None:
        return Edit(translate("reading.remove-access", number=number), [])
    replaced = ", ".join(key for key, value in keys.items() if value is None)
    added = {key: value for key, value in keys.items() if value is not None}
    return Edit(translate("reading.in-access", number=number, replaced=replaced), _yaml_lines(added))


def _yaml_lines(keys: Mapping[str, object]) -> list[str]:
    return [f"{key}: {flow(value)}" for key, value in keys.items()]
