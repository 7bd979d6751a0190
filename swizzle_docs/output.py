"""Writing files and showing progress."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_PATIENCE = 1.0  # seconds before work counts as long
_DRAFT = ".swizzle-draft"


def write_whole(path: Path, data: bytes) -> None:
    """All or nothing: a failure leaves the old file, or none. A link stays, and its target is written."""
    path = Path(os.path.realpath(path))
    if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
        path.write_bytes(data)
        return
    draft = path.with_name(f".{os.getpid()}{_DRAFT}")
    try:
        draft.write_bytes(data)
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(folder: Path) -> None:
    """Those that a killed process left. Only for a folder in which a lost write costs nothing but time."""
    with suppress(OSError):
        for draft in folder.glob(f".*{_DRAFT}"):
            draft.unlink()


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
