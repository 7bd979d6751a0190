"""A whole listing as people copy it from elsewhere."""

import re
from pathlib import Path

from swizzle_docs.analysis.kernel_machine_code import analyse_machine_code
from swizzle_docs.frontends.cuda.source.pasted_files import PastedFiles
from tests.helpers import run, tool

PASTED = "pasted.sass"


def as_compiler_explorer(listing, demangles=True):
    """From nvdisasm's. Its pane keeps the labels, but for a section's, and what precedes each semicolon."""
    lines = []
    in_code = False
    for line in listing.splitlines():
        if section := re.match(r"\s*\.section\s+(\S+)", line):
            in_code = section[1].startswith(".text.")  # it runs nvdisasm -c
        elif in_code and re.fullmatch(r"\S[^:]+:", line) and not line.startswith(".text."):
            lines.append(line)
        elif in_code and (instruction := re.match(r"\s*/\*\w+\*/\s*([^;]+);", line)):
            lines.append(" " + instruction[1])
    text = "\n".join(lines)
    symbols = sorted({*re.findall(r"^(_Z\w+):$", text, re.MULTILINE)}, key=len, reverse=True)
    if not (demangles and symbols):
        return text
    names = dict(zip(symbols, run(tool("c++filt"), *symbols).stdout.splitlines(), strict=True))
    return re.sub("|".join(symbols), lambda symbol: names[symbol[0]], text)


def part_of_dump(dump, symbol, start):
    """One function of cuobjdump's listing, from the first of its lines that holds `start`."""
    lines = dump[dump.index(f"Function : {symbol}\n") :].partition("..........")[0].splitlines(keepends=True)
    first = next(number for number, line in enumerate(lines) if start in line)
    return "".join(lines[first:])


def as_a_web_page_gives(text):
    return "\ufeff" + text.replace(" ", "\u00a0").replace("\t", "\u2003").replace("\n", "\u200b\r\n\r\n")


def as_a_forum_shows(text):
    """With words round it, and without the stars that Markdown takes for italics."""
    return "Why is this slow?\nThe SASS is below:\n\n" + re.sub(r"/\*(\w+)\*/", r"/\1/", text) + "\n\nThanks!"


def pasted(text, sources=None, **keys):
    """As the site's page asks, with no file on the disk."""
    files = PastedFiles(Path(PASTED), texts={PASTED: text}, given=sources or {})
    return analyse_machine_code(
        {"kernel": PASTED, "block": [32]} | keys, files, from_example=True, is_listing=True
    )


def counted(analysis):
    """Each instruction's wavefronts in sum, since a copy with no source lines has a site for each of them."""
    totals = {}
    for cost in analysis.profile.sites:
        instructions, wavefronts = totals.get(cost.site.instruction, (0, 0))
        if cost.warps:
            totals[cost.site.instruction] = instructions + cost.warps.instructions, wavefronts + cost.warps.total
    return totals, analysis.profile.partial
