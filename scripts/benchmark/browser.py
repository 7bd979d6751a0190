"""The built site, in an installed Chromium."""

import gzip
import os
import shutil
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Page, sync_playwright

from .builds import copy_site, timed_build

_FLAGS = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
# From each of 60 actions until the frame that shows it has been laid out and painted.
_TIMED = """async () => {
  const act = %s, times = [];
  for (let step = 0; step < 60; step++) {
    await new Promise(requestAnimationFrame);
    const began = performance.now();
    act(step);
    const { port1, port2 } = new MessageChannel();
    await new Promise((done) => { port1.onmessage = done; port2.postMessage(0); });
    times.push(performance.now() - began);
  }
  return times;
}"""


served: list[Path] = []  # every file that the server has sent, to pages and workers alike


class _Host(SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        path = Path(self.translate_path(self.path))
        served.append(path / "index.html" if path.is_dir() else path)
        super().do_GET()

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def browsing(folder: Path) -> Iterator[Callable[[str], Page]]:
    """Builds a copy of the site in `folder`, and gives a function that opens its pages."""
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium")) or sys.exit(
        "Install Chromium, or set CHROMIUM."
    )
    timed_build(copy_site(folder))
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Host, directory=str(folder / "site")))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=_FLAGS.split())

        def opened(path: str) -> Page:
            """In a context of its own, and so with an empty cache."""
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.goto(f"http://127.0.0.1:{server.server_port}/{path}")
            return page

        yield opened
        server.shutdown()


def timed(page: Page, action: str) -> list[float]:
    """Milliseconds for each call of a JavaScript function of the step's number."""
    return list(page.evaluate(_TIMED % action))


def slide(selector: str, value: str) -> str:
    """An action that sets a slider to an expression of `step`."""
    return (
        f"(step) => {{ const slider = document.querySelector({selector!r}); slider.value = {value};"
        " slider.dispatchEvent(new Event('input', { bubbles: true })); }"
    )


def loaded(page: Page, folder: Path) -> list[Path]:
    """Our own files that the page has fetched so far, and none of the theme's."""
    urls = page.evaluate("performance.getEntriesByType('resource').map((each) => each.name)")
    paths = {folder / "site" / urlsplit(url).path.lstrip("/") for url in urls}
    return [path for path in paths if path.parent.name == "assets" or "swizzle" in path.relative_to(folder).parts]


def gzipped_kb(paths: Iterable[Path]) -> float:
    return sum(len(gzip.compress(path.read_bytes())) for path in paths) / 1000


def scripts_kb(paths: Iterable[Path]) -> float:
    return gzipped_kb(path for path in paths if path.suffix == ".js")
