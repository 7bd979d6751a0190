"""The reader of machine code, as whole processes. Compiling is not timed."""

import sys
from collections.abc import Iterator
from pathlib import Path

from swizzle_docs.frontends.sass.toolkit import programs

from .measure import CLI, ROOT, Row, Run, median, run

_LIBRARY_KERNELS = 1000
_TEMPLATE = """\
template <int N> __global__ void k(float* g) {
  __shared__ float s[1024];
  s[threadIdx.x] = g[N];
  __syncthreads();
  g[threadIdx.x] = s[threadIdx.x ^ N];
}
"""


def machine_code(folder: Path) -> Iterator[Row]:
    nvcc = programs.find("nvcc") or sys.exit("This group needs nvcc.")
    run(nvcc, "-arch=sm_90", "-lineinfo", "-cubin", ROOT / "docs/examples/sgemm.cu", cwd=folder)

    def sgemm(depth: int) -> Run:
        return median(5, CLI, "analyze", folder / "sgemm.cubin", "--block=256", f"-Darg4={depth}")

    usual, deep = sgemm(4096), sgemm(32768)
    yield Row("SASS: SGEMM's cubin with K = 4096, s", usual.seconds, 3)
    yield Row("SASS: its peak MB", usual.megabytes, 300)
    yield Row("SASS: time for 8 times the trips", deep.seconds / usual.seconds, 8, f"{deep.seconds:.1f} s")

    instances = (f"template __global__ void k<{number}>(float*);\n" for number in range(_LIBRARY_KERNELS))
    (folder / "many.cu").write_text(_TEMPLATE + "".join(instances))
    run(nvcc, "-arch=sm_90", "-Xcompiler=-fPIC", "-c", "many.cu", cwd=folder)
    run("g++", "-shared", "many.o", "-o", "many.so", cwd=folder)
    listed = run(CLI, "analyze", folder / "many.so", status=1)  # the error for a missing --entry lists them
    if listed.output.count("void k<") != _LIBRARY_KERNELS:
        sys.exit(f"Not every kernel was listed:\n{listed.output}")
    yield Row("SASS: listing a library of 1,000 kernels, s", listed.seconds, 5)
