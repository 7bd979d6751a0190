"""The browser's door. The playgrounds' worker, web/python/worker.js, calls `answer` and nothing else."""

import json
from typing import NamedTuple

import numpy as np

from .data.words import translator
from .model import Ints
from .model.basics import ProgressCallback
from .report.playground import TASKS, Task


class Answer(NamedTuple):
    """JSON in which {"$array": n} stands for arrays[n]. A tile can have a million offsets, too many for text."""

    json: str
    arrays: list[bytes]  # of 32-bit integers


def _task(name: str) -> Task:
    if name in TASKS:
        return TASKS[name]
    from .report.kernel_page import KERNEL_TASKS  # only the kernel page downloads the front ends

    return KERNEL_TASKS[name]


def answer(request_json: str, progress: ProgressCallback | None = None) -> Answer:
    """Answers {"task": ..., "language": ..., "input": ...}. A mistake in the input is part of the answer."""
    request = json.loads(request_json)
    result = _task(request["task"])(request["input"], translator(request["language"]), progress)
    arrays = []

    def set_aside(array: Ints) -> dict[str, int]:
        arrays.append(array.astype(np.int32).tobytes())
        return {"$array": len(arrays) - 1}

    return Answer(json.dumps(result, default=set_aside), arrays)
