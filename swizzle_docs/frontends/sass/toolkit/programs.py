"""Finding and running NVIDIA's programs."""

import os
import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

from ....model import InputError

_LONGEST_RUN = 900  # seconds. A CUTLASS kernel can take minutes to compile


def package_folders(package: str) -> list[Path]:
    spec = find_spec(package)
    return [*map(Path, spec.submodule_search_locations or ())] if spec else []


def find(name: str) -> Path | None:
    """On the path, then beside the real file of an nvcc on the path, then among NVIDIA's Python packages."""
    nvcc = shutil.which("nvcc")
    folders = [Path(nvcc).resolve().parent] if nvcc else []
    folders += [
        folder for root in package_folders("nvidia") for folder in sorted(root.glob("cu*/bin"), reverse=True)
    ]
    found = shutil.which(name) or shutil.which(name, path=os.pathsep.join(map(str, folders)))
    return Path(found) if found else None


def need(name: str) -> Path:
    """Raises InputError."""
    if (program := find(name)) is None:
        raise InputError("no-program", name=name)
    return program


def run(
    program: Path, *arguments: str | Path, folder: Path | None = None, input: str = ""
) -> subprocess.CompletedProcess[str]:
    """Raises InputError if it cannot be started, or does not end."""
    try:
        return subprocess.run(
            [program, *arguments],
            cwd=folder,
            input=input,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=_LONGEST_RUN,
        )
    except OSError as error:
        raise InputError("program-failed", name=program.name, detail=error.strerror) from None
    except subprocess.TimeoutExpired:
        raise InputError("program-slow", name=program.name, limit=_LONGEST_RUN) from None


def first_error(output: str) -> str:
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    errors = (line for line in lines if any(word in line for word in ("error:", "error :", "error  ", "fatal")))
    return " ".join(next(errors, lines[0] if lines else "").split())


def demangled(symbols: list[str]) -> list[str]:
    """As they are, where there is no demangler."""
    program = find("cu++filt") or find("c++filt")
    lines = run(program, input="".join(f"{symbol}\n" for symbol in symbols)).stdout.splitlines() if program else []
    return lines if len(lines) == len(symbols) else symbols
