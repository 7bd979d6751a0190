"""Cuts what nvdisasm prints down to what the reader of SASS needs, with no path of the machine that made it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from swizzle_docs.frontends.sass.text.code import parse_code
from swizzle_docs.frontends.sass.text.instruction import SourceLine
from swizzle_docs.frontends.sass.text.lines import ADDRESSED_INSTRUCTION, ListingLine
from swizzle_docs.frontends.sass.text.sections import TEXT, Section, contents_of, split_sections
from swizzle_docs.frontends.sass.text.shared_arrays import DECLARATION

from .toolchain import ARCHITECTURE, ToolchainError

_INDENT = "    "
_ATTRIBUTE = re.compile(r"//-+ nvinfo : (\w+)")
_LAUNCH_ATTRIBUTES = ("KPARAM_INFO", "MAX_THREADS", "PARAM_CBANK", "REGCOUNT", "REQNTID")
_PTX_ENTRY = re.compile(r"(?:\.\w+ )*\.entry\s+[\w$]+\(")
# The reader knows a library by the end of its path, so only the start is replaced.
_LIBRARY_ROOTS = {"/include/cute/": "cutlass", "/include/": "cuda", "/triton/": "python"}


def trimmed(listing: str, source_name: str) -> str:
    lines = [
        f"// Made from {source_name} by scripts/listings. Do not edit.",
        f".target sm_{ARCHITECTURE}",
    ]
    for section in split_sections(listing):
        if kept := [*_needed_lines(section, source_name)]:
            lines += ["", f".section {section.name}", *map(_indented, kept)]
    return "\n".join(lines) + "\n"


def _indented(text: str) -> str:
    return ("" if text.endswith(":") else _INDENT) + " ".join(text.split())


def _needed_lines(section: Section, source_name: str) -> Iterator[str]:
    if section.name.startswith(TEXT):
        yield from _code(section.lines, source_name)
    elif section.name.startswith(".nv.info"):
        yield from _launch_attributes(section.lines)
    elif section.name.startswith(".nv.shared.") and "reserved" not in section.name:
        yield f".zero {len(contents_of(section.lines).data)}"
    elif section.name == ".nv_debug_ptx_txt":
        yield from (f'.string "{line}"' for line in _shared_declarations(section.lines))


def _launch_attributes(lines: Sequence[ListingLine]) -> Iterator[str]:
    is_needed = False
    for _, text in lines:
        if attribute := _ATTRIBUTE.match(text):
            is_needed = attribute[1].removeprefix("EIATTR_").startswith(_LAUNCH_ATTRIBUTES)
        if is_needed and text.startswith(("/*", "//----- nvinfo")):
            yield text


def _shared_declarations(lines: list[ListingLine]) -> Iterator[str]:
    """Of the PTX, the lines that say which kernel has which array."""
    ptx = contents_of(lines).data.replace(b"\0", b"\n").decode()
    dynamic_arrays: list[str] = []
    depth = 0
    for line in ptx.splitlines():
        was_in_function = depth > 0
        depth += line.count("{") - line.count("}")
        if declaration := DECLARATION.match(line):
            dynamic_arrays += [declaration["symbol"]] if declaration["length"] == "" else []
            yield declaration[0]
        elif entry := _PTX_ENTRY.match(line):
            yield entry[0] + ")"
        elif was_in_function != (depth > 0):
            yield "}" if was_in_function else "{"
        elif used := next((symbol for symbol in dynamic_arrays if symbol in line), None):
            dynamic_arrays.remove(used)  # one use shows that it belongs to this kernel
            yield line


def _code(lines: list[ListingLine], source_name: str) -> Iterator[str]:
    instructions = iter(parse_code(lines).instructions)
    previous_origin = ""
    for _, text in lines:
        if ADDRESSED_INSTRUCTION.match(text):
            origin = _origin(next(instructions).source_lines, source_name)
            if origin and origin != previous_origin:
                yield f"//## File {origin}"
            previous_origin = origin
            yield text
        elif text.startswith((".type", ".other")) or text.endswith(":"):
            yield text


def _origin(chain: Sequence[SourceLine], source_name: str) -> str:
    """Of a library's calls only the innermost is kept, which is enough to tell whose instruction it is."""
    places = [SourceLine(_portable_path(file, source_name), line) for file, line in chain]
    kept = places[:1] + [place for place in places[1:] if place.file == source_name]
    return " inlined at ".join(f'"{file}", line {line}' for file, line in kept)


def _portable_path(file: str, source_name: str) -> str:
    if PurePosixPath(file).name == source_name:
        return source_name
    for marker, root in _LIBRARY_ROOTS.items():
        if marker in file:
            return root + marker + file.rpartition(marker)[2]
    raise ToolchainError(f"{file} belongs to no known library, so its path cannot be made portable.")
