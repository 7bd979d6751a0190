"""Python in the browser: its weight, its start, and its speed against the same code run natively."""

import json
import shutil
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from playwright.sync_api import Page
from runtime.download import download_originals

from swizzle_docs.browser import answer

from .browser import browsing, gzipped_kb, served
from .measure import SOLVER_CASES, Row
from .playground import TILE, address, settled

_STARTS = 5
_SEARCHES = 9

# Both starts are timed from the beginning of their page's navigation.
_READY = """() => new Promise((resolve) => {
  const root = document.querySelector(".sw-play");
  const check = () => root.dataset.python === "ready" && resolve(performance.now());
  new MutationObserver(check).observe(root, { attributes: true });
  check();
})"""
_BARE_PAGE = """<script>
  const worker = new Worker("worker.js", { type: "module" });
  window.ready = new Promise((resolve) => { worker.onmessage = () => resolve(performance.now()); });
</script>"""
_BARE_WORKER = """
import { loadPyodide } from "./pyodide.mjs";
const wheel = fetch("numpy.whl").then((response) => response.arrayBuffer());
const pyodide = await loadPyodide();
const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
pyodide.unpackArchive(await wheel, "wheel", { extractDir });
pyodide.runPython("import numpy");
postMessage(null);
"""

# From typing a formula that Python has not seen, until the frame with its counts has been painted.
_TYPE = """async (formula) => {
  const root = document.querySelector(".sw-play"), field = root.querySelector(".sw-access [name=col]");
  await new Promise(requestAnimationFrame);
  const began = performance.now();
  field.value = formula;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  if (root.dataset.state !== "busy") throw new Error("Python was not asked");
  await new Promise((done) => {
    new MutationObserver(() => root.dataset.state === "fresh" && done()).observe(root, { attributes: true });
  });
  await new Promise(requestAnimationFrame);
  await new Promise((done) => setTimeout(done));
  return performance.now() - began;
}"""
_BY_FORMULA = TILE | {
    "accesses": [{"row": "lane", "col": "step", "steps": 128}, {"pattern": "row", "op": "store"}]
}
_SLOW_SEARCH = {
    "dtype": "float",
    "shape": [1024, 1024],
    "swizzle": "best",
    "accesses": [{"pattern": "column"}, {"pattern": "block", "lanes": [2, 16]}],
}

# Through a bridge of its own, so that each time is that of one request, there and back.
_START_BRIDGE = """async () => {
  const { Python } = await import(new URL("assets/swizzle/python/bridge.js", location.href));
  const python = new Python("en");
  python.start();
  window.ask = (task, example) => new Promise((resolve, onCrash) => {
    const began = performance.now();
    python.ask(task, { example }, { onAnswer: () => resolve(performance.now() - began), onCrash });
  });
  window.overtake = async ([slow, quick, delay]) => {
    ask("examine", slow);
    await new Promise((done) => setTimeout(done, delay));
    return ask("examine", quick);
  };
}"""


def python(folder: Path) -> Iterator[Row]:
    with browsing(folder) as open_page:
        served.clear()
        settled(open_page(address(TILE, "zh/"))).close()
        megabytes = gzipped_kb({path for path in served if path.is_file()}) / 1000
        yield Row("python: all that loads until it is ready, gzipped MB", megabytes, 8, "the theme included")
        yield _start(open_page, folder)
        yield _typed_edit(settled(open_page(address(_BY_FORMULA))))

        page = open_page("404.html")
        page.evaluate(_START_BRIDGE)
        yield _solver(page)
        delays = [page.evaluate("overtake", [_SLOW_SEARCH, TILE, delay]) for delay in range(50, 1000, 100)]
        detail = f"median {statistics.median(delays):.0f}"
        yield Row("python: longest wait behind a slow input, ms", max(delays), 500, detail)


def _start(open_page: Callable[[str], Page], folder: Path) -> Row:
    originals = download_originals(folder / "originals")
    bare = Path(shutil.copytree(originals.pyodide, folder / "site/bare"))
    shutil.copy(originals.numpy_wheel, bare / "numpy.whl")
    (bare / "index.html").write_text(_BARE_PAGE)
    (bare / "worker.js").write_text(_BARE_WORKER)

    def seconds(path: str, script: str) -> float:
        page = open_page(path)
        milliseconds = float(page.evaluate(script))
        page.close()
        return milliseconds / 1000

    runs = [(seconds(address(TILE), _READY), seconds("bare/", "ready")) for _ in range(_STARTS)]
    ours = statistics.median(run[0] for run in runs)
    theirs = statistics.median(run[1] for run in runs)
    detail = f"{ours:.1f} s, {theirs:.1f} s"
    return Row("python: ready, against bare Pyodide with numpy", ours / theirs, 1.25, detail)


def _typed_edit(page: Page) -> Row:
    times = []
    for number in range(40):
        times.append(page.evaluate(_TYPE, f"(step + lane * {number}) % 128"))
        settled(page)
    page.close()
    detail = f"median {statistics.median(times):.0f}, first {times[0]:.0f}"
    return Row("python: a typed edit on 128x128, p90 ms", statistics.quantiles(times, n=10)[-1], 50, detail)


def _solver(page: Page) -> Row:
    """The cases take turns, since only the last one's search is kept."""
    in_browser: dict[str, list[float]] = {name: [] for name in SOLVER_CASES}
    natively: dict[str, list[float]] = {name: [] for name in SOLVER_CASES}
    page.evaluate("example => ask('examine', example)", TILE)
    for _ in range(_SEARCHES):
        for name, example in SOLVER_CASES.items():
            in_browser[name].append(page.evaluate("example => ask('fixes', example)", example))
            began = time.perf_counter()
            answer(json.dumps({"task": "fixes", "language": "en", "input": {"example": example}}))
            natively[name].append((time.perf_counter() - began) * 1000)
    medians = {name: (statistics.median(in_browser[name]), statistics.median(natively[name])) for name in natively}
    detail = ", ".join(f"{name} {browser:.0f} and {native:.0f} ms" for name, (browser, native) in medians.items())
    worst = max(browser / native for browser, native in medians.values())
    return Row("python: the solver, against its native time", worst, 2.5, detail)
