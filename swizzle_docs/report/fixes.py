"""The solver's list, and what is known beyond it."""

from ..analysis.solver import Fix, Solver
from ..analysis.tile import TileAnalysis
from ..data.words import Translator
from ..formats.examples.writing import flow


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


def written(analysis: TileAnalysis, fix: Fix) -> list[str]:
    """As lines of YAML, without those that would change nothing."""
    keys = analysis.keys_of(fix)
    idle = keys["swizzle"] == "none" and "swizzle" not in analysis.keys and len(keys) > 1
    return [f"{key}: {flow(value)}" for key, value in keys.items() if not (idle and key == "swizzle")]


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
    if not solver.floor:
        return translate("fix.proved-tma" if solver.needs_tma else "fix.not-found")
    costs = best.costs if best else [each.cost for each in analysis.accesses]
    least = translate("fix.least", total=sum(each.total for each in costs)) if solver.is_unbeatable(costs) else ""
    return translate.join([impossibility(solver, translate), least])


def impossibility(solver: Solver, translate: Translator) -> str:
    """Why no layout at all is conflict-free. Empty where that is not proved."""
    floor = solver.floor
    if floor is None:
        return ""
    params = floor._asdict() | {"narrow": floor.narrow + 1, "wide": floor.wide + 1}
    return translate("fix.proved", **params, width=solver.accesses[floor.wide].access.rule.width)
