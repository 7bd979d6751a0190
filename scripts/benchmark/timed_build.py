"""Builds the site in the current folder, and prints the seconds spent in the plugin, its imports included."""

import functools
import importlib
import time
from collections.abc import Callable
from typing import Any

from mkdocs.commands.build import build
from mkdocs.config import load_config

began = time.perf_counter()
plugin = importlib.import_module("swizzle_docs.plugin.events").SwizzlePlugin
spent = time.perf_counter() - began


def timed(work: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(work)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        global spent
        began = time.perf_counter()
        try:
            return work(*args, **kwargs)
        finally:
            spent += time.perf_counter() - began

    return wrapper


# Its methods run inside Markdown, not in an event.
page_context = importlib.import_module("swizzle_docs.plugin.page_context").PageContext
page_context.expand = timed(page_context.expand)
page_context.sections = timed(page_context.sections)
config = load_config(strict=True)
for handlers in config.plugins.events.values():
    handlers[:] = [
        timed(each) if isinstance(getattr(each, "__self__", None), plugin) else each for each in handlers
    ]
build(config)
print(spent)
