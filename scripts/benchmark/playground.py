"""The playground's weight and speed."""

import json
import statistics
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import Page

from .browser import browsing, loaded, scripts_kb, slide, timed
from .measure import SOLVER_CASE, Row

_SOLVE = """async (data) => {
  const load = (name) => import(new URL(`../assets/swizzle/engine/${name}.js`, location.href));
  const [{ solve }, { readExample }] = [await load("solve"), await load("example")];
  const began = performance.now();
  solve(readExample(data));
  return performance.now() - began;
}"""
_WATCH = """() => {
  window.longest = 0;
  let last = performance.now();
  setInterval(() => { longest = Math.max(longest, performance.now() - last); last = performance.now(); });
}"""


def playground(folder: Path) -> Iterator[Row]:
    with browsing(folder) as open_page:

        def opened(data: Mapping[str, object]) -> Page:
            page = open_page(f"playground/#example={quote(json.dumps(data))}")
            page.wait_for_selector("[data-state=fresh]")
            return page

        page = opened({"dtype": "float", "shape": [128, 128]})
        yield Row("playground: scripts before a result, gzipped KB", scripts_kb(loaded(page, folder)), 60)
        times = timed(page, slide("[name=bits]", "1 + step % 5"))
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
