"""Hardware from its data file, or from a toy's sizes."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from ..data import FORMAT, names_in, table
from ..model import BankRule, Hardware, InputError, Ints
from ..model.hardware import MATRIX_ROWS
from .names import squash

DEFAULT_GPU: str = FORMAT["usual_gpu"]
NAMES = sorted(names_in("gpus"), key=lambda name: name != DEFAULT_GPU)

_LANE_RANGE = re.compile(r"(\d+)-?(\d*)")  # 20-23, or one lane


def gpu_name(text: str) -> str:
    """Finds the data file that a name stands for. There is no hint for a typo: a near name is another GPU."""
    typed = squash(text)
    for name in NAMES:
        if typed == squash(name) or re.fullmatch(_data_file(name)["pattern"], typed):
            return name
    choices = "; ".join(f"{name} ({_data_file(name)['known_as']})" for name in NAMES)
    raise InputError("unknown-gpu", value=text, choices=choices)


def hardware(key: str | Mapping[str, int] = DEFAULT_GPU) -> Hardware:
    """Builds the GPU that a checked `gpu` key stands for: a data file's name, or a toy's sizes."""
    return _real_gpu(key) if isinstance(key, str) else _toy_gpu(key)


def _data_file(name: str) -> dict[str, Any]:
    return table(f"gpus/{name}")


@cache
def _real_gpu(name: str) -> Hardware:
    gpu = _data_file(name)
    rules = {}
    for row in gpu["rules"]:
        phases = _phase_of_each_lane(row, gpu["lanes"])
        merges = row.get("merges", False)
        for kind in row["kinds"]:
            for width in row["bytes"]:
                rules[kind, width] = BankRule(width, row["banks"], gpu["bank_bytes"], phases, merges)
    return Hardware(name, gpu["label"], gpu["isa"], gpu["lanes"], gpu["bank_bytes"], rules, gpu.get("caveats", []))


def _phase_of_each_lane(row: Mapping[str, Any], lanes: int) -> Ints:
    """A rule's phases are runs of consecutive lanes, or the `groups` that it lists."""
    phases = _consecutive_phases(lanes, row.get("run", lanes))
    for phase, group in enumerate(row.get("groups", ())):
        for first, last in _LANE_RANGE.findall(group):
            phases[int(first) : int(last or first) + 1] = phase
    return phases


def _consecutive_phases(lanes: int, lanes_per_phase: int) -> Ints:
    return np.arange(lanes, dtype=np.int64) // lanes_per_phase


def _toy_gpu(changed_sizes: Mapping[str, int]) -> Hardware:
    """NVIDIA's rule at other sizes: a phase is as many lanes as fill the banks."""
    usual = _real_gpu(DEFAULT_GPU)
    usual_sizes = {"lanes": usual.lanes, "banks": usual.banks, "bank_bytes": usual.bank_bytes}
    sizes = {**usual_sizes, **changed_sizes}
    if sizes == usual_sizes:
        return usual
    lanes, banks, bank_bytes = sizes.values()
    bank_row_bytes = banks * bank_bytes
    rules = {}
    for kind, width in usual.rules:
        suits_this_warp = kind in ("load", "store") or lanes == usual.lanes
        if width > bank_row_bytes or not suits_this_warp:
            continue
        lanes_to_fill_banks = bank_row_bytes // max(width, bank_bytes)
        lanes_per_phase = min(lanes_to_fill_banks, MATRIX_ROWS if kind.endswith("matrix") else lanes)
        merges = kind == "load" and width > bank_bytes
        rules[kind, width] = BankRule(
            width, banks, bank_bytes, _consecutive_phases(lanes, lanes_per_phase), merges
        )
    label = {language: text.format(**sizes) for language, text in FORMAT["toy_label"].items()}
    return replace(usual, key=sizes, label=label, lanes=lanes, bank_bytes=bank_bytes, rules=rules, caveats=[])
