"""The files that let a browser run this package: the runtime built at install time, and the package as it is now.

scripts/runtime imports this module before any dependency is installed, so it uses the standard library alone.
"""

import hashlib
import io
import json
import os
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

PACKAGE = Path(__file__).resolve().parents[1]
RUNTIME = PACKAGE / "runtime"
# The built files that a browser downloads, by the role under which web/python/start.js looks for them.
SERVED_FILES = {
    "loader": "pyodide.mjs",
    "glue": "pyodide.asm.mjs",
    "wasm": "pyodide.asm.wasm",
    "lock": "pyodide-lock.json",
    "stdlib": "stdlib.zip.zlib",
    "libraries": "libraries.zip.zlib",
    # Only the kernel page asks for these.
    "parser": "tree-sitter.mjs",
    "parserWasm": "tree-sitter.wasm",
    "grammar": "tree-sitter-cuda.wasm.zlib",
    "editor": "codemirror.js",
}
BYTECODE_FILE = "bytecode.zip"  # this package's modules as they were at install time, named by bytecode_key
PACKAGE_ARCHIVE = "swizzle_docs.zip.zlib"
FRONT_ENDS_ARCHIVE = "frontends.zip.zlib"  # the rest of the package, which only the kernel page asks for
_KERNEL_PAGE_ONLY = ("swizzle_docs/frontends/", "swizzle_docs/report/kernel_page/")
NOT_FOR_THE_BROWSER = {"plugin", "web", "runtime", "cli.py", "__main__.py"}


class RuntimeMissingError(Exception):
    """The package was installed without the runtime."""


class _FileVersion(NamedTuple):
    """Changes when the file does, and is cheaper than reading it."""

    path: Path
    size: int
    modified: int


def runtime_files() -> Iterator[tuple[str, Path | bytes]]:
    """Each file of the site's runtime folder: its name there, and a path to copy or its content.

    Raises RuntimeMissingError if the runtime has not been built.
    """
    manifest = {}
    for role, name in SERVED_FILES.items():
        if not (RUNTIME / name).is_file():
            raise RuntimeMissingError(
                f"The playground's Python runtime is missing: there is no {RUNTIME / name}. "
                "Reinstall swizzle-docs with pip, which builds it, "
                "or set `playground: false` under the swizzle plugin in mkdocs.yml."
            )
        manifest[role] = _built_file_entry(_version(RUNTIME / name))
    watched = [*_package_paths(), *RUNTIME.glob(BYTECODE_FILE)]
    package, front_ends = _package_archives(tuple(_version(path) for path in watched))
    manifest["package"] = _manifest_entry(PACKAGE_ARCHIVE, package)
    manifest["frontEnds"] = _manifest_entry(FRONT_ENDS_ARCHIVE, front_ends)

    for name in SERVED_FILES.values():
        yield name, RUNTIME / name
    for path in sorted(RUNTIME.glob("licenses/*")):
        yield f"licenses/{path.name}", path
    yield PACKAGE_ARCHIVE, package
    yield FRONT_ENDS_ARCHIVE, front_ends
    yield "manifest.json", json.dumps(manifest, separators=(",", ":")).encode()


def package_files() -> dict[str, bytes]:
    """The sources and data files that the browser gets, by their names under site-packages."""
    return {path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes() for path in _package_paths()}


def bytecode_key(name: str, source: bytes) -> str:
    """The name under which a module's bytecode is kept. Editing or moving the module changes it."""
    return hashlib.sha256(name.encode() + b"\0" + source).hexdigest()


def read_archive(path: Path) -> dict[str, bytes]:
    """The files in a zip archive, by name."""
    with zipfile.ZipFile(path) as archive:
        return {entry.filename: archive.read(entry) for entry in archive.infolist() if not entry.is_dir()}


def write_archive(files: Mapping[str, bytes]) -> bytes:
    """A zip archive that depends on nothing but the files. It is not compressed."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name, date_time=(1980, 1, 1, 0, 0, 0))
            entry.create_system = 3  # Unix, even when this runs on Windows
            archive.writestr(entry, files[name])
    return buffer.getvalue()


def served_archive(files: Mapping[str, bytes]) -> bytes:
    """A zip archive, deflated as a whole. Hosts do not compress archives, and deflating each file saves less."""
    return zlib.compress(write_archive(files))


def _package_paths() -> Iterator[Path]:
    for folder, subfolders, names in os.walk(PACKAGE):
        excluded = NOT_FOR_THE_BROWSER if Path(folder) == PACKAGE else set()
        subfolders[:] = sorted(name for name in subfolders if name not in excluded and not _is_litter(name))
        for name in sorted(names):
            if name not in excluded and not _is_litter(name):
                yield Path(folder, name)


def _is_litter(name: str) -> bool:
    """Whether Python or an editor left this file or folder."""
    return name == "__pycache__" or name.startswith((".", "#")) or name.endswith(("~", ".pyc"))


def _version(path: Path) -> _FileVersion:
    status = path.stat()
    return _FileVersion(path, status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=1)
def _package_archives(cache_key: tuple[_FileVersion, ...]) -> tuple[bytes, bytes]:
    """What both playgrounds need of the package, and what only the kernel page does.

    Bytecode stands in the place of each module that is unchanged since it was compiled.
    """
    bytecode = read_archive(RUNTIME / BYTECODE_FILE) if (RUNTIME / BYTECODE_FILE).exists() else {}
    files = {}
    for name, content in package_files().items():
        key = bytecode_key(name, content)
        if key in bytecode:
            files[f"{name}c"] = bytecode[key]
        else:
            files[name] = content
    front_ends = {name: files.pop(name) for name in [*files] if name.startswith(_KERNEL_PAGE_ONLY)}
    return served_archive(files), served_archive(front_ends)


@lru_cache(maxsize=len(SERVED_FILES))
def _built_file_entry(version: _FileVersion) -> dict[str, str | int]:
    return _manifest_entry(version.path.name, version.path.read_bytes())


def _manifest_entry(name: str, content: bytes) -> dict[str, str | int]:
    # The hash goes into the URL's query, so that an HTTP cache cannot mix versions.
    return {"name": name, "size": len(content), "hash": hashlib.sha256(content).hexdigest()[:16]}
