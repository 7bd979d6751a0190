"""Downloads the pinned originals, and has npm and pip check their hashes."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from .programs import node_command, run

PINS = Path(__file__).resolve().parent
# These two follow Pyodide's version: see "info" in its pyodide-lock.json.
PYTHON_VERSION = "3.14"
WHEEL_PLATFORM = "pyemscripten_2026_0_wasm32"

_FAILURE = (
    "Could not download {what} for the playground: {program}'s own message is above. "
    "Installing swizzle-docs from source needs to reach the npm registry and PyPI, or mirrors of them that "
    "npm and pip are configured to use. Installing a wheel of swizzle-docs needs no npm registry."
)


@dataclass(frozen=True)
class Originals:
    """Where the untouched downloads are."""

    npm_packages: Path  # a node_modules folder
    numpy_wheel: Path
    yaml_wheel: Path
    python_licence_wheel: Path

    @property
    def pyodide(self) -> Path:
        """A folder, fit to be loadPyodide's indexURL."""
        return self.npm_packages / "pyodide"


def download_originals(folder: Path) -> Originals:
    """Downloads the npm packages and the wheels into a folder, which is created if need be."""
    folder = folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    _download_npm_packages(folder)
    wheels = folder / "wheels"
    _download_wheels(wheels)
    return Originals(
        npm_packages=folder / "node_modules",
        numpy_wheel=next(wheels.glob("numpy-*.whl")),
        yaml_wheel=next(wheels.glob("ruamel_yaml-*.whl")),
        python_licence_wheel=next(wheels.glob("typing_extensions-*.whl")),
    )


def _download_npm_packages(folder: Path) -> None:
    for name in ("package.json", "package-lock.json"):
        shutil.copyfile(PINS / name, folder / name)
    options = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier", "--prefer-offline"]
    # By default npm retries in silence for over a minute.
    options += ["--fetch-retry-mintimeout=1000", "--fetch-retry-maxtimeout=3000"]
    run([*node_command("npm"), "ci", *options], folder, _FAILURE.format(what="Pyodide", program="npm"))


def _download_wheels(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)  # it may hold the wheels of older pins
    folder.mkdir()
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check", "--no-deps"]
    command += ["--only-binary", ":all:", "--platform", WHEEL_PLATFORM, "--python-version", PYTHON_VERSION]
    command += ["--require-hashes", "--requirement", str(PINS / "requirements.txt"), "--dest", str(folder)]
    # The user's constraints are about this machine's numpy, and would contradict the browser's.
    environment = {"PIP_CONSTRAINT": os.devnull}
    run(command, folder, _FAILURE.format(what="numpy and ruamel.yaml", program="pip"), environment)
