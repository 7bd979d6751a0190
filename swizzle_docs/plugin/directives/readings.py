"""Directives on an example that has several readings. None of them may speak for one reading alone."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from markupsafe import Markup, escape

from ...analysis.readings import Reading, agree
from ...formats.examples.files import ExampleError
from ...model import InputError
from ...report import readings, text
from .. import html
from .directive import Directive, Subject
from .request import Request
from .variation import overridden

# These give a verdict or a fix, so the readings stand in their place. A name that ends in a colon is a family.
_ADVICE = ("text:verdict", "text:suggestion", "table:fixes", "ask:")


def is_undecided(directive: Directive, request: Request) -> bool:
    """Whether the directive shows something of a tile that has several readings."""
    entry = request.entry
    shows_a_tile = directive.subject is Subject.TILE and request.name != "error"  # which shows an impossible one
    return shows_a_tile and entry is not None and entry.about.has_readings


def render_undecided(directive: Directive, request: Request) -> Markup:
    """Renders it for every reading. Raises InputError if it is wrong for the first, which the manual documents."""
    translate = request.translate
    first, *others = request.required_entry.tile_analysis.readings
    # The first is what the file says as it stands. Its settling keys, such as op: LDS, would limit the options.
    as_documented = first._replace(analysis=request.required_entry.tile_analysis) if request.overrides else first
    requests = [(first, _under(as_documented, request))]
    for reading in others:
        with suppress(ExampleError):  # the directive's own keys make this reading impossible
            requests.append((reading, _under(reading, request)))
    if request.name.startswith(_ADVICE):
        return _advice(directive, request, requests)

    results = [_rendered(directive, varied, must_succeed=reading is first) for reading, varied in requests]
    if directive.is_inline:
        values = [result or escape(translate("text.none")) for result in results]
        return escape(translate("reading.or")).join(dict.fromkeys(values))
    if len(set(results)) == 1:
        return results[0]
    descriptions = readings.describe([reading for reading, _ in requests], translate)
    blocks = [(description, result) for description, result in zip(descriptions, results, strict=True) if result]
    return html.part("under_readings", blocks)


def _advice(directive: Directive, request: Request, requests: Sequence[tuple[Reading, Request | None]]) -> Markup:
    """The readings side by side, with the counts that the directive's options give them."""
    translate = request.translate
    shown = []
    for reading, varied in requests:
        with suppress(InputError):  # side=before, where the plain layout would break this reading's vectors
            if varied:
                shown.append(reading._replace(analysis=varied.analysis))
    is_varied = bool(request.overrides or request.side)
    if is_varied and all(agree(shown[0].analysis, reading.analysis) for reading in shown[1:]):
        return _rendered(directive, requests[0][1], must_succeed=True)
    analysis = request.required_entry.tile_analysis
    lead = translate.join([readings.lead(shown, translate), text.predicted_for(shown[0].analysis, translate)])
    return html.part("readings", lead, readings.describe(shown, translate), request.playground_links(analysis))


def _rendered(directive: Directive, request: Request | None, *, must_succeed: bool) -> Markup:
    """Empty where a reading has no such thing to show."""
    if request is None:
        return Markup()
    try:
        return escape(directive.render(request))
    except (InputError, ExampleError):
        if must_succeed:
            raise
        return Markup()


def _under(reading: Reading, request: Request) -> Request | None:
    """The same directive, on one reading of its example. None if that merges the chosen access into another."""
    arguments = dict(request.arguments)
    number = request.integer("access", 1, len(request.required_entry.tile_analysis.accesses))
    if number is not None:
        removed = [at + 1 for meaning in reading.meanings for at, keys in meaning.access_keys.items() if not keys]
        if number in removed:
            return None
        arguments["access"] = str(number - sum(other < number for other in removed))
    analysis = overridden(reading.analysis, request.overrides) if request.overrides else reading.analysis
    return replace(request, arguments=arguments).with_analysis(analysis)
