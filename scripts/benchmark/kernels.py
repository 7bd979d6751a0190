"""The reader of whole kernels, as whole processes."""

from collections.abc import Iterator
from pathlib import Path

from .measure import CLI, ROOT, Row, Run, median, run

_LOOP = "__global__ void k(int n) { __shared__ int s[9000]; %s }"
_SGEMM = ROOT / "docs/examples/sgemm.cu"
_LAUNCH = """
void launch_{name}(const float* a, const float* b, float* c, int n, int k) {{
  dim3 grid(n / 128, n / 128), block(256);
  {name}<<<grid, block>>>(a, b, c, n, k);
}}
"""


def _long_file(lines: int) -> str:
    """The SGEMM again and again under other names, each with its launch."""
    head, keyword, kernel = _SGEMM.read_text("utf-8").partition("__global__")
    text = head
    while (count := text.count("\n")) < lines:
        name = f"sgemm_{count}" if text != head else "sgemm"
        text += keyword + kernel.replace("sgemm", name) + _LAUNCH.format(name=name)
    return text


def kernels(folder: Path) -> Iterator[Row]:
    def sgemm(depth: int) -> Run:
        return median(5, CLI, "analyze", _SGEMM, "--from=source", "--block=256", f"-DK={depth}")

    def drifting(trips: int) -> Run:
        """No trip is like another, so nothing can be reused."""
        (folder / "k.cu").write_text(_LOOP % "for (int i = 0; i < n; ++i) s[threadIdx.x + i] = 0;")
        return median(3, CLI, "analyze", folder / "k.cu", "--from=source", "--block=256", f"-Dn={trips}")

    usual, deep = sgemm(4096), sgemm(32768)
    yield Row("kernel: SGEMM with K = 4096, s", usual.seconds, 2)
    yield Row("kernel: its peak MB", usual.megabytes, 300)
    yield Row("kernel: time for 8 times the trips", deep.seconds / usual.seconds, 8, f"{deep.seconds:.1f} s")
    few, many = drifting(1024), drifting(8192)
    yield Row("kernel: the same, no two trips alike", many.seconds / few.seconds, 8, f"{many.seconds:.1f} s")

    (folder / "k.cu").write_text(_long_file(2000))
    in_long_file = median(5, CLI, "analyze", folder / "k.cu", "--from=source", "--entry=sgemm", "-DK=4096")
    yield Row("kernel: the SGEMM in a 2,000-line file, s", in_long_file.seconds, 3)

    runaways = {
        "loop": _LOOP % "while (true) s[threadIdx.x] = 0;",
        "nest": _LOOP % "for (int i = 0;; ++i) for (int j = 0; j < 999; ++j) s[threadIdx.x] = i ^ j;",
        "break": _LOOP % "for (int i = 0;; ++i) { if (i < 0) break; s[threadIdx.x] = i; }",
        "recursion": "__device__ int f(int a) { return f(a) + f(a); }" + _LOOP % "f(0);",
        "macro": "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(60)) + _LOOP % "A60",
    }
    times = {}
    for name, text in runaways.items():
        (folder / "k.cu").write_text(text)
        times[name] = run(CLI, "analyze", folder / "k.cu", "--from=source", "--block=256", status=1).seconds
    detail = ", ".join(f"{name} {seconds:.1f} s" for name, seconds in times.items())
    yield Row("kernel: slowest refusal of a runaway, s", max(times.values()), 3, detail)
