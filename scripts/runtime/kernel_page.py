"""What the kernel page adds to the runtime: the parser of CUDA, and the editor."""

import json
import shutil
import zlib
from typing import NamedTuple

from swizzle_docs.plugin.runtime import SERVED_FILES

from .download import PINS, Originals
from .programs import node_command, run

_EDITOR_ENTRY = "codemirror.js"


class Bundle(NamedTuple):
    code: bytes
    packages: list[str]  # those of which it holds a part


def parser_stand_ins() -> dict[str, bytes]:
    """The modules that take the place of tree-sitter's own packages for Python."""
    return {
        "tree_sitter.py": (PINS / "tree_sitter_stand_in.py").read_bytes(),
        "tree_sitter_cuda.py": b"def language(): return None\n",
    }


def parser_files(originals: Originals) -> dict[str, bytes]:
    library = originals.npm_packages / "web-tree-sitter"
    grammar = (originals.npm_packages / "tree-sitter-cuda" / "tree-sitter-cuda.wasm").read_bytes()
    return {
        SERVED_FILES["parser"]: (library / "web-tree-sitter.js").read_bytes(),
        SERVED_FILES["parserWasm"]: (library / "web-tree-sitter.wasm").read_bytes(),
        SERVED_FILES["grammar"]: zlib.compress(grammar),  # to a thirteenth, and not every host would
    }


def bundle_editor(originals: Originals) -> Bundle:
    """CodeMirror as one small module. Its packages import each other by name, which a browser cannot follow."""
    folder = originals.npm_packages.parent
    shutil.copyfile(PINS / _EDITOR_ENTRY, folder / _EDITOR_ENTRY)
    esbuild = originals.npm_packages / "esbuild-wasm" / "bin" / "esbuild"
    options = ["--bundle", "--minify", "--format=esm", "--outfile=bundle.js", "--metafile=inputs.json"]
    failure = "Could not bundle the kernel page's editor: esbuild's message is above."
    run([*node_command("node"), str(esbuild), _EDITOR_ENTRY, *options], folder, failure)
    inputs = json.loads((folder / "inputs.json").read_bytes())["inputs"]
    packages = {_package_of(path) for path in inputs if path != _EDITOR_ENTRY}
    return Bundle((folder / "bundle.js").read_bytes(), sorted(packages))


def _package_of(path: str) -> str:
    """@codemirror/view, for node_modules/@codemirror/view/dist/index.js."""
    _, first, second, *_ = path.split("/")
    return f"{first}/{second}" if first.startswith("@") else first
