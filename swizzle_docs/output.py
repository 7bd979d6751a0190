"""Writing files and showing progress."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 1.0  # before progress is first shown, and between the lines of a log
_DRAFT_SUFFIX = ".swizzle-draft"


def write_whole(path: Path, data: bytes) -> None:
    """Writes a file atomically: a failure leaves the old file, or none. It writes through a link."""
    path = Path(os.path.realpath(path))
    if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
        path.write_bytes(data)
        return
    draft = path.with_name(f".{os.getpid()}{_DRAFT_SUFFIX}")
    try:
        draft.write_bytes(data)
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(folder: Path) -> None:
    """Deletes the half-written files that a killed process left.

    A running process may lose its draft too, so use this only where a lost write costs nothing but time.
    """
    with suppress(OSError):
        for draft in folder.glob(f".*{_DRAFT_SUFFIX}"):
            draft.unlink()


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with the steps done and the steps in all.

    Quick work shows nothing. Longer work shows a bar on a terminal, and a line each second in a log.
    """
    with ExitStack() as cleanup:
        quiet_since = time.monotonic()
        bar = None

        def report(done: int, total: int) -> None:
            nonlocal quiet_since, bar
            if bar is None and time.monotonic() - quiet_since < _QUIET_SECONDS:
                return
            if not sys.stderr.isatty():
                print(f"{label}: {done}/{total}", file=sys.stderr)
                quiet_since = time.monotonic()
                return
            if bar is None:
                bar = cleanup.enter_context(_progress_bar())
                bar.add_task(label)
            bar.update(bar.task_ids[0], completed=done, total=total)

        yield report


def _progress_bar() -> "Progress":
    # rich is slow to import, and most runs end before they need it.
    from rich.console import Console
    from rich.progress import Progress

    return Progress(console=Console(stderr=True), transient=True)
