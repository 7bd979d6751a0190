"""The values of an example that names a kernel, which are also what the command line's flags stand for."""

import re
from collections.abc import Mapping
from contextlib import suppress
from enum import StrEnum
from functools import partial
from math import prod
from pathlib import Path

from ...data import LIMITS, table
from ...model import InputError, run_all
from ..formulas.let import Definition, definitions
from ..gpus import gpu_name
from . import values
from .punctuation import to_ascii

_ELF_MAGIC = b"\x7fELF"
_BLOCK_SEPARATOR = re.compile(r" ?[,x*] ?| ")
_NAME_OR_MEMBER = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)*", re.ASCII)  # n, or params.n
_MAX_WAVEFRONTS = 64


class FileKind(StrEnum):
    """Each value is a key of the table `suffixes`."""

    SOURCE = "source"
    LISTING = "listing"
    BINARY = "binary"
    TRITON_SOURCE = "triton"
    PTX = "ptx"


def kind_of(path: Path) -> FileKind | None:
    """None for what is not a kernel. A program has no suffix, so it is known by its first bytes."""
    for kind in FileKind:
        if path.suffix.lower() in table("kernel")["suffixes"][kind]:
            return kind
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return FileKind.BINARY if file.read(len(_ELF_MAGIC)) == _ELF_MAGIC else None
    return None


def names_a_kernel(data: object) -> bool:
    return isinstance(data, Mapping) and any(values.squash_key(str(key)) == "kernel" for key in data)


def target_name(value: object) -> str:
    """Checks a GPU's name but keeps it, since sm_75 and sm_90 have the same banks and not the same macros."""
    name = values.quotable_name(value)
    gpu_name(name)
    return name


def folders(value: object) -> list[str]:
    return [values.scalar(folder) for folder in values.as_sequence(value)]


def block_dim(value: object) -> list[int]:
    """Reads up to three sizes, from a list or from text such as 32x8 or (32, 8)."""
    if isinstance(value, list | tuple):
        items = value
    else:
        items = _BLOCK_SEPARATOR.split(values.lowercase_line(value).strip("()[] "))
    sizes = [values.integer(item, 1, LIMITS["threads"]) for item in items]
    if not 1 <= len(sizes) <= 3 or prod(sizes) > LIMITS["threads"]:
        raise InputError("kernel-threads", limit=LIMITS["threads"])
    return sizes


def named_values(value: object) -> dict[str, str]:
    """Reads a kernel's `let`. Each value is a number, an expression or a type, which stays as C."""
    if isinstance(value, str):
        return {name: _as_expression(definition) for name, definition in definitions(to_ascii(value)).items()}
    if not isinstance(value, Mapping):
        raise InputError("not-mapping")
    return dict(run_all(((str(name),), partial(_named_value, str(name), text)) for name, text in value.items()))


def _as_expression(definition: Definition) -> str:
    return f"({definition.type})({definition.text})" if definition.type else definition.text


def _named_value(name: str, value: object) -> tuple[str, str]:
    if not _NAME_OR_MEMBER.fullmatch(name):
        raise InputError("bad-name")
    text = values.one_line(value)
    if len(text) > LIMITS["formula"]:
        raise InputError("formula-length", length=len(text), limit=LIMITS["formula"])
    return name, text


def wavefronts_by_line(value: object) -> dict[int, int]:
    """Reads a kernel's `expect`."""
    if not isinstance(value, Mapping):
        raise InputError("kernel-expect")
    return dict(run_all(((str(line),), partial(_expectation, line, count)) for line, count in value.items()))


def _expectation(line: object, wavefronts: object) -> tuple[int, int]:
    return values.integer(line, 1, LIMITS["elements"]), values.integer(wavefronts, 1, _MAX_WAVEFRONTS)
