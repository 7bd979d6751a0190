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
from ..formulas.let import definitions
from ..gpus import gpu_name
from . import values
from .punctuation import to_ascii

_ELF_MAGIC = b"\x7fELF"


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
    return isinstance(data, Mapping) and "kernel" in map(values.squash, map(str, data))


def gpu(value: object) -> str:
    """The name as it was given, since sm_75 and sm_90 have the same banks but not the same macros."""
    name = values.name(value)
    gpu_name(name)
    return name


def folders(value: object) -> list[str]:
    return [values.scalar(each) for each in (value if isinstance(value, list | tuple) else [value])]


def block(value: object) -> list[int]:
    parts = (
        value if isinstance(value, list | tuple) else re.split(r" ?[,x*] ?| ", values.word(value).strip("()[] "))
    )
    sizes = [values.whole(part, 1, LIMITS["threads"]) for part in parts]
    if not 1 <= len(sizes) <= 3 or prod(sizes) > LIMITS["threads"]:
        raise InputError("kernel-threads", limit=LIMITS["threads"])
    return sizes


def given(value: object) -> dict[str, str]:
    """Each is a number, an expression or a type, and is read as C."""
    if isinstance(value, str):
        return {
            name: f"({each.type})({each.text})" if each.type else each.text
            for name, each in definitions(to_ascii(value)).items()
        }
    if not isinstance(value, Mapping):
        raise InputError("not-mapping")

    def text(name: str, stated: object) -> str:
        if not re.fullmatch(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)*", name, re.ASCII):
            raise InputError("bad-name")
        if len(found := " ".join(to_ascii(values.scalar(stated)).split())) > LIMITS["formula"]:
            raise InputError("formula-length", length=len(found), limit=LIMITS["formula"])
        return found

    return dict(
        zip(
            map(str, value),
            run_all(((str(key),), partial(text, str(key), value[key])) for key in value),
            strict=True,
        )
    )


def lines(value: object) -> dict[int, int]:
    if not isinstance(value, Mapping):
        raise InputError("kernel-expect")

    def pair(line: object) -> tuple[int, int]:
        return values.whole(line, 1, LIMITS["elements"]), values.whole(value[line], 1, 64)

    return dict(run_all(((str(line),), partial(pair, line)) for line in value))
