"""What an example shows, and why its three numbers are what they are."""

from ..analysis.tile import TileAnalysis
from ..data.words import Translator
from ..model import Triple
from . import fixes, text


def verdict(analysis: TileAnalysis, translate: Translator, brief: bool = False) -> str:
    """Every count in it is one that the table of accesses gives, or their sum."""
    if not analysis.is_counted:
        return translate("card.uncounted" if brief else "verdict.uncounted", tile=analysis.tile.name)
    each, section = analysis.accesses[analysis.main_access], "card" if brief else "verdict"
    cost, plains = each.cost, [other.plain for other in analysis.accesses if other.plain]
    compared = analysis.differs_from_plain and len(plains) == len(analysis.accesses)
    before, plain = sum(other.total for other in plains), (each.plain or cost).wavefronts
    if not analysis.conflict_free:
        stories = ["conflict" if cost.depths[cost.worst].max() == cost.way else "conflict-total"]
        if compared:
            stories += ["was"] if stories == ["conflict"] and plain != cost.wavefronts and not brief else []
            stories += ["better" if analysis.total < before else "worse" if analysis.total > before else "level"]
    elif not compared:
        stories = ["free"]
    elif before == analysis.total:
        stories = ["needless"]
    else:
        stories = ["cured" if plain > cost.wavefronts else "cured-total"]
    params = {
        "tile": analysis.tile.name,
        "name": text.access_name(each.access, translate),
        "cure": _cure(analysis, translate),
    }
    counts = {"count": cost.wavefronts, "ideal": cost.ideal, "way": cost.way, "plain": plain}
    counts |= {"own": cost.total, "least": cost.total - cost.conflicts, "before": before, "total": analysis.total}
    return translate.join(translate(f"{section}.{story}", **params, **counts) for story in stories)


def _cure(analysis: TileAnalysis, translate: Translator) -> str:
    """All that sets the layout apart from the plain one."""
    triple, padding = analysis.element_triple.value, analysis.tile.padding - analysis.plain.tile.padding
    if not analysis.layout.moved_count:
        return translate("verdict.by-padding", padding=padding)
    key = "verdict.by-triple" if triple else "verdict.by-rule"
    return translate(key, triple=triple and text.triple_text(triple, translate), padding=padding)


def advice(analysis: TileAnalysis, translate: Translator) -> list[str]:
    """The solver's answer, which starts from the plain layout, set against the example's own."""
    rewrites = _has_index(analysis) and not analysis.conflict_free and analysis.fixes
    in_doubt = any(note.code in ("counted-twice", "looks-like-bytes") for note in analysis.notes)
    caveats = {"advice.index": rewrites, "advice.misread": in_doubt}
    lines = [translate("advice.tma")] if analysis.solver.needs_tma else _advice(analysis, translate)
    restored = not analysis.solver.needs_tma and any(fixes.is_restored(analysis, fix) for fix in analysis.fixes)
    return [
        *[translate("advice.as-stored")] * restored,
        *lines,
        *filter(None, [fixes.outlook(analysis, translate)]),
        *(translate(key) for key, holds in caveats.items() if holds),
    ]


def _has_index(analysis: TileAnalysis) -> bool:
    return any("index" in each.access.index for each in analysis.accesses)


def _advice(analysis: TileAnalysis, translate: Translator) -> list[str]:
    found, lines = analysis.suggestion, text.suggestion_lines(analysis, translate)
    if not analysis.differs_from_plain and not analysis.tile.padding:
        return lines
    if analysis.conflict_free and not found.conflict_free:
        return [
            translate("advice.unmatched" if analysis.solver.search.exact else "advice.unmatched-sample"),
            *(lines[1:] if found.padding else []),
        ]
    if not analysis.conflict_free and found.conflict_free and not found.triple:
        return [translate("advice.harmful")]
    if found.total is not None and found.total > analysis.total:
        return [translate("advice.ahead", total=analysis.total), *lines]
    return [translate("advice.instead"), *lines] if analysis.tile.padding and found.triple else lines


def solver_helps(analysis: TileAnalysis) -> bool:
    """Whether an example with a conflict, and no swizzle of its own, gains by the solver's best."""
    # An index would name other elements under another layout.
    if analysis.conflict_free or analysis.layout.moved_count or _has_index(analysis):
        return False
    return any(fix.swizzle and fix.total < analysis.total for fix in analysis.fixes[:1])


def reasons(
    analysis: TileAnalysis, triple: Triple, translate: Translator, usual_only: bool = False
) -> list[tuple[str, str]]:
    """Each number beside the recipe's: why it follows from the tile, or how it departs.

    With `usual_only` there are none if any departs, since the recipe then explains nothing.
    """
    if analysis.tile.strides:  # the recipe speaks of stored rows
        return []
    tile, rules = analysis.tile, [each.access.rule for each in analysis.accesses]
    widest, broadest = max(rule.width for rule in rules), max(rules, key=lambda rule: rule.banks)
    # All of these count elements.
    unit, need = 1 << triple.base, tile.dtype.fitting(max(widest, broadest.bank_bytes))
    line, every = tile.dtype.fitting(broadest.bank_row_bytes), 1 << triple.y_low
    params = triple._asdict() | {
        **{
            "banks": broadest.banks,
            "word": broadest.bank_bytes,
            "line": broadest.bank_row_bytes,
            "widest": widest,
        },
        **{
            "need": need,
            "unit": unit,
            "unit_bytes": f"{unit * tile.dtype.bits / 8:g}",
            "units": max(line // unit, 1),
        },
        **{"choices": 1 << triple.bits, "pitch": tile.pitch, "row_units": tile.pitch >> triple.base},
        **{"lines": line // tile.pitch, "every": every},
    }
    base = "other" if unit != need else "word" if widest < broadest.bank_bytes else "vector"
    bits = (
        "line" if unit << triple.bits == line else "row" if unit << triple.bits == tile.pitch < line else "other"
    )
    if triple.shift < 0:
        shift = "negative"
    else:
        shift = "row" if every == tile.pitch else "narrow" if every == line and line % tile.pitch == 0 else "other"
    chosen = {"bits": bits, "base": base, "shift": shift}
    if usual_only and {*chosen.values()} & {"other", "negative"}:
        return []
    return [(f"{key} = {params[key]}", translate(f"why.{key}-{kind}", **params)) for key, kind in chosen.items()]
