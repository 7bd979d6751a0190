"""The reader of whole kernels, as whole processes."""

from collections.abc import Iterator
from pathlib import Path

from .measure import CLI, ROOT, Row, Run, median, run

_LOOP = "__global__ void k(int n) { __shared__ int s[9000]; %s }"


def kernels(folder: Path) -> Iterator[Row]:
    def sgemm(depth: int) -> Run:
        return median(5, CLI, "analyze", ROOT / "docs/examples/sgemm.cu", "--block=256", f"-DK={depth}")

    def drifting(trips: int) -> Run:
        """No trip is like another, so nothing can be reused."""
        (folder / "k.cu").write_text(_LOOP % "for (int i = 0; i < n; ++i) s[threadIdx.x + i] = 0;")
        return median(3, CLI, "analyze", folder / "k.cu", "--block=256", f"-Dn={trips}")

    usual, deep = sgemm(4096), sgemm(32768)
    yield Row("kernel: SGEMM with K = 4096, s", usual.seconds, 2)
    yield Row("kernel: its peak MB", usual.megabytes, 300)
    yield Row("kernel: time for 8 times the trips", deep.seconds / usual.seconds, 8, f"{deep.seconds:.1f} s")
    few, many = drifting(1024), drifting(8192)
    yield Row("kernel: the same, no two trips alike", many.seconds / few.seconds, 8, f"{many.seconds:.1f} s")

    runaways = {
        "loop": _LOOP % "while (true) s[threadIdx.x] = 0;",
        "nest": _LOOP % "for (int i = 0;; ++i) for (int j = 0; j < 999; ++j) s[threadIdx.x] = i ^ j;",
        "recursion": "__device__ int f(int a) { return f(a) + f(a); }" + _LOOP % "f(0);",
        "macro": "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(60)) + _LOOP % "A60",
    }
    times = {}
    for name, text in runaways.items():
        (folder / "k.cu").write_text(text)
        times[name] = run(CLI, "analyze", folder / "k.cu", "--block=256", status=1).seconds
    detail = ", ".join(f"{name} {seconds:.1f} s" for name, seconds in times.items())
    yield Row("kernel: slowest refusal of a runaway, s", max(times.values()), 10, detail)
