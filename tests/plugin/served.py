"""A running `mkdocs serve`."""

import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

from bs4 import BeautifulSoup

from tests.helpers import write


class Served:
    def __init__(self, folder):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.folder, self.address = folder, f"127.0.0.1:{probe.getsockname()[1]}"
        with (folder / "log").open("w") as log:
            command = [sys.executable, "-m", "mkdocs", "serve", "-a", self.address]
            self.process = subprocess.Popen(
                command, cwd=folder, stderr=log, env=os.environ | {"TMPDIR": str(folder)}
            )

    def get(self, path):
        with build_opener(ProxyHandler({})).open(f"http://{self.address}/{path}", timeout=60) as response:
            return response.read()

    def save(self, files, path, text):
        """Waits until the page at that path shows the text."""
        write(self.folder / "docs", files)
        body, deadline = "", time.monotonic() + 120
        while text not in body and time.monotonic() < deadline and self.process.poll() is None:
            time.sleep(0.1)
            with suppress(OSError):
                body = BeautifulSoup(self.get(path), "html.parser").text
        assert text in body, self.log

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def stop(self):
        self.process.kill()
        self.process.wait()
