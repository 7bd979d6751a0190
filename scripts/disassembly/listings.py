"""Which sources have a listing, and what it must hold."""

from pathlib import Path

from .toolchain import ROOT, disassembled
from .trimming import trimmed

EXAMPLES = ROOT / "docs" / "examples"
SOURCES = [
    EXAMPLES / name
    for name in (
        "compiler.cu",
        "wmma.cu",
        "wmma_padded.cu",
        "cute_rows.cu",
        "cute_rows_swizzled.cu",
        "gluon_gram.py",
        "gluon_gram_swizzled.py",
    )
]


def listing_path(source: Path) -> Path:
    return source.with_suffix(".sass")


def listing_of(source: Path) -> str:
    """Raises ToolchainError."""
    return trimmed(disassembled(source), source.name)
