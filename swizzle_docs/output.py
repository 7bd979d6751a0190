"""Writing files and showing progress."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

_PATIENCE = 1.0  # seconds before work counts as long


def write_whole(path: Path, data: bytes) -> None:
    """All or nothing: a failure leaves the old file, or none."""
    draft = path.with_name(f".{os.getpid()}.swizzle-draft")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Silent for quick work. After that a bar on a terminal, and a line each second in a log."""
    with ExitStack() as stack:
        shown_at, bar = time.monotonic(), None

        def report(done: int, total: int) -> None:
            nonlocal shown_at, bar
            if bar is None and time.monotonic() - shown_at < _PATIENCE:
                return
            if not sys.stderr.isatty():
                shown_at = time.monotonic()
                print(f"{label}: {done}/{total}", file=sys.stderr)
                return
            if bar is None:
                from rich.console import Console
                from rich.progress import Progress as Bar

                bar = stack.enter_context(Bar(console=Console(stderr=True), transient=True))
                bar.add_task(label)
            bar.update(bar.task_ids[0], completed=done, total=total)

        yield report
