"""Hardware from its data file, or from a toy's sizes."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from ..data import FORMAT, names_in, table
from ..model import BankRule, Hardware, InputError, Ints
from .names import squash

USUAL: str = FORMAT["usual_gpu"]
NAMES = sorted(names_in("gpus"), key=lambda name: name != USUAL)


def gpu_name(text: str) -> str:
    """The data file that a name stands for. No other is ever guessed at: a near name is another GPU."""
    for name in NAMES:
        if squash(text) == squash(name) or re.fullmatch(table(f"gpus/{name}")["pattern"], squash(text)):
            return name
    known = "; ".join(f"{name} ({table(f'gpus/{name}')['known_as']})" for name in NAMES)
    raise InputError("unknown-gpu", value=text, choices=known)


def hardware(key: str | Mapping[str, int] = USUAL) -> Hardware:
    return _named(key) if isinstance(key, str) else _toy(key)


@cache
def _named(name: str) -> Hardware:
    gpu = table(f"gpus/{name}")
    rules = {
        (kind, width): BankRule(
            width, row["banks"], gpu["bank_bytes"], _phase(row, gpu["lanes"]), row.get("merges", False)
        )
        for row in gpu["rules"]
        for kind in row["kinds"]
        for width in row["bytes"]
    }
    return Hardware(name, gpu["label"], gpu["isa"], gpu["lanes"], gpu["bank_bytes"], rules, gpu.get("caveats", []))


def _phase(row: Mapping[str, Any], lanes: int) -> Ints:
    phase: Ints = np.arange(lanes) // row.get("run", lanes)
    for number, group in enumerate(row.get("groups", ())):
        for low, high in re.findall(r"(\d+)-?(\d*)", group):
            phase[int(low) : int(high or low) + 1] = number
    return phase


def _toy(given: Mapping[str, int]) -> Hardware:
    """NVIDIA's rule at other sizes: a phase is as many lanes as fill the banks."""
    usual = _named(USUAL)
    real = {"lanes": usual.lanes, "banks": usual.banks, "bank_bytes": usual.bank_bytes}
    if (sizes := {**real, **given}) == real:
        return usual
    lanes, banks, word = sizes.values()
    rules = {}
    for kind, width in usual.rules:
        if width <= banks * word and (kind in ("load", "store") or lanes == usual.lanes):
            run = min(banks * word // max(width, word), 8 if kind.endswith("matrix") else lanes)
            rules[kind, width] = BankRule(
                width, banks, word, np.arange(lanes) // run, kind == "load" and width > word
            )
    label = {language: text.format(**sizes) for language, text in FORMAT["toy_label"].items()}
    return replace(usual, key=sizes, label=label, lanes=lanes, bank_bytes=word, rules=rules, caveats=[])
