"""Single computed values, for the middle of a sentence."""

from collections.abc import Callable

from ...formats.examples.files import ExampleError
from ...formats.swizzles.cute import CuteSwizzle
from ...model import InputError, Triple
from ...report import text
from ...report.code.expressions import c_expression
from .. import html
from .request import Request


def example_link(request: Request) -> str:
    """A link to the example's page, under its title."""
    entry = request.required_entry
    return html.part("anchor", html.link(entry.page), entry.title(request.translate))


def spelling_in(request: Request, notation: str) -> str:
    """The swizzle as code in this notation, or in words why the notation cannot express it."""
    spelling = text.spelling_text(request.analysis, notation, request.translate)
    if request.analysis.spellings[notation].why_not:
        return spelling
    return html.part("mono", spelling)


def _or_none(request: Request, value: object) -> object:
    """The value, or the word for "none"."""
    return request.translate("text.none") if value is None else value


def _plain_wavefronts(request: Request) -> object:
    plain_cost = request.access_result.plain_cost
    return _or_none(request, plain_cost.wavefronts if plain_cost else None)


def _triple(request: Request) -> Triple:
    triple = request.analysis.element_triple.value
    if triple is None:
        raise InputError("no-bits", request.name)
    return triple


def _triple_html(request: Request, triple: Triple) -> str:
    return html.unbroken(text.triple_text(triple, request.translate))


def _best_triple(request: Request) -> object:
    triple = request.analysis.suggestion.triple
    return _triple_html(request, triple) if triple else request.translate("text.none")


def _offset(request: Request) -> int:
    return int(request.analysis.layout.offsets[request.element])


def _address(request: Request) -> int:
    return request.analysis.tile.address(_offset(request))


def _position(request: Request) -> str:
    """The row and column at which the element is stored."""
    tile = request.analysis.tile
    line, place_in_line = divmod(_offset(request), tile.pitch)
    if tile.is_row_major:
        return f"({line}, {place_in_line})"
    return f"({place_in_line}, {line})"


def _error_message(request: Request) -> str:
    """The message that a deliberately wrong variation of the example gets."""
    try:
        _ = request.analysis
    except ExampleError as failure:
        error = failure.faults[0].error
        return request.translate(f"error.{error.code}", **error.params)
    raise InputError("no-error", request.name)


NUMBERS: dict[str, Callable[[Request], object]] = {
    # Of one access.
    "wavefronts": lambda request: request.access_result.cost.wavefronts,
    "ideal": lambda request: request.access_result.cost.ideal,
    "plain": _plain_wavefronts,
    "way": lambda request: request.access_result.cost.way,
    "instructions": lambda request: len(request.access_result.lanes),
    "total": lambda request: request.access_result.cost.total,
    "conflicts": lambda request: request.access_result.cost.conflicts,
    "excess": lambda request: request.access_result.cost.conflicts,
    "mean": lambda request: f"{request.access_result.cost.instruction_wavefronts.mean():.3g}",
    # Of the tile.
    "gpu": lambda request: request.translate.select(request.gpu.label),
    "tile": lambda request: html.part("mono", request.analysis.tile.name),
    "elements": lambda request: request.analysis.tile.count,
    "bytes": lambda request: request.analysis.layout.bytes,
    "extra-bytes": lambda request: request.analysis.extra_bytes,
    "moved": lambda request: request.analysis.layout.moved_count,
    "crossing": lambda request: len(request.analysis.layout.row_crossers),
    # Of the swizzle.
    "bits": lambda request: _triple(request).bits,
    "base": lambda request: _triple(request).base,
    "shift": lambda request: _triple(request).shift,
    "used-bits": lambda request: CuteSwizzle(_triple(request)).used_bits(request.analysis.layout),
    "triple": lambda request: _triple_html(request, _triple(request)),
    "cute": lambda request: spelling_in(request, "elements"),
    "cute-bytes": lambda request: spelling_in(request, "bytes"),
    "tma": lambda request: spelling_in(request, "tma"),
    "triton": lambda request: spelling_in(request, "triton"),
    "expression": lambda request: html.part("mono", c_expression(request.analysis.layout)),
    # Of the element that `at=` names.
    "stored": lambda request: request.analysis.tile.stored(request.element),
    "offset": _offset,
    "position": _position,
    "address": _address,
    "bank": lambda request: request.analysis.gpu.bank(_address(request)),
    # From the solver.
    "best": _best_triple,
    "best-padding": lambda request: _or_none(request, request.analysis.suggestion.padding),
    "best-padding-bytes": lambda request: _or_none(request, request.analysis.suggestion.padding_bytes),
    "error": _error_message,
}
