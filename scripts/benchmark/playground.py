"""The playground's first result, and the speed of what needs no Python."""

import json
import statistics
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import Page

from .browser import browsing, gzipped_kb, loaded, slide, timed
from .measure import Row

TILE = {"dtype": "float", "shape": [128, 128]}
_LARGEST = {"dtype": "float", "shape": [1024, 1024]}
_STEPS = {
    "a slider's step": slide("[name=bits]", "1 + step % 5"),
    "the player's step": "() => document.querySelector('[name=forward]').click()",
}
_AFTER_THE_FIRST_RESULT = ("views.js", "edits.js", "worker.js", "presets.zh.json", "figures.zh.json")
_WATCH_PAUSES = """() => {
  window.longest = 0;
  let last = performance.now();
  setInterval(() => { longest = Math.max(longest, performance.now() - last); last = performance.now(); });
}"""


def address(example: Mapping[str, object], language: str = "") -> str:
    return f"{language}playground/#example={quote(json.dumps(example))}"


def settled(page: Page) -> Page:
    """Waits until Python has answered all that the page asked."""
    has_answered = "[data-python=ready] [data-part=cures][aria-busy=false]"
    page.wait_for_selector(has_answered, state="attached", timeout=120_000)  # two readings hide the fixes
    return page


def playground(folder: Path) -> Iterator[Row]:
    with browsing(folder) as open_page:
        yield _first_result(open_page, folder)
        page = settled(open_page(address(TILE)))
        for name, action in _STEPS.items():
            times = [time for _ in range(3) for time in timed(page, action)]
            detail = f"median {statistics.median(times):.1f}"
            yield Row(f"playground: {name} on 128x128, p90 ms", statistics.quantiles(times, n=10)[-1], 16, detail)
        page.close()
        pause = _longest_pause(settled(open_page(address(_LARGEST))))
        yield Row("playground: longest pause on 1024x1024, ms", pause, 100)


def _first_result(open_page: Callable[[str], Page], folder: Path) -> Row:
    """Withholds all that should follow the first result, and weighs what gave it. Chinese words weigh more."""
    page = settled(open_page(address(TILE, "zh/")))
    whole_screen = [path for path in loaded(page, folder) if path.suffix in (".js", ".json")]
    for name in _AFTER_THE_FIRST_RESULT:
        page.context.route(f"**/{name}", lambda route: route.abort())
    page.reload(wait_until="networkidle")
    page.wait_for_selector("[data-wavefronts='32']")
    needed = [path for path in loaded(page, folder) if path in whole_screen]
    page.close()
    kilobytes = gzipped_kb(path for path in needed if path.name not in _AFTER_THE_FIRST_RESULT)
    detail = f"scripts and data; {gzipped_kb(whole_screen):.0f} with the pictures and presets"
    return Row("playground: before the first result, gzipped KB", kilobytes, 50, detail)


def _longest_pause(page: Page) -> float:
    page.evaluate(_WATCH_PAUSES)
    page.fill("[name=bits]", "3")
    page.wait_for_selector("[data-wavefronts='4']")
    settled(page)
    for button in ("forward", "preview", "view-whole", "save-svg", "view-yaml", "view-code", "apply"):
        page.locator(f"button[name={button}]").first.click()
        page.wait_for_timeout(500)
    page.wait_for_selector("[data-state=fresh] [data-conflicts='0'] >> nth=1")
    return float(page.evaluate("longest"))
