"""Directives that put an example's results into sentences."""

from collections.abc import Callable

from ...export.expressions import c_expression
from ...notation.cute import printed_layout
from ...report import story, text
from .. import html
from .request import Request


def _verdict(request: Request) -> str:
    analysis, say = request.analysis, request.say
    sentence = say.join([story.verdict(analysis, say), text.grounds(analysis, say)])
    return html.part("verdict", sentence, analysis.conflict_free, html.playground_link(analysis), say("page.open"))


def _derivation(request: Request) -> str:
    analysis, say = request.analysis, request.say
    tile, triple = analysis.tile, analysis.elements.value
    if not analysis.changed:
        return html.part("prose", say.join([say("why.unswizzled"), story.advice(analysis, say)[0]]), [])
    lead, items = [], []
    if triple and analysis.layout.moved:
        lead, items = [say("why.lead", cute=triple, unit=1 << triple.base)], story.reasons(analysis, triple, say)
        lead = lead if items else [say("why.strided", cute=triple, layout=printed_layout(tile))]
        lead.append(say("why.column-major") if tile.major != "row" else "")
    elif analysis.layout.moved:
        lead, items = (
            [say("why.formula"), say(f"reason.{analysis.elements.why_not}")],
            [(c_expression(analysis.layout), "")],
        )
    if tile.panel != tile.inner:
        lead.append(say("why.panels", count=tile.inner // tile.panel, panel=tile.panel))
    if tile.padding:
        lead.append(say("why.padded", padding=tile.padding))
    if analysis.extra_bytes > 0:
        found = analysis.suggestion
        lead.append(say("why.extra", bytes=analysis.extra_bytes, other=found.conflict_free and found.triple))
    return html.part("prose", say.join(lead), items)


def _suggestion(request: Request) -> str:
    analysis, say = request.analysis, request.say
    return html.part("prose", say.join([*story.advice(analysis, say), text.predicted_for(analysis, say)]), [])


def _notes(request: Request) -> str:
    notes = [(note.code, text.note_text(note, request.say)) for note in request.analysis.notes]
    return html.part("prose", "" if notes else request.say("page.no-notes"), notes)


PROSE: dict[str, Callable[[Request], str]] = {
    "text:verdict": _verdict,
    "text:derivation": _derivation,
    "text:notes": _notes,
    "text:suggestion": _suggestion,
}
