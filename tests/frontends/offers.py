"""The one place where the proof of the patches touches the patcher."""

from pathlib import Path

from swizzle_docs.analysis import load


def offered_patches(path: Path, keys: dict) -> list[tuple[str, str]]:
    """The kind and the patched text of every fix that is offered, and of the best ones combined."""
    analysis = load.from_mapping({"kernel": str(path), **keys}, "<example>")
    offers = [(fix.kind.value, [fix]) for array in analysis.fixes.values() for fix in array.fixes]
    offers.append(("best", analysis.best_fixes))
    return [(kind, "".join(analysis.patched_lines(fixes))) for kind, fixes in offers if fixes]
