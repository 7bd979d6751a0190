"""The generated pages of each example, and of the playground."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

from ..analysis import Analysis
from ..data import table
from ..data.words import Words
from ..export import LAYOUT_TARGETS
from ..figures.bits import drawn_rule
from ..notation import gpus, tma
from ..notation.lanes import placing
from ..notation.names import MENU
from ..report import kernel, text
from ..report.story import solver_helps, verdict
from . import html
from .library import Entry

if TYPE_CHECKING:
    from ..analysis.kernel import KernelAnalysis

_COMMON_TYPES = (
    "fp4",
    "char",
    "int8",
    "fp8",
    "half",
    "bf16",
    "int",
    "float",
    "half2",
    "double",
    "float2",
    "float4",
)


@dataclass(frozen=True)
class Generated:
    markdown: str
    heading_ids: Sequence[str] = ("top",)
    example: str | None = None
    things: Sequence[str] = ()  # that its directives show of the example


def _literal(words: str) -> str:
    """Text that no Markdown extension can read as markup."""
    return re.sub(r"[^\w ]|_", lambda match: f"&#{ord(match[0])};", words)


def page_markdown(title: str, description: str, body: list[str], hide: tuple[str, ...] = ()) -> str:
    # Themes write these two into HTML without escaping them.
    meta = {"title": escape(title), "description": escape(description)} | ({"hide": hide} if hide else {})
    return "\n\n".join([f"---\n{json.dumps(meta, ensure_ascii=False)}\n---", f"# {_literal(title)}", *body]) + "\n"


def example_page(entry: Entry, say: Words) -> Generated:
    if entry.faults:  # only under `mkdocs serve`
        return Generated(page_markdown(entry.name, "", [_literal(str(fault)) for fault in entry.faults]))
    page = entry.memo.get(f"{say.language} page", lambda: json.dumps(vars(_example_page(entry, say))))
    return Generated(**json.loads(page))


def _sections(analysis: Analysis) -> dict[str, list[str]]:
    """By the key of each heading's words: verdict, why, picture, cure, code. No figure stands in two."""
    each, tile = analysis.accesses[analysis.focus], analysis.tile
    own = drawn_rule(analysis)
    helped = analysis.changed and each.plain and each.plain.conflicts and (own or analysis.conflict_free)
    why = "plain" if helped else "free" if analysis.conflict_free else "conflict"
    cure = ["text:derivation"] if analysis.layout.moved or helped else []
    fixed = any("index" in each.access.stated for each in analysis.accesses)  # no slider moves an index
    if own and not fixed:
        cure.append("try:swizzle" if helped else "try:element")
    elif helped:
        cure.append("figure:access side=after")
    if not analysis.conflict_free or analysis.unusable:
        cure += ["text:suggestion", *["table:fixes"] * bool(analysis.fixes)]
    solved = " swizzle=best" if solver_helps(analysis) else ""
    if solved and not fixed:
        cure.append(
            f"try:swizzle{solved}" if analysis.fixes[0].kind == "triple" else f"figure:access side=after{solved}"
        )
    picture = ["figure:lanes" if tile.outer == 1 and not analysis.changed else "figure:lines"]
    if analysis.layout.moved and 1 < each.access.vector <= tile.dtype.fitting(analysis.gpu.word):
        picture = ["figure:moves"]
    elif tile.outer > 1 and placing(each.access.stated) not in ("row", "column"):
        picture.insert(0, "figure:asks")
    drawn = ["figure:access side=before" if helped else "figure:access"]
    if not analysis.is_counted:
        drawn, picture, cure = [], ["figure:window"], ["table:fixes"] * bool(analysis.fixes)
    return {
        "top": ["text:verdict", "text:description"],
        f"access-{why}": drawn,
        "picture": picture,
        "numbers": cure,
        "code-solved" if solved else "code": [f"code:exports{solved}"],
        "notes": ["text:notes"] if analysis.notes else [],
        "reference": ["table:reference"],
    }


def _kernel_sections(analysis: "KernelAnalysis") -> dict[str, list[str]]:
    return {
        "top": ["text:verdict", "text:description"],
        "listing": ["code:kernel"],
        "cures": ["code:cures"] if analysis.reading.conflicts else [],
        "cured": ["code:cured"] if analysis.best else [],
        "notes": ["text:notes"] if analysis.notes else [],
        "reference": ["table:reference"],
    }


def _example_page(entry: Entry, say: Words) -> Generated:
    analysis, body, ids, shown = entry.loaded, [], [], []
    if isinstance(analysis, Analysis):
        sections, summary = _sections(analysis), [verdict(analysis, say), text.predicted_for(analysis, say)]
    else:
        sections, summary = (
            _kernel_sections(analysis),
            [kernel.verdict(analysis, say), kernel.grounds(analysis, say)],
        )
    for key, things in sections.items():
        name = key.partition("-")[0]
        if things:
            ids.append(name)
            body += [] if name == "top" else [f"## {say(f'section.{key}')}"]
        else:  # a link to a section that is left out still lands near its place
            body.append(f'<div id="{name}"></div>')
        diagram = next((thing for thing in things if thing.startswith("try:")), None)
        for thing in things:
            body += ['<div id="bits"></div>'] if thing == diagram else []
            body.append(f"[[sw . {thing}]]")
        shown += things
    return Generated(page_markdown(text.title(analysis, say), say.join(summary), body), ids, entry.name, shown)


def playground_page(say: Words) -> Generated:
    body = ["[[sw page:playground]]"]
    return Generated(
        page_markdown(say("page.playground"), say("page.playground-lead"), body, ("navigation", "toc", "footer"))
    )


def playground(say: Words) -> str:
    def named(prefix: str, *values: str) -> list[tuple[str, str]]:
        return [(value, say(prefix + value)) for value in values]

    def plain(values: Iterable[object]) -> list[tuple[object, object]]:
        return [(value, value) for value in values]

    lists = {"types": _COMMON_TYPES, "modes": tma.MODES, "targets": LAYOUT_TARGETS, "ops": MENU}
    real = [(name, say.translated(table(f"gpus/{name}")["label"])) for name in gpus.NAMES]
    usual = gpus.hardware(gpus.USUAL)  # a toy takes from it the sizes that are left out
    toy = {"lanes": usual.lanes, "banks": usual.banks, "bank_bytes": usual.word}
    return html.template("playground.html", say=say, named=named, plain=plain, gpus=real, toy=toy, **lists)
