"""Names and short sentences."""

from ..analysis import Analysis
from ..analysis.load import Loaded
from ..analysis.merging import splits
from ..data.words import Words
from ..engine import Access, Cost, Layout, Note, Tile, Triple, place
from ..notation.lanes import is_addressed, placing
from ..notation.tma import MODES


def title(analysis: Loaded, say: Words) -> str:
    return say.translated(analysis.keys.get("title")) or analysis.name


def predicted_for(analysis: Analysis, say: Words) -> str:
    return say("text.predicted-for", gpu=analysis.gpu.label)


def access_name(access: Access, say: Words) -> str:
    op = access.op
    named, fragment = say(f"op.{'named' if op.isa else op.name}", name=op.name), access.stated.get("pattern")
    name = say(f"access.{placing(access.stated)}", op=named, fragment=fragment)
    name = " ".join(name.split())
    if access.vector > 1 and len(op.widths) != 1:
        name = say("access.wide", name=name, width=access.rule.width)
    return say.translated(access.stated.get("name")) or name


def inner_axis(tile: Tile, say: Words) -> str:
    """What a place along a stored row is, in the logical tile."""
    return say("axis.column" if tile.major == "row" else "axis.row")


def layout_kind(layout: Layout) -> str:
    if layout.moved:  # a formula that resizes the storage is more than a shuffle
        return "swizzled" if layout.storage == layout.tile.storage else "remapped"
    return "padded" if layout.tile.padding else "plain"


def layout_name(layout: Layout, say: Words) -> str:
    return say(f"layout.{layout_kind(layout)}", padding=layout.tile.padding)


def swizzle_text(analysis: Analysis) -> str:
    """In no language: a mode, a formula or CuTe's spelling. Empty where nothing moves."""
    if not analysis.layout.moved:
        return ""
    stated = analysis.spelled_out().get("swizzle")
    if not isinstance(stated, dict):
        return str(stated if stated in MODES else analysis.elements.value or "layout")
    formula = "unit" not in stated and (stated.get("formula") or stated.get("offset"))
    if formula or not analysis.elements.value:
        return formula or ", ".join(f"{key} = {value}" for key, value in stated.items())
    return str(analysis.elements.value)


def access_verdict(cost: Cost, say: Words) -> str:
    if not cost.total:
        return say("text.uncounted")
    return say("text.free") if cost.conflict_free else say("text.way", way=cost.way)


def note_text(note: Note, say: Words) -> str:
    reason = {"reason": say(f"reason.{note.facts['reason']}")} if "reason" in note.facts else {}
    return say(f"note.{note.wording}", **note.facts | reason)


def grounds(analysis: Analysis, say: Words, number: int | None = None) -> str:
    """Which GPU a count is for, and what is in doubt about the rule of one access, or of all."""
    doubts = [
        note_text(note, say)
        for note in analysis.notes
        if note.wording == "doubt" and number in (None, note.path[-1])
    ]
    return say.join([predicted_for(analysis, say), *doubts])


def triple_text(triple: Triple, say: Words) -> str:
    return say("text.triple", **triple._asdict())


def status(analysis: Analysis, say: Words) -> str:
    """Each access's verdict on one line, and the memory that padding takes."""
    parts = [
        say("live.status", name=access_name(each.access, say), verdict=access_verdict(each.cost, say))
        for each in analysis.accesses
    ]
    extra = analysis.extra_bytes
    return " · ".join([*parts, *([say("live.extra", bytes=extra)] if extra > 0 else [])])


def runs(numbers: list[int]) -> str:
    """[0, 1, 2, 3, 20] as 0–3, 20."""
    firsts, lasts = ([n for n in numbers if n + step not in numbers] for step in (-1, 1))
    return ", ".join(str(a) if a == b else f"{a}–{b}" for a, b in zip(firsts, lasts, strict=True))


def suggestion_lines(analysis: Analysis, say: Words) -> list[str]:
    found = analysis.suggestion
    facts: dict[str, object] = {"total": found.total, "triple": found.triple and triple_text(found.triple, say)}
    if found.obstacle is not None:
        facts |= {"number": found.obstacle + 1, "name": access_name(analysis.accesses[found.obstacle].access, say)}
    if found.total is None:
        swizzle = "impossible"
    elif found.conflict_free:
        swizzle = "free" if found.triple else _needless(analysis)
    else:
        swizzle = "best" if found.triple else "useless"
    if not analysis.solver.search.exact and swizzle in ("free", "best", "useless"):
        swizzle = "sampled" if found.triple else "sampled-none"
    lines = [say.join([say(f"solver.{swizzle}", **facts), _caveat(analysis, say, triple=found.triple)])]
    tile = analysis.solver.bare
    if found.padding != 0 and tile.count > tile.panel and not tile.strides:  # one row has nothing to pad
        key = "solver.no-padding" if found.padding is None else "solver.padding"
        line = say(key, padding=found.padding, bytes=found.padding_bytes)
        lines.append(say.join([line, _caveat(analysis, say, padding=found.padding or 0)]))
    return lines


def _needless(analysis: Analysis) -> str:
    """Addresses that the author gave may be free only through a swizzle of their own."""
    if not analysis.conflict_free or not any(is_addressed(each.access.stated) for each in analysis.accesses):
        return "unneeded"
    return "as-written-plain" if analysis.changed else "as-written"


def _caveat(analysis: Analysis, say: Words, triple: Triple | None = None, padding: int = 0) -> str:
    """What a suggested layout would cost beyond its count."""
    if not (triple or padding) or not analysis.runs:
        return ""
    layout = place(analysis.solver.bare.padded(padding), triple and triple.xor())
    split = [run.vector for run in analysis.runs if splits(layout, run, analysis.accesses)]
    return say("solver.splits", vector=split[0]) if split else ""


def spelling_text(analysis: Analysis, notation: str, say: Words) -> str:
    """The spelling, or the reason why there is none."""
    spelling = analysis.spellings[notation]
    return say(f"reason.{spelling.why_not}") if spelling.why_not else str(spelling.value)
