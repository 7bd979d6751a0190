"""The generated pages: one for each example, the gallery and the playground."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

from markupsafe import Markup

from ..data import table
from ..data.words import Words
from ..export import LAYOUT_TARGETS
from ..figures.bits import drawn_rule
from ..figures.charts import heat_grid
from ..notation import gpus, tma
from ..notation.names import MENU
from ..report import text
from ..report.story import verdict
from . import html
from .library import Entry, Library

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


def _markdown(title: str, description: str, body: list[str], hide: tuple[str, ...] = ()) -> str:
    # Themes write these two into HTML without escaping them.
    meta = {"title": escape(title), "description": escape(description)} | ({"hide": hide} if hide else {})
    return "\n\n".join([f"---\n{json.dumps(meta, ensure_ascii=False)}\n---", f"# {_literal(title)}", *body]) + "\n"


def example_page(entry: Entry, say: Words) -> Generated:
    if entry.faults:  # only under `mkdocs serve`
        return Generated(_markdown(entry.name, "", [_literal(str(fault)) for fault in entry.faults]))
    page = entry.memo.get(f"{say.language} page", lambda: json.dumps(vars(_example_page(entry, say))))
    return Generated(**json.loads(page))


def _example_page(entry: Entry, say: Words) -> Generated:
    analysis = entry.analysis
    sections = {
        "top": ["text:verdict", "text:description"],
        "numbers": ["text:derivation"],
        "access": ["figure:access", "figure:phases"] if analysis.gpu.isa != "nvidia" else ["figure:access"],
        "bits": ["figure:bits"] if drawn_rule(analysis) else [],
        "tile": ["figure:tile"],
        "parameters": ["table:parameters", "table:spellings"],
        "wavefronts": ["table:accesses", "table:lanes"],
        "cost": ["figure:chart"],
        "solver": ["text:suggestion", "figure:heatmap"] if heat_grid(analysis) else ["text:suggestion"],
        "code": ["code:exports"],
        "notes": ["text:notes"],
        "source": ["code:yaml"],
    }
    sections = {name: things for name, things in sections.items() if things}
    body = []
    for name, things in sections.items():
        body += [] if name == "top" else [f"## {say(f'section.{name}')}"]
        body += [f"[[sw . {thing}]]" for thing in things]
    description = say.join([verdict(analysis, say), text.predicted_for(analysis, say)])
    markdown = _markdown(text.title(analysis, say), description, body)
    return Generated(markdown, [*sections], entry.name, [thing for each in sections.values() for thing in each])


def gallery_page(say: Words) -> Generated:
    body = [say("page.gallery-lead"), "[[sw page:gallery]]"]
    return Generated(_markdown(say("page.gallery"), say("page.gallery-lead"), body, ("toc",)))


def playground_page(say: Words) -> Generated:
    body = ["[[sw page:playground]]"]
    return Generated(_markdown(say("page.playground"), say("page.playground-lead"), body, ("navigation", "toc")))


def gallery(library: Library, say: Words) -> str:
    return html.part("gallery", [Markup(_card(entry, say)) for entry in library.good])


def _card(entry: Entry, say: Words) -> str:
    def make() -> str:
        analysis = entry.analysis
        links = html.link(entry.page), html.link(entry.asset("thumbnail.svg"))
        names = text.title(analysis, say), analysis.tile.name, say.translated(analysis.gpu.label)
        return html.part("card", *links, *names, verdict(analysis, say, brief=True), analysis.conflict_free)

    return entry.memo.get(f"{say.language} card", make)


def playground(say: Words) -> str:
    def named(prefix: str, *values: str) -> list[tuple[str, str]]:
        return [(value, say(prefix + value)) for value in values]

    def plain(values: Iterable[object]) -> list[tuple[object, object]]:
        return [(value, value) for value in values]

    lists = {"types": _COMMON_TYPES, "modes": tma.MODES, "targets": LAYOUT_TARGETS, "ops": MENU}
    real = [(name, say.translated(table(f"gpus/{name}")["label"])) for name in gpus.NAMES]
    return html.template("playground.html", say=say, named=named, plain=plain, gpus=real, **lists)
