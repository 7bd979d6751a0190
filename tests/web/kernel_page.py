"""Driving the kernel page."""

import json
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import expect

from tests.helpers import cli, write

PAGE = "playground/kernel/"
COLUMN = """\
__global__ void column(float* io) {
  __shared__ float s[32][32];
  s[0][threadIdx.x] = io[threadIdx.x];
  __syncthreads();
  io[threadIdx.x] = s[threadIdx.x][0];
}
"""
LAUNCHED = COLUMN + "void go(float* io) { column<<<1, 32>>>(io); }\n"
_MARGIN = """[...document.querySelectorAll('.sw-margin [data-line]')].map(({ dataset }) =>
    [dataset.line, dataset.wavefronts, dataset.ideal].map(text => text ? Number(text) : null))"""


def link(source, language="", **keys):
    return f"{language}{PAGE}#example={quote(json.dumps({'source': source, **keys}))}"


def root(page):
    return page.locator("[data-sw-kernel-page]")


def part(page, name):
    return page.locator(f"[data-part={name}]")


def settled(page):
    """Waits for the counts of what is on the page now."""
    expect(root(page)).to_have_attribute("data-state", "fresh")
    return page


def margin(page):
    """Each access's line, wavefronts and ideal."""
    return sorted(map(tuple, settled(page).evaluate(_MARGIN)), key=str)


def problem(page, code):
    expect(root(settled(page))).to_have_attribute("data-problem", code)
    return part(page, "lead")


def fixes(page):
    expect(part(settled(page), "cards")).to_have_attribute("aria-busy", "false")
    return page.locator(".sw-remedy")


def text(page):
    """Of the file that is in the editor. Not by saving it, since Chromium drops downloads that come in a burst."""
    return copied(page, "code")


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.suggested_filename, Path(download.value.path()).read_bytes().decode()


def paste(page, source):
    """Over all that is in the editor."""
    page.evaluate("text => navigator.clipboard.writeText(text)", source)
    page.locator(".cm-content").focus()
    page.keyboard.press("Control+a")
    page.keyboard.press("Control+v")


def go_to_line(page, number):
    page.locator(".cm-content").focus()
    page.keyboard.press("Control+Home")
    for _ in range(number - 1):
        page.keyboard.press("ArrowDown")


def open_files(page, files):
    contents = {name: data if isinstance(data, bytes) else data.encode() for name, data in files.items()}
    chosen = [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in contents.items()]
    settled(page).locator("[name=files]").set_input_files(chosen)


def copied(page, what):
    page.click(f"[name=copy-{what}]")
    expect(part(page, f"copied-{what}")).not_to_be_empty()
    return page.evaluate("navigator.clipboard.readText()")


def as_margin(record):
    """What the command line's JSON puts on the kernel's own lines."""
    lines = [(site["called_from"] or [site])[-1]["line"] for site in record["sites"]]
    counts = [(line, site["wavefronts"], site["ideal"]) for line, site in zip(lines, record["sites"], strict=True)]
    return sorted(counts, key=str)


def command_line(folder, files, *flags):
    """The JSON for the first of these files."""
    return json.loads(cli("analyze", write(folder, files) / next(iter(files)), "--json", *flags))
