import contextlib
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from swizzle_docs import ExampleError, analyze
from swizzle_docs.data import LIMITS
from swizzle_docs.formats.examples.example import read_example
from swizzle_docs.formats.formulas import block
from swizzle_docs.formats.formulas.let import definitions, resolve
from swizzle_docs.formats.formulas.parser import parse
from swizzle_docs.formats.lanes import lower_access
from swizzle_docs.model.diagnostics import InputError
from swizzle_docs.model.expression import evaluate, source
from tests.generate import c_block, c_formula
from tests.helpers import run, tile, tool
from tests.slow_model import python

X = {"x": np.arange(8)}
NAMES = {"x": "x"}
OPERATORS = ["+", "-", "*", "/", "//", "%", "^", "&", "|", "<<", ">>"]
formulas = st.recursive(
    st.sampled_from(["x", "x", "1", "2", "7", "0x1f", "0b101"]),
    lambda inner: (
        st.builds("{} {} {}".format, inner, st.sampled_from(OPERATORS), inner)
        | st.builds("{}({})".format, st.sampled_from(["", "", "-", "~"]), inner)
    ),
    max_leaves=8,
)


@given(formulas)
def test_a_formula_means_what_python_means(text):
    formula = parse(text, NAMES)
    with contextlib.suppress(InputError):
        values = evaluate(formula, X).tolist()
        assert values == [python(text, x=x) for x in range(8)]
        assert values == [python(source(formula, {}), x=x) for x in range(8)]


def test_arithmetic_at_the_edge_of_32_bits_is_exact_or_refused():
    rng, edge, outcomes = random.Random(2), [1, 2, 3, 46340, 46341, 2**30, 2**31 - 2, 2**31 - 1], set()
    for _ in range(3000):
        (one, two), columns = rng.choices("+-*/%", k=2), [rng.choices(edge, k=2) for _ in "xyz"]
        text, fails, expected = f"(x {one} y) {two} z", False, []
        for x, y, z in zip(*columns, strict=True):
            inner, outer = (python(each, x=x, y=y, z=z) for each in (f"x {one} y", text))
            fails |= not all(-(2**31) <= each < 2**31 for each in (inner, outer)) or (inner < 0 and two in "/%")
            expected.append(outer)
        formula = parse(text, {name: name for name in "xyz"})
        with pytest.raises(InputError, match=r"overflow|negative") if fails else contextlib.nullcontext():
            assert evaluate(formula, dict(zip("xyz", np.array(columns), strict=True))).tolist() == expected
        outcomes.add(fails)
    assert outcomes == {False, True}


def test_fuzz_gives_a_value_or_a_problem():
    rng, outcomes = random.Random(1), set()
    pieces = [
        *OPERATORS,
        *"()()xx 0129~<=!.,?:'\\\0é²",
        "&&",
        "min(",
        "(int)",
        "u",
        "**",
        "__import__",
        "99999999999",
        "0x",
        "1e9",
        "31",
    ]
    for _ in range(10_000):
        text = "".join(rng.choices(pieces, k=rng.randint(0, 7)))
        try:
            outcomes.add(evaluate(parse(text, NAMES), X).shape)
        except InputError as problem:
            outcomes.add(problem.code)
    assert {
        (8,),
        "formula-syntax",
        "formula-name",
        "formula-number",
        "formula-zero",
        "formula-unfinished",
    } <= outcomes


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("(x - 1) / 2", "formula-negative"),
        ("5 % (0 - x - 1)", "formula-negative"),
        ("1 / x", "formula-zero"),
        ("1 << 2000000000", "formula-shift"),
        ("1 << 31", "formula-overflow"),
        ("65536 * 65536 / 65536", "formula-overflow"),
        ("2147483648", "formula-number"),
        ("010", "formula-number"),
        ("x ** 2", "formula-syntax"),
        ("__import__('os')", "formula-syntax"),
        ("__import__", "formula-name"),
        ("(x", "formula-unfinished"),
        ("x ? 1", "formula-unfinished"),
        ("min(x)", "formula-syntax"),
        ("max(x, 1, 2)", "formula-syntax"),
        ("(char)x", "formula-syntax"),
        ("0 < x < 4", "comparison"),
        ("x - 1u < 4", "formula-unsigned"),
        ("x ? 1 / (x - 1) : 0", "formula-zero"),
        ("x+" * 250 + "x", "formula-length"),
    ],
)
def test_refusals(text, code):
    with pytest.raises(InputError, match=code):
        evaluate(parse(text, NAMES), X)


