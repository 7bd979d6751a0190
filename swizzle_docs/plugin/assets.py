"""Every file that the plugin adds beside the pages."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from ..data import FORMAT, table
from ..data.words import Translator
from ..figures import palette, render, svg, tiles
from ..figures.scene import FigureOptions
from ..figures.thumbnail import kernel_thumbnail, thumbnail
from ..formats import gpus
from ..formats.examples.files import locate_error
from ..formats.examples.punctuation import ASCII
from ..formats.examples.schema import SCHEMA_FILE, json_schema
from ..formats.names import BITS
from ..report.code import LAYOUT_TARGETS, TEMPLATES, export
from ..report.code.bench import bench_error
from ..report.text import title
from .entry import Entry
from .html import ASSETS, compact
from .library import Library

WEB = Path(__file__).parents[1] / "web"
STYLES = [f"{ASSETS}/css/{name}.css" for name in ("palette", "swizzle", "kernel", "live", "playground", "views")]
SCRIPT = f"{ASSETS}/site.js"
# Comments, types among them, and indentation are a third of what a reader would download.
_COMMENT = re.compile(r"^ *(?://.*|/\*(?s:.*?)\*/)\n?|^ +|/\*\* @type .*?\*/ |(?<=[;,{]) // .*", re.MULTILINE)
# Sections of words. The playground waits for the rest before its first result.
_FOR_FIGURES = {"figure", "cause", "live", "ask", "axis", "spelling", "reason", "fix", "wires", "note", "stage"}
_BUILD_ONLY = {"chart", "table", "limit", "page", "section", "verdict", "card", "why", "advice", "lines"}
_BUILD_ONLY |= {"solver", "form", "kernel", "unknown", "remark", "blocker", "basis", "remedy", "sass"}


def _quoted(scripts: Iterable[Path]) -> set[str]:
    return {word for path in scripts for word in re.findall(r'"([\w-]+)(?=")', path.read_text("utf-8"))}


def browser_data(translate: Translator) -> dict[str, Any]:
    """What the JavaScript takes from this package, so that neither can drift."""
    quoted = _quoted(WEB.rglob("*.js"))

    def is_said(key: str) -> bool:
        section, _, name = key.partition(".")
        return name in quoted if section == "error" else section not in _BUILD_ONLY

    return FORMAT | {
        "language": translate.language,
        "words": {key: text for key, text in translate.entries.items() if is_said(key)},
        "keys": {name: {key: _unexplained(keys[key]) for key in keys} for name, keys in FORMAT["keys"].items()},
        "gpus": {name: _in_one_language(table(f"gpus/{name}"), translate) for name in gpus.NAMES},
        "operations": table("operations"),
        "types": table("types") | {"bits": BITS},
        "pasting": table("pasting"),
        "ascii": ASCII,
        "templates": {target: (TEMPLATES / f"{target}.txt").read_text("utf-8") for target in LAYOUT_TARGETS},
        "tones": palette.TONES,
        "firstLightTone": palette.FIRST_LIGHT_TONE,
        "maxLabelled": tiles.MAX_LABELLED,
    }


def _in_one_language(gpu: dict[str, Any], translate: Translator) -> dict[str, Any]:
    return gpu | {
        "caveats": [doubt | {"text": translate.select(doubt["text"])} for doubt in gpu.get("caveats", [])]
    }


def _unexplained(key: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in key.items() if name != "about"}


def yaml_parser() -> str:
    """js-yaml, under its licence."""
    package = distribution("xstatic-js-yaml")
    source = Path(str(package.locate_file("xstatic/pkg/js_yaml/data/js-yaml.js"))).read_text("utf-8")
    return f"/*\n{package.read_text('licenses/LICENSE')}*/\n{source}"


def common(library: Library) -> Iterator[tuple[str, str]]:
    """The files that all languages share."""
    for path in sorted(WEB.rglob("*")):
        if path.suffix in (".js", ".css"):
            yield f"{ASSETS}/{path.relative_to(WEB).as_posix()}", _COMMENT.sub("", path.read_text("utf-8"))
    yield f"{ASSETS}/js-yaml.js", yaml_parser()
    yield STYLES[0], palette.stylesheet()
    yield f"{ASSETS}/{SCHEMA_FILE}", json.dumps(json_schema(), indent=1)
    for entry in library.good:
        yield _drawn(entry, "thumbnail.svg", _thumbnail)
    for entry in library.tiles:
        yield _drawn(entry, "bench.cu", _bench)


def localised(library: Library, translate: Translator) -> Iterator[tuple[str, str]]:
    def whole_tile(entry: Entry) -> str:
        return render(
            "tile", FigureOptions(entry.analysis, translate), "svg", title(entry.analysis, translate)
        ).decode()

    data = browser_data(translate)
    words = {key: data["words"].pop(key) for key in translate.entries if key.partition(".")[0] in _FOR_FIGURES}
    later = {"words": words, **{key: data.pop(key) for key in ("templates", "tones")}}
    early = _quoted(path for path in WEB.rglob("*.js") if path.parent.name != "paste")
    errors = [key for key in data["words"] if key.startswith("error.") and key.removeprefix("error.") not in early]
    pasting = {"words": {key: data["words"].pop(key) for key in errors}, "pasting": data.pop("pasting")}
    yield f"{ASSETS}/pasting.{translate.language}.json", compact(pasting)
    yield f"{ASSETS}/model.{translate.language}.json", compact(data)
    yield f"{ASSETS}/figures.{translate.language}.json", compact(later)
    offered = library.tiles
    groups = [(group, [entry for entry in group.entries if entry in offered]) for group in library.groups]
    presets = [
        [group.title(translate), [_preset(each, translate) for each in some]] for group, some in groups if some
    ]
    yield f"{ASSETS}/presets.{translate.language}.json", compact(presets)
    for entry in library.tiles:
        yield _drawn(entry, f"tile.{translate.language}.svg", whole_tile)


def _drawn(entry: Entry, file: str, draw: Callable[[Entry], str]) -> tuple[str, str]:
    return entry.asset(file), entry.memo.get(file, lambda: draw(entry))


def _preset(entry: Entry, translate: Translator) -> list[object]:
    return [
        entry.title(translate),
        json.loads(entry.memo.get("preset", lambda: compact(entry.analysis.example.to_data()))),
    ]


def _thumbnail(entry: Entry) -> str:
    scene = kernel_thumbnail(entry.kernel) if entry.is_kernel else thumbnail(entry.analysis)
    return svg.standalone(scene, entry.loaded.name)


def _bench(entry: Entry) -> str:
    if error := bench_error(entry.analysis):  # a link from before the example changed learns why
        return f'#error "{locate_error(entry.path, error).message}"\n'
    return export(entry.analysis, "bench")
