"""Directives that put an example's results into sentences."""

from collections.abc import Callable

from ...formats.swizzles.cute import printed_layout
from ...report import story, text
from ...report.code.expressions import c_expression
from .. import html
from .request import Request


def _verdict(request: Request) -> str:
    analysis, translate = request.analysis, request.translate
    sentence = translate.join([story.verdict(analysis, translate), text.grounds(analysis, translate)])
    return html.part(
        "verdict", sentence, analysis.conflict_free, html.playground_link(analysis), translate("page.open")
    )


def _derivation(request: Request) -> str:
    analysis, translate = request.analysis, request.translate
    tile, triple = analysis.tile, analysis.element_triple.value
    if not analysis.differs_from_plain:
        return html.part(
            "prose", translate.join([translate("why.unswizzled"), story.advice(analysis, translate)[0]]), []
        )
    lead, items = [], []
    if triple and analysis.layout.moved_count:
        lead, items = (
            [translate("why.lead", cute=triple, unit=1 << triple.base)],
            story.reasons(analysis, triple, translate),
        )
        lead = lead if items else [translate("why.strided", cute=triple, layout=printed_layout(tile))]
        lead.append(translate("why.column-major") if tile.major != "row" else "")
    elif analysis.layout.moved_count:
        lead, items = (
            [translate("why.formula"), translate(f"reason.{analysis.element_triple.why_not}")],
            [(c_expression(analysis.layout), "")],
        )
    if tile.panel != tile.inner:
        lead.append(translate("why.panels", count=tile.inner // tile.panel, panel=tile.panel))
    if tile.padding:
        lead.append(translate("why.padded", padding=tile.padding))
    if analysis.extra_bytes > 0:
        found = analysis.suggestion
        lead.append(translate("why.extra", bytes=analysis.extra_bytes, other=found.conflict_free and found.triple))
    return html.part("prose", translate.join(lead), items)


def _suggestion(request: Request) -> str:
    analysis, translate = request.analysis, request.translate
    return html.part(
        "prose", translate.join([*story.advice(analysis, translate), text.predicted_for(analysis, translate)]), []
    )


def _notes(request: Request) -> str:
    notes = [(note.code, text.note_text(note, request.translate)) for note in request.analysis.notes]
    return html.part("prose", "" if notes else request.translate("page.no-notes"), notes)


PROSE: dict[str, Callable[[Request], str]] = {
    "text:verdict": _verdict,
    "text:derivation": _derivation,
    "text:notes": _notes,
    "text:suggestion": _suggestion,
}
