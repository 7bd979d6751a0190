"""How soon a saved file shows under `scripts/serve`."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import median
from urllib.request import ProxyHandler, build_opener

from .builds import copy_site, timed_build
from .measure import Row, slowest

# What is saved: the file under docs, the text that changes and what it becomes, and the page that must show it.
SAVES = {
    "example": ("examples/int-32x128.yaml", "title: {en: A", "title: {en: MARK", "examples/int-32x128/"),
    "kernel": ("examples/hgemm.cu", "__global__", "/* MARK */ __global__", "examples/kernel-hgemm/"),
    "chapter": ("zh/tutorial/parameters.md", "## 小结", "MARK\n\n## 小结", "zh/tutorial/parameters/"),
    "own page": ("examples/kernel-sgemm.en.md", "In this", "MARK In this", "examples/kernel-sgemm/"),
    "new example": ("examples/MARK.yaml", "", "dtype: half\nshape: 64x64\nswizzle: auto\n", "examples/MARK/"),
}
TIMES = 5


def seconds_until(url: str, text: str) -> float:
    began = time.perf_counter()
    while (waited := time.perf_counter() - began) < 120:
        with suppress(OSError), build_opener(ProxyHandler({})).open(url, timeout=60) as response:
            if text in response.read().decode():
                return time.perf_counter() - began
        time.sleep(0.02)
    sys.exit(f"{url} did not show {text} in {waited:.0f} s")


def serve(folder: Path) -> Iterator[Row]:
    timed_build(copy_site(folder))
    warm = median(timed_build(folder)[0] for _ in range(3))
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    command, env = [sys.executable, "-m", "mkdocs", "serve", "-a", address], os.environ | {"TMPDIR": str(folder)}
    times: dict[str, list[float]] = {name: [] for name in SAVES}
    with subprocess.Popen(command, cwd=folder, env=env, stderr=subprocess.DEVNULL) as server:
        try:
            seconds_until(f"http://{address}/", "swizzle")
            for name, (file, old, new, page) in SAVES.items():
                text = (folder / "docs" / file).read_text("utf-8") if old else ""
                for mark in (f"saved{number}" for number in range(TIMES)):
                    time.sleep(0.5)
                    edited = text.replace(old, new.replace("MARK", mark), 1)
                    (folder / "docs" / file.replace("MARK", mark)).write_text(edited, "utf-8")
                    times[name].append(seconds_until(f"http://{address}/{page.replace('MARK', mark)}", mark))
        finally:
            server.kill()
    yield (row := slowest("serve: seconds from a save to its page", {k: median(v) for k, v in times.items()}, 2))
    yield Row("serve: the same, against a warm build", row.value / warm, 1 / 3, f"{warm:.1f} s")
    yield slowest("serve: the slowest single save", {name: max(each) for name, each in times.items()}, 2)
