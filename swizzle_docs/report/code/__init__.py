"""A layout as source code."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from string import Template

from ...analysis.load import AnyAnalysis, tile_of
from ...analysis.tile import TileAnalysis
from ...data.words import Translator, translator
from ...formats.swizzles.cute import axes
from ...model import InputError
from ...model.tile import Nested
from ..kernel.fixes import explanation
from ..text import title
from .bench import bench_fields
from .expressions import function_body

TEMPLATES = Path(__file__).parent / "templates"
SPELLED_BY = {"cute": "elements", "triton": "triton"}  # the targets that cannot express every layout


def _cute(analysis: TileAnalysis) -> Mapping[str, object]:
    def typed(nested: Nested, kind: str) -> str:
        return (
            f"Int<{nested}>" if isinstance(nested, int) else f"{kind}<{', '.join(typed(n, kind) for n in nested)}>"
        )

    gpu, (shape, stride) = analysis.gpu, axes(analysis.tile)
    return {
        "shape": typed(shape, "Shape"),
        "stride": typed(stride, "Stride"),
        "caveat": "" if gpu.isa == "nvidia" else f"// {translator('en')('text.cute-caveat', gpu=gpu.label)}\n",
    }


_FIELDS: dict[str, Callable[[TileAnalysis], Mapping[str, object]]] = {
    "cuda": lambda analysis: {"body": function_body(analysis.layout)},
    "cute": _cute,
    "triton": lambda _: {},
    "python": lambda analysis: {"body": function_body(analysis.layout, python=True)},
    "bench": lambda analysis: {
        "harness": (TEMPLATES / "harness.txt").read_text("utf-8"),
        **bench_fields(analysis),
    },
}
TARGETS = tuple(_FIELDS)
PATCH = "patch"
LAYOUT_TARGETS = tuple(target for target in TARGETS if target != "bench")


def _patch(analysis: AnyAnalysis) -> str:
    """Empty where there is nothing to cure."""
    if isinstance(analysis, TileAnalysis):
        raise InputError("kernel-only", "--to")
    if analysis.profile.conflicts and not analysis.best_fixes:
        reasons = translator("en").join(
            explanation(analysis, buffer, translator("en")) for buffer in analysis.fixes
        )
        raise InputError("kernel-no-cure", "--to", reasons=reasons)
    return analysis.patch().text


def export(loaded: AnyAnalysis, target: str, translate: Translator | None = None) -> str:
    """Raises InputError where the target cannot express the layout, or cannot serve the GPU."""
    if target == PATCH:
        return _patch(loaded)
    analysis = tile_of(loaded)
    if target not in TARGETS:
        raise InputError("unknown-target", "--to", target=target, choices=", ".join(TARGETS))
    translate = translate or translator("en")
    fields = dict(_FIELDS[target](analysis))
    if target in SPELLED_BY:
        spelling = analysis.spellings[SPELLED_BY[target]]
        if spelling.value is None:
            key = {"triton-shape": "shape", "triton-packed": "dtype", "triton-padding": "padding"}.get(
                spelling.why_not
            )
            key = key if key in analysis.keys else analysis.example.layout_key
            raise InputError(
                "cannot-export", f"{key}", target=target, reason=translate(f"reason.{spelling.why_not}")
            )
        fields |= spelling.value._asdict()
    # The closing quote keeps a backslash from joining the next line, and Python reads `coding:` even in a comment.
    quoted = '"' + re.sub(r"(?<=coding)[:=]", " ", title(analysis, translate)) + '"'
    template = Template((TEMPLATES / f"{target}.txt").read_text("utf-8"))
    return template.substitute(fields, title=quoted, tile=analysis.tile.name, storage=analysis.layout.storage)
