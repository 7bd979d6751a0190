"""Starts the command. Imports take most of its time, so they are spared what it never uses."""

import gc
import os


def start() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()
    from .cli import main

    gc.freeze()
    gc.set_threshold(100_000)  # a figure is tens of thousands of small tuples
    gc.enable()
    main(prog_name="swizzle-docs")


if __name__ == "__main__":
    start()
