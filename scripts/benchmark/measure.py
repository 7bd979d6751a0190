"""Timing a process, and one line of results."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

ROOT = Path(__file__).parents[2]
CLI = Path(sys.executable).with_name("swizzle-docs")
_COLUMN, _DIAGONAL = {"pattern": "column"}, {"row": "lane", "col": "(lane * 3 + step) % 128", "steps": 128}
# No triple frees any of these, so no search stops early.
SOLVER_CASES = {
    name: {"dtype": dtype, "shape": [128, 128], "accesses": accesses}
    for name, dtype, accesses in (
        ("mixed widths", "float", [{"pattern": "row", "op": "store", "vector": 4}, _COLUMN, {"lanes": [8, 4]}]),
        ("general XOR", "half", [{"pattern": "row", "op": "store"}, _COLUMN, {"lanes": [8, 4]}]),
        ("a diagonal", "float", [_DIAGONAL, _COLUMN, {"lanes": [2, 16]}]),
    )
}


@dataclass(frozen=True)
class Row:
    name: str
    value: float
    limit: float
    detail: str = ""
    at_least: bool = False

    @property
    def met(self) -> bool:
        return self.value >= self.limit if self.at_least else self.value <= self.limit

    def __str__(self) -> str:
        target = f"{'>=' if self.at_least else '<='} {self.limit:.4g}"
        return f"{'ok  ' if self.met else 'MISS'} {self.name:<52}{self.value:>8.3g}  {target:<10} {self.detail}"


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str


def run(*command: object, cwd: Path = ROOT, status: int = 0) -> Run:
    with TemporaryFile("w+") as log:
        began = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), cwd=cwd, stdout=log, stderr=log)
        _, code, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - began, os.waitstatus_to_exitcode(code)
        log.seek(0)
        output = log.read()
    if process.returncode != status or "Traceback" in output:
        sys.exit(f"{command} failed:\n{output}")
    return Run(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024), output)


def median(times: int, *command: object, cwd: Path = ROOT) -> Run:
    return sorted((run(*command, cwd=cwd) for _ in range(times)), key=lambda each: each.seconds)[times // 2]


def example_file(folder: Path, data: Mapping[str, object], name: str = "example") -> Path:
    (path := folder / f"{name}.yaml").write_text(json.dumps(data))
    return path


def slowest(name: str, times: Mapping[str, float], target: float) -> Row:
    return Row(name, max(times.values()), target, ", ".join(f"{case} {time:.3g}" for case, time in times.items()))
