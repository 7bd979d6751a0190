"""Logs which step a long build is at. A thread does it, so that one slow step is not silent either."""

import time
from threading import Event, Thread

from mkdocs.plugins import get_plugin_logger

log = get_plugin_logger("swizzle")
_SECONDS_BETWEEN_REPORTS = 2.0


class BuildProgress:
    """Logs `step` at intervals, from when it is made until it is stopped."""

    def __init__(self) -> None:
        self.step = "starting"
        self._start_time = time.monotonic()
        self._stopped = Event()
        Thread(target=self._report_until_stopped, daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _report_until_stopped(self) -> None:
        while not self._stopped.wait(_SECONDS_BETWEEN_REPORTS):
            log.info(f"{time.monotonic() - self._start_time:.0f} s, {self.step}")
