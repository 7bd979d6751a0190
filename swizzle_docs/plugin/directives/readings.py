"""Directives on an example that has several readings. None of them may speak for one reading alone."""

from dataclasses import replace

from markupsafe import Markup, escape

from ...analysis.readings import Reading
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
    return directive.subject is Subject.TILE and entry is not None and entry.about.has_readings


def render_undecided(directive: Directive, request: Request) -> Markup:
    """Renders it for every reading. Raises InputError if it is wrong for the first, which the manual documents."""
    analysis = request.required_entry.tile_analysis
    translate = request.translate
    descriptions = readings.describe(analysis, translate)
    if request.name.startswith(_ADVICE):
        lead = translate.join([readings.lead(analysis, translate), text.predicted_for(analysis, translate)])
        return html.part("readings", lead, descriptions, request.playground_links(analysis))

    first, *others = analysis.readings
    results: list[Markup | None] = [escape(directive.render(_under(first, request)))]
    for reading in others:
        try:
            results.append(escape(directive.render(_under(reading, request))))
        except InputError:  # such as an access that is merged into another
            results.append(None)

    if directive.is_inline:
        values = [escape(translate("text.none")) if result is None else result for result in results]
        return escape(translate("reading.or")).join(dict.fromkeys(values))
    if results[0] is not None and len(set(results)) == 1:
        return results[0]
    blocks = [(description, result) for description, result in zip(descriptions, results, strict=True) if result]
    return html.part("under_readings", blocks)


def _under(reading: Reading, request: Request) -> Request:
    """The same directive, on one reading of its example."""
    arguments = dict(request.arguments)
    number = request.integer("access", 1, len(request.required_entry.tile_analysis.accesses))
    if number is not None:
        removed = [at + 1 for meaning in reading.meanings for at, keys in meaning.access_keys.items() if not keys]
        if number in removed:
            raise InputError("no-count", "access")
        arguments["access"] = str(number - sum(other < number for other in removed))
    analysis = overridden(reading.analysis, request.overrides) if request.overrides else reading.analysis
    return replace(request, arguments=arguments).with_analysis(analysis)
