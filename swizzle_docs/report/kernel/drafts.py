"""An example's kernel as a draft for the kernel page. web/kernel/draft.js describes the keys."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ...analysis.kernel import KernelAnalysis


def draft_of(analysis: "KernelAnalysis") -> dict[str, Any]:
    """The kernel's file, every other file that it read, and its keys."""
    files = analysis.files
    texts = {name: _encodable(text) for name, text in files.texts.items() if text is not None}
    draft = {
        "file": files.main,
        "source": texts.pop(files.main),
        "headers": texts,
        "entry": analysis.keys.get("entry"),
        "block": analysis.keys.get("block"),
        "let": analysis.keys.get("let"),
        "gpu": analysis.keys.get("gpu"),
    }
    return {key: value for key, value in draft.items() if value}


def _encodable(text: str) -> str:
    """A link cannot hold the bytes that were not UTF-8."""
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
