"""Builds a small site in a process of its own, without paying for the imports each time.

A build needs its own process, since the i18n plugin leaves state behind when it fails. The imports would take two
thirds of that process's time, so it is forked from a server that has done them.
"""

import multiprocessing
import os
import sys
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(
    [
        "pytest",  # each child imports the program that started the tests
        "mkdocs.__main__",
        "mkdocs.commands.build",
        "mkdocs_static_i18n.plugin",
        "swizzle_docs.plugin.events",
        "swizzle_docs.analysis.kernel_reading",
    ]
)


def build(folder, *arguments, check=True):
    """Runs `mkdocs build --strict` in a folder. Returns its status and output, as subprocess.run would."""
    command = ["build", "--strict", *arguments]
    with TemporaryDirectory() as logs:
        stdout = Path(logs, "stdout")
        stderr = Path(logs, "stderr")
        process = _PROCESSES.Process(target=_run_mkdocs, args=(command, folder, stdout, stderr))
        process.start()
        process.join()
        done = CompletedProcess(command, process.exitcode, stdout.read_text("utf-8"), stderr.read_text("utf-8"))
    if check:
        assert done.returncode == 0, done.stdout + done.stderr
    return done


def _run_mkdocs(command, folder, stdout, stderr):
    from mkdocs.__main__ import cli

    for stream, path in ((sys.stdout, stdout), (sys.stderr, stderr)):
        with path.open("wb") as file:
            os.dup2(file.fileno(), stream.fileno())
    os.environ["NO_MKDOCS_2_WARNING"] = "1"
    os.chdir(folder)
    cli(command)
