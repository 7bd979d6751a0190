"""Renders a directive, `[[sw EXAMPLE NAME key=value]]`. Each module here has a table of directives by name."""

from markupsafe import Markup, escape

from ...formats.examples.files import ExampleError
from ...formats.names import nearest
from ...model import InputError
from .. import gallery, kernel_page, playground
from .description import description
from .directive import OF_TILE, Directive, Subject
from .exercises import EXERCISES
from .folds import FOLDS
from .kernels import KERNELS
from .listings import LISTINGS
from .live import LIVE
from .numbers import NUMBERS
from .pictures import PICTURES
from .prose import PROSE
from .readings import is_undecided, render_undecided
from .reference import REFERENCE
from .request import Request
from .tables import TABLES
from .wiring import WIRING


def _gallery(request: Request) -> str:
    return gallery.cards(request.context.library, request.translate, request.arguments.get("group"))


def _require_playground(request: Request) -> None:
    if not request.context.has_playground:
        raise InputError("no-playground", request.name)


def _playground(request: Request) -> str:
    _require_playground(request)
    return Markup(playground.form(request.translate, request.context.has_section))


def _kernel_page(request: Request) -> str:
    _require_playground(request)
    return Markup(kernel_page.page(request.translate, request.context.has_section))


def _description(request: Request) -> str:
    return description(request, render)


# A name that ends in a colon is followed by a path.
DIRECTIVES: dict[str, Directive] = {
    **KERNELS,  # first, so that a name which both have is the tile's here
    **NUMBERS,
    **PICTURES,
    **LIVE,
    **WIRING,
    **EXERCISES,
    **FOLDS,
    **TABLES,
    **REFERENCE,
    **LISTINGS,
    **{name: Directive(renderer, OF_TILE) for name, renderer in PROSE.items()},
    "text:description": Directive(_description, OF_TILE, is_cached=False),
    "page:gallery": Directive(_gallery, ("group",), Subject.NOTHING, is_cached=False),
    "page:playground": Directive(_playground, subject=Subject.NOTHING, is_cached=False),
    "page:kernel": Directive(_kernel_page, subject=Subject.NOTHING, is_cached=False),
}
KERNEL_DIRECTIVES: dict[str, Directive] = {
    **KERNELS,
    "text:description": Directive(_description, subject=Subject.KERNEL, is_cached=False),
}
DIRECTIVE_NAMES = [*DIRECTIVES, "section:all"]


def render(request: Request, *, is_alone: bool = True) -> str:
    """The HTML of one directive. `is_alone` says that it has a paragraph to itself. Raises InputError."""
    directive = _directive_named(request)
    if not is_alone and not directive.is_inline:
        raise InputError("not-alone", request.name)
    directive.check_subject(request)
    try:
        if directive.is_cached:
            return request.memo.get(request.memo_key, lambda: _render_afresh(directive, request))
        return _render_afresh(directive, request)
    except ExampleError as error:
        raise error.faults[0].error from None


def _render_afresh(directive: Directive, request: Request) -> str:
    """Every directive passes through here, unless the cache has its HTML."""
    if request.arguments:  # the check may need the analysis, which a warm build should not run
        request.check_options(directive.options_for(request))
    if is_undecided(directive, request):
        return str(render_undecided(directive, request))
    return str(escape(directive.render(request)))


def _directive_named(request: Request) -> Directive:
    name = request.name
    prefix = name.partition(":")[0] + ":"
    if prefix == "section:":  # one that is alone never comes here: markup.py takes it as a block
        raise InputError("not-alone", name)
    if request.entry is not None and request.entry.is_kernel and name in KERNEL_DIRECTIVES:
        return KERNEL_DIRECTIVES[name]
    directive = DIRECTIVES.get(name) or DIRECTIVES.get(prefix)
    if directive is None:
        raise InputError("unknown-thing", name=name, nearest=nearest(name, DIRECTIVE_NAMES))
    return directive
