"""The command line that matches the kernel page."""

import shlex

from ...analysis.kernel import KernelAnalysis
from ...analysis.kernel_pasted import PastedKernel
from ...data.words import Translator


def command_line(pasted: PastedKernel) -> str:
    """The command line that gives the same answer, in a folder that holds the files."""
    keys = pasted.keys
    file = pasted.files.main
    words = ["swizzle-docs", "analyze", f"./{file}" if file.startswith("-") else file]
    if not pasted.is_listing:
        words += ["--from", "source"]
    if "entry" in keys:
        words += ["--entry", keys["entry"]]
    if "block" in keys:
        words += ["--block", ",".join(map(str, keys["block"]))]
    if "gpu" in keys:
        words += ["--gpu", keys["gpu"]]
    for name, value in keys.get("let", {}).items():
        words += ["-D", f"{name}={value}"]
    has_read_headers = any(text is not None for name, text in pasted.files.texts.items() if name != file)
    if has_read_headers and not pasted.is_listing:
        words += ["-I", "."]
    return shlex.join(words)


def command_help(pasted: PastedKernel, analysis: KernelAnalysis, translate: Translator) -> str:
    can_be_compiled = not pasted.is_listing and analysis.gpu.isa == "nvidia" and bool(pasted.kernels)
    return translate("editor.command-compiles") if can_be_compiled else ""
