import argparse
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from . import atlas, program
from .cases import cases
from .job import COMPILE, Job, MeasurementError, Report, Results


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/measure", description="Predicted beside measured, on an NVIDIA GPU.")
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--all", action="store_true", help="list the seeded cases that agree too")
    what.add_argument("--atlas", action="store_true", help="time the atlas's kernels, as written and patched")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--write", type=Path, metavar="FOLDER", help="only write the program and its run.sh")
    where.add_argument("--read", type=Path, metavar="FOLDER", help="report on the results that run.sh left there")
    return parser.parse_args()


def run_here(job: Job) -> Results | None:
    """None where there is no GPU, and the program could only be compiled."""
    if not shutil.which("nvcc"):
        raise MeasurementError("nvcc is missing. Install the CUDA toolkit, or put its bin folder on PATH.")
    has_gpu = shutil.which("nvidia-smi")
    # sm_90 is the first to have every instruction.
    command = ["sh", "run.sh"] if has_gpu else [*COMPILE.split(), "-arch=sm_90", "measure.cu", "-o", "measure"]
    with TemporaryDirectory() as folder:
        job.write(Path(folder))
        if subprocess.run(command, cwd=folder).returncode:
            raise MeasurementError("The program could not be built or run; its message is above.")
        return job.read(Path(folder)) if has_gpu else None


def main(options: argparse.Namespace) -> bool:
    """Whether nothing failed."""
    judge: Callable[[Results], Report]
    if options.atlas:
        kernels = atlas.kernels()
        job, judge = atlas.job(kernels), partial(atlas.report, kernels)
        contents = f"{len(kernels)} kernels"
    else:
        chosen = cases()
        job, judge = program.job(chosen), partial(program.report, chosen, everything=options.all)
        contents = f"{len(chosen)} cases"

    if options.write:
        job.write(options.write)
        print(f"Wrote {contents}. On the machine with the GPU, run: sh {options.write / 'run.sh'}")
        return True
    results = job.read(options.read) if options.read else run_here(job)
    if results is None:
        print(f"Compiled {contents}. There is no GPU here: the program did not run, so nothing was measured.")
        return True
    report = judge(results)
    print(report.text)
    return report.passed


if __name__ == "__main__":
    try:
        sys.exit(not main(parse()))
    except MeasurementError as error:
        sys.exit(str(error))
