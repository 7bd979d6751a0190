"""A source file's machine code, from the pinned compilers. Those on the path would differ between machines."""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from swizzle_docs.frontends.sass.toolkit.programs import package_folders

ROOT = Path(__file__).resolve().parents[2]
ARCHITECTURE = 90


class ToolchainError(Exception):
    pass


class MissingToolError(ToolchainError):
    pass


def disassembled(source: Path) -> str:
    """All that nvdisasm prints. Raises ToolchainError."""
    with TemporaryDirectory() as folder:
        cubin = Path(folder) / "kernel.cubin"
        if source.suffix == ".py":
            _compile_gluon(source, cubin)
        else:
            _compile_cuda(source, cubin)
        return _run(_nvidia_program("nvdisasm"), "-gi", cubin)


def _compile_cuda(source: Path, cubin: Path) -> None:
    headers = _in_package("cutlass_library", "source/include")
    flags = f"-arch=sm_{ARCHITECTURE}", "-std=c++17", "--expt-relaxed-constexpr", "-lineinfo", "-cubin"
    _run(_nvidia_program("nvcc"), *flags, "-I", headers, source, "-o", cubin)


def _compile_gluon(source: Path, cubin: Path) -> None:
    python = Path(os.environ.get("ORACLES", ROOT / ".cache/oracles")) / "bin/python"
    if not python.exists():
        raise MissingToolError("Triton is missing: scripts/oracles installs it.")
    script = Path(__file__).with_name("compile_gluon.py")
    # -B leaves no __pycache__ among the examples.
    _run(python, "-B", script, source, str(ARCHITECTURE), cubin, TRITON_CACHE_DIR=str(cubin.parent / "cache"))


def _nvidia_program(name: str) -> Path:
    return _in_package("nvidia", f"cu13/bin/{name}")


def _in_package(package: str, name: str) -> Path:
    for folder in package_folders(package):
        if (folder / name).exists():
            return folder / name
    raise MissingToolError(f"{package}/{name} is missing: scripts/listings and scripts/test install it.")


def _run(*command: str | Path, **variables: str) -> str:
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | variables)
    if done.returncode:
        raise ToolchainError(f"{Path(command[0]).name} failed:\n{done.stdout}{done.stderr}")
    return done.stdout
