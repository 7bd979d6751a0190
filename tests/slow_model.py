"""The format and the wavefront rule as the manual words them, one element at a time, without the package."""

import re
from collections import defaultdict
from fractions import Fraction
from math import ceil

SIZES = {"char": 1, "half": 2, "float": 4, "double": 8, "float4": 16, "fp4": Fraction(1, 2)}
TMA = {
    "tma-32b": (1, 4, 3, 32),
    "tma-64b": (2, 4, 3, 64),
    "tma-128b": (3, 4, 3, 128),
    "tma-128b-atom-32b": (2, 5, 2, 128),
    "tma-128b-atom-64b": (1, 6, 1, 128),
}


class Invalid(Exception):
    pass


def require(condition):
    if not condition:
        raise Invalid


def xor(value, bits, base, shift):
    result = value
    for n in range(bits):
        low, high = base + n, base + n + abs(shift)
        source, target = (high, low) if shift > 0 else (low, high)
        if value >> source & 1:
            result ^= 1 << target
    return result


def python(formula, **names):
    return eval(re.sub("/+", "//", str(formula)), {}, names)


def sizes_of(gpu):
    """Lanes, the most banks, and a bank's bytes."""
    if isinstance(gpu, dict):
        return gpu.get("lanes", 32), gpu.get("banks", 32), gpu.get("bank_bytes", 4)
    return {"nvidia": (32, 32, 4), "gfx942": (64, 32, 4), "gfx950": (64, 64, 4)}[gpu]


