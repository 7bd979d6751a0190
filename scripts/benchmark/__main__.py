import compileall
import os
import platform
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from . import builds, chapters, commands, kernel_page, kernels, machine_code, playground, python, serving
from .measure import ROOT

GROUPS = {
    "render": commands.render,
    "analysis": commands.analysis,
    "solver": commands.solver,
    "limits": commands.limits,
    "kernels": kernels.kernels,
    "sass": machine_code.machine_code,
    "build": builds.project,
    "serve": serving.serve,
    "scale": builds.scale,
    "chapters": chapters.chapters,
    "playground": playground.playground,
    "python": python.python,
    "kernel-page": kernel_page.kernel_page,
}

if unknown := set(sys.argv[1:]) - GROUPS.keys():
    sys.exit(f"Unknown group {', '.join(unknown)}. Choose from {', '.join(GROUPS)}.")
print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
# As pip does on installing. Under PYTHONDONTWRITEBYTECODE, every timed process would compile the package anew.
compileall.compile_dir(ROOT / "swizzle_docs", quiet=1)
missed = False
for name in sys.argv[1:] or GROUPS:
    with TemporaryDirectory() as folder:
        for row in GROUPS[name](Path(folder)):
            print(row, flush=True)
            missed |= not row.met
sys.exit(missed)
