"""An example with all its text turned into numbers, which is what the browser's fast path takes.

web/fast/types.js describes each field.
"""

from typing import Any

from ...analysis.tile import TileAnalysis
from ...data.words import Translator
from ...formats.swizzles.cute import CuteSwizzle
from ...formats.swizzles.spelling import StatedSwizzle
from ...model import Access, BankRule, Expr, Hardware, Layout, Remap, Tile
from ...model.expression import fold
from ..text import access_name, title

Json = dict[str, Any]


def lower_example(analysis: TileAnalysis, translate: Translator) -> Json:
    return {
        "title": title(analysis, translate),
        "gpu": lower_gpu(analysis.gpu, translate),
        "tile": lower_tile(analysis.tile),
        "swizzle": lower_swizzle(analysis.stated_swizzle, analysis.layout),
        "plainPadding": analysis.plain_layout.tile.padding,
        "accesses": [_lower_access(result.access, translate) for result in analysis.accesses],
    }


def lower_gpu(gpu: Hardware, translate: Translator) -> Json:
    return {
        "label": translate.select(gpu.label),
        "isa": gpu.isa,
        "lanes": gpu.lanes,
        "banks": gpu.banks,
        "bankBytes": gpu.bank_bytes,
        "bankRowBytes": gpu.bank_row_bytes,
    }


def lower_rules(gpu: Hardware) -> Json:
    """Each of the GPU's rules, under a key such as "load 16"."""
    return {f"{kind} {width}": _lower_rule(rule) for (kind, width), rule in gpu.rules.items()}


def lower_tile(tile: Tile) -> Json:
    return {
        "dtype": tile.dtype.name,
        "elementBytes": tile.dtype.bits / 8,
        "rows": tile.rows,
        "cols": tile.cols,
        "major": tile.major.value,
        "panel": tile.panel,
        "padding": tile.padding,
        "start": tile.start,
        "strides": tile.strides,
    }


def lower_swizzle(stated: StatedSwizzle | None, layout: Layout) -> Json | None:
    """A triple stays a triple, since the bit diagram draws its fields."""
    if isinstance(stated, CuteSwizzle):
        return {"kind": "triple", "triple": stated.triple._asdict(), "onBytes": stated.on_bytes}
    swizzle = layout.swizzle
    if swizzle is None:
        return None
    if isinstance(swizzle, Remap):
        formula = _postfix(swizzle.expr)
        return {"kind": "formula", "target": swizzle.target, "formula": formula, "onBytes": swizzle.on_bytes}
    return {"kind": "bases", "bases": swizzle.bases, "onBytes": swizzle.on_bytes}


def _lower_rule(rule: BankRule) -> Json:
    return {
        "width": rule.width,
        "banks": rule.banks,
        "bankBytes": rule.bank_bytes,
        "bankRowBytes": rule.bank_row_bytes,
        "unitBytes": rule.unit_bytes,
        "phaseOfLane": rule.phase_of_lane.tolist(),
        "mergesPhases": rule.merges_phases,
    }


def _lower_access(access: Access, translate: Translator) -> Json:
    formulas = {
        key if key in ("row", "col") else "offset": _postfix(expr) for key, expr in access.formulas.items()
    }
    if access.guard is not None:
        formulas["when"] = _postfix(access.guard)
    return {
        "name": access_name(access, translate),
        "isCounted": access.op.is_counted,
        "rule": _lower_rule(access.rule),
        "vector": access.vector,
        "addressLanes": access.op.address_lanes or len(access.rule.phase_of_lane),
        "threads": access.threads,
        "warps": access.warps,
        "steps": access.steps,
        "loops": [
            {"name": name, "start": loop.start, "step": loop.step, "count": len(loop)}
            for name, loop in access.loops.items()
        ],
        "formulas": formulas,
        "writtenFor": _lower_written_for(access),
    }


def _lower_written_for(access: Access) -> Json | None:
    layout = access.written_for
    if layout is None:
        return None
    return {"tile": lower_tile(layout.tile), "swizzle": lower_swizzle(None, layout), "onBytes": access.on_bytes}


def _postfix(expr: Expr) -> list[object]:
    """`lane * 2` is ["lane", 2, ["*", 2]]: an operator follows its operands, with their count.

    A flat list, since a formula can nest deeper than a JSON encoder may recurse.
    """

    def operation(sign: str, operands: list[list[object]]) -> list[object]:
        return [*(item for operand in operands for item in operand), [sign, len(operands)]]

    return fold(expr, lambda leaf: [leaf], operation)
