"""Puts the runtime together, in two steps that are each skipped when their inputs are unchanged.

The third-party step needs the network. The other compiles this package with the result, and needs only node.
"""

import hashlib
import json
import shutil
import tempfile
from pathlib import Path

from swizzle_docs.plugin.runtime import (
    BYTECODE_FILE,
    RUNTIME,
    SERVED_FILES,
    bytecode_key,
    package_files,
    read_archive,
    served_archive,
    write_archive,
)

from .bytecode import compile_modules, with_bytecode
from .download import PINS, Originals, download_originals
from .kernel_page import bundle_editor, parser_files, parser_stand_ins
from .licences import licences
from .programs import NODE_REQUIREMENT, machine_has_node, node_is_available
from .trimming import STAND_INS, UNUSED_IN_STDLIB, UNUSED_IN_WHEELS, trim

STAMP_FILE = "stamp.txt"
_BUILDER_SUFFIXES = {".py", ".js", ".mjs", ".json", ".txt"}


def build_requirements() -> list[str]:
    """What build_runtime needs from PyPI on this machine."""
    requirements = []
    needs_download = not _third_party_is_current()
    if needs_download:
        requirements.append("pip>=23")  # an isolated build environment has none
    if (needs_download or not _bytecode_is_current()) and not machine_has_node():
        requirements.append(NODE_REQUIREMENT)
    return requirements


def build_runtime(force: bool = False) -> None:
    """Brings swizzle_docs/runtime up to date. Raises BuildError if it cannot."""
    if force or not _third_party_is_current():
        with tempfile.TemporaryDirectory() as downloads:
            files = _third_party_files(download_originals(Path(downloads)))
        _replace_runtime(files)
    # Old bytecode is never shipped, so without node the changed modules just start more slowly.
    if not _bytecode_is_current() and node_is_available():
        _compile_package()


def _builder_digest() -> str:
    """A digest of the pins and of the builder's code."""
    digest = hashlib.sha256()
    for path in sorted(PINS.iterdir()):
        if path.suffix in _BUILDER_SUFFIXES:
            digest.update(path.read_bytes())
    return digest.hexdigest()


def _third_party_is_current() -> bool:
    is_complete = all((RUNTIME / name).exists() for name in [STAMP_FILE, *SERVED_FILES.values()])
    return is_complete and (RUNTIME / STAMP_FILE).read_text("utf-8") == _builder_digest()


def _bytecode_is_current() -> bool:
    if not (RUNTIME / BYTECODE_FILE).exists():
        return False
    wanted = {bytecode_key(name, source) for name, source in package_files().items() if name.endswith(".py")}
    return wanted == set(read_archive(RUNTIME / BYTECODE_FILE))


def _third_party_files(originals: Originals) -> dict[str, bytes]:
    """Everything in the runtime but this package's bytecode, by file name."""
    stdlib = trim(read_archive(originals.pyodide / "python_stdlib.zip"), UNUSED_IN_STDLIB)
    wheels = read_archive(originals.numpy_wheel) | read_archive(originals.yaml_wheel)
    libraries = trim(wheels, UNUSED_IN_WHEELS) | STAND_INS | parser_stand_ins()
    # ruamel.yaml checks its input with assertions, and must answer as it does outside the browser.
    bytecode = compile_modules(stdlib | libraries, originals.pyodide, lambda name: not name.startswith("ruamel/"))

    lock = json.loads((originals.pyodide / SERVED_FILES["lock"]).read_bytes())
    lock["packages"] = {}  # none of those that Pyodide offers is served
    files = {
        SERVED_FILES["stdlib"]: served_archive(with_bytecode(stdlib, bytecode)),
        SERVED_FILES["libraries"]: served_archive(with_bytecode(libraries, bytecode)),
        SERVED_FILES["lock"]: json.dumps(lock).encode(),
    }
    for role in ("loader", "glue", "wasm"):
        files[SERVED_FILES[role]] = (originals.pyodide / SERVED_FILES[role]).read_bytes()
    editor = bundle_editor(originals)
    files[SERVED_FILES["editor"]] = editor.code
    files |= parser_files(originals)
    for name, text in licences(originals, editor.packages).items():
        files[f"licenses/{name}"] = text
    return files


def _replace_runtime(files: dict[str, bytes]) -> None:
    shutil.rmtree(RUNTIME, ignore_errors=True)
    for name, content in files.items():
        (RUNTIME / name).parent.mkdir(parents=True, exist_ok=True)
        (RUNTIME / name).write_bytes(content)
    # Written last, so that an interrupted build is done again.
    (RUNTIME / STAMP_FILE).write_text(_builder_digest(), "utf-8")


def _compile_package() -> None:
    sources = package_files()
    compiled = compile_modules(sources, RUNTIME, strip=lambda name: False)
    by_key = {bytecode_key(name, sources[name]): bytecode for name, bytecode in compiled.items()}
    unfinished = RUNTIME / f"{BYTECODE_FILE}.part"  # a site may be being built meanwhile
    unfinished.write_bytes(write_archive(by_key))
    unfinished.replace(RUNTIME / BYTECODE_FILE)
