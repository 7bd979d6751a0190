"""The command line and the analysis."""

import compileall
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from .measure import CLI, ROOT, SOLVER_CASES, Row, example_file, median, run, slowest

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


def _scattered(count: int, vectors: list[int], steps: int) -> list[dict[str, object]]:
    """Every instruction differs from every other, so none can stand for the rest."""
    offset = "((tid * 1103 + step * 977 + {}) * (tid % 61 + step % 127 + 1) + (tid * tid >> 3)) % {} * {}"
    return [
        {"offset": offset.format(n, count // vector, vector), "vector": vector, "threads": 1024, "steps": steps}
        for n, vector in enumerate(vectors)
    ]


def solver(folder: Path) -> Iterator[Row]:
    times = {name: 1000 * _seconds_in_process(folder, case) for name, case in SOLVER_CASES.items()}
    yield slowest("solver, Python: 128x128, three accesses, ms", times, 100)
    sweeps = [{"pattern": "row", "op": "store"}, {"pattern": "column"}, {"lanes": [8, 4]}, {"lanes": [2, 16]}]
    whole, padded = {"shape": [1024, 1024]}, {"shape": [1000, 992], "padding": 32, "swizzle": "auto"}
    files: dict[str, Mapping[str, object]] = {
        "sweeps": {**whole, "dtype": "half", "accesses": sweeps},
        "scattered": {**whole, "dtype": "char", "swizzle": "auto", "accesses": _scattered(1 << 20, [1], 4096)},
        "32 accesses": {**padded, "dtype": "half", "accesses": _scattered(992000, [1, 2, 4, 8] * 8, 128)},
        "64 lanes": {**padded, "gpu": "gfx950", "dtype": "fp4", "accesses": _scattered(992000, [2, 32], 4096)},
    }
    times = {name: median(3, CLI, "analyze", example_file(folder, data)).seconds for name, data in files.items()}
    yield slowest("solver, Python: largest files, s", times, 5)
    # As many terms as the limit allows, and all of the slowest kind: a remainder by a variable.
    row, col, when = (f"(tid * {factor} + n * 977)" + "%n" * 118 for factor in (1103, 1201, 1301))
    formulas = {"row": f"{row} % 1024", "col": f"{col} % 1024", "when": f"{when} >= 0"}
    access = {**formulas, "threads": 1024, "for": {"n": [1024, 5120]}}
    longest = {**whole, "gpu": "gfx942", "dtype": "char", "accesses": [access, access]}
    seconds = median(3, CLI, "analyze", example_file(folder, longest)).seconds
    yield Row("solver, Python: the same with the longest formulas, s", seconds, 5)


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
    worst = max(runs, key=lambda name: runs[name].seconds)
    yield Row("refusing input past a limit: slowest, s", runs[worst].seconds, 1, worst)
    yield Row("refusing input past a limit: peak MB", max(each.megabytes for each in runs.values()), 200)
