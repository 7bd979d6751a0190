"""Where a line of a kernel's source stands once it is fixed. A fix may put lines of its own above it."""

from ..frontends.cuda.patches.edits import apply_edits
from ..frontends.cuda.source.files import line_number, line_starts
from .kernel import KernelAnalysis


def fixed_line_number(analysis: KernelAnalysis, line: int) -> int:
    """What a fix inserts at the very start of the line counts as above it."""
    text = analysis.files.text(analysis.files.main)
    start = line_starts(text)[line - 1]
    edits_above = [edit for fix in analysis.best_fixes for edit in fix.edits if edit.end <= start]
    above = apply_edits(text[:start], edits_above)
    return line_number(above, len(above))
