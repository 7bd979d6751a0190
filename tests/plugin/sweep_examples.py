"""Seeded examples for the sweep, and what the slow model makes of them.

Beside each seed's place in the lists below, everything is random, and the slow model decides what is valid.
"""

import random
from collections import defaultdict
from functools import cached_property
from math import ceil
from typing import NamedTuple

from tests import slow_model
from tests.slow_model import SIZES, Invalid, require

PLACEMENTS = [
    *("column", "index", "row", "block", "matrix", "row and col", "offset", "offsets", "index in bytes"),
    *("for", "copy", "fragment", "only tma"),
]
STORAGES = ["padding", "triple", "tma", "panels", "one row", "plain", "formula"]
GPUS = ["nvidia", "gfx942", "nvidia", "gfx950", {"lanes": 8, "banks": 8}]
_MATRIX_PLACEMENTS = ("matrix", "fragment")
_LAYOUT_KEYS = ("major", "panel", "padding", "start", "swizzle")


class Counts(NamedTuple):
    """Of one access."""

    instructions: list[tuple[int, int]]  # the wavefronts and the ideal of each
    way: int

    @property
    def total(self):
        return sum(wavefronts for wavefronts, _ in self.instructions)

    @property
    def conflicts(self):
        return sum(wavefronts - ideal for wavefronts, ideal in self.instructions)


