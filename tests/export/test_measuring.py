"""The benchmark's and scripts/measure's host code, on a simulated GPU. Their kernels are only compiled."""

import re
import shutil
import sys
from collections import Counter
from pathlib import Path

import pytest

from scripts.measurement import cases, program
from swizzle_docs import analyze
from swizzle_docs.data import table
from tests.helpers import EXAMPLES, ROOT, run, tool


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
        "assumed": 66,
        "cp.async": 18,
        "seeded": 1000,
    }
    assumed = [case.analysed().to_dict() for case in chosen if case.group in ("assumed", "cp.async")]
    noted = {note["message"] for found in assumed for note in found["notes"]}
    assert noted == {f"Access 1 {doubt['says']['en']}" for doubt in table("gpus/nvidia")["doubts"]}


def test_measure_finds_where_a_gpu_departs_from_the_model(tmp_path):
    """The simulated GPU never merges a load's phases, and has no stmatrix."""
    chosen = cases.cases()[:250]
    report, agrees = program.table(chosen, simulated(tmp_path, program.source(chosen)))
    assert (report.splitlines()[0], agrees) == ("Measured on Simulated, compute capability 8.0", False)
    assert re.search(r"zhihu-64-linear +load, 8 B +2 +2.00  agrees", report)
    assert re.search(r"zhihu-64-pairs +load, 8 B +1 +2.00  DIFFERS", report)
    assert re.search(r"stride 8 +stmatrix.x2, 16 B +16 +-  not on this GPU", report)
    assert set(re.findall(r"(\S+, \d+) B .*  DIFFERS", report)) == {"load, 8", "load, 16"}


def test_a_count_below_the_floor_is_no_evidence():
    chosen = [case for case in cases.cases() if case.name in ("kobzol-offset1", "zhihu-64-linear")]
    report, agrees = program.table(chosen, "G\ncalibration: 1.00 cycles, reads as 2.00\n2.0\n2.0")
    assert (report.splitlines()[-1], agrees) == ("published: 1 agrees; 1 too quick to tell", True)


def test_measure_compiles_and_says_whether_it_ran():
    tool("nvcc")
    printed = run(sys.executable, "-m", "measurement", cwd=ROOT / "scripts", check=False).stdout
    assert printed.startswith("Compiled 1133 cases")
    assert ("Measured on " if shutil.which("nvidia-smi") else "did not run, so nothing was measured") in printed
