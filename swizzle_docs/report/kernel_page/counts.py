"""The kernel page's first answer: the verdict, each access with its lanes, and the notes."""

from typing import TYPE_CHECKING

from ...analysis.kernel_pasted import PastedKernel
from ...data.words import Translator, reworded
from ...trace import SiteCost, WarpAccesses
from ..kernel import sites
from ..kernel.notes import Wording, grouped_notes, reason_text, significant
from ..kernel.tiles import tile_link
from ..kernel.verdict import worst_site
from ..playground.lowering import Json, lower_rules
from .command import command_help, command_line
from .headline import headline
from .questions import form_answer, problem

if TYPE_CHECKING:
    from ...analysis.kernel import KernelAnalysis


def counts_answer(pasted: PastedKernel, translate: Translator) -> Json:
    translate = reworded(translate, "pasted")
    form = form_answer(pasted)
    analysis = pasted.analysis
    return {
        "file": pasted.files.main,
        "isListing": pasted.is_listing,
        "form": form,
        "problems": [problem(error, pasted, translate) for error in pasted.errors],
        "result": _result(pasted, analysis, form["missing"], translate) if analysis else None,
    }


def _result(pasted: PastedKernel, analysis: "KernelAnalysis", missing: list[str], translate: Translator) -> Json:
    profile = analysis.profile
    wording = Wording(translate, as_keys=False)
    worst = worst_site(profile)
    important = significant(analysis)
    minor = [diagnostic for diagnostic in analysis.diagnostics if diagnostic not in important]
    main_file = analysis.trace.source.main
    return {
        "name": analysis.name,
        "file": main_file,
        "block": [*analysis.trace.block],
        "gpu": translate.select(analysis.gpu.label),
        "rules": lower_rules(analysis.gpu),
        "total": profile.total,
        **headline(analysis, missing, translate),
        "sites": [_site(cost, main_file, wording) for cost in profile.sites],
        "worst": next((number for number, cost in enumerate(profile.sites) if cost is worst), 0),
        "tiles": [tile_link(analysis, cost, translate)._asdict() for cost in profile.buffers if cost.counted],
        "notes": [note._asdict() for note in grouped_notes(important, main_file, wording)],
        "minorNotes": [note._asdict() for note in grouped_notes(minor, main_file, wording)],
        "command": command_line(pasted),
        "commandHelp": command_help(pasted, analysis, translate),
    }


def _site(cost: SiteCost, main_file: str, wording: Wording) -> Json:
    translate = wording.translate
    location = cost.site.location.outermost
    if cost.unknown:
        account = translate("kernel.because", why=reason_text(cost.unknown, wording))
    else:
        account = sites.totals_text([cost], translate)
    place = translate("editor.place", **sites.place_facts(location, main_file))
    return {
        "file": location.file,
        "line": location.line,
        "name": f"{cost.buffer_name or ''} {sites.op_text(cost, translate)}".strip(),
        "label": place + sites.label(cost, translate),
        "tone": sites.verdict_of([cost]),
        "account": translate.join([sites.callee_text(cost, main_file, translate), account]),
        "count": _count(cost, cost.warps) if cost.warps else None,
    }


def _count(cost: SiteCost, warps: WarpAccesses) -> Json:
    """The worst instruction's cost, and what the player needs to serve every instruction."""
    warp_count = int(warps.warps.max()) + 1
    return {
        "wavefronts": warps.cost.wavefronts,
        "ideal": warps.cost.ideal,
        "way": warps.cost.way,
        "rule": f"{cost.site.op.kind} {warps.rule.width}",
        "rowBytes": cost.site.buffer and cost.site.buffer.row_pitch,
        "endByte": int(warps.addresses.max()) + warps.rule.width,
        "addresses": warps.addresses.ravel(),
        "slots": warps.patterns * warp_count + warps.warps,
        "warps": warp_count,
        "patterns": int(warps.patterns[-1]) + 1,
        "representative": warps.cost.representative,
    }
