"""Exercises. The question and its folded answer are written here; web/figures/exercise.js judges an attempt."""

from collections.abc import Callable, Mapping, Sequence

from ...analysis import load
from ...analysis.tile import AccessResult, TileAnalysis
from ...data.words import Translator
from ...figures.bits import drawn_rule
from ...figures.queue import sides
from ...formats import gpus
from ...model import InputError
from ...model.cost import schedule
from ...report import story, text
from ...report.cause import cause
from ...report.playground.lowering import lower_example
from .. import html
from .live import NUMBERS, variable_keys
from .request import Request

_PLACING = ["row", "col", "offset", "index", "unit", "offsets", "copy", "lanes", "when", "steps", "for", "threads"]


def _setting(analysis: TileAnalysis, translate: Translator) -> str:
    """The tile, and all else that the answer depends on."""
    tile = analysis.tile
    params = {
        "gpu": analysis.gpu.key != gpus.USUAL and translate.select(analysis.gpu.label),
        "major": tile.major != "row",
        "panel": tile.panel != tile.inner and tile.panel,
        "padding": tile.padding,
        "start": tile.start,
        "swizzle": text.swizzle_text(analysis),
    }
    return translate("ask.setting", tile=tile.name, **params)


def _described(each: AccessResult, translate: Translator) -> str:
    stated, name = each.access.keys, text.access_name(each.access, translate)
    # A name of the author's own hides what ours would tell.
    keys = ["op", "vector", "pattern"] * ("name" in stated) + _PLACING
    code = "; ".join(f"{key}: {stated[key]}" for key in keys if key in stated)
    return translate("ask.access", name=name, code=code)


def _exercise(
    request: Request,
    analysis: TileAnalysis,
    params: Mapping[str, object],
    /,
    answer: Sequence[str],
    reasons: Sequence[tuple[str, str]] = (),
    **spec: object,
) -> str:
    translate, kind = request.translate, request.thing.removeprefix("ask:")
    question = translate(f"ask.{kind}", setting=_setting(analysis, translate), **params)
    fields = (
        [(name, name) for name in NUMBERS] if kind == "swizzle" else [("answer", translate(f"ask.{kind}-label"))]
    )
    folded = html.part("prose", translate.join([*answer, text.grounds(analysis, translate)]), reasons)
    example = {} if kind == "bank" else {"example": lower_example(analysis, translate)}
    described = html.compact({"kind": kind, **spec} | example)
    banks = analysis.gpu.banks if kind == "bank" else 0
    return html.part("figures.exercise", question, fields, banks, folded, described, translate)


def _bank(request: Request) -> str:
    analysis, index, gpu = request.analysis, request.index, request.analysis.gpu
    tile, offset = analysis.tile, int(analysis.layout.offsets[index])
    y, x = tile.coordinates(index)
    name, address = f"a[{x}]" if tile.rows == 1 else f"a[{y}][{x}]", tile.address(offset)
    params = {"element": name, "offset": offset, "address": address, "number": address // gpu.bank_bytes}
    answer = request.translate(
        "ask.bank-answer", **params, bank=gpu.bank(address), banks=gpu.banks, word=gpu.bank_bytes
    )
    stored = tile.stored(index)
    step = "ask.bank-xor" if drawn_rule(analysis) else "ask.bank-moved"
    moved = request.translate(step, stored=stored, offset=offset, mask=stored ^ offset) if stored != offset else ""
    return _exercise(
        request,
        analysis,
        params,
        [request.translate("ask.bank-is", bank=gpu.bank(address)), moved, answer],
        params=params | {"stored": stored, "banks": gpu.banks, "word": gpu.bank_bytes},
    )


def _count(request: Request) -> str:
    analysis, translate, each = request.analysis, request.translate, request.result
    if not each.access.op.is_counted:
        raise InputError("no-count", request.thing)
    cost, name = each.cost, _described(each, translate)
    counts = {"count": cost.wavefronts, "ideal": cost.ideal, "total": cost.total, "conflicts": cost.conflicts}
    counts |= {"instructions": len(each.lanes), "least": cost.total - cost.conflicts}
    answer = [
        translate(f"{request.thing.replace(':', '.')}-answer", **counts),
        cause(schedule(analysis.layout, each, cost.worst), translate),
    ]
    return _exercise(request, analysis, {"name": name}, answer, access=analysis.accesses.index(each))


def _cure(request: Request) -> str:
    """The reader starts from the plain layout, whatever the example's own."""
    translate, by_padding = request.translate, request.thing == "ask:padding"
    data = variable_keys(request.analysis) | {"swizzle": None, "padding": 0}
    plain = load.from_data(data)
    found = plain.suggestion
    triple = None if by_padding else found.triple
    if not (found.padding if by_padding else triple):
        raise InputError("no-exercise", request.thing)
    cured = load.from_data(data | ({"swizzle": triple._asdict()} if triple else {"padding": found.padding}))
    names = translate("text.list").join(_described(each, translate) for each in plain.accesses)
    params = {"names": names, "partly": not cured.conflict_free, "wholly": cured.conflict_free}
    reasons = story.reasons(cured, triple, translate, usual_only=True) if triple else []
    extra = [translate("ask.swizzle-answer")]
    if by_padding:
        (served,) = sides(cured, cured.accesses[cured.main_access], "after")
        extra = [cause(served, translate), translate("ask.padding-answer", bytes=found.padding_bytes)]
    least = {"total": cured.total, "padding": found.padding if by_padding else None}
    return _exercise(request, plain, params, [story.verdict(cured, translate), *extra], reasons, least=least)


EXERCISES: dict[str, Callable[[Request], str]] = {
    "ask:bank": _bank,
    "ask:wavefronts": _count,
    "ask:conflicts": _count,
    "ask:padding": _cure,
    "ask:swizzle": _cure,
}
