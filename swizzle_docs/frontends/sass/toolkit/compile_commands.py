"""A file's flags, from a compile_commands.json.

Only flags that bear on the device code are taken. The command itself is never run, and no flag that names a
program is passed on.
"""

import json
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ....model import InputError

_WITH_VALUE = re.compile(
    r"(?P<flag>-I|-D|-U|-isystem|-include|--pre-include|--include-path|--system-include|--define-macro"
    r"|--undefine-macro|--?std|--?maxrregcount|-arch|--gpu-architecture|--cuda-gpu-arch|-gencode|--generate-code"
    r"|--options-file|-optf)=?(?P<value>.*)",
    re.DOTALL,
)
_LONG_NAMES = {
    "--pre-include": "-include",
    "--include-path": "-I",
    "--system-include": "-isystem",
    "--define-macro": "-D",
    "--undefine-macro": "-U",
    "--options-file": "-optf",
}
_TAKES_A_LIST = ("-I", "-isystem", "-D", "-U", "-include")  # with commas, where the compiler is nvcc
_SWITCH = re.compile(r"--?(use_fast_math|restrict)")
_PASSES_ON = ("-Xcompiler", "--compiler-options", "-Xptxas", "-Xlinker", "-Xnvlink", "-Xcudafe", "-Xfatbin")
_PLAIN_VALUE = re.compile(r"[\w+]*", re.ASCII)
_ARCHITECTURE = re.compile(r"(?:sm|compute)_(\d+[af]?)")


@dataclass
class BuildFlags:
    include_folders: list[Path] = field(default_factory=list)
    macros: dict[str, str] = field(default_factory=dict)
    forced_headers: list[Path] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
    architecture: str | None = None  # the last that it is built for, such as sm_90a


def flags_for(source: Path, database: Path) -> BuildFlags:
    """Raises InputError."""
    try:
        for command in json.loads(database.read_bytes()):
            folder = database.absolute().parent / command["directory"]
            if (folder / command["file"]).resolve() == source.resolve():
                arguments = command.get("arguments") or shlex.split(command["command"])
                return _build_flags(
                    _flags(arguments[1:], folder, any("nvcc" in each for each in arguments[:2])), folder
                )
    except OSError as error:
        raise InputError(
            "commands-unreadable", "--compile-commands", name=error.filename, detail=error.strerror
        ) from None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError("commands-malformed", "--compile-commands", name=database) from None
    raise InputError("commands-absent", "--compile-commands", name=database, source=source.name)


def _flags(arguments: list[str], folder: Path, is_for_nvcc: bool) -> Iterator[tuple[str, str]]:
    """Each that is wanted, with its value. CMake keeps the include folders in a file of further options."""
    remaining = iter(arguments)
    for argument in remaining:
        if argument in _PASSES_ON:
            next(remaining, None)
        elif _SWITCH.fullmatch(argument):
            yield argument, ""
        elif match := _WITH_VALUE.fullmatch(argument):
            flag, value = _LONG_NAMES.get(match["flag"], match["flag"]), match["value"] or next(remaining, "")
            if flag == "-optf":
                yield from _flags(shlex.split((folder / value).read_text("utf-8")), folder, is_for_nvcc)
            elif is_for_nvcc and flag in _TAKES_A_LIST:
                yield from ((flag, item.replace("\\,", ",")) for item in re.split(r"(?<!\\),", value))
            else:
                yield flag, value


def _build_flags(flags: Iterator[tuple[str, str]], folder: Path) -> BuildFlags:
    build = BuildFlags()
    system_folders, forced_names = [], []
    for flag, value in flags:
        if flag == "-I":
            build.include_folders.append(folder / value)
        elif flag == "-isystem":
            system_folders.append(folder / value)
        elif flag == "-D":
            name, equals, text = value.partition("=")
            build.macros[name] = " ".join(text.split()) if equals else "1"
        elif flag == "-U":
            build.macros.pop(value, None)
        elif flag == "-include":
            forced_names.append(value)
        elif "arch" in flag or "code" in flag:
            build.architecture = next(
                (f"sm_{number}" for number in _ARCHITECTURE.findall(value)), build.architecture
            )
        elif _PLAIN_VALUE.fullmatch(value):
            build.others.append(f"{flag}={value.replace('gnu', 'c')}" if value else flag)
    build.include_folders += system_folders  # which are searched last, wherever they stand
    build.forced_headers = [_forced_header(name, [folder, *build.include_folders]) for name in forced_names]
    return build


def _forced_header(name: str, folders: list[Path]) -> Path:
    """One that is in none of the folders keeps its name, since it may be among the compiler's own."""
    return next(((folder / name).resolve() for folder in folders if (folder / name).is_file()), Path(name))
