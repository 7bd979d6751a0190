"""The command line and the Python engine."""

import compileall
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from .measure import CLI, ROOT, SOLVER_CASE, Row, example_file, median, run

_RIVAL = """
from tensor_layouts import Layout, Swizzle
from tensor_layouts.viz import draw_swizzle
draw_swizzle(Layout((32, 128), (128, 1)), Swizzle(5, 0, 7), filename="theirs.svg")
"""
_TIMER = """
import statistics, sys, timeit, swizzle_docs
print(statistics.median(timeit.repeat(lambda: swizzle_docs.analyze(sys.argv[1]).to_dict(), number=1, repeat=5)))
"""


def render(folder: Path) -> Iterator[Row]:
    compileall.compile_dir(ROOT / "swizzle_docs", quiet=1)  # as pip has done for the other package
    command = CLI, "render", ROOT / "docs/examples/int-32x128.yaml", "-o", "ours.svg"
    before = median(11, *command, cwd=folder).seconds
    theirs = run(sys.executable, "-c", _RIVAL, cwd=folder).seconds
    ours = (before + median(11, *command, cwd=folder).seconds) / 2  # a shared machine's speed drifts meanwhile
    yield Row(
        "render: times faster than tensor-layouts", theirs / ours, 100, f"{ours:.2f} s, {theirs:.1f} s", True
    )
    small, large = ((folder / f"{name}.svg").stat().st_size / 1000 for name in ("ours", "theirs"))
    yield Row("render: share of its bytes", small / large, 0.1, f"{small:.0f} KB, {large:.0f} KB")


def _seconds_in_process(folder: Path, data: Mapping[str, object]) -> float:
    return float(run(sys.executable, "-c", _TIMER, example_file(folder, data)).output)


def analysis(folder: Path) -> Iterator[Row]:
    def square(side: int) -> dict[str, object]:
        return {"dtype": "float", "shape": [side, side], "swizzle": f"Swizzle<5,0,{side.bit_length() - 1}>"}

    whole = run(CLI, "analyze", example_file(folder, square(1024)))
    yield Row("analysis of 1024x1024: peak MB", whole.megabytes, 300, f"{whole.seconds:.1f} s")
    small, large = (_seconds_in_process(folder, square(side)) for side in (256, 1024))
    yield Row("analysis: time for 16 times the elements", large / small, 20, f"{small:.3f} s, {large:.3f} s")


def solver(folder: Path) -> Iterator[Row]:
    yield Row("solver, Python: 128x128, three accesses, ms", 1000 * _seconds_in_process(folder, SOLVER_CASE), 100)
    sweeps = [{"pattern": "row", "op": "store"}, {"pattern": "column"}, {"lanes": [8, 4]}, {"lanes": [2, 16]}]
    largest = {"dtype": "half", "shape": [1024, 1024]}
    done = run(CLI, "analyze", example_file(folder, largest | {"accesses": sweeps}))
    yield Row("solver, Python: largest file, sweeps, s", done.seconds, 10, f"{done.megabytes:.0f} MB")
    # Every instruction differs from every other, so none can stand for the rest.
    scattered = "(tid * (tid + step * 2 + {}) * 5 + step * 977) % 1048573"
    accesses = [{"offset": scattered.format(n), "threads": 1024, "steps": 1024} for n in range(4)]
    worst = run(CLI, "analyze", example_file(folder, largest | {"accesses": accesses}))
    detail = f"{worst.megabytes:.0f} MB, {worst.output.count('Searching')} progress lines"
    yield Row("solver, Python: largest file, scattered, s", worst.seconds, 60, detail)


def limits(folder: Path) -> Iterator[Row]:
    files = {
        "size": "#" * 5_000_000,
        "nesting": "a: " + "[" * 200_000,
        "values": "a: [" + "1," * 120_000 + "]",
        "aliases": "a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(99)),
        "text": "dtype: int\nshape: 8\ntitle: " + "长：" * 40_000,
        "shift": "dtype: int\nshape: 1024x1024\nswizzle: {offset: 1 << 2000000000}",
        "shape": "dtype: int\nshape: 1048576x1048576",
    }
    runs = {}
    for name, text in files.items():
        (folder / "bad.yaml").write_text(text, "utf-8")
        runs[name] = run(CLI, "check", folder / "bad.yaml", status=1)
    slowest = max(runs, key=lambda name: runs[name].seconds)
    yield Row("refusing input past a limit: slowest, s", runs[slowest].seconds, 1, slowest)
    yield Row("refusing input past a limit: peak MB", max(each.megabytes for each in runs.values()), 200)
