"""Hardware from its data file, or from a toy's sizes."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from ..data import FORMAT, table
from ..engine import Hardware, Ints, Rule

USUAL: str = FORMAT["usual_gpu"]


@cache
def hardware(name: str = USUAL) -> Hardware:
    gpu = table(f"gpus/{name}")
    rules = {
        (kind, width): Rule(width, row["banks"], gpu["bank_bytes"], _phase(row, gpu["lanes"]), "merges" in row)
        for row in gpu["rules"]
        for kind in row["kinds"]
        for width in row["bytes"]
    }
    return Hardware(name, gpu["label"], gpu["isa"], gpu["lanes"], gpu["bank_bytes"], rules, gpu.get("doubts", []))


def _phase(row: Mapping[str, Any], lanes: int) -> Ints:
    phase: Ints = np.arange(lanes) // row.get("run", lanes)
    for number, group in enumerate(row.get("groups", ())):
        for low, high in re.findall(r"(\d+)-(\d+)", group):
            phase[int(low) : int(high) + 1] = number
    return phase
