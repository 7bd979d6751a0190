"""Single computed values, for the middle of a sentence."""

from collections.abc import Callable

from ...formats.examples.files import ExampleError
from ...formats.swizzles.cute import Cute
from ...model import InputError, Triple
from ...report import text
from ...report.code.expressions import c_expression
from .. import html
from .request import Request


def _some(value: object, request: Request) -> object:
    return request.translate("text.none") if value is None else value


def _triple(request: Request) -> Triple:
    if (triple := request.analysis.element_triple.value) is None:
        raise InputError("no-bits", request.thing)
    return triple


def _offset(request: Request) -> int:
    return int(request.analysis.layout.offsets[request.index])


def _position(request: Request) -> str:
    tile = request.analysis.tile
    place = divmod(_offset(request), tile.pitch)
    return str(place if tile.major == "row" else place[::-1])


def spelled(request: Request, notation: str) -> object:
    shown = text.spelling_text(request.analysis, notation, request.translate)
    return shown if request.analysis.spellings[notation].why_not else html.part("mono", shown)


def _named(triple: Triple, request: Request) -> str:
    return html.unbroken(text.triple_text(triple, request.translate))


def _best(request: Request) -> object:
    triple = request.analysis.suggestion.triple
    return _named(triple, request) if triple else request.translate("text.none")


def _error(request: Request) -> str:
    """The message that a deliberately wrong variation gets."""
    try:
        _ = request.analysis
    except ExampleError as failure:
        error = failure.faults[0].error
        return request.translate(f"error.{error.code}", **error.params)
    raise InputError("no-error", request.thing)


def link(request: Request) -> str:
    return html.part("anchor", html.link(request.file.page), request.file.title(request.translate))


NUMBERS: dict[str, Callable[[Request], object]] = {
    "wavefronts": lambda r: r.result.cost.wavefronts,
    "ideal": lambda r: r.result.cost.ideal,
    "plain": lambda r: _some(r.result.plain and r.result.plain.wavefronts, r),
    "way": lambda r: r.result.cost.way,
    "instructions": lambda r: len(r.result.lanes),
    "total": lambda r: r.result.cost.total,
    **dict.fromkeys(("conflicts", "excess"), lambda r: r.result.cost.conflicts),
    "mean": lambda r: f"{r.result.cost.instruction_wavefronts.mean():.3g}",
    "gpu": lambda r: r.translate.select(r.gpu.label),
    "tile": lambda r: html.part("mono", r.analysis.tile.name),
    "elements": lambda r: r.analysis.tile.count,
    "bytes": lambda r: r.analysis.layout.bytes,
    "extra-bytes": lambda r: r.analysis.extra_bytes,
    "moved": lambda r: r.analysis.layout.moved_count,
    "crossing": lambda r: len(r.analysis.layout.row_crossers),
    "bits": lambda r: _triple(r).bits,
    "base": lambda r: _triple(r).base,
    "shift": lambda r: _triple(r).shift,
    "used-bits": lambda r: Cute(_triple(r)).used_bits(r.analysis.layout),
    "triple": lambda r: _named(_triple(r), r),
    "cute": lambda r: spelled(r, "elements"),
    "cute-bytes": lambda r: spelled(r, "bytes"),
    "tma": lambda r: spelled(r, "tma"),
    "triton": lambda r: spelled(r, "triton"),
    "expression": lambda r: html.part("mono", c_expression(r.analysis.layout)),
    "stored": lambda r: r.analysis.tile.stored(r.index),
    "offset": _offset,
    "position": _position,
    "address": lambda r: r.analysis.tile.address(_offset(r)),
    "bank": lambda r: r.analysis.gpu.bank(r.analysis.tile.address(_offset(r))),
    "best": _best,
    "best-padding": lambda r: _some(r.analysis.suggestion.padding, r),
    "best-padding-bytes": lambda r: _some(r.analysis.suggestion.padding_bytes, r),
    "error": _error,
}
