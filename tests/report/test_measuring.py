"""The benchmark's and scripts/measure's host code, on a simulated GPU. Their kernels are only compiled."""

import os
import re
import shutil
import sys
from collections import Counter
from pathlib import Path

import pytest

from scripts.measurement import atlas, cases, program
from scripts.measurement.job import Job, MeasurementError, Results
from swizzle_docs import analyze
from swizzle_docs.data import table
from tests.helpers import EXAMPLES, ROOT, few, run, tool, write


def simulated(folder, source, check=True):
    shutil.copy(Path(__file__).with_name("simulated_gpu.h"), folder / "cuda_runtime.h")
    source, launches = re.subn(
        r"repeat<Op><<<.*?>>>\(device\)", "simulate<Op>(device, kWarps * kRounds * kUnroll)", source
    )
    assert launches == 1
    (folder / "a.cpp").write_text(source)
    run(tool("g++"), "-std=c++17", "-fsanitize=address", "-I.", "a.cpp", cwd=folder)
    return run(folder / "a.out", check=check, env={"ASAN_OPTIONS": "detect_leaks=0"}).stdout


@pytest.mark.parametrize(
    ("name", "counts"), [("gemm-64x32", [4, 4, 16, 4]), ("fp4-64x256", [4, 4, 32, 4]), ("int-32x8", [1, 1, 8, 1])]
)
def test_the_benchmark_calibrates_itself_and_checks_the_values(tmp_path, name, counts):
    printed = simulated(tmp_path, analyze(EXAMPLES / f"{name}.yaml").export("bench"))
    assert "a wavefront takes 3.00 cycles, and a 1-way load reads as 1.00" in printed
    found = re.findall(r"predicted +(\S+) +measured +(\S+) +values right", printed)
    assert found == [(f"{count}.00",) * 2 for count in counts]


def test_the_benchmark_notices_a_layout_that_breaks_a_vector(tmp_path):
    source = analyze(EXAMPLES / "gemm-64x64.yaml").export("bench")
    broken = source.replace("return i ^ ((i & 0x1c0) >> 3);", "return i ^ ((i & 0x2) >> 1);")
    assert simulated(tmp_path, broken, check=False).count("values WRONG") == 2


def test_measure_covers_every_assumed_rule():
    chosen = cases.cases()
    assert Counter(case.group for case in chosen) == {
        "published": 49,
        "designed": 66,
        "cp.async": 24,
        "idle": 72,
        "seeded": 1000,
    }
    assumed = [case.analysed().to_dict() for case in chosen if case.group in ("designed", "cp.async")]
    noted = {note["message"] for found in assumed for note in found["notes"]}
    assert noted == {f"Access 1 {doubt['text']['en']}" for doubt in table("gpus/nvidia")["caveats"]}


def test_measure_finds_where_a_gpu_departs_from_the_model(tmp_path):
    """The simulated GPU never merges a load's phases, and has no stmatrix."""
    chosen = cases.cases()[:330]
    report, passed = program.report(chosen, Results("1.2", simulated(tmp_path, program.job(chosen).source), []))
    assert report.startswith("Measured on Simulated, compute capability 8.0, with CUDA 1.2")
    assert not passed
    assert re.search(r"zhihu-64-linear +load, 8 B +2 +2.00  agrees", report)
    assert re.search(r"zhihu-64-pairs +load, 8 B +1 +2.00  DIFFERS", report)
    assert re.search(r"stride 8 +stmatrix.x2, 16 B +16 +-  not on this GPU", report)
    assert set(re.findall(r"(\S+, \d+) B .*  DIFFERS", report)) == {"load, 8", "load, 16"}


# Predicted to take 1 and 2 wavefronts, on a GPU where nothing takes less than the time of 2.
QUICK = [case for name in ("kobzol-offset1", "zhihu-64-linear") for case in cases.cases() if case.name == name]
PRINTED = """G, compute capability 9.0
calibration: 1.00 cycles, reads as 2.00
each case issues 1000 instructions
2.0
2.0"""


def results_in(folder, job, output, launches):
    """What run.sh leaves, with the profiler's CSV as it writes it."""
    rows = [["ID", *job.metrics], ["", *("" for _ in job.metrics)]]
    rows += [[number, *(f"{value:,}" for value in values)] for number, values in enumerate(launches)]
    counters = "==PROF== Connected\n" + "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows)
    build = f"program {job.digest}\nCuda compilation tools, release 12.8, V12.8.61"
    return write(folder, {"build.txt": build, "output.txt": output, "counters.csv": counters})


def test_a_count_below_the_floor_is_no_evidence():
    report = program.report(QUICK, Results("1.2", PRINTED, []))
    assert "published, by the clock: 1 too quick to tell; 1 agrees" in report.text
    assert report.passed


