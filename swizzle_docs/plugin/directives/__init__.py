"""What `[[sw EXAMPLE THING key=value]]` shows."""

from collections.abc import Callable

from markupsafe import escape

from ...formats.examples.files import ExampleError
from ...formats.names import nearest
from ...model import InputError
from .. import gallery, playground
from .description import description
from .exercises import EXERCISES
from .folds import FOLDS
from .kernels import KERNELS, kernel_file
from .listings import LISTINGS, listing
from .live import LIVE
from .numbers import NUMBERS, link
from .pictures import PICTURES
from .prose import PROSE
from .reference import REFERENCE
from .request import Request
from .tables import TABLES
from .wiring import WIRING

# A kernel has its own form of a few things, and some that a tile has not.
_CACHED = KERNELS | NUMBERS | PICTURES | LIVE | WIRING | EXERCISES | FOLDS | TABLES | REFERENCE | PROSE | LISTINGS
# These read more than their example's file, so they are put together on each build.
_UNCACHED: dict[str, Callable[[Request], str]] = {
    "listing:": listing,
    "kernel:": kernel_file,
    "link": link,
    "text:description": lambda r: description(r, show),
    "page:gallery": lambda r: gallery.cards(r.context.library, r.translate, r.options.get("group")),
    "page:playground": lambda r: playground.form(r.translate),
}
THINGS = [*_CACHED, *_UNCACHED, "section:all"]


def show(request: Request, alone: bool = True) -> str:
    """The HTML of one directive, which may be a block only if it stands alone. Raises InputError."""
    thing, entry = request.thing, request.entry
    kind = thing.partition(":")[0] + ":"
    uncached = _UNCACHED.get(thing) or _UNCACHED.get(kind)
    if not uncached and thing not in _CACHED and kind != "section:":
        raise InputError("unknown-thing", name=thing, nearest=nearest(thing, THINGS))
    if kind == "section:" or not (alone or thing in NUMBERS or thing == "link"):  # Markdown's blocks take sections
        raise InputError("not-alone", thing)
    try:
        if uncached:
            return uncached(request)
        make = KERNELS[thing] if entry and entry.is_kernel and thing in KERNELS else _CACHED[thing]
        return request.memo.get(request.key, lambda: str(escape(make(request))))
    except ExampleError as error:
        raise error.faults[0].error from None
