"""An example's tables."""

from collections.abc import Callable

from ...formats.swizzles.cute import printed_layout
from ...model.cost import schedule
from ...report import fixes, text
from ...report.cause import banks_text
from ...report.code.expressions import c_expression
from ...report.record import counts
from .. import html
from .numbers import spelled
from .request import Request


def head(request: Request, keys: str) -> list[str]:
    return [request.translate(f"table.{key}") for key in keys.split()]


def _parameters(request: Request) -> str:
    translate, analysis = request.translate, request.analysis
    tile, triple = analysis.tile, analysis.element_triple.value
    kind = "int4" if tile.dtype.name in ("int4", "uint4") else "packed" if tile.dtype.bits < 8 else "size"
    rows: dict[str, object] = {
        "gpu": translate.select(analysis.gpu.label),
        "type": translate(f"table.type-{kind}", name=tile.dtype.name, size=tile.dtype.bytes(1)),
        "shape": translate(f"table.shape-{tile.major}", rows=tile.rows, cols=tile.cols),
        "panel": tile.panel != tile.inner and tile.panel,
        "padding": tile.padding,
        "strides": tile.strides and html.part("mono", printed_layout(tile)),
        "start": tile.start,
        "storage": translate("table.in-bytes", bytes=analysis.layout.bytes),
        "swizzle": triple and triple.bits and text.triple_text(triple, translate),
    }
    body = [(translate(f"table.{key}"), value) for key, value in rows.items() if value]
    return html.part("table", head(request, "parameter value"), body)


def _spellings(request: Request) -> str:
    rows = [(request.translate(f"spelling.{name}"), spelled(request, name)) for name in request.analysis.spellings]
    rows.append((request.translate("spelling.c"), html.part("mono", c_expression(request.analysis.layout))))
    return html.part("table", head(request, "notation spelling"), rows)


def _accesses(request: Request) -> str:
    translate, analysis = request.translate, request.analysis
    # Where the layout is the plain one, the second of these columns takes the place of the first.
    rows = [
        {
            translate("table.access"): text.access_name(each.access, translate),
            translate("layout.plain"): shown["plain"],
            text.layout_name(analysis.layout, translate): shown["wavefronts"],
            translate("table.ideal"): shown["ideal"],
            translate("table.verdict"): html.part(
                "judged", text.access_verdict(each.cost, translate), each.cost.conflict_free
            ),
            **{translate(f"table.{key}"): shown[key] for key in ("instructions", "total", "conflicts")},
        }
        for each in analysis.accesses
        for shown in [{key: "–" if count is None else count for key, count in counts(each).items()}]
    ]
    dash = "" if all(each.plain for each in analysis.accesses) else translate("table.no-plain")
    caption = translate.join([translate("table.accesses-caption"), dash, text.grounds(analysis, translate)])
    return html.part("table", rows[0], [row.values() for row in rows], caption)


def _fixes(request: Request) -> str:
    translate, analysis = request.translate, request.analysis
    if not analysis.fixes:
        return html.part("prose", fixes.outlook(analysis, translate) or translate("fix.none"), [])
    rows = [
        [
            html.part(
                "anchor",
                html.link_to(analysis.example.to_data() | analysis.keys_of(fix)),
                fixes.name(fix, translate),
            ),
            html.part("judged", fixes.result(fix, translate), fix.conflict_free),
            fix.extra_bytes,
            html.part("stacked", [html.part("mono", line) for line in fixes.written(analysis, fix)]),
        ]
        for fix in analysis.fixes
    ]
    caption = translate.join(
        [fixes.lead(analysis, translate), translate("fix.links"), text.predicted_for(analysis, translate)]
    )
    return html.part("table", head(request, "fix total extra keys"), rows, caption)


def _lanes(request: Request) -> str:
    translate, analysis, number = request.translate, request.analysis, request.ask.number
    result = analysis.accesses[number]
    layouts = (
        [analysis.plain, analysis.layout] if analysis.differs_from_plain and result.plain else [analysis.layout]
    )
    columns, rule = head(request, "lane element"), result.access.rule
    for layout in layouts:
        columns += [
            translate(f"table.{key}-under", name=text.layout_name(layout, translate)) for key in ("offset", "bank")
        ]
    rows = []
    for lane_accesses in zip(
        *(sorted(schedule(layout, result, result.representative).lane_accesses) for layout in layouts), strict=True
    ):
        row: list[object] = [lane_accesses[0].lane, analysis.tile.element_name(lane_accesses[0].element)]
        for layout, turn in zip(layouts, lane_accesses, strict=True):
            row += [layout.offsets[turn.element], banks_text(turn.bank, rule.unit_bytes // rule.bank_bytes)]
        rows.append(row)
    summary = translate(
        "table.lanes-summary", name=text.access_name(result.access, translate), instruction=result.representative
    )
    return html.part("table", columns, rows, text.predicted_for(analysis, translate), folded=summary)


TABLES: dict[str, Callable[[Request], str]] = {
    "table:parameters": _parameters,
    "table:spellings": _spellings,
    "table:accesses": _accesses,
    "table:fixes": _fixes,
    "table:lanes": _lanes,
}
