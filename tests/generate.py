"""Seeded random examples."""

import copy
import json
import random
import re
from math import ceil
from pathlib import Path

from ruamel.yaml import YAML

from tests.slow_model import SIZES, TMA, sizes_of

FORMULAS = ["x ^ y", "x ^ (y % 4)", "(x + y) % {cols}", "x / 4 * 4 + (x % 4 ^ y % 4)", "x ^ (y % 2 * 8)", "x / 2"]
OFFSETS = ["i + (i >> 5)", "i ^ (i >> 5 & 7)", "i + i / 64 * 16", "x * {rows} + y", "i ^ (i >> 3 & 48)", "i & ~1"]
JUNK = [None, "", True, -1, 0, 1.5, "32", "0x10", "３２", 10**7, [], [0, 5, 7], {}, {"a": 1}, "x ^", "auto", "ROW"]
JUNK += ["lane / (step - 1)", "1 << lane * 2", "lane * 0x7fffffff", "-lane % 3", "(lane", "010", "tid ** 2", "a<b"]
JUNK += ["lane & 1 == 0", "1,024", "ldmatrix.sync.aligned.m8n8.x4.shared.b16", "Sw<3,4,3> o smem_ptr"]
JUNK += ["cute::Swizzle<2, 3, 3>{}", "torch.float16", "int4_t", "8 × 16", "constructor", "__proto__", "<b>粗</b>"]
JUNK += ["MI300X", "gfx90a", "LDS.128", "ds_read_b64", "cp.async", "stor", "flaot", "colum", {"banks": 3}, "😀x"]
TOYS = {"lanes": [2, 4, 8, 16, 64], "banks": [4, 8, 16, 64], "bank_bytes": [1, 4, 4, 8, 16]}


