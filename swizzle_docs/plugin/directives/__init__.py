"""Renders a directive, `[[sw EXAMPLE NAME key=value]]`. Each module here has a table of renderers by name."""

from collections.abc import Callable

from markupsafe import escape

from ...formats.examples.files import ExampleError
from ...formats.names import nearest
from ...model import InputError
from .. import gallery, kernel_page, playground
from .description import description
from .exercises import EXERCISES
from .folds import FOLDS
from .kernels import KERNELS, kernel_file
from .listings import LISTINGS, file_listing
from .live import LIVE
from .numbers import NUMBERS, example_link
from .pictures import PICTURES
from .prose import PROSE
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
    return playground.form(request.translate, request.context.has_section)


def _kernel_page(request: Request) -> str:
    _require_playground(request)
    return kernel_page.page(request.translate, request.context.has_section)


# KERNELS is first, so that a name which both have gives the tile's renderer here.
_CACHED = KERNELS | NUMBERS | PICTURES | LIVE | WIRING | EXERCISES | FOLDS | TABLES | REFERENCE | PROSE | LISTINGS
# These read more than their example's file, so they are put together on each build.
# A name that ends in a colon is followed by a path.
_UNCACHED: dict[str, Callable[[Request], str]] = {
    "listing:": file_listing,
    "kernel:": kernel_file,
    "link": example_link,
    "text:description": lambda request: description(request, render),
    "page:gallery": _gallery,
    "page:playground": _playground,
    "page:kernel": _kernel_page,
}
_INLINE_NAMES = {*NUMBERS, "link"}  # these may stand in a sentence; any other needs a paragraph of its own
DIRECTIVE_NAMES = [*_CACHED, *_UNCACHED, "section:all"]


def render(request: Request, *, is_alone: bool = True) -> str:
    """The HTML of one directive. `is_alone` says that it has a paragraph to itself. Raises InputError."""
    name = request.name
    prefix = name.partition(":")[0] + ":"
    if prefix == "section:":  # one that is alone never comes here: markup.py takes it as a block
        raise InputError("not-alone", name)
    uncached_renderer = _UNCACHED.get(name) or _UNCACHED.get(prefix)
    if uncached_renderer is None and name not in _CACHED:
        raise InputError("unknown-thing", name=name, nearest=nearest(name, DIRECTIVE_NAMES))
    if not is_alone and name not in _INLINE_NAMES:
        raise InputError("not-alone", name)
    try:
        if uncached_renderer is not None:
            return uncached_renderer(request)
        return _render_cached(request)
    except ExampleError as error:
        raise error.faults[0].error from None


def _render_cached(request: Request) -> str:
    renderer = _CACHED[request.name]
    is_kernel = request.entry is not None and request.entry.is_kernel
    if is_kernel and request.name in KERNELS:
        renderer = KERNELS[request.name]
    return request.memo.get(request.memo_key, lambda: str(escape(renderer(request))))
