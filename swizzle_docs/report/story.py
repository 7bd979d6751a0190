"""What an example shows, and why its three numbers are what they are."""

from ..analysis import Analysis
from ..data.words import Words
from ..engine import Triple
from . import fixes, text


def verdict(analysis: Analysis, say: Words, brief: bool = False) -> str:
    """Every count in it is one that the table of accesses gives, or their sum."""
    if not analysis.is_counted:
        return say("card.uncounted" if brief else "verdict.uncounted", tile=analysis.tile.name)
    each, section = analysis.accesses[analysis.focus], "card" if brief else "verdict"
    cost, plains = each.cost, [other.plain for other in analysis.accesses if other.plain]
    compared = analysis.changed and len(plains) == len(analysis.accesses)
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
    facts = {"tile": analysis.tile.name, "name": text.access_name(each.access, say), "cure": _cure(analysis, say)}
    counts = {"count": cost.wavefronts, "ideal": cost.ideal, "way": cost.way, "plain": plain}
    counts |= {"own": cost.total, "least": cost.total - cost.conflicts, "before": before, "total": analysis.total}
    return say.join(say(f"{section}.{story}", **facts, **counts) for story in stories)


def _cure(analysis: Analysis, say: Words) -> str:
    """All that sets the layout apart from the plain one."""
    triple, padding = analysis.elements.value, analysis.tile.padding - analysis.plain.tile.padding
    if not analysis.layout.moved:
        return say("verdict.by-padding", padding=padding)
    key = "verdict.by-triple" if triple else "verdict.by-rule"
    return say(key, triple=triple and text.triple_text(triple, say), padding=padding)


def advice(analysis: Analysis, say: Words) -> list[str]:
    """The solver's answer, which starts from the plain layout, set against the example's own."""
    rewrites = _has_index(analysis) and not analysis.conflict_free and analysis.fixes
    in_doubt = any(note.code in ("counted-twice", "looks-like-bytes") for note in analysis.notes)
    caveats = {"advice.index": rewrites, "advice.misread": in_doubt}
    lines = [say("advice.tma")] if analysis.solver.needs_tma else _advice(analysis, say)
    restored = not analysis.solver.needs_tma and any(fixes.is_restored(analysis, fix) for fix in analysis.fixes)
    return [
        *[say("advice.as-stored")] * restored,
        *lines,
        *filter(None, [fixes.outlook(analysis, say)]),
        *(say(key) for key, holds in caveats.items() if holds),
    ]


def _has_index(analysis: Analysis) -> bool:
    return any("index" in each.access.index for each in analysis.accesses)


def _advice(analysis: Analysis, say: Words) -> list[str]:
    found, lines = analysis.suggestion, text.suggestion_lines(analysis, say)
    if not analysis.changed and not analysis.tile.padding:
        return lines
    if analysis.conflict_free and not found.conflict_free:
        return [
            say("advice.unmatched" if analysis.solver.search.exact else "advice.unmatched-sample"),
            *(lines[1:] if found.padding else []),
        ]
    if not analysis.conflict_free and found.conflict_free and not found.triple:
        return [say("advice.harmful")]
    if found.total is not None and found.total > analysis.total:
        return [say("advice.ahead", total=analysis.total), *lines]
    return [say("advice.instead"), *lines] if analysis.tile.padding and found.triple else lines


def solver_helps(analysis: Analysis) -> bool:
    """Whether an example with a conflict, and no swizzle of its own, gains by the solver's best."""
    # An index would name other elements under another layout.
    if analysis.conflict_free or analysis.layout.moved or _has_index(analysis):
        return False
    return any(fix.swizzle and fix.total < analysis.total for fix in analysis.fixes[:1])


def reasons(analysis: Analysis, triple: Triple, say: Words, usual_only: bool = False) -> list[tuple[str, str]]:
    """Each number beside the recipe's: why it follows from the tile, or how it departs.

    With `usual_only` there are none if any departs, since the recipe then explains nothing.
    """
    if analysis.tile.strides:  # the recipe speaks of stored rows
        return []
    tile, rules = analysis.tile, [each.access.rule for each in analysis.accesses]
    widest, broadest = max(rule.width for rule in rules), max(rules, key=lambda rule: rule.banks)
    # All of these count elements.
    unit, need = 1 << triple.base, tile.dtype.fitting(max(widest, broadest.word))
    line, every = tile.dtype.fitting(broadest.line), 1 << triple.y_low
    facts = triple._asdict() | {
        **{"banks": broadest.banks, "word": broadest.word, "line": broadest.line, "widest": widest},
        **{
            "need": need,
            "unit": unit,
            "unit_bytes": f"{unit * tile.dtype.bits / 8:g}",
            "units": max(line // unit, 1),
        },
        **{"choices": 1 << triple.bits, "pitch": tile.pitch, "row_units": tile.pitch >> triple.base},
        **{"lines": line // tile.pitch, "every": every},
    }
    base = "other" if unit != need else "word" if widest < broadest.word else "vector"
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
    return [(f"{key} = {facts[key]}", say(f"why.{key}-{kind}", **facts)) for key, kind in chosen.items()]
