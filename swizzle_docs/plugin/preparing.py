"""Makes all that the site needs of an example before any page is written, so that a crash costs only its page."""

from collections.abc import Sequence

from ..data.words import Translator
from ..formats.examples.files import locate_error
from ..model import InputError
from . import assets, gallery, pages
from .entry import Entry
from .failures import as_input_error


def prepare(entry: Entry, translators: Sequence[Translator], *, has_playground: bool) -> None:
    """Fills the example's memo, from which the later steps read. Whatever goes wrong becomes one of its errors."""
    try:
        with as_input_error():
            entry.check()
            if entry.errors:
                return
            for translate in translators:
                pages.example(entry, translate)
                gallery.card(entry, translate)
                assets.example_files(entry, translate, has_playground)
                if has_playground and not entry.is_kernel:
                    assets.preset(entry, translate)
    except InputError as error:
        entry.errors += (locate_error(entry.shown_path, error),)
