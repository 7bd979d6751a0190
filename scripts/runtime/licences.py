"""Gathers the licences of what the runtime holds."""

import json
from pathlib import Path

from swizzle_docs.plugin.runtime import read_archive

from .download import PINS, Originals

# Those that NOTICE.txt names for the libraries inside Pyodide.
_STANDARD_LICENCES = "0BSD Apache-2.0 BSD-2-Clause BSD-3-Clause bzip2-1.0.6 MIT NCSA Unicode-3.0 Zlib"
# The CUDA grammar extends that of C++, which extends that of C.
_PARSER_PACKAGES = ["web-tree-sitter", "tree-sitter-cuda", "tree-sitter-cpp", "tree-sitter-c"]


def licences(originals: Originals, editor_packages: list[str]) -> dict[str, bytes]:
    """The files of the runtime's licenses/ folder, by name."""
    standard_texts = {name: _standard_text(originals, name) for name in _STANDARD_LICENCES.split()}
    return {
        "NOTICE.txt": _notice(originals),
        # Pyodide's npm package holds no licence, neither its own nor CPython's.
        "pyodide.txt": _standard_text(originals, "MPL-2.0"),
        "cpython.txt": b"".join(_wheel_licences(originals.python_licence_wheel).values()),
        "standard-texts.txt": _under_headings(standard_texts),
        "numpy.txt": _under_headings(_wheel_licences(originals.numpy_wheel)),
        "ruamel.yaml.txt": _under_headings(_wheel_licences(originals.yaml_wheel)),
        "tree-sitter.txt": _under_headings(_npm_licences(originals, _PARSER_PACKAGES)),
        "codemirror.txt": _under_headings(_npm_licences(originals, editor_packages)),
    }


def _notice(originals: Originals) -> bytes:
    template = (PINS / "NOTICE.txt").read_text("utf-8")
    notice = template.format(
        pyodide=json.loads((originals.pyodide / "package.json").read_bytes())["version"],
        python=json.loads((originals.pyodide / "pyodide-lock.json").read_bytes())["info"]["python"],
        numpy=_wheel_version(originals.numpy_wheel),
        yaml=_wheel_version(originals.yaml_wheel),
    )
    return notice.encode()


def _wheel_version(wheel: Path) -> str:
    return wheel.name.split("-")[1]


def _wheel_licences(wheel: Path) -> dict[str, bytes]:
    return {name: text for name, text in read_archive(wheel).items() if ".dist-info/licenses/" in name}


def _npm_licences(originals: Originals, packages: list[str]) -> dict[str, bytes]:
    texts = {}
    for name in packages:
        folder = originals.npm_packages / name
        version = json.loads((folder / "package.json").read_bytes())["version"]
        texts[f"{name} {version}"] = (folder / "LICENSE").read_bytes()
    return texts


def _standard_text(originals: Originals, spdx_id: str) -> bytes:
    path = originals.npm_packages / "spdx-license-list" / "licenses" / f"{spdx_id}.json"
    text: str = json.loads(path.read_bytes())["licenseText"]
    return text.encode()


def _under_headings(texts: dict[str, bytes]) -> bytes:
    return b"\n\n".join(f"===== {name} =====\n\n".encode() + text for name, text in sorted(texts.items()))
