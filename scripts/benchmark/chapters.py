"""The chapters: their weight, and how soon their controls answer."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from .browser import browsing, gzipped_kb, loaded, scripts_kb, slide, timed
from .measure import Row

# Edits, which take the verdict away, alternate with checks.
_CHECK = """(step) => {
  const form = document.querySelector(".sw-exercise form");
  if (step % 2) return form.check.click();
  Object.entries({ bits: 2 + step / 2 % 4, base: 0, shift: 8 }).forEach(([key, value]) => form[key].value = value);
  form.bits.dispatchEvent(new Event("input", { bubbles: true }));
}"""
# A page, the control that is brought into view, and the action on it.
_CONTROLS = {
    "stride": ("conflicts", "[name=stride]", slide("[name=stride]", "1 + step % 33")),
    "padding": ("padding", "[name=padding]", slide("[name=padding]", "step % 9")),
    "element": ("offsets", "[name=y]", slide("[name=y]", "step % 32")),
    "bits": ("parameters", "[name=bits]", slide("[name=bits]", "1 + step % 5")),
    "base": ("parameters", "[name=base]", slide("[name=base]", "2 + step % 3")),
    "shift": ("parameters", "[name=shift]", slide("[name=shift]", "5 + step % 5")),
    "pass": ("xor", "[name=forward]", "() => document.querySelector('[name=forward]').click()"),
    "exercise": ("parameters", "[name=check]", _CHECK),
}


def chapters(folder: Path) -> Iterator[Row]:
    with browsing(folder) as opened:
        weights, scripts, wholes = {}, {}, {}
        for path in sorted(folder.glob("site/**/*/index.html")):
            if path.parts[-3] in ("tutorial", "kernels"):
                name = path.parent.relative_to(folder / "site").as_posix()
                page = opened(f"{name}/")
                page.wait_for_load_state("networkidle")
                scripts[name] = scripts_kb(loaded(page, folder))
                weights[name] = sum(each.stat().st_size for each in (path, *loaded(page, folder))) / 1000
                page.evaluate("dispatchEvent(new Event('pointermove'))")  # Chromium may drop a lone move
                page.wait_for_function(
                    "performance.getEntriesByType('resource').some(e => /cost.js/.test(e.name))"
                )
                page.wait_for_timeout(200)
                wholes[name] = gzipped_kb([path, *loaded(page, folder)])
                page.close()
        heaviest = max(weights, key=weights.__getitem__)
        detail = f"{heaviest}; {wholes[heaviest]:.0f} KB gzipped once the fast path has come"
        yield Row("chapter: the largest, uncompressed KB", weights[heaviest], 300, detail)
        yield Row("chapter: scripts before an interaction, gzipped KB", max(scripts.values()), 30)

        times = {}
        for name, (chapter, control, action) in _CONTROLS.items():
            page = opened(f"tutorial/{chapter}/")
            page.locator(control).first.evaluate("control => control.scrollIntoView({ block: 'start' })")
            page.mouse.wheel(0, -100)
            page.wait_for_timeout(1000)
            times[name] = timed(page, action)[1::2] if action is _CHECK else timed(page, action)
            page.close()
        slowest = max(times, key=lambda name: statistics.median(times[name]))
        detail = f"{slowest}, median; 90th percentile {statistics.quantiles(times[slowest], n=10)[-1]:.1f}"
        yield Row("chapter: the slowest control's answer, ms", statistics.median(times[slowest]), 16, detail)