@pytest.mark.parametrize(("total", "passed", "wavefronts"), [(1500, True, "1.00"), (2500, False, "2.00")])
def test_the_counter_settles_it_less_what_an_idle_launch_costs(tmp_path, total, passed, wavefronts):
    job = program.job(QUICK)
    results = job.read(results_in(tmp_path, job, PRINTED, [[1500], [32500], [500], [total], [2500]]))
    report = program.report(QUICK, results)
    assert (results.gpu, results.cuda) == ("G", "12.8")
    assert report.passed == passed
    assert re.findall(r"too quick to tell +([\d.]+)", report.text) == [wavefronts]


def test_results_that_are_missing_cut_short_or_of_another_program_are_refused(tmp_path):
    job = program.job(QUICK)
    with pytest.raises(MeasurementError, match="is missing"):
        job.read(tmp_path)
    results = job.read(results_in(tmp_path, job, PRINTED, [[1500], [32500], [500], [1500]]))
    with pytest.raises(MeasurementError, match="profiler stopped"):
        program.report(QUICK, results)
    with pytest.raises(MeasurementError, match="program stopped"):
        program.report(QUICK, results._replace(output=PRINTED.removesuffix("\n2.0")))
    with pytest.raises(MeasurementError, match="another program"):
        program.job(QUICK[:1]).read(tmp_path)


@pytest.fixture(scope="module")
def kernels():
    return {kernel.example: kernel for kernel in atlas.kernels()}


def test_the_atlas_has_every_cuda_kernel_and_its_patches(kernels):
    assert set(kernels) == {path.stem for path in EXAMPLES.glob("kernel-*.yaml")} - {"kernel-mfma"}
    original, padded, swizzled = kernels["kernel-transpose"].versions
    assert (original.conflicts, padded.conflicts, swizzled.conflicts) == (32 * 31, 0, 0)
    assert original.source == (EXAMPLES / "transpose.cu").read_text("utf-8")
    assert ("[TILE + 1]" in padded.source, "tile_at(x, y)" in swizzled.source) == (True, True)
    assert len(kernels["kernel-reduce-folded"].versions) == 1


@pytest.mark.parametrize("verdict", ["same", "different", "incomplete"])
def test_the_atlas_passes_only_if_every_patch_keeps_the_output(tmp_path, kernels, verdict):
    chosen = [kernels["kernel-transpose"]]
    job, blocks = atlas.job(chosen), chosen[0].launch.blocks
    runs = ["same 8 9 10", "same 5 6 7", f"{verdict} 2 3 4"]
    output = "G, compute capability 9.0\n" + "".join(f"kernel-transpose {each}\n" for each in runs)
    counters = [[wavefronts * blocks, 64 * blocks] for wavefronts in (70, 64, 64)]
    results = job.read(results_in(tmp_path, job, output, counters))
    report = atlas.report(chosen, results)
    original, _, swizzled = (line.split()[1:] for line in report.text.splitlines()[-3:])
    assert original == ["original", "992", "6", "9.0", "8.0", "to", "10.0", "same"]
    assert swizzled == ["swizzle", "0", "0", "3.0", "2.0", "to", "4.0", verdict]
    assert report.passed == (verdict == "same")


@pytest.mark.parametrize("has_counters", [True, False])
def test_the_script_builds_runs_and_profiles_with_whatever_tools_it_finds(tmp_path, has_counters):
    """Stand-ins for nvcc and ncu, each of which writes the file that follows its flag."""
    job = Job("#!/bin/sh\necho G, compute capability 9.0", ["m"])
    profile = """printf '"ID","m"\\n"0","7"\\n' > "$2"\n""" if has_counters else "exit 1"
    tools = {
        "nvcc": '[ "$1" = --version ] && echo release 12.8 && exit\nshift 3\ninstall "$1" "$3"',
        "ncu": f'until [ "$1" = --log-file ]; do shift; done\n{profile}',
    }
    for path in write(tmp_path / "bin", {name: f"#!/bin/sh\n{text}" for name, text in tools.items()}).iterdir():
        path.chmod(0o755)
    job.write(tmp_path / "a job")
    env = {"PATH": f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    done = run("sh", "a job/run.sh", "the results", cwd=tmp_path, env=env)
    results = job.read(tmp_path / "the results")
    assert (results.gpu, results.cuda, results.counters) == ("G", "12.8", [{"m": 7}] if has_counters else [])
    assert ("only times" in done.stderr) != has_counters


@pytest.mark.parametrize("arguments", few([[], ["--atlas"]]))
def test_measure_compiles_and_says_whether_it_ran(arguments):
    tool("nvcc")
    printed = run(sys.executable, "-m", "measurement", *arguments, cwd=ROOT / "scripts", check=False).stdout
    assert ("Measured on " if shutil.which("nvidia-smi") else "did not run, so nothing was measured") in printed
