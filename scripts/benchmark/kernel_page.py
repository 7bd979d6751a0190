"""The kernel page: how soon an edit shows, and whether typing stalls."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page

from .browser import browsing, gzipped_kb, served
from .measure import Row

_EDITS = 15
_KEY_DELAY_MS = 60  # a quick typist's
_TYPED_LINE = "const int spare = threadIdx.x * 2 + blockIdx.x; // typed while the last key is being counted"

# From the next key until the frame with its counts has been painted, and then that with its fixes.
_WATCH_EDIT = """() => {
  const root = document.querySelector(".sw-kernel-page"), cards = root.querySelector("[data-part=cards]");
  const painted = async (element, isDone) => {
    await new Promise((done) => {
      const observer = new MutationObserver(() => isDone() && done(observer.disconnect()));
      observer.observe(element, { attributeFilter: ["data-state", "aria-busy"] });
    });
    await new Promise(requestAnimationFrame);
    await new Promise((done) => setTimeout(done));
    return performance.now();
  };
  const pressed = new Promise((done) => {
    addEventListener("keydown", (event) => done(event.timeStamp), { once: true, capture: true });
  });
  const counts = painted(root, () => root.dataset.state === "fresh");
  const fixes = painted(cards, () => cards.ariaBusy === "false");
  window.edit = Promise.all([pressed, counts, fixes]).then(([began, ...ends]) => ends.map((end) => end - began));
}"""
_WATCH_PAUSES = """() => {
  let last = performance.now();
  window.longestPause = 0;
  setInterval(() => {
    window.longestPause = Math.max(window.longestPause, performance.now() - last);
    last = performance.now();
  });
}"""


def kernel_page(folder: Path) -> Iterator[Row]:
    with browsing(folder) as open_page:
        served.clear()
        page = open_page("zh/playground/kernel/")
        page.wait_for_selector("[data-python=ready]")
        megabytes = gzipped_kb({path for path in served if path.is_file()}) / 1000
        yield Row("kernel page: all that loads until Python is ready, gzipped MB", megabytes, 9.5, "")
        yield _edits(page, "kernel-transpose", "transpose", 300)
        yield _edits(page, "kernel-sgemm", "SGEMM", 1500)
        yield _typing(page)


def _open_example(page: Page, name: str) -> None:
    """Leaves the caret at the end of the text."""
    page.select_option("[name=example]", name)
    page.wait_for_selector(f"[data-part=names] :text('{name.removeprefix('kernel-')}.cu')")
    page.locator(".cm-content").press("Control+End")


def _edits(page: Page, example: str, title: str, target: int) -> Row:
    _open_example(page, example)
    times = []
    for _ in range(_EDITS):
        page.evaluate(_WATCH_EDIT)
        page.keyboard.press("Enter")
        times.append(page.evaluate("edit"))
    until_counts, until_fixes = (statistics.quantiles(column, n=10)[-1] for column in zip(*times, strict=True))
    detail = f"the counts alone {until_counts:.0f}, the first edit {times[0][1]:.0f}"
    return Row(f"kernel page: an edit of the {title} with its fixes, p90 ms", until_fixes, target, detail)


def _typing(page: Page) -> Row:
    """Inside the kernel's body, so that each key changes what is counted."""
    _open_example(page, "kernel-sgemm")
    page.locator(".cm-line:has-text('__shared__')").first.click()
    page.keyboard.press("End")
    page.evaluate(_WATCH_PAUSES)
    page.keyboard.type(f"\n{_TYPED_LINE}", delay=_KEY_DELAY_MS)
    page.wait_for_selector("[data-part=cards][aria-busy=false]")
    return Row("kernel page: longest pause while typing, ms", page.evaluate("longestPause"), 50, "")
