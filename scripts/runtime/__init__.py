"""Builds swizzle_docs/runtime, the Python that the playground runs in the browser.

Installing the package runs this, through hatch_hook.py. By hand: `python -m scripts.runtime`.
"""
