"""Exercises. The question and its folded answer are written here; web/figures/judge.js judges an attempt."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from ...analysis import load
from ...analysis.tile import AccessResult, TileAnalysis
from ...data.words import Translator
from ...figures.bits import drawn_swizzle
from ...figures.queue import representative_schedule
from ...model import InputError
from ...model.schedule import schedule_instruction
from ...report import story, text
from ...report.cause import cause_text
from ...report.playground.lowering import lower_example
from .. import html
from .directive import OF_ACCESS, OF_LAYOUT, OF_SOLVER, Directive
from .live import TRIPLE_FIELDS
from .questions import access_text, remarks, tile_text
from .request import Request
from .variation import unswizzled, variable_keys


class ExerciseKind(StrEnum):
    """What an exercise asks for. The directive, the catalogues and judge.js have the same names."""

    BANK = "bank"
    WAVEFRONTS = "wavefronts"
    CONFLICTS = "conflicts"
    PADDING = "padding"
    SWIZZLE = "swizzle"


class _Exercise(NamedTuple):
    kind: ExerciseKind
    analysis: TileAnalysis  # of the tile that the reader is given
    question_params: Mapping[str, object]
    answer: Sequence[str]  # its sentences
    judging: Mapping[str, object]  # what the script needs besides the tile
    accesses: Sequence[AccessResult] = ()  # those that the question names
    reasons: Sequence[tuple[str, str]] = ()  # listed under the answer


def _exercise_html(exercise: _Exercise, translate: Translator) -> str:
    kind = exercise.kind
    analysis = exercise.analysis
    question = translate(
        f"ask.{kind}",
        setting=tile_text(analysis, translate),
        remarks=remarks(analysis, exercise.accesses, translate),
        **exercise.question_params,
    )
    if kind is ExerciseKind.SWIZZLE:
        fields = [(name, name) for name in TRIPLE_FIELDS]
    else:
        fields = [("answer", translate(f"ask.{kind}-label"))]
    answer = translate.join([*exercise.answer, text.gpu_and_caveats(analysis, translate)])

    spec = {"kind": kind, **exercise.judging}
    bank_buttons = 0
    if kind is ExerciseKind.BANK:
        bank_buttons = analysis.gpu.banks
    else:
        spec["example"] = lower_example(analysis, translate)
    folded = html.part("prose", answer, exercise.reasons)
    return html.part(
        "figures.exercise", question, fields, bank_buttons, folded, html.compact_json(spec), translate
    )


def _bank(request: Request) -> str:
    """Which bank holds this element?"""
    analysis = request.analysis
    translate = request.translate
    gpu = analysis.gpu
    tile = analysis.tile
    element = request.element
    y, x = tile.coordinates(element)
    unswizzled_offset = tile.stored(element)
    offset = int(analysis.layout.offsets[element])
    address = tile.address(offset)
    bank = gpu.bank(address)
    params = {
        "element": f"a[{x}]" if tile.rows == 1 else f"a[{y}][{x}]",
        "offset": offset,
        "address": address,
        "number": address // gpu.bank_bytes,
        "stored": unswizzled_offset,
        "banks": gpu.banks,
        "word": gpu.bank_bytes,
    }

    answer = [translate("ask.bank-is", bank=bank)]
    if offset != unswizzled_offset:
        key = "ask.bank-xor" if drawn_swizzle(analysis) else "ask.bank-moved"
        answer.append(translate(key, **params, mask=unswizzled_offset ^ offset))
    answer.append(translate("ask.bank-answer", **params, bank=bank))
    return _exercise_html(_Exercise(ExerciseKind.BANK, analysis, params, answer, {"params": params}), translate)


def _count(request: Request, kind: ExerciseKind) -> str:
    """How many wavefronts, or conflicts, does this access have?"""
    analysis = request.analysis
    translate = request.translate
    options = request.figure_options
    result = options.access_result
    cost = result.cost
    counts = translate(
        f"ask.{kind}-answer",
        count=cost.wavefronts,
        ideal=cost.ideal,
        total=cost.total,
        conflicts=cost.conflicts,
        instructions=len(result.lanes),
        least=cost.total - cost.conflicts,
    )
    exercise = _Exercise(
        kind,
        analysis,
        question_params={"name": access_text(result, translate)},
        answer=[counts, cause_text(schedule_instruction(analysis.layout, result, cost.worst), translate)],
        judging={"access": options.access_number},
        accesses=[result],
    )
    return _exercise_html(exercise, translate)


def _padding(request: Request) -> str:
    """What is the least padding that fixes the plain layout?"""
    translate = request.translate
    plain = _tile_to_fix(request)
    suggestion = plain.suggestion
    if not suggestion.padding:
        raise InputError("no-exercise", request.name)
    fixed = load.from_variation(variable_keys(plain) | {"padding": suggestion.padding})
    fixed_schedule = representative_schedule(fixed, fixed.accesses[fixed.main_access])
    exercise = _Exercise(
        ExerciseKind.PADDING,
        plain,
        question_params=_fix_question_params(plain, fixed, translate),
        answer=[
            story.verdict(fixed, translate),
            cause_text(fixed_schedule, translate),
            translate("ask.padding-answer", bytes=suggestion.padding_bytes),
        ],
        judging={"least": {"total": fixed.total, "padding": suggestion.padding}},
        accesses=plain.accesses,
    )
    return _exercise_html(exercise, translate)


def _swizzle(request: Request) -> str:
    """Which triple fixes the plain layout?"""
    translate = request.translate
    plain = _tile_to_fix(request)
    triple = plain.suggestion.triple
    if triple is None:
        raise InputError("no-exercise", request.name)
    if not plain.suggestion.conflict_free and not plain.solver.pricer.exact:
        raise InputError("unproved-exercise", request.name)
    fixed = load.from_variation(variable_keys(plain) | {"swizzle": triple._asdict()})
    exercise = _Exercise(
        ExerciseKind.SWIZZLE,
        plain,
        question_params=_fix_question_params(plain, fixed, translate),
        answer=[story.verdict(fixed, translate), translate("ask.swizzle-answer")],
        judging={"least": {"total": fixed.total, "padding": None}},
        accesses=plain.accesses,
        reasons=story.triple_reasons(fixed, triple, translate, usual_only=True),
    )
    return _exercise_html(exercise, translate)


def _tile_to_fix(request: Request) -> TileAnalysis:
    """The reader starts with no swizzle and no padding, whatever the example's own."""
    if request.analysis.solver.needs_tma:  # the page would accept layouts that TMA cannot write
        raise InputError("tma-exercise", request.name)
    return unswizzled(request.analysis, padding=0)


def _fix_question_params(plain: TileAnalysis, fixed: TileAnalysis, translate: Translator) -> dict[str, object]:
    names = translate("text.list").join(access_text(result, translate) for result in plain.accesses)
    return {"names": names, "partly": not fixed.conflict_free, "wholly": fixed.conflict_free}


EXERCISES: dict[str, Directive] = {
    "ask:bank": Directive(_bank, ("at", *OF_LAYOUT, "gpu")),
    "ask:wavefronts": Directive(lambda request: _count(request, ExerciseKind.WAVEFRONTS), OF_ACCESS),
    "ask:conflicts": Directive(lambda request: _count(request, ExerciseKind.CONFLICTS), OF_ACCESS),
    "ask:padding": Directive(_padding, OF_SOLVER),
    "ask:swizzle": Directive(_swizzle, OF_SOLVER),
}
