"""Site builds."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from swizzle_docs.plugin import assets

from .measure import ROOT, Row, example_file, run


def timed_build(folder: Path) -> tuple[float, float]:
    """Seconds for the whole process, and for the plugin."""
    done = run(sys.executable, "-P", Path(__file__).with_name("timed_build.py"), cwd=folder)
    return done.seconds, float(done.output.split()[-1])


def copy_site(folder: Path) -> Path:
    for name in ("docs", "scripts"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("node_modules"))
    shutil.copy(ROOT / "mkdocs.yml", folder)
    return folder


def project(folder: Path) -> Iterator[Row]:
    cold, _ = timed_build(copy_site(folder))
    warm, plugin = sorted(timed_build(folder) for _ in range(3))[1]
    yield Row("build: the plugin's share of a warm build", plugin / warm, 1 / 6, f"{plugin:.2f} s of {warm:.1f} s")
    yield Row("build: cold against warm", cold / warm, 3, f"{cold:.1f} s, {warm:.1f} s")
    page = max(folder.glob("site/**/examples/*/index.html"), key=lambda path: path.stat().st_size)
    on_every_page = [assets.SCRIPT, *assets.styles(has_playground=True)]
    own = sum((folder / "site" / name).stat().st_size for name in on_every_page)
    yield Row("largest example page, uncompressed KB", (page.stat().st_size + own) / 1000, 300, page.parent.name)


def scale(folder: Path) -> Iterator[Row]:
    (examples := folder / "docs/examples").mkdir(parents=True)
    (folder / "mkdocs.yml").write_text("site_name: Scale\nplugins: [swizzle]\n")
    (folder / "docs/index.md").write_text("# Scale\n")
    times = []
    for count in (10, 100):
        for n in range(count):
            example_file(
                examples,
                {"title": f"Tile {n}", "dtype": "int", "shape": [32, 32 << n % 2], "swizzle": "auto"},
                f"e{n}",
            )
        shutil.rmtree(folder / ".cache", ignore_errors=True)
        times.append(timed_build(folder)[1])
    yield Row(
        "scale: plugin time for 10 times the examples",
        times[1] / times[0],
        10,
        "{:.1f} s, {:.1f} s".format(*times),
    )
    before = {path: path.stat().st_mtime_ns for path in folder.glob(".cache/plugin/swizzle/*")}
    example_file(examples, {"dtype": "half", "shape": [32, 64]}, "e7")
    _, seconds = timed_build(folder)
    redrawn = sum(path.stat().st_mtime_ns != stamp for path, stamp in before.items())
    yield Row("scale: examples redrawn after one edit", redrawn, 1, f"{seconds:.1f} s")
