"""The atlas's CUDA kernels, timed as written and with each kind of patch that swizzle-docs offers."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ruamel.yaml import YAML

from swizzle_docs.analysis import load
from swizzle_docs.analysis.kernel import KernelAnalysis
from swizzle_docs.frontends.cuda.patches.blockers import FixKind

from .job import Job, MeasurementError, Report, Results
from .launches import LAUNCHES, Launch

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
WAVEFRONTS, IDEAL = "memory_l1_wavefronts_shared", "memory_l1_wavefronts_shared_ideal"
_INCLUDE = re.compile(r"^#include <.*\n", re.MULTILINE)


class Version(NamedTuple):
    name: str  # original, or a kind of fix
    source: str
    conflicts: int  # predicted, for one block


class Kernel(NamedTuple):
    example: str
    entry: str
    block: list[int]
    constants: dict[str, str]
    versions: list[Version]  # only one where there is no patch

    @property
    def launch(self) -> Launch:
        return LAUNCHES[self.entry]


def kernels(folder: Path = EXAMPLES) -> list[Kernel]:
    """In the order of the atlas."""
    examples = {path: YAML(typ="safe").load(path) for path in folder.glob("kernel-*.yaml")}
    ordered = sorted(examples, key=lambda path: (examples[path].get("order", 0), path))
    return [_kernel(path) for path in ordered if examples[path]["kernel"].endswith(".cu")]


def _kernel(path: Path) -> Kernel:
    analysis = load.from_path(path)
    assert isinstance(analysis, KernelAnalysis)
    if analysis.name not in LAUNCHES:
        raise MeasurementError(f"Add a launch for {analysis.name} to scripts/measurement/launches.py.")
    conflicts = analysis.profile.conflicts
    versions = [Version("original", analysis.files.text(analysis.files.main), conflicts)]
    for kind in (FixKind.PADDING, FixKind.SWIZZLE):
        fixes = {buffer: fix for buffer, each in analysis.fixes.items() for fix in each.fixes if fix.kind is kind}
        if fixes:
            removed = sum(buffer.conflicts - fix.outcome.conflicts for buffer, fix in fixes.items())
            versions.append(Version(kind, "".join(analysis.patched_lines([*fixes.values()])), conflicts - removed))
    return Kernel(path.stem, analysis.name, [*analysis.trace.block], analysis.keys.get("let", {}), versions)


def job(chosen: Sequence[Kernel]) -> Job:
    """One program, with each version of each kernel in a namespace of its own."""
    includes = {line for kernel in chosen for each in kernel.versions for line in _INCLUDE.findall(each.source)}
    parts = [Path(__file__).with_name("atlas.cuh").read_text("utf-8"), *sorted(includes)]
    calls = []
    for kernel in chosen:
        parts += ["\n".join(_namespace(kernel, version)) for version in kernel.versions]
        launch = kernel.launch
        starts = ", ".join(f"{kernel.entry}_{version.name}::start" for version in kernel.versions)
        sizes = f"{launch.inputs * launch.blocks}, {launch.outputs * launch.blocks}"
        calls.append(f'  compare<{launch.dtype}>("{kernel.example}", {{{starts}}}, {sizes}, once);')
    main = ["int main(int argc, char**) {", "  const bool once = argc > 1;", "  print_gpu();", *calls, "}\n"]
    return Job("\n".join(parts + main), (WAVEFRONTS, IDEAL))


def _namespace(kernel: Kernel, version: Version) -> Iterator[str]:
    """The lines of the kernel's source, and of a function `start` that launches it."""
    launch, source = kernel.launch, _INCLUDE.sub("", version.source)
    parameters = f"const {launch.dtype}* a, const {launch.dtype}* b, unsigned* out"
    shape = f"<<<dim3{launch.grid}, dim3{tuple(kernel.block)}>>>"
    yield f"namespace {kernel.entry}_{version.name} {{"
    yield source.replace("__global__", "__device__ __forceinline__") if launch.batched else source
    target, arguments = kernel.entry, launch.arguments
    if launch.batched:
        # The constants stay arguments, as they are in the kernel, so that the compiler cannot fold them.
        declared = [parameters, *(f"int {name}" for name in kernel.constants)]
        yield f"__global__ void batch({', '.join(declared)}) {{"
        yield f"  a += blockIdx.x * {launch.inputs};"
        yield f"  b += blockIdx.x * {launch.inputs};"
        yield f"  out += blockIdx.x * {launch.outputs};"
        yield f"  {kernel.entry}({launch.arguments});"
        yield "}"
        target, arguments = "batch", ", ".join(["a", "b", "out", *kernel.constants])
    yield f"void start({parameters}) {{"
    yield from (f"  const int {name} = {value};" for name, value in kernel.constants.items())
    yield f"  {target}{shape}({arguments});"
    yield "}"
    yield from (f"#undef {name}" for name in re.findall(r"^#define (\w+)", source, re.MULTILINE))
    yield "}\n"


def report(chosen: Sequence[Kernel], results: Results) -> Report:
    """It passes if every version wrote all of its output, and every patch left that the same."""
    gpu, *printed = results.output.splitlines()
    runs = [(kernel, version) for kernel in chosen for version in kernel.versions]
    if len(printed) != len(runs) or len(results.counters) not in (0, len(runs)):
        raise MeasurementError("The program stopped before it had run every kernel.")
    lines = [
        f"Measured on {gpu}, with CUDA {results.cuda}",
        "Conflicts are for one block. Times are in microseconds: the median, then the middle half.",
        "",
        f"{'example':<24}{'version':<10}{'predicted':>10}{'measured':>10}{'time':>9}{'':<20}output",
    ]
    passed = True
    for number, (kernel, version) in enumerate(runs):
        _, verdict, *quartiles = printed[number].split()
        low, median, high = map(float, quartiles)
        excessive = _excessive(results.counters[number], kernel.launch) if results.counters else None
        passed &= verdict == "same"
        counts = f"{version.conflicts:>10}{'-' if excessive is None else f'{excessive:g}':>10}"
        times = f"{median:>9.1f}{f'  {low:.1f} to {high:.1f}':<20}"
        lines.append(f"{kernel.example:<24}{version.name:<10}{counts}{times}{verdict}")
    return Report("\n".join(lines), passed)


def _excessive(counters: dict[str, float], launch: Launch) -> float:
    return round((counters[WAVEFRONTS] - counters[IDEAL]) / launch.blocks, 1)
