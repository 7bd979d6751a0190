"""The playground, in an installed Chromium."""

import gzip
import json
import os
import shutil
import statistics
import sys
import threading
from collections.abc import Iterator, Mapping
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import Page, sync_playwright

from .builds import copy_site, timed_build
from .measure import SOLVER_CASE, Row

_FLAGS = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
# From the input event until the frame that shows it has been laid out and painted.
_SLIDE = """async () => {
  const slider = document.querySelector("[name=bits]"), times = [];
  for (let step = 0; step < 60; step++) {
    await new Promise(requestAnimationFrame);
    const began = performance.now();
    slider.value = 1 + step % 5;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    const { port1, port2 } = new MessageChannel();
    await new Promise((done) => { port1.onmessage = done; port2.postMessage(0); });
    times.push(performance.now() - began);
  }
  return times;
}"""
_SOLVE = """async (data) => {
  const load = (name) => import(new URL(`../assets/swizzle/engine/${name}.js`, location.href));
  const [{ solve }, { readExample }] = [await load("solve"), await load("example")];
  const began = performance.now();
  solve(readExample(data));
  return performance.now() - began;
}"""
_LOADED = "performance.getEntriesByType('resource').map((each) => each.name)"
_WATCH = """() => {
  window.longest = 0;
  let last = performance.now();
  setInterval(() => { longest = Math.max(longest, performance.now() - last); last = performance.now(); });
}"""


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def playground(folder: Path) -> Iterator[Row]:
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium")) or sys.exit(
        "Install Chromium, or set CHROMIUM."
    )
    timed_build(copy_site(folder))
    assets = folder / "site/assets/swizzle"
    sizes = {
        path.relative_to(assets).as_posix(): len(gzip.compress(path.read_bytes())) for path in assets.rglob("*.js")
    }
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=str(folder / "site")))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=_FLAGS.split())

        def opened(data: Mapping[str, object]) -> Page:
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.goto(f"http://127.0.0.1:{server.server_port}/playground/#example={quote(json.dumps(data))}")
            page.wait_for_selector("[data-state=fresh]")
            return page

        page = opened({"dtype": "float", "shape": [128, 128]})
        loaded = sum(sizes.get(url.partition("/assets/swizzle/")[2], 0) for url in page.evaluate(_LOADED))
        detail = f"{sum(sizes.values()) / 1000:.0f} KB with those loaded on demand"
        yield Row("playground: scripts before a result, gzipped KB", loaded / 1000, 60, detail)
        times = page.evaluate(_SLIDE)
        detail = f"median; 90th percentile {statistics.quantiles(times, n=10)[-1]:.1f}"
        yield Row("playground: slider step on 128x128, ms", statistics.median(times), 16, detail)
        yield Row(
            "solver, JavaScript: 128x128, three accesses, ms",
            page.evaluate(_SOLVE, SOLVER_CASE),
            100,
            "first call",
        )

        page = opened({"dtype": "float", "shape": [1024, 1024]})
        page.evaluate(_WATCH)
        page.fill("[name=bits]", "3")
        page.wait_for_selector("[data-wavefronts='4']")
        page.click("[name=solve]")
        page.wait_for_selector("[data-code=solver]")
        yield Row(
            "playground: longest pause on 1024x1024, ms", page.evaluate("longest"), 200, "a step, then the solver"
        )
        server.shutdown()
