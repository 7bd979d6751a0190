"""Compiles a source file's device code to a cubin.

nvcc hands its arguments to a shell. So the file's name and the macros reach it inside a small file that includes
the source, and a folder whose name a shell would interpret is refused.
"""

import os
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ....model import InputError
from . import cache, programs

_ENTRY_POINTER = "swizzle_docs_entry"
_SPECIAL_TO_A_SHELL = re.compile(r'[$`",\r\n]')
_WRAPPER = "swizzle_docs_kernel.cu"
_COMPILER_VARIABLES = re.compile(r"NVCC_\w+|CPATH|CPLUS_INCLUDE_PATH|INCLUDE")  # of the environment
_REDEFINED = "swizzle_docs_redefined"
# Every name has a prefix, since the user may have made any short one a macro.
_MACRO_CHECK_HELPERS = """\
#define SWIZZLE_DOCS_QUOTED(...) #__VA_ARGS__
#define SWIZZLE_DOCS_EXPANDED(...) SWIZZLE_DOCS_QUOTED(__VA_ARGS__)
constexpr bool swizzle_docs_equal(const char* swizzle_docs_a, const char* swizzle_docs_b) {
  return *swizzle_docs_a == *swizzle_docs_b
      && (!*swizzle_docs_a || swizzle_docs_equal(swizzle_docs_a + 1, swizzle_docs_b + 1));
}"""


@dataclass(frozen=True)
class Compilation:
    source: Path
    architecture: str  # such as sm_90a
    include_folders: Sequence[Path] = ()
    macros: Mapping[str, str] = field(default_factory=dict)  # which no file may redefine
    build_macros: Mapping[str, str] = field(default_factory=dict)  # which any may
    forced_headers: Sequence[Path] = ()
    flags: Sequence[str] = ()  # of letters, digits and the like
    texts: Mapping[Path, str] = field(default_factory=dict)  # to compile in place of what these files hold
    instance: str | None = None  # a kernel that must be emitted, such as gemm<128, half>
    headers_found: Sequence[str] = ()  # only for the cache, since a new header may hide one that was read


class Compiled(NamedTuple):
    cubin: bytes
    symbol: str | None  # of the instance that was asked for
    version: str  # the compiler's


def compile_to_cubin(compilation: Compilation, announce: Callable[[], None]) -> Compiled:
    """Calls `announce` unless the result is in the cache. Raises InputError."""
    nvcc = programs.need("nvcc")
    settings = sorted(item for item in os.environ.items() if _COMPILER_VARIABLES.fullmatch(item[0]))
    key = repr((nvcc, compilation, _library_folders(), settings))
    if stored := cache.load(key):
        cubin, (symbol, version) = stored
        return Compiled(cubin, symbol or None, version)
    announce()
    started = time.time()
    with TemporaryDirectory() as name:
        folder = Path(name)
        _write_inputs(compilation, folder)
        result = programs.run(nvcc, *_arguments(compilation, folder), folder=folder)
        if result.returncode:
            error = programs.first_error(result.stderr + result.stdout)
            if redefined := re.search(rf"{_REDEFINED} (\w+)", error):
                raise InputError("compile-replace", name=redefined[1])
            raise InputError("compile-failed", detail=error.replace(str(_copy_of(Path("/"), folder)), ""))
        ptx = (folder / _WRAPPER).with_suffix(".ptx").read_text("utf-8", "replace")
        pointer = re.search(rf"{_ENTRY_POINTER} = ([\w$]+)", ptx)
        release = re.search(r"release ([\d.]+)", ptx)
        compiled = Compiled(
            (folder / "kernel.cubin").read_bytes(), pointer and pointer[1], release[1] if release else ""
        )
        inputs = [nvcc, *_dependencies(folder)]
    cache.store(key, compiled.cubin, [compiled.symbol or "", compiled.version], inputs, started)
    return compiled


def _library_folders() -> list[Path]:
    """CuTe's headers, if the package nvidia-cutlass is installed."""
    roots = programs.package_folders("cutlass_library")
    return [root / "source" / folder for root in roots for folder in ("include", "tools/util/include")]


def _copy_of(path: Path, folder: Path) -> Path:
    """Copies keep their places among each other, so that one finds the other by a relative path."""
    return folder / "copies" / path.relative_to(path.anchor)


def _plain(path: Path) -> str:
    if _SPECIAL_TO_A_SHELL.search(text := path.as_posix()):
        raise InputError("compile-path", name=text)
    return text


def _write_inputs(compilation: Compilation, folder: Path) -> None:
    for path, text in compilation.texts.items():
        copy = _copy_of(path, folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        content = f'#line 1 "{_plain(path)}"\n' + text.removeprefix("\ufeff")
        copy.write_bytes(content.encode("utf-8", "surrogateescape"))
    lines = [f"#define {name} {text}" for name, text in {**compilation.build_macros, **compilation.macros}.items()]
    for path in [*compilation.forced_headers, compilation.source]:
        lines.append(f'#include "{_plain(_copy_of(path, folder) if path in compilation.texts else path)}"')
    lines += _macro_checks(compilation.macros)
    if compilation.instance:
        lines.append(f"__device__ void* {_ENTRY_POINTER} = (void*)&{compilation.instance};")
    (folder / _WRAPPER).write_bytes("\n".join([*lines, ""]).encode("utf-8", "surrogateescape"))


def _macro_checks(macros: Mapping[str, str]) -> Iterator[str]:
    """A header that only the compiler reads may redefine a macro, and would so undo the user's value."""
    if macros:
        yield _MACRO_CHECK_HELPERS
    for name, text in macros.items():
        is_kept = f"swizzle_docs_equal(SWIZZLE_DOCS_EXPANDED({name}), SWIZZLE_DOCS_EXPANDED({text}))"
        yield f'static_assert({is_kept}, "{_REDEFINED} {name}");'


def _arguments(compilation: Compilation, folder: Path) -> Iterator[str]:
    yield from ("-cubin", "-lineinfo", f"-arch={compilation.architecture}", "--disable-warnings")
    yield from ("--expt-relaxed-constexpr", "--extended-lambda")  # which only allow more
    yield from compilation.flags
    folders = [*compilation.include_folders]
    if compilation.texts:
        folders = [*(_copy_of(each, folder) for each in folders), compilation.source.parent, *folders]
    yield from (f"-I{_plain(each)}" for each in [*folders, *_library_folders()])
    yield from ("--keep", "-MD", "-MF", "dependencies", "-o", "kernel.cubin", _WRAPPER)


def _dependencies(folder: Path) -> list[Path]:
    """Every file that the compiler read, from its rule for make."""
    _, _, *lines = re.split(r"( : | \\\n)", (folder / "dependencies").read_text("utf-8", "surrogateescape"))
    paths = (folder / line.strip().replace("\\ ", " ") for line in lines[::2])
    return [path for path in paths if not path.is_relative_to(folder)]
