"""The solver's list, and what is known beyond it."""

import json
import re

from ..analysis.solver import Fix
from ..analysis.tile import TileAnalysis
from ..data.words import Translator


def name(fix: Fix, translate: Translator) -> str:
    return translate("fix.plain" if fix.kind == "triple" and not fix.swizzle else f"fix.{fix.kind}")


def _verdict(fix: Fix, translate: Translator) -> str:
    return (
        translate("text.free")
        if fix.conflict_free
        else translate("play.still", way=max(each.way for each in fix.costs))
    )


def result(fix: Fix, translate: Translator) -> str:
    return translate("fix.result", total=fix.total, verdict=_verdict(fix, translate))


def summary(fix: Fix, translate: Translator) -> str:
    memory = (
        translate("play.memory-more", bytes=fix.extra_bytes) if fix.extra_bytes else translate("play.memory-same")
    )
    return translate(
        "fix.summary", name=name(fix, translate), total=fix.total, verdict=_verdict(fix, translate), memory=memory
    )


def _flow(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_flow(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    is_word = isinstance(value, str) and re.fullmatch(r"(?!null$)[a-z][\w.-]*", value, re.IGNORECASE)
    return str(value) if is_word else json.dumps(value, ensure_ascii=False)


def written(analysis: TileAnalysis, fix: Fix) -> list[str]:
    """As lines of YAML, without those that would change nothing."""
    keys = analysis.keys_of(fix)
    idle = keys["swizzle"] == "none" and "swizzle" not in analysis.keys and len(keys) > 1
    return [f"{key}: {_flow(value)}" for key, value in keys.items() if not (idle and key == "swizzle")]


def is_restored(analysis: TileAnalysis, fix: Fix) -> bool:
    """Whether it is a triple, or none, on other panels or strides than the tile's own."""
    return fix.kind == "triple" and fix.layout.tile != analysis.solver.unpadded


def lead(analysis: TileAnalysis, translate: Translator) -> str:
    which = translate("fix.usable") if analysis.tma_obstacle else translate("fix.better", total=analysis.total)
    return translate.join([which, translate("fix.how")])


def outlook(analysis: TileAnalysis, translate: Translator) -> str:
    """Whether the conflicts can go. It says that no layout exists only where that is proved."""
    if analysis.conflict_free and not analysis.tma_obstacle:
        return ""
    solver, best = analysis.solver, next(iter(analysis.fixes), None)
    if best and best.conflict_free:
        said = solver.needs_tma or solver.suggestion.conflict_free or best.kind == "padding"
        return (
            ""
            if said
            else translate(
                "fix.restored" if is_restored(analysis, best) else "fix.beyond", name=name(best, translate)
            )
        )
    if solver.needs_tma and not solver.fixes:
        return translate("fix.no-box")
    if not (floor := solver.floor):
        return translate("fix.proved-tma" if solver.needs_tma else "fix.not-found")
    params = floor._asdict() | {"narrow": floor.narrow + 1, "wide": floor.wide + 1}
    costs = best.costs if best else [each.cost for each in analysis.accesses]
    least = translate("fix.least", total=sum(each.total for each in costs)) if solver.is_unbeatable(costs) else ""
    return translate.join(
        [translate("fix.proved", **params, width=analysis.accesses[floor.wide].access.rule.width), least]
    )
