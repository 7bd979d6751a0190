"""What the kernel page asks of Python, and the answers, as data for web/kernel/answers.js.

The counts come first. The fixes take several times as long, so they are a task of their own.
"""

import json
from collections.abc import Mapping
from typing import Any

from ...analysis.kernel import KernelAnalysis
from ...analysis.kernel_pasted import PastedKernel, as_pasted, read_pasted
from ...data.words import Translator
from ...model.basics import ProgressCallback
from ..kernel.drafts import draft_of
from ..playground import Task
from ..playground.lowering import Json
from .counts import counts_answer
from .offers import fixes_answer

# The kernel that was last counted, under its draft as JSON, so that finding its fixes need not run it again.
_last_counted: dict[str, PastedKernel] = {}


def _count(draft: Mapping[str, Any], translate: Translator, progress: ProgressCallback | None) -> Json:
    _last_counted.clear()
    pasted = read_pasted(draft)
    answer = counts_answer(pasted, translate)
    _last_counted[json.dumps(draft)] = pasted
    return answer


def _find_fixes(draft: Mapping[str, Any], translate: Translator, progress: ProgressCallback | None) -> Json:
    # Taken out, since a search that the page interrupts leaves the analysis half changed.
    pasted = _last_counted.pop(json.dumps(draft), None) or read_pasted(draft)
    return fixes_answer(pasted, translate)


KERNEL_TASKS: dict[str, Task] = {"kernel": _count, "kernel-fixes": _find_fixes}


def recording(analysis: KernelAnalysis, translate: Translator) -> Json:
    """An example's draft with both answers to it, and with lists in place of their arrays."""
    pasted = as_pasted(analysis)
    counts = json.loads(json.dumps(counts_answer(pasted, translate), default=lambda array: array.tolist()))
    return {"keys": draft_of(analysis), "counts": counts, "offers": fixes_answer(pasted, translate)}