def test_the_most_work_that_version_1_allowed_is_within_the_limit():
    longest = "~" * 498 + "10"
    stated = {"row": longest, "col": longest, "when": longest, "threads": 1024, "steps": 4096}
    example = read_example(tile("int", 32, 32, accesses=[stated]))
    access = lower_access(stated, example.tile, example.gpu)
    assert access.evaluations == 3 * 499 * 1024 * 4096 <= LIMITS["evaluations"]


def test_deep_brackets_need_no_recursion():
    assert evaluate(parse("(" * 249 + "x" + ")" * 249, NAMES), X).tolist() == [*range(8)]
    assert evaluate(parse("~" * 498 + "x", NAMES), X).tolist() == [*range(8)]


@pytest.mark.parametrize("text", ["x & 1 == 0", "(3 < x ^ 1)", "(x) | 1 > 2"])
def test_a_comparison_that_c_reads_otherwise_is_refused(text):
    with pytest.raises(InputError, match="comparison-brackets"):
        parse(text, NAMES)


def test_a_comparison_may_keep_the_brackets_of_its_if():
    assert evaluate(parse("((x & 1) == 0)", NAMES), X).tolist() == [1, 0] * 4


# CUDA's own min and max convert as + does.
PRELUDE = """#include <cstdint>
#include <cstdio>
template <class A, class B> auto min(A a, B b) { decltype(a + b) x = a, y = b; return x < y ? x : y; }
template <class A, class B> auto max(A a, B b) { decltype(a + b) x = a, y = b; return x > y ? x : y; }
struct { unsigned x, y, z; } threadIdx, blockIdx, blockDim = {4, 3, 2};
const int warpSize = 32;
"""


def compiled(program, folder):
    (folder / "a.cpp").write_text(program)
    run(tool("g++"), "-std=c++20", "-w", folder / "a.cpp", "-o", folder / "a")
    return [[*map(int, line.split())] for line in run(folder / "a").stdout.splitlines()]


def test_a_formula_that_is_accepted_means_what_c_means(tmp_path):
    rng, cases, refusals = random.Random(2), [], set()
    while len(cases) < 400:
        pasted, text = c_block(rng), c_formula(rng, ["threadIdx.x", "threadIdx.y", "tid", "M", "a", "b", "A"])
        try:
            variables, let = block.variables(32, [4, 3, 2]), resolve(definitions(pasted))
            # C works out a variable even where it is not used, and may trap there.
            *_, found = [evaluate(parse(each, variables, let), {"tid": np.arange(24)}) for each in (*"abA", text)]
            cases.append((pasted, text, found.tolist()))
        except InputError as problem:
            refusals.add(problem.code)
    loop = "for (int tid = 0; tid < 24; tid++) { threadIdx = {tid % 4u, tid / 4u % 3, tid / 12u};"
    body = "".join(
        f'{loop}\n{let}\nprintf("%d ", int({text}));\n#undef M\n}} puts("");\n' for let, text, _ in cases
    )
    for (pasted, text, ours), theirs in zip(
        cases, compiled(f"{PRELUDE}int main() {{{body}}}", tmp_path), strict=True
    ):
        assert ours == theirs, (pasted, text)
    assert {"formula-unsigned", "formula-zero"} <= refusals


def test_exports_of_a_swizzle_with_cs_operators(tmp_path):
    rng, results = random.Random(3), []
    while len(results) < 60:
        moved = f"(x + (({c_formula(rng, ['row', 'y', 'N'])}) & 7)) % 8"
        rules = [{"formula": moved}, {"offset": f"(y * 8 + {moved}) * 2", "unit": "bytes"}]
        rules.append({"offset": "y * 4 + (x / 2 + (y > 1)) % 4", "unit": "bytes"})
        kind = len(results) % 3
        with contextlib.suppress(ExampleError):
            results.append(
                analyze(tile("fp4" if kind == 2 else "half", 4, 8, let={"N": "2 - 5"}, swizzle=rules[kind]))
            )
    headers = "".join(f"namespace n{n} {{\n{each.export('cuda')}}}\n" for n, each in enumerate(results))
    calls = "".join(
        f'for (int i = 0; i < 32; i++) printf("%d ", n{n}::swizzled_offset(i / 8, i % 8)); puts("");\n'
        for n in range(60)
    )
    for result, in_c in zip(
        results, compiled(f"#include <cstdio>\n{headers}int main() {{{calls}}}", tmp_path), strict=True
    ):
        exec(result.export("python"), names := {})
        assert (
            [names["swizzled_offset"](*divmod(i, 8)) for i in range(32)] == in_c == result.offsets.ravel().tolist()
        )
