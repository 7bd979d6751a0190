"""The page for a pasted kernel: its HTML, and the words and examples that its scripts read."""

from collections.abc import Callable, Iterator

from ..data import table
from ..data.words import Translator, reworded
from ..formats import gpus
from . import html
from .browser_data import common_data
from .entry import Entry
from .help_lines import HelpLines
from .library import Library

STYLESHEET = f"{html.ASSETS}/css/kernel-page.css"  # which no other page loads
_WORD_SECTIONS = ("editor", "play", "text", "figure", "cause", "axis", "live", "stage")


def page(translate: Translator, has_section: Callable[[str, str], bool]) -> str:
    """The page's HTML, in one language. `has_section` says whether the site has a page with an anchor."""
    return html.template(
        "kernel_page.html",
        translate=reworded(translate, "pasted"),
        help_lines=HelpLines(translate, has_section),
        stylesheet=STYLESHEET,
        playground=html.PLAYGROUND,
        gpus=[*_gpu_options(translate)],
    )


def _gpu_options(translate: Translator) -> Iterator[tuple[str, str]]:
    """NVIDIA's GPUs all have the same banks, but each architecture has its own macros and machine code."""
    for number, products in table("kernel")["known_by"].items():
        yield f"sm_{number}", f"NVIDIA sm_{number} ({products})"
    for name in gpus.NAMES:
        gpu = gpus.hardware(name)
        if gpu.isa != "nvidia":
            yield name, translate.select(gpu.label)


def data(library: Library, translate: Translator) -> str:
    """The JSON that the scripts fetch first."""
    kernels = [entry for entry in library.valid_entries if entry.is_kernel]
    groups = []
    in_order = []
    for group in library.groups:
        if entries := [entry for entry in group.entries if entry in kernels]:
            examples = [{"name": entry.name, "title": entry.title(translate)} for entry in entries]
            groups.append({"title": group.title(translate), "examples": examples})
            in_order += entries
    contents = {
        **common_data(reworded(translate, "pasted"), _WORD_SECTIONS),
        "pageLimit": table("kernel")["limits"]["page"],
        "kernelExamples": groups,
        "openingKernel": in_order[0].name if in_order else None,
    }
    return html.compact_json(contents)


def recording(entry: Entry, translate: Translator) -> str:
    """Python's answers for an example, so that the page has them before Python has loaded."""
    from ..report import kernel_page  # slow to import, and a site of tiles does not need it

    return html.compact_json(kernel_page.recording(entry.kernel_analysis, translate))
