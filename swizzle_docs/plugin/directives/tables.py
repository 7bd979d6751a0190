"""An example's tables."""

from collections.abc import Callable

from ...engine.cost import schedule
from ...export.expressions import c_expression
from ...notation.cute import printed_layout
from ...report import fixes, text
from ...report.cause import banks_text
from ...report.record import counts
from .. import html
from .numbers import spelled
from .request import Request


def head(request: Request, keys: str) -> list[str]:
    return [request.say(f"table.{key}") for key in keys.split()]


def _parameters(request: Request) -> str:
    say, analysis = request.say, request.analysis
    tile, triple = analysis.tile, analysis.elements.value
    kind = "int4" if tile.dtype.name in ("int4", "uint4") else "packed" if tile.dtype.bits < 8 else "size"
    rows: dict[str, object] = {
        "gpu": say.translated(analysis.gpu.label),
        "type": say(f"table.type-{kind}", name=tile.dtype.name, size=tile.dtype.bytes(1)),
        "shape": say(f"table.shape-{tile.major}", rows=tile.rows, cols=tile.cols),
        "panel": tile.panel != tile.inner and tile.panel,
        "padding": tile.padding,
        "strides": tile.strides and html.part("mono", printed_layout(tile)),
        "start": tile.start,
        "storage": say("table.in-bytes", bytes=analysis.layout.bytes),
        "swizzle": triple and triple.bits and text.triple_text(triple, say),
    }
    body = [(say(f"table.{key}"), value) for key, value in rows.items() if value]
    return html.part("table", head(request, "parameter value"), body)


def _spellings(request: Request) -> str:
    rows = [(request.say(f"spelling.{name}"), spelled(request, name)) for name in request.analysis.spellings]
    rows.append((request.say("spelling.c"), html.part("mono", c_expression(request.analysis.layout))))
    return html.part("table", head(request, "notation spelling"), rows)


def _accesses(request: Request) -> str:
    say, analysis = request.say, request.analysis
    # Where the layout is the plain one, the second of these columns takes the place of the first.
    rows = [
        {
            say("table.access"): text.access_name(each.access, say),
            say("layout.plain"): shown["plain"],
            text.layout_name(analysis.layout, say): shown["wavefronts"],
            say("table.ideal"): shown["ideal"],
            say("table.verdict"): html.part(
                "judged", text.access_verdict(each.cost, say), each.cost.conflict_free
            ),
            **{say(f"table.{key}"): shown[key] for key in ("instructions", "total", "conflicts")},
        }
        for each in analysis.accesses
        for shown in [{key: "–" if count is None else count for key, count in counts(each).items()}]
    ]
    dash = "" if all(each.plain for each in analysis.accesses) else say("table.no-plain")
    caption = say.join([say("table.accesses-caption"), dash, text.grounds(analysis, say)])
    return html.part("table", rows[0], [row.values() for row in rows], caption)


def _fixes(request: Request) -> str:
    say, analysis = request.say, request.analysis
    if not analysis.fixes:
        return html.part("prose", fixes.outlook(analysis, say) or say("fix.none"), [])
    rows = [
        [
            html.part(
                "anchor", html.link_to(analysis.example.to_data() | analysis.keys_of(fix)), fixes.name(fix, say)
            ),
            html.part("judged", fixes.result(fix, say), fix.conflict_free),
            fix.extra_bytes,
            html.part("stacked", [html.part("mono", line) for line in fixes.written(analysis, fix)]),
        ]
        for fix in analysis.fixes
    ]
    caption = say.join([fixes.lead(analysis, say), say("fix.links"), text.predicted_for(analysis, say)])
    return html.part("table", head(request, "fix total extra keys"), rows, caption)


def _lanes(request: Request) -> str:
    say, analysis, number = request.say, request.analysis, request.ask.number
    result = analysis.accesses[number]
    layouts = [analysis.plain, analysis.layout] if analysis.changed and result.plain else [analysis.layout]
    columns, rule = head(request, "lane element"), result.access.rule
    for layout in layouts:
        columns += [say(f"table.{key}-under", name=text.layout_name(layout, say)) for key in ("offset", "bank")]
    rows = []
    for turns in zip(*(sorted(schedule(layout, result, result.shown).turns) for layout in layouts), strict=True):
        row: list[object] = [turns[0].lane, analysis.tile.element(turns[0].element)]
        for layout, turn in zip(layouts, turns, strict=True):
            row += [layout.offsets[turn.element], banks_text(turn.bank, rule.unit // rule.word)]
        rows.append(row)
    summary = say("table.lanes-summary", name=text.access_name(result.access, say), instruction=result.shown)
    return html.part("table", columns, rows, text.predicted_for(analysis, say), folded=summary)


TABLES: dict[str, Callable[[Request], str]] = {
    "table:parameters": _parameters,
    "table:spellings": _spellings,
    "table:accesses": _accesses,
    "table:fixes": _fixes,
    "table:lanes": _lanes,
}
