"""The playground's weight and speed."""

import json
import statistics
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import Page

from .browser import browsing, gzipped_kb, loaded, slide, timed
from .measure import SOLVER_CASES, Row, slowest

_SOLVE = """async (data) => {
  const load = (name) => import(new URL(`../assets/swizzle/engine/${name}.js`, location.href));
  const modules = await Promise.all(["solver", "example", "analysis"].map(load));
  const [{ Solver }, { readExample }, { baselineOf }] = modules;
  const [began, example] = [performance.now(), readExample(data)];
  new Solver(example.tile, example.gpu, baselineOf(example).list).found();
  return performance.now() - began;
}"""
_STEPS = {
    "a slider's step": slide("[name=bits]", "1 + step % 5"),
    "the player's step": "() => document.querySelector('[name=forward]').click()",
}
_LARGEST = {"dtype": "float", "shape": [1024, 1024]}
_WATCH = """() => {
  window.longest = 0;
  let last = performance.now();
  setInterval(() => { longest = Math.max(longest, performance.now() - last); last = performance.now(); });
}"""


def playground(folder: Path) -> Iterator[Row]:
    with browsing(folder) as open_page:

        def opened(data: Mapping[str, object], language: str = "") -> Page:
            page = open_page(f"{language}playground/#example={quote(json.dumps(data))}")
            page.wait_for_selector(".sw-cure:visible")
            return page

        page = opened({"dtype": "float", "shape": [128, 128]}, "zh/")  # whose words weigh more
        screen = [path for path in loaded(page, folder) if path.suffix in (".js", ".json")]
        page.route("**/playground/views.js", lambda route: route.abort())  # so that only a result's needs load
        page.reload(wait_until="networkidle")
        page.wait_for_selector("[data-wavefronts='32']")
        first = [path for path in loaded(page, folder) if path in screen and path.name != "views.js"]
        detail = f"scripts and data; {gzipped_kb(screen):.0f} with the pictures and cures"
        yield Row("playground: before the first result, gzipped KB", gzipped_kb(first), 60, detail)
        page.close()

        page = opened({"dtype": "float", "shape": [128, 128]})
        for name, action in _STEPS.items():
            times = [time for _ in range(3) for time in timed(page, action)]
            slow, detail = statistics.quantiles(times, n=10)[-1], f"median {statistics.median(times):.1f}"
            yield Row(f"playground: {name} on 128x128, p90 ms", slow, 16, detail)
        solved = {name: page.evaluate(_SOLVE, case) for name, case in SOLVER_CASES.items()}
        yield slowest("solver, JavaScript: 128x128, three accesses, ms", solved, 100)
        page.close()

        yield Row("playground: longest pause on 1024x1024, ms", _longest_pause(opened(_LARGEST)), 100)


def _longest_pause(page: Page) -> float:
    page.evaluate(_WATCH)
    page.fill("[name=bits]", "3")
    page.wait_for_selector("[data-wavefronts='4']")
    for button in ("forward", "preview", "view-whole", "save-svg", "view-yaml", "view-code", "apply"):
        page.locator(f"button[name={button}]").first.click()
        page.wait_for_timeout(500)
    page.wait_for_selector("[data-state=fresh] [data-conflicts='0'] >> nth=1")
    return float(page.evaluate("longest"))
