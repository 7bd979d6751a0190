"""What a site gets of the runtime, and the pins that it is built from."""

import ast
import gzip
import io
import json
import re
import shutil
import sys
import zipfile
import zlib

import pytest

from swizzle_docs.plugin import runtime
from tests.helpers import ROOT, write

PINS = ROOT / "scripts/runtime"


def served():
    return {
        name: content if isinstance(content, bytes) else content.read_bytes()
        for name, content in runtime.runtime_files()
    }


def unpacked(content):
    with zipfile.ZipFile(io.BytesIO(zlib.decompress(content))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A small package in the place of ours, whose two modules were compiled when it was installed."""
    folder = write(tmp_path / "swizzle_docs", {"a.py": "x = 1", "b.py": "x = 2", "data/gpu.toml": "banks = 32"})
    write(folder / "runtime", dict.fromkeys(runtime.SERVED_FILES.values(), "built"))
    monkeypatch.setattr(runtime, "PACKAGE", folder)
    monkeypatch.setattr(runtime, "RUNTIME", folder / "runtime")
    sources = runtime.package_files()
    modules = ["swizzle_docs/a.py", "swizzle_docs/b.py"]
    bytecode = {runtime.bytecode_key(name, sources[name]): b"compiled" for name in modules}
    (folder / "runtime" / runtime.BYTECODE_FILE).write_bytes(runtime.write_archive(bytecode))
    return folder


def test_only_unchanged_modules_ship_as_bytecode(package):
    before = served()
    assert unpacked(before[runtime.PACKAGE_ARCHIVE]) == {
        "swizzle_docs/a.pyc": b"compiled",
        "swizzle_docs/b.pyc": b"compiled",
        "swizzle_docs/data/gpu.toml": b"banks = 32",
    }
    write(package, {"a.py": "x = 10", "data/gpu.toml": "banks = 4"})
    (package / "b.py").rename(package / "c.py")
    after = served()
    assert unpacked(after[runtime.PACKAGE_ARCHIVE]) == {
        "swizzle_docs/a.py": b"x = 10",
        "swizzle_docs/c.py": b"x = 2",
        "swizzle_docs/data/gpu.toml": b"banks = 4",
    }
    assert json.loads(before["manifest.json"])["package"]["hash"] not in after["manifest.json"].decode()


def test_what_the_browser_cannot_use_is_left_out(package):
    left_out = ["plugin/events.py", "web/site.js", "cli.py", "__pycache__/a.pyc", ".a.py.swp", "a.py~"]
    write(package, dict.fromkeys([*left_out, "data/web/kept.txt"], ""))
    names = {name.removeprefix("swizzle_docs/") for name in unpacked(served()[runtime.PACKAGE_ARCHIVE])}
    assert names == {"a.pyc", "b.pyc", "data/gpu.toml", "data/web/kept.txt"}


def test_the_front_ends_are_a_download_of_their_own(package):
    write(package, {"frontends/cuda/a.py": "", "report/kernel_page/b.py": "", "report/c.py": ""})
    files = served()
    assert set(unpacked(files[runtime.FRONT_ENDS_ARCHIVE])) == {
        "swizzle_docs/frontends/cuda/a.py",
        "swizzle_docs/report/kernel_page/b.py",
    }
    assert not [name for name in unpacked(files[runtime.PACKAGE_ARCHIVE]) if "front" in name or "kernel" in name]


def test_a_missing_runtime_says_how_to_get_it(package):
    shutil.rmtree(package / "runtime")
    with pytest.raises(runtime.RuntimeMissingError, match=r"Reinstall.*playground: false"):
        served()


def test_the_manifest_is_true_and_the_download_is_small():
    files = served()
    sizes = {}
    for role, entry in json.loads(files["manifest.json"]).items():
        content = files[entry["name"]]
        assert len(content) == entry["size"]
        sizes[role] = len(gzip.compress(content, compresslevel=6))
    for_kernels = sum(sizes.pop(role) for role in ("frontEnds", "parser", "parserWasm", "grammar", "editor"))
    assert sum(sizes.values()) < 8_000_000
    assert for_kernels < 1_500_000


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("NOTICE.txt", "https://github.com/pyodide/pyodide"),
        ("pyodide.txt", "Mozilla Public License Version 2.0"),
        ("cpython.txt", "PYTHON SOFTWARE FOUNDATION LICENSE VERSION 2"),
        ("numpy.txt", "NumPy Developers"),
        ("numpy.txt", "dragon4"),
        ("ruamel.yaml.txt", "Anthon van der Neut"),
        ("codemirror.txt", "@codemirror/view"),
        ("tree-sitter.txt", "Max Brunsfeld"),
        ("standard-texts.txt", "Permission is hereby granted"),
    ],
)
def test_the_licences_are_shipped(name, phrase):
    assert phrase in served()[f"licenses/{name}"].decode()


def test_the_pins_have_hashes_and_name_no_registry():
    lock = (PINS / "package-lock.json").read_text("utf-8")
    requirements = (PINS / "requirements.txt").read_text("utf-8")
    assert '"resolved"' not in lock  # where npm writes the registry's address
    assert all(entry["integrity"] for name, entry in json.loads(lock)["packages"].items() if name)
    for line in requirements.splitlines():
        assert re.fullmatch(r"#.*|[\w.-]+==[\w.]+ --hash=sha256:\w{64}", line)


def test_the_browser_and_the_command_line_have_one_grammar():
    in_browser = json.loads((PINS / "package.json").read_text("utf-8"))["dependencies"]["tree-sitter-cuda"]
    assert f'"tree-sitter-cuda=={in_browser}"' in (ROOT / "pyproject.toml").read_text("utf-8")


def test_trimming_spares_the_standard_modules_that_the_package_imports():
    sources = [source for name, source in runtime.package_files().items() if name.endswith(".py")]
    imported = set()
    for source in sources:
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                imported.update(alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                imported.add(node.module.partition(".")[0])
    shipped = {re.split(r"[./]", name)[0] for name in unpacked(served()[runtime.SERVED_FILES["stdlib"]])}
    inside_the_interpreter = {*sys.builtin_module_names, "array", "binascii", "math", "unicodedata", "zlib"}
    assert imported & sys.stdlib_module_names <= shipped | inside_the_interpreter
