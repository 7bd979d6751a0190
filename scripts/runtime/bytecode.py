"""Compiles Python to the browser's bytecode, by running Pyodide under node."""

import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from swizzle_docs.plugin.runtime import read_archive, write_archive

from .programs import node_command, run

COMPILER = Path(__file__).resolve().with_name("compile.mjs")


def compile_modules(files: Mapping[str, bytes], pyodide: Path, strip: Callable[[str], bool]) -> dict[str, bytes]:
    """The bytecode of each .py file that compiles, under the name of its source.

    `strip` says of a name whether to drop that module's docstrings and assertions, as `python -OO` does.
    """
    sources = {}
    for name, content in files.items():
        if name.endswith(".py"):
            optimization_level = 2 if strip(name) else 0
            sources[f"{optimization_level}/{name}"] = content
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "sources.zip").write_bytes(write_archive(sources))
        failure = "Could not compile the playground's Python: the message of Node.js is above."
        run([*node_command("node"), str(COMPILER), str(pyodide)], folder, failure)
        return read_archive(folder / "compiled.zip")


def with_bytecode(files: Mapping[str, bytes], bytecode: Mapping[str, bytes]) -> dict[str, bytes]:
    """The files, with x.pyc in the place of each x.py that was compiled."""
    replaced = {}
    for name, content in files.items():
        if name in bytecode:
            replaced[f"{name}c"] = bytecode[name]
        else:
            replaced[name] = content
    return replaced
