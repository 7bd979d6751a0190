"""One example file, and the ways in which people really write it or get it wrong."""

CLEAN = """\
title: 转置：第一步，写入
dtype: half
shape: [32, 128]
swizzle: {bits: 3, base: 3, shift: 3}
accesses:
  - {pattern: row, op: store, vector: 8}
  - {row: lane ^ 1, col: step * 2, steps: 4}
"""
EXPECTED = {
    "title": "转置：第一步，写入",
    "dtype": "half",
    "shape": [32, 128],
    "swizzle": {"bits": 3, "base": 3, "shift": 3},
    "accesses": [
        {"op": "store", "vector": 8, "pattern": "row"},
        {"row": "lane ^ 1", "col": "step * 2", "steps": 4},
    ],
}
SPELLINGS = [
    ("dtype: half", "DType: HALF"),
    ("half", "cutlass::half_t"),
    ("half", "__half"),
    ("pattern: row, op: store", "Pattern: Row, OP: STORE"),
    ("[32, 128]", '["32", "128"]'),
    ("[32, 128]", "32 × 128"),
    ("[32, 128]", "32X128"),
    ("[32, 128]", "[0x20, 128.0]"),
    ("shape: [32, 128]", "shape：【３２，１２８】"),
    ("{bits: 3, base: 3, shift: 3}", "｛bits：3，base：3，shift：3｝"),
    ("{bits: 3, base: 3, shift: 3}", "cute::Swizzle<3, 3, 3>{}"),
    ("{bits: 3, base: 3, shift: 3}", "Sw《3，3，3》"),
    ("{bits: 3, base: 3, shift: 3}", "Swizzle(3,3,3)"),
    ("lane ^ 1", "“lane …… 1”"),
    ("title: ", "title："),
    ("title: ", "title:\u00a0"),
    (CLEAN, f"```yaml\n{CLEAN}```\n"),
    ("accesses:", "padding:\npanel: ~\ndescription: ''\naccesses:"),
    ("title:", "---\n# 注释\ntitle:"),
]
AMBIGUITIES = [
    ("dtype: half", "dtype: half\nDTYPE: int", 3, "DTYPE", "twice"),
    ("swizzle:", "swizle:", 4, "swizle", "Did you mean swizzle?"),
    ("half", "flaot", 2, "dtype", "Did you mean float?"),
    ("half", "half.", 2, "dtype", "Did you mean half?"),
    ("  - {row", "\t- {row", 7, "file", "indented with a tab"),
    ("[32, 128]", "1,024", 3, "shape", "not a whole number"),
    ("bits: 3", "bits:3", 4, "swizzle.bits:3", "needs a space"),
    ("{bits: 3, base: 3, shift: 3}", "x ^ y", 4, "swizzle", "{formula: x ^ y}"),
    ("{bits: 3, base: 3, shift: 3}", "S<3,4,3>", 4, "swizzle", "unit: bytes"),
    ("转置：第一步，写入", "{en: Load, then store}", 1, "title.then store", "in quotes"),
    ("half", "e2m3", 2, "dtype", "not modelled"),
    ("vector: 8", "vector: yes", 6, "accesses[0].vector", "boolean"),
    (
        "steps: 4",
        "step: 4",
        7,
        "accesses[1].step",
        "in access 2 (counted from 1): unknown key. Did you mean steps?",
    ),
    ("{bits: 3, base: 3, shift: 3}", "[0, 5, 7]", 4, "swizzle", "CuTe puts bits first"),
    ("bits: 3, ", "", 4, "swizzle.bits", "required"),
    ("bits: 3", "bits: 4", 4, "swizzle", "overlap"),
    ("half", "!!python/object/apply:os.system [ls]", 2, "dtype", "tag"),
    ("128]", "128", 4, "file", "not valid YAML"),
    (CLEAN, "# nothing\n", 1, "file", "empty"),
    (CLEAN, CLEAN + "---\n" + CLEAN, 8, "file", "second YAML document"),
]
EXCESSES = [
    (b"#" * (256 * 1024 + 1), "file-size"),
    (b"title: " + b"[" * 100_000, "nesting"),
    (
        b"a0: &a0 [1, 1]\n" + b"".join(b"a%d: &a%d [*a%d, *a%d]\n" % (n + 1, n + 1, n, n) for n in range(60)),
        "too-many-values",
    ),
    (b"title: &a [*a]", "alias"),
    (b"dtype: int\nshape: " + b"9" * 100_000, "not-number"),
    (b"dtype: int\nshape: 8\nswizzle: {offset: 1 << 999999999}", "formula-shift"),
    (b"dtype: int\nshape: 8\naccesses: [" + b"{pattern: row}," * 33 + b"]", "too-many-accesses"),
    ("title: 中文".encode("gbk"), "encoding"),
    (b"\0\1\2", "encoding"),
]
