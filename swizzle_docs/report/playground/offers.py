"""The playground's cards: each layout that the solver found, and what taking it would change."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from ...analysis.merging import mergeable_runs, splits_run
from ...analysis.solver import Fix, Solver
from ...analysis.tile import TileAnalysis, keys_for_fix, solver_for
from ...data.words import Translator
from ...formats.examples.example import Example, read_example
from ...formats.swizzles import tma
from ...model import InputErrors, Triple
from ...model.basics import ProgressCallback
from ..code.expressions import c_expression
from ..fixes import impossibility
from ..text import access_name
from .lowering import Json, lower_swizzle, lower_tile
from .reading import Draft, editable_keys, form_keys, read_draft

_FIXABLE_KEYS = ("swizzle", "layout", "padding")  # a fix replaces these, and so mends any error in them

_latest_solver: dict[str, Solver] = {}


def offer_fixes(given: Mapping[str, Any], translate: Translator, progress: ProgressCallback | None) -> Json:
    """Makes a card of each layout that the solver found, and says what to show if none is worth offering.

    A layout that is no better than the present one still gets a card, with null `effects`, which the page hides.
    The cards therefore keep their places while a slider moves.
    """
    draft = read_draft(given, progress)
    example = draft.example
    if example is None or not _is_fixable(draft):
        return {"fixes": [], "otherwise": ""}
    if draft.analysis and draft.analysis.readings:
        return {"fixes": [], "otherwise": ""}
    try:
        solver = _solver(example, progress)
        candidates = _candidates(example, solver)
    except InputErrors:  # such as strides that send two elements to one offset, which no swizzle mends
        return {"fixes": [], "otherwise": ""}
    cards = [_card(fix, example, draft.analysis, solver, translate) for fix in candidates]
    return {"fixes": cards, "otherwise": _why_none(draft.analysis, solver, translate)}


def _is_fixable(draft: Draft) -> bool:
    errors = [located.error for located in draft.errors]
    return all(error.path and error.params.get("blame", error.path[0]) in _FIXABLE_KEYS for error in errors)


def _solver(example: Example, progress: ProgressCallback | None) -> Solver:
    """The search does not depend on the present swizzle, so one serves while a slider moves."""
    keys = example.to_data()
    cache_key = json.dumps([repr(example.tile), keys.get("gpu"), keys.get("let"), example.pinned_accesses()])
    if cache_key not in _latest_solver:
        _latest_solver.clear()
        _latest_solver[cache_key] = solver_for(example, progress)
    return _latest_solver[cache_key]


def _is_in_tma_mode(example: Example) -> bool:
    return isinstance(example.swizzle, tma.TmaMode)


def _candidates(example: Example, solver: Solver) -> list[Fix]:
    """The solver's list. Where the present swizzle is a TMA mode, the best mode leads, and padding is left out."""
    if not _is_in_tma_mode(example):
        return solver.fixes
    if solver.needs_tma:  # an access is `op: tma`, so the solver has tried nothing but TMA's layouts
        return solver.fixes
    swizzles = [fix for fix in solver.fixes if fix.kind in ("triple", "xor") and not _tma_mode(fix, solver)]
    return [*filter(None, [solver.tma_fix()]), *swizzles]


def _tma_mode(fix: Fix, solver: Solver) -> str:
    """Names the mode in which TMA writes this layout, such as "TMA 128B". Empty if there is none."""
    if not fix.swizzle_key and fix.kind != "tma":  # TMA can write most plain tiles, so that is not worth a label
        return ""
    constant = tma.spell(fix.layout, fix.stated, solver.gpu).value or ""
    return constant.replace("CU_TENSOR_MAP_SWIZZLE_", "TMA ").removesuffix(" NONE")


def _card(fix: Fix, example: Example, present: TileAnalysis | None, solver: Solver, translate: Translator) -> Json:
    """`present` is None where the example's own layout is illegal, and then any fix is better."""
    is_offered = present is None or present.is_improved_by(fix)
    effects = [*_gains(fix, present, translate), *_side_effects(fix, example, present, solver, translate)]
    return {
        "name": _name(fix, translate),
        "formula": c_expression(fix.layout),
        "effects": " · ".join(effects) if is_offered else None,
        "isConflictFree": fix.conflict_free,
        "keys": form_keys(read_example(editable_keys(example) | keys_for_fix(example, solver, fix))),
        "tile": lower_tile(fix.layout.tile),
        "swizzle": lower_swizzle(fix.stated, fix.layout),
    }


def _name(fix: Fix, translate: Translator) -> str:
    if fix.kind in ("xor", "mixed") or (fix.kind == "tma" and not fix.swizzle_key):
        return translate(f"fix.{fix.kind}")
    if isinstance(fix.swizzle_key, str):
        return fix.swizzle_key
    if fix.swizzle_key:
        return str(Triple(**fix.swizzle_key)).replace(" ", "\N{NO-BREAK SPACE}")
    padding = fix.layout.tile.padding
    return translate("offer.pad", padding=padding) if padding else translate("offer.plain")


def _gains(fix: Fix, present: TileAnalysis | None, translate: Translator) -> Iterator[str]:
    """The verdict, the wavefronts and the memory."""
    if fix.total:  # a tile that only TMA touches has no count
        yield translate("text.free") if fix.conflict_free else translate("offer.still", way=fix.way)
        yield translate("offer.gain", total=fix.total, before=present.total if present else None)
    if present is None:
        yield translate("offer.memory-in-all", bytes=fix.layout.bytes)
    elif fix.layout.bytes == present.occupied_bytes:
        yield translate("offer.memory-same")
    else:
        growth = fix.layout.bytes - present.occupied_bytes
        yield translate("offer.memory-more" if growth > 0 else "offer.memory-less", bytes=abs(growth))


def _side_effects(
    fix: Fix, example: Example, present: TileAnalysis | None, solver: Solver, translate: Translator
) -> Iterator[str]:
    tile = fix.layout.tile
    present_tile = present.tile if present else example.tile
    if tile.panel != present_tile.panel and tile.panel < tile.inner:
        yield translate("offer.panels", panel=tile.panel)
    if fix.kind in ("padding", "tma") and not fix.swizzle_key and (example.swizzle or example.keys.get("swizzle")):
        yield translate("offer.drops-swizzle")
    if example.tile.padding and fix.swizzle_key and not tile.padding:
        yield translate("offer.drops-padding")
    if any(
        splits_run(fix.layout, run, solver.accesses) for run in mergeable_runs(tile, solver.gpu, solver.accesses)
    ):
        yield translate("offer.splits")
    if mode := _tma_mode(fix, solver):
        yield translate("offer.tma-mode", mode=mode.removeprefix("TMA").strip())
    elif _is_in_tma_mode(example):
        yield translate("offer.not-tma")
    if present:
        for result, cost in zip(present.accesses, fix.costs, strict=True):
            if cost.total > result.cost.total:
                yield translate("offer.slower", name=access_name(result.access, translate))


def _why_none(present: TileAnalysis | None, solver: Solver, translate: Translator) -> str:
    """What to say if no card is offered."""
    if present is None:
        return ""
    if present.conflict_free:
        return translate("offer.no-need")
    return impossibility(solver, translate) or translate("offer.no-fix")
