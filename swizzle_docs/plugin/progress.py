"""Says what a long build is at. A thread does it, so that one slow step is not silent either."""

import time
from threading import Event, Thread

from mkdocs.plugins import get_plugin_logger

log = get_plugin_logger("swizzle")
_EVERY = 2.0  # seconds


class Progress:
    def __init__(self) -> None:
        self.step = "starting"
        self._began, self._over = time.monotonic(), Event()
        Thread(target=self._tell, daemon=True).start()

    def _tell(self) -> None:
        while not self._over.wait(_EVERY):
            log.info(f"{time.monotonic() - self._began:.0f} s, {self.step}")

    def stop(self) -> None:
        self._over.set()
