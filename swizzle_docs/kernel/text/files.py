"""A kernel's file and its local headers, read once and kept as they were saved."""

import os
import re
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from ...data import table
from ...engine import Problem

FACTS = table("kernel")
LIMITS: dict[str, int] = FACTS["limits"]


def at(file: str, line: int) -> dict[str, Any]:
    """The facts that put a Problem in the kernel's source, and not in the example's file."""
    return {"file": file, "line": line}


@lru_cache(64)
def _lines(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))


@dataclass
class Files:
    """Names are relative to the kernel's folder."""

    path: Path
    fence: Path | None = None  # the folder that nothing may be read outside
    texts: dict[str, str | None] = field(default_factory=dict)  # None for a header that was looked for in vain

    @property
    def main(self) -> str:
        return self.path.name

    def read(self, name: str) -> str | None:
        if name not in self.texts:
            self.texts[name], path = None, Path(os.path.realpath(self.path.parent / name))
            if path.is_file() and (not self.fence or path.is_relative_to(self.fence.resolve())):
                with path.open("rb") as file:
                    # Bytes that are not UTF-8 can only matter in comments, and a patch must give them back.
                    self.texts[name] = file.read(LIMITS["source"] + 1).decode("utf-8", "surrogateescape")
        text = self.texts[name]
        if sum(len(each or "") for each in self.texts.values()) > LIMITS["source"]:
            raise Problem("kernel-size", **at(name, 1), limit=LIMITS["source"] // 1024)
        if text and "\0" in text:
            raise Problem("kernel-encoding", **at(name, 1))
        return text

    def lines(self, name: str) -> list[str]:
        """With their endings."""
        return [*_lines(self.read(name) or "")]

    def with_main(self, text: str) -> "Files":
        return replace(self, texts=self.texts | {self.main: text})