def example(seed, largest=64):
    """A well-formed example. About half describe something impossible."""
    rng = random.Random(seed)
    dtype = rng.choice([*SIZES, "half", "float"])
    sizes = [size for size in (8, 16, 16, 32, 32, 64, 128) if size <= largest]
    rows, cols = (rng.choice(sizes) if rng.random() < 0.8 else rng.randint(1, largest // 2 + 8) for _ in range(2))
    data = {"dtype": dtype, "shape": [rows, cols]}
    size = SIZES[dtype]
    toy = {key: rng.choice(sizes) for key, sizes in TOYS.items() if rng.random() < 0.8}
    if gpu := rng.choice([None, None, None, "gfx942", "gfx950", toy]):
        data["gpu"] = gpu
    extras = {
        "major": "column",
        "padding": rng.choice([1, 2, 3, 4, 8, 16]),
        "panel": rng.choice([4, 8, 16]),
        "start": rng.choice([ceil(size), 3 * ceil(size), 16, 128, 256, 1024]),
    }
    data |= {key: value for key, value in extras.items() if rng.random() < 0.15}
    triple = {
        "bits": rng.randint(0, 3),
        "base": rng.randint(0, 4),
        "shift": rng.choice([-4, -3, 1, 2, 3, 3, 4, 5]),
    }
    rules = [
        *(None, None, triple, triple, triple, triple | {"unit": "bytes", "base": rng.randint(1, 5)}),
        rng.choice([*TMA]),
        {"formula": rng.choice(FORMULAS).format(cols=cols)},
        {"offset": rng.choice(OFFSETS).format(rows=rows)},
        {"vec": rng.choice([1, 4, 8]), "per_phase": rng.choice([1, 2, 3]), "max_phase": rng.choice([1, 2, 4, 8])},
    ]
    if rule := rng.choice(rules):
        data["swizzle"] = rule
    data["accesses"] = [
        _access(rng, size, rows, cols, sizes_of(gpu or "nvidia")[0]) for _ in range(rng.randint(1, 3))
    ]
    return data


def _access(rng, size, rows, cols, lanes):
    matrix = ["ldmatrix.x4", "ldmatrix.x2.trans", "stmatrix.x1"] if lanes == 32 else []
    access = {"op": rng.choice(["load"] * 8 + ["store"] * 4 + matrix)}
    vector = 16 // size
    if "matrix" not in access["op"]:
        vector = access["vector"] = max(rng.choice([1, 1, 1, 4, 8, 16]) // size, 1)
    elif rng.random() < 0.6:
        return access
    count, across = max(rows * cols // vector, 1), max(cols // vector, 1)
    who = rng.choice(["lane", "tid", "(lane / 2)", "(lane & 29)", "(lane % 4)"])
    loop = {"steps": rng.randint(1, 3), "threads": rng.choice([lanes, lanes, 20, 70])}
    loop |= (
        {"when": rng.choice(["tid < 9", "lane % 3 != step", "lane >= 16", "warp == 1"])}
        if rng.random() < 0.3
        else {}
    )
    return access | rng.choice(
        [
            {"pattern": "row"},
            {"pattern": "column"},
            {"pattern": "column"},
            {"pattern": "block", "lanes": [lanes // (wide := rng.choice([2, 4, 8])) or 1, wide]},
            {"row": f"{who} % {rows}", "col": f"(step + lane / 16) % {across} * {vector}", **loop},
            {"offset": f"({who} * {rng.choice([1, 2, 3, 8, 32])} + step) % {count} * {vector}", **loop},
            {
                "offsets": [
                    rng.randrange(min(count, 70)) * vector if rng.random() < 0.7 else None for _ in range(lanes)
                ]
            },
        ]
    )


def damaged(seed):
    """An example with a wrong value or key somewhere."""
    rng, data = random.Random(seed), copy.deepcopy(example(seed, 32))
    section = rng.choice(
        [data, data, *data["accesses"], *[data.get("swizzle")] * isinstance(data.get("swizzle"), dict)]
    )
    key = rng.choice(
        [
            *section,
            *section,
            "title",
            "gpu",
            "op",
            "name",
            "DTYPE",
            "Steps",
            "expect",
            "vectr",
            "row",
            "lanes",
            "when",
            "a:b",
        ]
    )
    if rng.random() < 0.1:
        section.pop(key, None)
    else:
        section[key] = rng.choice(JUNK)
    return data


C_TYPES = ["int", "unsigned", "uint32_t", "size_t", "long", "short", "uint8_t", "bool", "int8_t"]
C_SIGNS = [
    "+",
    "+",
    "-",
    "-",
    "*",
    "/",
    "%",
    "&",
    "|",
    "^",
    "<<",
    ">>",
    "<",
    "<=",
    ">",
    ">=",
    "==",
    "!=",
    "&&",
    "||",
]
C_CONSTANTS = [
    "0",
    "1",
    "2",
    "3",
    "7u",
    "5",
    "0x1F",
    "4UL",
    "2ll",
    "200",
    "true",
    "warpSize",
    "blockDim.y",
    "blockIdx.z",
    "sizeof(short)",
]


def c_formula(rng, names, depth=3):
    """A C expression, with few enough brackets that precedence matters."""
    if not depth or rng.random() < 0.15:
        return rng.choice(names if rng.random() < 0.55 else C_CONSTANTS)
    forms = [*["{0} {sign} {1}"] * 4, *["({0} {sign} {1})"] * 4, "{0} ? {1} : {2}", "{unary} {0}", "min({0}, {1})"]
    forms += ["max({0}, {1})", "({type}){0}", "{type}({0})", "static_cast<{type}>({0})", "(unsigned long long){0}"]
    parts = (c_formula(rng, names, depth - 1) for _ in range(3))
    return rng.choice(forms).format(
        *parts, sign=rng.choice(C_SIGNS), unary=rng.choice("-~!+"), type=rng.choice(C_TYPES)
    )


def c_block(rng):
    """Pasted C that defines M, a, b and A."""
    m, a, b, upper = (c_formula(rng, ["threadIdx.z", "tid", *"Mab"[:n]], 1) for n in range(4))
    kind = rng.choice([*C_TYPES, "unsigned int", "long long"])
    return f"#define M {m} // a; b\nconst {kind} a = {a}, /* c = 1, */\n  b = {b};\nauto A = {upper};"


def in_a_kernels_words(seed):
    """An example with names of its own. Every other one has a few characters changed."""
    rng = random.Random(seed)

    def slipped(text):
        at = rng.randrange(len(text))
        slips = [
            *"();,?:=#/*\\\n <é😀",
            "",
            "",
            "/*",
            "//",
            "min(",
            "int ",
            "a",
            "A",
            "++",
            "__proto__",
            "constructor",
        ]
        return (
            text[:at] + rng.choice(slips) + text[at + rng.randrange(3) :]
            if seed % 2 and rng.random() < 0.4
            else text
        )

    def formula(*names):
        return slipped(c_formula(rng, ["threadIdx.x", "LANE", *names], 2))

    mapping = {"A": formula("a", "b", "j"), "M": 3, "a": formula("M", "M", "M", "A"), "b": formula("a")}
    way = rng.choice(["index", "index", "offset"])
    access = {
        way: f"(({formula(*'MabAj')}) & 15) * {rng.choice([4, 16, 17])} + k",
        "for": {"j": rng.choice([3, [1, 9, 4], [4, -2, -2], [0, "blockDim.x", 8]]), "k": rng.choice([1, 2, 4])},
        "threads": rng.choice([40, [8, 5], "4x2x8", ["warpSize", 2]]),
        "when": rng.choice([None, formula("j", "A")]),
        "unit": rng.choice([None, None, "bytes"]) if way == "index" else None,
    }
    rules = [
        None,
        None,
        "auto",
        "Sw<2,1,3>",
        {"formula": "col ^ (row & 4 ? 2 : 0)"},
        {"formula": "(x / 2 ^ y % 8) * 2"},
    ]
    return {
        "let": rng.choice([slipped(slipped(c_block(rng))), mapping]),
        "dtype": rng.choice(["half", "float", "char", "fp4"]),
        "shape": [18, slipped("warpSize / 2")],
        "padding": rng.choice([0, 0, 1]),
        "swizzle": rng.choice([*rules, {"offset": slipped("i * 4"), "unit": rng.choice(["bytes", None])}]),
        "accesses": [access],
    }


_CORPUS = YAML(typ="safe").load(Path(__file__).with_name("conformance") / "pasted.yaml")
_TOKENS = r"\w+|\s+|."
_TRITON = [
    "#ttg.padded_shared<[32:+4, 256:+8] {order = [0, 1], shape = [16, 64]}>",
    "gl.PaddedSharedLayout([[8, 1]], [[0, 1], [2, 0], [0, 2], [1, 0], [4, 0]], [], [8, 4])",
    "#a = #ttg.shared_linear<{offset = [[0, 1], [1, 1]]}, alignment = 16>\n!ttg.memdesc<2x2x2xf16, #a>",
    "gl.NVMMASharedLayout.get_default_for([64, 32], gl.float16, transposed=True)",
    "n = 64 // 2 if 1 else 3\ncute.composition(make_ordered_layout((n, 8), (1, 0)), make_layout((8, n)))",
]


def pasted(seed, damage=0):
    """A case of the corpus. Each damage drops, doubles or replaces one token of its pasted text."""
    rng = random.Random(seed)
    cases = [case["example"] for case in _CORPUS if "errors" not in case and "1024x1024" not in str(case)]
    cases += [{"dtype": "half", "layout": text} for text in _TRITON] * 3
    cases += [
        {"dtype": "half", "shape": "8x8", "layout": "int f(int row, int col) { int i = row * 8; return i + col; }"}
    ]
    data = json.loads(json.dumps(rng.choice(cases)))
    holder, key = data, "layout" if data.get("layout") else "swizzle"
    if "copy" in data.get("accesses", ()):
        holder, key = data["accesses"], "copy"
    if damage and isinstance(holder.get(key), str):
        tokens, others = (
            re.findall(_TOKENS, holder[key]),
            re.findall(_TOKENS, str(rng.choice(cases).get("layout"))),
        )
        for _ in range(damage):
            at, other = rng.randrange(len(tokens)), rng.choice([*others, "0", "-1", "3", "99999999999", "()", "é"])
            tokens[at] = rng.choice(["", tokens[at] * 2, other, other, f"{tokens[at]},{other}"])
        holder[key] = "".join(tokens)
    return data


def hard_to_cure(seed):
    """Lanes on scattered bits, some on a diagonal, and wide vectors that cover only part of the tile."""
    rng = random.Random(seed)
    gpu, dtype = rng.choice(["nvidia", "nvidia", "gfx950"]), rng.choice(["half", "float"])
    accesses, rows, cols = [], rng.choice([64, 64, 96]), rng.choice([64, 64, 48])
    for _ in range(rng.randint(2, 4)):
        vector = rng.choice([1, 1, 1, 2, 4])
        places = rng.sample(range(vector.bit_length() - 1, 11), 6)
        offset = " + ".join(f"(lane >> {bit} & 1) * {1 << to}" for bit, to in enumerate(places))
        diagonal = {"row": "lane", "col": f"lane * {rng.choice([1, 3]) * vector} % 32"}
        accesses.append(
            {"op": rng.choice(["load", "store"]), "vector": vector}
            | rng.choice([diagonal, *[{"offset": offset}] * 3])
        )
    keys = {"padding": rng.choice([0, 0, 4, 12]), "major": "row", "swizzle": rng.choice([None, None, "best"])}
    return {"gpu": gpu, "dtype": dtype, "shape": [rows, cols], "accesses": accesses, **keys}
