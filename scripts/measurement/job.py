"""A CUDA program with a script that runs it. The machine with the GPU needs only the CUDA toolkit and a shell."""

import csv
import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

COMPILE = "nvcc -O2 -std=c++17"

_SCRIPT = """#!/bin/sh
# Builds and runs measure.cu. The results go into the folder that the argument names, or beside this file.
set -eu
here=$(dirname "$0")
results=${{1:-$here}}
mkdir -p "$results"
rm -f "$results/output.txt" "$results/counters.csv"
{{ echo "program {digest}"; nvcc --version; }} > "$results/build.txt"
{compile} -arch=native "$here/measure.cu" -o "$here/measure"
"$here/measure" > "$results/output.txt"
# Many machines let only an administrator read the counters, and the times are of use without them.
if ! ncu --clock-control none --cache-control none --csv --page raw --print-units base \\
  --metrics {metrics} \\
  --log-file "$results/counters.csv" "$here/measure" --once > /dev/null; then
  echo "Nsight Compute is missing or could not read the counters, so there are only times." >&2
  rm -f "$results/counters.csv"
fi
"""


class MeasurementError(Exception):
    """Why there is no result, as a sentence for the user."""


class Results(NamedTuple):
    cuda: str  # the toolkit's release
    output: str  # what the program printed
    counters: list[dict[str, float]]  # each launch's metrics; empty without the profiler

    @property
    def gpu(self) -> str:
        return self.output.partition(", compute capability")[0]


class Report(NamedTuple):
    text: str
    passed: bool


class Job(NamedTuple):
    source: str
    metrics: Sequence[str]  # for Nsight Compute

    @property
    def digest(self) -> str:
        """Ties results to the program that gave them."""
        return hashlib.sha256("\n".join([self.source, *self.metrics]).encode()).hexdigest()

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        script = _SCRIPT.format(digest=self.digest, compile=COMPILE, metrics=",".join(self.metrics))
        (folder / "measure.cu").write_text(self.source, "utf-8")
        (folder / "run.sh").write_text(script, "utf-8", newline="\n")

    def read(self, folder: Path) -> Results:
        try:
            build = (folder / "build.txt").read_text("utf-8")
            output = (folder / "output.txt").read_text("utf-8")
        except OSError as error:
            raise MeasurementError(f"{error.filename} is missing. Name the folder that run.sh filled.") from None
        release = re.search(r"release ([\d.]+)", build)
        if self.digest not in build or not release:
            raise MeasurementError(f"The results in {folder} are of another program. Write and run it again.")
        return Results(release[1], output, self._counters(folder / "counters.csv"))

    def _counters(self, path: Path) -> list[dict[str, float]]:
        if not path.exists():
            return []
        # The profiler's own messages start with ==, and the row of units has no ID.
        lines = [line for line in path.read_text("utf-8").splitlines() if line.startswith('"')]
        launches = [row for row in csv.DictReader(lines) if row["ID"]]
        try:
            return [{name: float(row[name].replace(",", "")) for name in self.metrics} for row in launches]
        except (KeyError, ValueError):
            raise MeasurementError(f"{path} lacks one of these metrics: {', '.join(self.metrics)}.") from None