def phase_of(gpu, addresses, op, width):
    """The banks that this instruction meets, and a function from a lane to its phase."""
    lanes, banks, word = sizes_of(gpu)
    if gpu in ("gfx942", "gfx950") and op == "load" and width == 16:
        # In each half, the quads of lanes go to these phases.
        quads = [0, 1, 2, 3, 1, 0, 3, 2] if gpu == "gfx942" else [0, 1, 1, 0, 1, 0, 0, 1]
        return banks, lambda lane: (lane // 32, quads[lane % 32 // 4])
    banks = 32 if gpu == "gfx950" and op == "store" else banks
    require(width <= banks * word)
    run = min(banks * word // max(width, word), 8 if "matrix" in op else lanes)
    if gpu not in ("gfx942", "gfx950") and op == "load" and width > word:
        active = [i for i in range(lanes) if addresses[i] is not None]
        if any(all(addresses[i ^ k] in (None, addresses[i]) for i in active) for k in (1, 2) if k < lanes):
            run *= 2
    return banks, lambda lane: lane // run


def serve(addresses, op, width, gpu="nvidia"):
    """(wavefronts, ideal) of one instruction; None is an idle lane."""
    (banks, phase), word = phase_of(gpu, addresses, op, width), sizes_of(gpu)[2]
    phases = defaultdict(lambda: defaultdict(set))
    for lane, address in enumerate(addresses):
        for byte in range(address, address + width) if address is not None else ():
            phases[phase(lane)][byte // word % banks].add(byte // word)
    return sum(max(map(len, each.values())) for each in phases.values()), len(phases)


class Model:
    def __init__(self, data):
        self.data = data
        self.size = SIZES[data["dtype"]]
        self.gpu = data.get("gpu", "nvidia")
        self.lanes = sizes_of(self.gpu)[0]
        self.rows, self.cols = data["shape"]
        self.by_rows = data.get("major", "row") == "row"
        self.lines, self.length = (self.rows, self.cols) if self.by_rows else (self.cols, self.rows)
        self.padding, self.start, self.rule = data.get("padding", 0), data.get("start", 0), data.get("swizzle")
        usual = min(self.length, TMA[self.rule][3] // self.size) if isinstance(self.rule, str) else self.length
        self.panel = self.length if data.get("panel") == "none" else data.get("panel", usual)
        require(self.length % self.panel == 0 and self.start % self.size == 0)
        self.storage = self.length // self.panel * self.lines * (self.panel + self.padding)
        self.offsets = {(y, x): self.physical(y, x) for y in range(self.rows) for x in range(self.cols)}
        room = 1 << 20 if "offset" in (self.rule or "") else self.storage
        require(len(set(self.offsets.values())) == len(self.offsets))
        require(all(0 <= offset < room for offset in self.offsets.values()))

    def stored(self, y, x):
        line, along = (y, x) if self.by_rows else (x, y)
        return (along // self.panel * self.lines + line) * (self.panel + self.padding) + along % self.panel

    def physical(self, y, x):
        rule, stored = self.rule, self.stored(y, x)
        if not rule:
            return stored
        if isinstance(rule, str):
            require((self.panel + self.padding) * self.size >= TMA[rule][3] and self.start % 128 == 0)
            rule = dict(zip(("bits", "base", "shift"), TMA[rule], strict=False), unit="bytes")
        if "bases" in rule:
            moved = stored >> len(rule["bases"]) << len(rule["bases"])
            for bit, base in enumerate(rule["bases"]):
                moved ^= base * (stored >> bit & 1)
            return moved
        if "offset" in rule:
            return python(rule["offset"], i=stored, y=y, x=x)
        if "bits" in rule:
            triple = rule["bits"], rule["base"], rule["shift"]
            require(abs(rule["shift"]) >= rule["bits"])
            if rule.get("unit") != "bytes":
                return xor(stored, *triple)
            require(not rule["bits"] or 2 ** rule["base"] >= self.size)
            byte, within = divmod(self.start + stored * self.size, 1)
            return (xor(byte, *triple) + within - self.start) // self.size
        if "formula" in rule and not self.by_rows:
            require(0 <= python(rule["formula"], y=y, x=x) < self.cols)
            return self.stored(y, python(rule["formula"], y=y, x=x))
        line, along = (y, x) if self.by_rows else (x, y)
        if "formula" in rule:
            along = python(rule["formula"], y=y, x=x)
        else:
            along ^= rule["vec"] * (line // rule["per_phase"] % rule["max_phase"]) % self.length
        if self.panel == self.length:
            require(0 <= along < self.length + self.padding)
            return line * (self.length + self.padding) + along
        require(0 <= along < self.length)
        return self.stored(*((line, along) if self.by_rows else (along, line)))

    def instructions(self, access, vector, lanes):
        """Lists of each lane's first (y, x), or None."""
        if "offsets" in access:
            require(len(access["offsets"]) == self.lanes)
            return [[None if n is None else divmod(n, self.cols) for n in access["offsets"][:lanes]]]
        if "offset" in access or "row" in access:
            threads, result = access.get("threads", self.lanes), []
            for step in range(access.get("steps", 1)):
                for warp in range(-(-threads // self.lanes)):
                    result.append([])
                    for lane in range(lanes):
                        names = {"lane": lane, "step": step, "warp": warp, "tid": warp * self.lanes + lane}
                        if names["tid"] >= threads or not python(access.get("when", 1), **names):
                            result[-1].append(None)
                        elif "offset" in access:
                            result[-1].append(divmod(python(access["offset"], **names), self.cols))
                        else:
                            result[-1].append((python(access["row"], **names), python(access["col"], **names)))
            return result
        require(self.length % vector == 0)
        ys, xs = (
            range(0, self.rows, 1 if self.by_rows else vector),
            range(0, self.cols, vector if self.by_rows else 1),
        )
        pattern = access.get("pattern")
        if pattern in ("row", "column"):
            order = [(y, x) for y in ys for x in xs] if pattern == "row" else [(y, x) for x in xs for y in ys]
            return [order[at : at + lanes] for at in range(0, len(order), lanes)]
        high, wide = access["lanes"] if pattern else {8: (8, 1), 16: (16, 1), 32: (16, 2)}[lanes]
        require(high * wide == lanes)
        cells = [divmod(lane, wide) if pattern else (lane % high, lane // high) for lane in range(lanes)]
        if not pattern and not self.by_rows:
            high, wide, cells = wide, high, [cell[::-1] for cell in cells]
        return [
            [(ys[top + y], xs[left + x]) if top + y < len(ys) and left + x < len(xs) else None for y, x in cells]
            for top in range(0, len(ys), high)
            for left in range(0, len(xs), wide)
        ]

    def address(self, first, vector):
        y, x = first
        require(first in self.offsets)
        # A vector runs on along the contiguous axis, into the next line if it must.
        rank = y * self.cols + x if self.by_rows else x * self.rows + y
        for n in range(vector):
            element = divmod(rank + n, self.length)[:: 1 if self.by_rows else -1]
            require(self.offsets.get(element) == self.offsets[first] + n)
        address = self.start + self.offsets[first] * self.size
        require(address % (vector * self.size) == 0)
        return int(address)

    def shape_of(self, access):
        """Its vector, and how many lanes give an address."""
        if "matrix" in access.get("op", ""):
            require(self.lanes == 32)
            return 16 // self.size, 8 * int(access["op"][10])
        return access.get("vector", ceil(1 / self.size)), self.lanes

    def costs(self, access):
        """(wavefronts, ideal) of each instruction."""
        op, (vector, lanes) = access.get("op", "load"), self.shape_of(access)
        require(vector * self.size in (1, 2, 4, 8, 16))
        result = []
        for firsts in self.instructions(access, vector, lanes):
            for y, x in filter(None, firsts if "row" in access else ()):
                require((x if self.by_rows else y) + vector <= self.length)
            addresses = [first and self.address(first, vector) for first in firsts]
            if any(firsts):
                addresses += [None] * (self.lanes - len(addresses))
                result.append(serve(addresses, op, int(vector * self.size), self.gpu))
        require(result)
        return result


def all_costs(data):
    """Every access's costs, or None for an impossible example."""
    try:
        model = Model(data)
        return [model.costs(access) for access in data["accesses"]]
    except Invalid:
        return None
