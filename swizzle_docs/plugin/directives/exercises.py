"""Exercises. The question and its folded answer are written here; web/figures/exercise.js judges an attempt."""

from collections.abc import Callable, Mapping, Sequence

from ...analysis import AccessResult, Analysis, load
from ...data.words import Words
from ...engine import Problem
from ...engine.cost import schedule
from ...figures.bits import drawn_rule
from ...figures.queue import sides
from ...notation import gpus
from ...report import story, text
from ...report.cause import cause
from .. import html
from .live import NUMBERS, browser_example
from .request import Request

_PLACING = ["row", "col", "offset", "index", "unit", "offsets", "copy", "lanes", "when", "steps", "for", "threads"]


def _setting(analysis: Analysis, say: Words) -> str:
    """The tile, and all else that the answer depends on."""
    tile = analysis.tile
    facts = {
        "gpu": analysis.gpu.key != gpus.USUAL and say.translated(analysis.gpu.label),
        "major": tile.major != "row",
        "panel": tile.panel != tile.inner and tile.panel,
        "padding": tile.padding,
        "start": tile.start,
        "swizzle": text.swizzle_text(analysis),
    }
    return say("ask.setting", tile=tile.name, **facts)


def _described(each: AccessResult, say: Words) -> str:
    stated, name = each.access.stated, text.access_name(each.access, say)
    # A name of the author's own hides what ours would tell.
    keys = ["op", "vector", "pattern"] * ("name" in stated) + _PLACING
    code = "; ".join(f"{key}: {stated[key]}" for key in keys if key in stated)
    return say("ask.access", name=name, code=code)


def _exercise(
    request: Request,
    analysis: Analysis,
    facts: Mapping[str, object],
    answer: Sequence[str],
    reasons: Sequence[tuple[str, str]] = (),
    **spec: object,
) -> str:
    say, kind = request.say, request.thing.removeprefix("ask:")
    question = say(f"ask.{kind}", setting=_setting(analysis, say), **facts)
    fields = [(name, name) for name in NUMBERS] if kind == "swizzle" else [("answer", say(f"ask.{kind}-label"))]
    folded = html.part("prose", say.join([*answer, text.grounds(analysis, say)]), reasons)
    described = html.compact({"example": browser_example(analysis), "kind": kind, **spec})
    banks = analysis.gpu.banks if kind == "bank" else 0
    return html.part("figures.exercise", question, fields, banks, folded, described, say)


def _bank(request: Request) -> str:
    analysis, index, gpu = request.analysis, request.index, request.analysis.gpu
    tile, offset = analysis.tile, int(analysis.layout.offsets[index])
    y, x = tile.coordinates(index)
    name, address = f"a[{x}]" if tile.rows == 1 else f"a[{y}][{x}]", tile.address(offset)
    facts = {"element": name, "offset": offset, "address": address, "number": address // gpu.word}
    answer = request.say("ask.bank-answer", **facts, bank=gpu.bank(address), banks=gpu.banks, word=gpu.word)
    stored = tile.stored(index)
    step = "ask.bank-xor" if drawn_rule(analysis) else "ask.bank-moved"
    moved = request.say(step, stored=stored, offset=offset, mask=stored ^ offset) if stored != offset else ""
    return _exercise(
        request,
        analysis,
        facts,
        [request.say("ask.bank-is", bank=gpu.bank(address)), moved, answer],
        element=index,
        name=name,
    )


def _count(request: Request) -> str:
    analysis, say, each = request.analysis, request.say, request.result
    if not each.access.op.is_counted:
        raise Problem("no-count", request.thing)
    cost, name = each.cost, _described(each, say)
    counts = {"count": cost.wavefronts, "ideal": cost.ideal, "total": cost.total, "conflicts": cost.conflicts}
    counts |= {"instructions": len(each.lanes), "least": cost.total - cost.conflicts}
    answer = [
        say(f"{request.thing.replace(':', '.')}-answer", **counts),
        cause(schedule(analysis.layout, each, cost.worst), say),
    ]
    return _exercise(request, analysis, {"name": name}, answer, access=analysis.accesses.index(each))


def _cure(request: Request) -> str:
    """The reader starts from the plain layout, whatever the example's own."""
    say, by_padding = request.say, request.thing == "ask:padding"
    data = browser_example(request.analysis) | {"swizzle": None, "padding": 0}
    plain = load.from_data(data)
    found = plain.suggestion
    triple = None if by_padding else found.triple
    if not (found.padding if by_padding else triple):
        raise Problem("no-exercise", request.thing)
    cured = load.from_data(data | ({"swizzle": triple._asdict()} if triple else {"padding": found.padding}))
    names = say("text.list").join(_described(each, say) for each in plain.accesses)
    facts = {"names": names, "partly": not cured.conflict_free, "wholly": cured.conflict_free}
    reasons = story.reasons(cured, triple, say, usual_only=True) if triple else []
    extra = [say("ask.swizzle-answer")]
    if by_padding:
        (served,) = sides(cured, cured.accesses[cured.focus], "after")
        extra = [cause(served, say), say("ask.padding-answer", bytes=found.padding_bytes)]
    least = {"total": cured.total, "padding": found.padding if by_padding else None}
    return _exercise(request, plain, facts, [story.verdict(cured, say), *extra], reasons, least=least)


EXERCISES: dict[str, Callable[[Request], str]] = {
    "ask:bank": _bank,
    "ask:wavefronts": _count,
    "ask:conflicts": _count,
    "ask:padding": _cure,
    "ask:swizzle": _cure,
}
