"""Names and short sentences."""

from ..analysis.load import AnyAnalysis
from ..analysis.merging import splits
from ..analysis.tile import TileAnalysis
from ..data.words import Translator
from ..formats.lanes import is_addressed, placing
from ..formats.swizzles.tma import MODES
from ..model import Access, Cost, Layout, Note, Tile, Triple, place


def title(analysis: AnyAnalysis, translate: Translator) -> str:
    return translate.select(analysis.keys.get("title")) or analysis.name


def predicted_for(analysis: TileAnalysis, translate: Translator) -> str:
    return translate("text.predicted-for", gpu=analysis.gpu.label)


def access_name(access: Access, translate: Translator) -> str:
    op = access.op
    named, fragment = translate(f"op.{'named' if op.isa else op.name}", name=op.name), access.keys.get("pattern")
    name = translate(f"access.{placing(access.keys)}", op=named, fragment=fragment)
    name = " ".join(name.split())
    if access.vector > 1 and len(op.widths) != 1:
        name = translate("access.wide", name=name, width=access.rule.width)
    return translate.select(access.keys.get("name")) or name


def inner_axis(tile: Tile, translate: Translator) -> str:
    """What a place along a stored row is, in the logical tile."""
    return translate("axis.column" if tile.major == "row" else "axis.row")


def layout_kind(layout: Layout) -> str:
    if layout.moved_count:  # a formula that resizes the storage is more than a shuffle
        return "swizzled" if layout.storage == layout.tile.storage else "remapped"
    return "padded" if layout.tile.padding else "plain"


def layout_name(layout: Layout, translate: Translator) -> str:
    return translate(f"layout.{layout_kind(layout)}", padding=layout.tile.padding)


def swizzle_text(analysis: TileAnalysis) -> str:
    """In no language: a mode, a formula or CuTe's spelling. Empty where nothing moves."""
    if not analysis.layout.moved_count:
        return ""
    stated = analysis.spelled_out().get("swizzle")
    if not isinstance(stated, dict):
        return str(stated if stated in MODES else analysis.element_triple.value or "layout")
    formula = "unit" not in stated and (stated.get("formula") or stated.get("offset"))
    if formula or not analysis.element_triple.value:
        return formula or ", ".join(f"{key} = {value}" for key, value in stated.items())
    return str(analysis.element_triple.value)


def access_verdict(cost: Cost, translate: Translator) -> str:
    if not cost.total:
        return translate("text.uncounted")
    return translate("text.free") if cost.conflict_free else translate("text.way", way=cost.way)


def note_text(note: Note, translate: Translator) -> str:
    reason = {"reason": translate(f"reason.{note.params['reason']}")} if "reason" in note.params else {}
    return translate(f"note.{note.wording}", **note.params | reason)


def grounds(analysis: TileAnalysis, translate: Translator, number: int | None = None) -> str:
    """Which GPU a count is for, and what is in doubt about the rule of one access, or of all."""
    caveats = [
        note_text(note, translate)
        for note in analysis.notes
        if note.wording == "doubt" and number in (None, note.path[-1])
    ]
    return translate.join([predicted_for(analysis, translate), *caveats])


def triple_text(triple: Triple, translate: Translator) -> str:
    return translate("text.triple", **triple._asdict())


def status(analysis: TileAnalysis, translate: Translator) -> str:
    """Each access's verdict on one line, and the memory that padding takes."""
    parts = [
        translate(
            "live.status", name=access_name(each.access, translate), verdict=access_verdict(each.cost, translate)
        )
        for each in analysis.accesses
    ]
    extra = analysis.extra_bytes
    return " · ".join([*parts, *([translate("live.extra", bytes=extra)] if extra > 0 else [])])


def runs(numbers: list[int]) -> str:
    """[0, 1, 2, 3, 20] as 0–3, 20."""
    firsts, lasts = ([n for n in numbers if n + step not in numbers] for step in (-1, 1))
    return ", ".join(str(a) if a == b else f"{a}–{b}" for a, b in zip(firsts, lasts, strict=True))


def suggestion_lines(analysis: TileAnalysis, translate: Translator) -> list[str]:
    found = analysis.suggestion
    params: dict[str, object] = {
        "total": found.total,
        "triple": found.triple and triple_text(found.triple, translate),
    }
    if found.obstacle is not None:
        params |= {
            "number": found.obstacle + 1,
            "name": access_name(analysis.accesses[found.obstacle].access, translate),
        }
    if found.total is None:
        swizzle = "impossible"
    elif found.conflict_free:
        swizzle = "free" if found.triple else _needless(analysis)
    else:
        swizzle = "best" if found.triple else "useless"
    if not analysis.solver.search.exact and swizzle in ("free", "best", "useless"):
        swizzle = "sampled" if found.triple else "sampled-none"
    lines = [
        translate.join(
            [translate(f"solver.{swizzle}", **params), _caveat(analysis, translate, triple=found.triple)]
        )
    ]
    tile = analysis.solver.unpadded
    if found.padding != 0 and tile.count > tile.panel and not tile.strides:  # one row has nothing to pad
        key = "solver.no-padding" if found.padding is None else "solver.padding"
        line = translate(key, padding=found.padding, bytes=found.padding_bytes)
        lines.append(translate.join([line, _caveat(analysis, translate, padding=found.padding or 0)]))
    return lines


def _needless(analysis: TileAnalysis) -> str:
    """Addresses that the author gave may be free only through a swizzle of their own."""
    if not analysis.conflict_free or not any(is_addressed(each.access.keys) for each in analysis.accesses):
        return "unneeded"
    return "as-written-plain" if analysis.differs_from_plain else "as-written"


def _caveat(analysis: TileAnalysis, translate: Translator, triple: Triple | None = None, padding: int = 0) -> str:
    """What a suggested layout would cost beyond its count."""
    if not (triple or padding) or not analysis.mergeable_runs:
        return ""
    layout = place(analysis.solver.unpadded.padded(padding), triple and triple.xor())
    split = [run.vector for run in analysis.mergeable_runs if splits(layout, run, analysis.accesses)]
    return translate("solver.splits", vector=split[0]) if split else ""


def spelling_text(analysis: TileAnalysis, notation: str, translate: Translator) -> str:
    """The spelling, or the reason why there is none."""
    spelling = analysis.spellings[notation]
    return translate(f"reason.{spelling.why_not}") if spelling.why_not else str(spelling.value)
