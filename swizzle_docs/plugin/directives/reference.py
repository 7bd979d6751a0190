"""The model's own tables, which need no example."""

from collections.abc import Callable
from itertools import groupby

import numpy as np

from ...analysis import load
from ...data import LIMITS, published_cases, table
from ...formats import gpus
from ...formats.names import BITS, dtype, operation
from ...formats.swizzles import tma
from ...model import IDLE, Triple
from ...model.cost import count
from ...report.text import runs
from .. import html
from .request import Request
from .tables import head


def _short(triple: Triple) -> str:
    return html.part("mono", str(triple).removeprefix("Swizzle"))


def _published(request: Request) -> str:
    translate, rows, agreed = request.translate, [], 0
    for case in published_cases():
        lanes = np.array([[IDLE if address is None else address for address in case["addresses"]]])
        predicted = count(lanes, gpus.hardware().rules[operation(case["op"]).kind, case["bytes"]]).wavefronts
        source, agreed = case["source"], agreed + (predicted == case["wavefronts"])
        counts = case["wavefronts"], html.part("judged", predicted, predicted == case["wavefronts"])
        evidence = source["gpu"] or translate("table.unstated"), translate(f"table.evidence-{source['evidence']}")
        link = html.part("anchor", source["url"], case["id"])
        rows.append((link, *counts, f"{case['op']}, {case['bytes']} B", *evidence))
    caption = translate("table.published-caption", agreed=agreed, count=len(rows))
    return html.part(
        "table", head(request, "case published prediction instruction gpu evidence"), rows, caption, dense=True
    )


def _cheatsheet(request: Request) -> str:
    """The solver's answers for 64 rows. `vector=1` asks for scalar accesses in place of tensor-core ones."""
    translate, rows, scalar = request.translate, [], request.whole("vector", 1, 1)
    types = [dtype(name) for name in ("int8", "half", "float", "double")[: 4 if scalar else 3]]
    for width in (32, 64, 128, 256, 512):
        row: list[object] = [translate("table.in-bytes", bytes=width)]
        for kind in types:
            store = {"pattern": "row", "op": "store", "vector": 1 if scalar else kind.fitting(16)}
            accesses = [store, {"pattern": "column"} if scalar else {"op": "ldmatrix.x4"}]
            tile = {"gpu": request.gpu.key, "dtype": kind.name, "shape": [64, kind.fitting(width)]}
            found = load.from_data(tile | {"accesses": accesses}).suggestion
            shown = _short(found.triple) if found.triple else translate("text.none")
            row.append(shown if found.conflict_free else shown + f" ({translate('text.conflicts')})")
        rows.append(row)
    caption = translate("table.cheatsheet-caption", gpu=request.gpu.label)
    return html.part(
        "table", [translate("table.row-width"), *(each.name for each in types)], rows, caption, dense=True
    )


def _rules(request: Request) -> str:
    translate, gpu, rows = request.translate, request.gpu, []
    for (kind, width), rule in sorted(gpu.rules.items()):
        if kind in ("load", "store") and width >= gpu.bank_bytes:
            groups = [
                runs(np.flatnonzero(rule.phase_of_lane == n).tolist()) for n in range(rule.phase_of_lane.max() + 1)
            ]
            shown = html.part("stacked", groups[:2])
            doubted = any("when" not in doubt for doubt in gpu.caveats_about(kind, width))
            name = translate("access.wide", name=translate(f"op.{kind}"), width=width) + ("*" if doubted else "")
            rows.append((html.part("stacked", [name]), rule.banks, len(groups), shown))
    caption = translate("table.rules-caption", gpu=gpu.label)
    return html.part("table", head(request, "instruction banks phases groups"), rows, caption)


def _tma(request: Request) -> str:
    rows = []
    for name, mode in tma.MODES.items():
        triples = [_short(mode.triple.rebased(-scale)) for scale in range(3)]
        rows.append([html.part("mono", name), *triples, mode.span, 1 << mode.triple.reach])
    columns = head(request, "mode on-bytes on-half on-float span period")
    return html.part("table", columns, rows, request.translate("table.tma-caption"), dense=True)


def _types(request: Request) -> str:
    rows = [(f"{bits / 8:g}", ", ".join(names)) for bits, names in groupby(BITS, BITS.__getitem__)]
    return html.part("table", head(request, "size names"), rows)


def _limits(request: Request) -> str:
    limits = LIMITS | {f"kernel-{key}": limit for key, limit in table("kernel")["limits"].items()}
    rows = [(request.translate(f"limit.{key}"), f"{limit:,}") for key, limit in limits.items()]
    return html.part("table", head(request, "limit value"), rows)


REFERENCE: dict[str, Callable[[Request], str]] = {
    "table:published": _published,
    "table:cheatsheet": _cheatsheet,
    "table:rules": _rules,
    "table:tma": _tma,
    "table:types": _types,
    "table:limits": _limits,
}