class Model(slow_model.Model):
    """Adds the ways to place lanes that the slow model lacks. An `index` counts in the layout of `written`."""

    def __init__(self, data, written=None):
        super().__init__(data)
        self.written = written or data

    def varied(self, **keys):
        """The same accesses with other keys. None removes one. Raises Invalid."""
        data = {key: value for key, value in (self.data | keys).items() if value is not None}
        return Model(data, self.written)

    @cached_property
    def plain(self):
        return self.varied(swizzle=None, padding=0, panel=self.panel)

    @cached_property
    def bytes(self):
        formula_sets_storage = isinstance(self.rule, dict) and "offset" in self.rule
        return ceil((max(self.offsets.values()) + 1 if formula_sets_storage else self.storage) * self.size)

    @cached_property
    def counts(self):
        """For each access its Counts, or None for TMA's, or the exception if this layout breaks it."""
        counts = []
        for access in self.data["accesses"]:
            try:
                counts.append(None if access.get("op") == "tma" else Counts(self.costs(access), self._way(access)))
            except Invalid as invalid:
                counts.append(invalid)
        return counts

    @property
    def is_valid(self):
        lacks_tma = self.gpu in ("gfx942", "gfx950") and None in self.counts
        return not lacks_tma and not any(isinstance(counts, Invalid) for counts in self.counts)

    @property
    def total(self):
        return sum(counts.total for counts in self.counts if counts)

    @property
    def is_conflict_free(self):
        return self.is_valid and not any(counts.conflicts for counts in self.counts if counts)

    def byte_of(self, element):
        return int(self.start + self.offsets[element] * self.size)

    def bank_of(self, element):
        _, banks, word = slow_model.sizes_of(self.gpu)
        return self.byte_of(element) // word % banks

    def shape_of(self, access):
        if "copy" in access or "mma" in access.get("pattern", ""):
            return access.get("vector", 2), self.lanes
        return super().shape_of(access)

    def instructions(self, access, vector, lanes):
        if "for" in access:  # always {k: N}
            (steps,) = access["for"].values()
            access = {"steps": steps, "offset": access["offset"].replace("k", "step")}
        if "index" in access:
            return self._by_index(access, vector, lanes)
        if "copy" in access:
            return self._tiled(2, vector)
        if "mma" in access.get("pattern", ""):  # as the PTX manual draws the A operand of m16n8k16
            require(self.rows % 16 == 0 and self.cols % 16 == 0 and self.size in (1, 2, 8) and self.lanes == 32)
            return self._tiled(max(4 // self.size, 1), vector)
        return super().instructions(access, vector, lanes)

    def _tiled(self, run, vector):
        """Blocks of 8 rows by 4 lanes cover the tile. A lane holds a run of elements of its row."""
        require(self.rows % 8 == 0 and self.cols % (4 * run) == 0 and vector <= (run if self.by_rows else 1))
        idle = [None] * (self.lanes - 32)
        return [
            [(top + lane // 4, left + lane % 4 * run + value) for lane in range(32)] + idle
            for top in range(0, self.rows, 8)
            for left in range(0, self.cols, 4 * run)
            for value in range(0, run, vector)
        ]

    def _by_index(self, access, vector, lanes):
        layout = {key: self.written[key] for key in _LAYOUT_KEYS if key in self.written}
        written = slow_model.Model({"dtype": self.data["dtype"], "shape": self.data["shape"], **layout})
        element_at = {offset: element for element, offset in written.offsets.items()}
        instructions = []
        for step in range(access["steps"]):
            subscripts = [slow_model.python(access["index"], lane=lane, step=step) for lane in range(lanes)]
            offsets = [subscript / self.size for subscript in subscripts] if "unit" in access else subscripts
            require(all(offset in element_at for offset in offsets))
            instructions.append([element_at[offset] for offset in offsets])
        return instructions

    def _way(self, access):
        vector, lanes = self.shape_of(access)
        word = slow_model.sizes_of(self.gpu)[2]
        width = int(vector * self.size)
        way = 0
        for firsts in self.instructions(access, vector, lanes):
            addresses = [first and self.byte_of(first) for first in firsts] + [None] * (self.lanes - len(firsts))
            banks, phase_of = slow_model.phase_of(self.gpu, addresses, access.get("op", "load"), width)
            words = defaultdict(set)
            for lane, address in enumerate(addresses):
                if address is not None:
                    words[phase_of(lane), address // word % banks].add(address // word)
            way = max([way, *map(len, words.values())])
        return way


def example(seed):
    """A valid example. Consecutive seeds go through the placements, storages, GPUs and majors."""
    rng = random.Random(f"sweep {seed}")
    placement = PLACEMENTS[seed % len(PLACEMENTS)]
    storage = STORAGES[seed % len(STORAGES)]
    gpu = GPUS[seed % len(GPUS)]
    if placement in (*_MATRIX_PLACEMENTS, "copy", "only tma"):
        gpu = "nvidia"
        storage = "plain" if storage == "one row" and placement != "only tma" else storage
    while True:
        data = _tile(rng, storage, gpu, is_half=placement in _MATRIX_PLACEMENTS)
        if seed % 4 == 3 and storage != "one row":
            data["major"] = "column"
        try:
            data["accesses"] = _accesses(rng, placement, slow_model.Model(data))
            if Model(data).is_valid:
                return data
        except Invalid:
            continue


def _tile(rng, storage, gpu, is_half):
    dtype = "half" if is_half else rng.choice([*SIZES, "half", "float", "float"])
    rows, cols = rng.choice([8, 16, 32, 32, 33]), rng.choice([8, 16, 32, 32, 64, 24])
    triple = {"bits": rng.randint(1, 4), "base": rng.randint(0, 3), "shift": rng.randint(2, 6)}
    formulas = [{"formula": "x ^ y % 8"}, {"formula": f"(x + y) % {cols}"}, {"offset": "i + i / 32 * 8"}]
    formulas.append({"vec": rng.choice([1, 4, 8]), "per_phase": rng.choice([1, 2]), "max_phase": 4})
    keys = {
        "plain": {"start": rng.choice([0, 16, 256])},
        "padding": {"padding": rng.choice([1, 2, 4, 8])},
        "triple": {"swizzle": triple, "padding": rng.choice([0, 0, 0, 8])},
        "tma": {"swizzle": rng.choice([*slow_model.TMA]), "start": rng.choice([0, 128])},
        "panels": {"panel": rng.choice([4, 8, 16]), **rng.choice([{}, {"padding": 2}, {"swizzle": triple}])},
        "one row": {"shape": [1, rng.choice([64, 256, 1000])], **rng.choice([{}, {"swizzle": triple}])},
        "formula": {"swizzle": rng.choice(formulas)},
    }
    return {"gpu": gpu, "dtype": dtype, "shape": [rows, cols]} | keys[storage]


def _accesses(rng, placement, model):
    if placement == "only tma":
        return [{"op": "tma"}]
    accesses = [_access(rng, placement, model)]
    if rng.random() < 0.7:
        accesses.append(_access(rng, rng.choice(["row", "column"]), model))
    if model.gpu == "nvidia" and rng.random() < (0.6 if isinstance(model.rule, str) else 0.1):
        accesses.append({"op": "tma"})
    rng.shuffle(accesses)
    return accesses


def _access(rng, placement, model):
    if placement == "matrix":
        return {"op": rng.choice(["ldmatrix.x4", "ldmatrix.x2.trans", "stmatrix.x1"])}
    op = rng.choice(["load", "load", "store"])
    if placement in ("copy", "fragment"):
        copy = {"copy": {"tiler": [8, 8], "tv": "((4,8),2):((16,1),8)"}}
        lanes = copy if placement == "copy" else {"pattern": "mma.m16n8k16.a"}
        return {"op": op, "vector": 2 if model.by_rows else 1, **lanes}

    vector = max(int(rng.choice([1, 1, 1, 4, 8, 16]) / model.size), 1)
    vectors = max(model.rows * model.cols // vector, 1)
    stride = rng.choice([1, 2, 3, 8, 32])
    wide = rng.choice([2, 4, 8])
    subscript = f"lane % {model.lines} * {model.panel + model.padding} + step * {vector}"
    if model.lines == 1:
        subscript = f"(lane * {stride} + step) % {vectors} * {vector}"
    in_bytes = f"({subscript}) * {model.size}" if model.size >= 1 else f"({subscript}) / 2"
    lanes = {
        "row": {"pattern": "row"},
        "column": {"pattern": "column"},
        "block": {"pattern": "block", "lanes": [model.lanes // wide, wide]},
        "row and col": {"row": f"tid % {model.rows}", "col": f"step * {vector}", "steps": 2, "threads": 70},
        "offset": {"offset": f"lane * {stride} % {vectors} * {vector}", "when": "lane % 3 != 1"},
        "offsets": {
            "offsets": [rng.randrange(vectors) * vector if lane % 5 else None for lane in range(model.lanes)]
        },
        "index": {"index": subscript, "steps": 2},
        "index in bytes": {"index": in_bytes, "unit": "bytes", "steps": 2},
        "for": {"offset": f"(lane * {stride} + k) % {vectors} * {vector}", "for": {"k": 3}},
    }
    return {"op": op, "vector": vector, **lanes[placement]}
