"""How a build's errors reach the author: each once, with its place, and never as an exception under `serve`."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mkdocs.exceptions import PluginError
from mkdocs.plugins import get_plugin_logger

from ..formats.examples.files import ExampleError
from ..model import InputError, InputErrors
from .runtime import PACKAGE

log = get_plugin_logger("swizzle")


class Failures(logging.Filter):
    """The errors of one build. As a filter of our log, it drops what another page or language has already said."""

    def __init__(self, *, is_serving: bool) -> None:
        super().__init__()
        self._is_serving = is_serving
        self._messages: list[str] = []
        self._logged: set[str] = set()

    def add(self, message: str) -> None:
        """An exception would leave `serve` hanging, so there the message is only logged."""
        if self._is_serving:
            log.error(message)
        elif message not in self._messages:
            self._messages.append(message)

    def stop_build_if_any(self) -> None:
        if self._messages:
            raise PluginError("\n".join(self._messages))

    def filter(self, record: logging.LogRecord) -> bool:
        message = record.getMessage()
        is_new = message not in self._logged
        self._logged.add(message)
        return is_new


@contextmanager
def as_input_error() -> Iterator[None]:
    """Turns whatever the block raises into one InputError, which a page can show."""
    try:
        yield
    except InputErrors as group:
        raise group.errors[0] from None
    except ExampleError as failure:
        raise failure.faults[0].error from None
    except Exception as crash:
        summary = " ".join(f"{type(crash).__name__}: {crash}".split())
        place = _innermost_own_line(crash)
        log.debug(f"{summary}, at {place}", exc_info=crash)
        raise InputError("internal", summary=summary, place=place) from crash


def _innermost_own_line(crash: Exception) -> str:
    """The last line of this package that ran, as in swizzle_docs/figures/wires.py:52."""
    frames = traceback.extract_tb(crash.__traceback__)
    frame = [frame for frame in frames if Path(frame.filename).is_relative_to(PACKAGE)][-1]
    return f"{Path(frame.filename).relative_to(PACKAGE.parent).as_posix()}:{frame.lineno}"
