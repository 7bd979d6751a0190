"""What an example shows, and why its three numbers are what they are."""

from ..analysis import Analysis
from ..data.words import Words
from ..engine import Triple
from . import text


def verdict(analysis: Analysis, say: Words, brief: bool = False) -> str:
    each = analysis.accesses[analysis.focus]
    at = each.shown
    count = int(each.cost.each[at])
    plain = int(each.plain.each[at]) if each.plain else count
    if not analysis.conflict_free:
        story = "conflict" if plain == count else "better" if plain > count else "worse"
    elif plain > count:
        story = "cured"
    else:
        story = "needless" if analysis.changed and all(other.plain for other in analysis.accesses) else "free"
    if not analysis.layout.moved:
        cure = say("verdict.by-padding", padding=analysis.tile.padding)
    elif triple := analysis.elements.value:
        cure = say("verdict.by-triple", triple=text.triple_text(triple, say))
    else:
        cure = say("verdict.by-rule")
    return say(
        f"{'card' if brief else 'verdict'}.{story}",
        tile=analysis.tile.name,
        name=text.access_name(each.access, say),
        cure=cure,
        count=count,
        plain=plain,
        ideal=int(each.cost.each_ideal[at]),
        way=int(each.cost.depths[at].max()),
    )


def reasons(analysis: Analysis, triple: Triple, say: Words) -> list[tuple[str, str]]:
    """Each number beside the recipe's: why it follows from the tile, or how it departs."""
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
    chosen = {"base": base, "bits": bits, "shift": shift}
    return [(f"{key} = {facts[key]}", say(f"why.{key}-{kind}", **facts)) for key, kind in chosen.items()]
