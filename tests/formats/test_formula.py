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
from swizzle_docs.model.expression import evaluate, to_source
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
        assert values == [python(to_source(formula, {}), x=x) for x in range(8)]


def must_be_refused(first_sign, second_sign, x, y, z):
    """Whether `(x first y) second z` overflows, or divides a negative number."""
    inner = python(f"x {first_sign} y", x=x, y=y)
    outer = python(f"x {second_sign} z", x=inner, z=z)
    overflows = not all(-(2**31) <= value < 2**31 for value in (inner, outer))
    return overflows or (inner < 0 and second_sign in "/%")


def test_arithmetic_at_the_edge_of_32_bits_is_exact_or_refused():
    rng = random.Random(2)
    edges = [1, 2, 3, 46340, 46341, 2**30, 2**31 - 2, 2**31 - 1]
    outcomes = set()
    for _ in range(3000):
        first_sign, second_sign = rng.choices("+-*/%", k=2)
        variables = {name: rng.choices(edges, k=2) for name in "xyz"}
        points = list(zip(*variables.values(), strict=True))
        arrays = {name: np.array(values, np.int64) for name, values in variables.items()}
        text = f"(x {first_sign} y) {second_sign} z"
        formula = parse(text, {name: name for name in variables})
        is_refused = any(must_be_refused(first_sign, second_sign, *point) for point in points)
        if is_refused:
            with pytest.raises(InputError, match=r"overflow|negative"):
                evaluate(formula, arrays)
        else:
            assert evaluate(formula, arrays).tolist() == [python(text, x=x, y=y, z=z) for x, y, z in points]
        outcomes.add(is_refused)
    assert outcomes == {False, True}


def test_fuzz_gives_a_value_or_an_error():
    rng = random.Random(1)
    outcomes = set()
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
        except InputError as error:
            outcomes.add(error.code)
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
    keys = {"row": longest, "col": longest, "when": longest, "threads": 1024, "steps": 4096}
    example = read_example(tile("int", 32, 32, accesses=[keys]))
    access = lower_access(keys, example.tile, example.gpu)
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


FOR_EACH_THREAD = "for (int tid = 0; tid < 24; tid++) { threadIdx = {tid % 4u, tid / 4u % 3, tid / 12u};"


def printed_numbers(program, folder):
    """Compiles and runs C++, and returns the numbers on each line of its output."""
    (folder / "a.cpp").write_text(program)
    run(tool("g++"), "-std=c++20", "-w", folder / "a.cpp", "-o", folder / "a")
    return [[*map(int, line.split())] for line in run(folder / "a").stdout.splitlines()]


def value_for_each_thread(declarations, text):
    variables = block.variables(32, [4, 3, 2])
    let = resolve(definitions(declarations))
    threads = {"tid": np.arange(24)}
    for name in ("a", "b", "A"):  # C works out a variable even where it is not used, and may trap there
        evaluate(parse(name, variables, let), threads)
    return evaluate(parse(text, variables, let), threads).tolist()


def test_a_formula_that_is_accepted_means_what_c_means(tmp_path):
    rng = random.Random(2)
    cases = []
    refusals = set()
    while len(cases) < 400:
        declarations = c_block(rng)
        text = c_formula(rng, ["threadIdx.x", "threadIdx.y", "tid", "M", "a", "b", "A"])
        try:
            cases.append((declarations, text, value_for_each_thread(declarations, text)))
        except InputError as error:
            refusals.add(error.code)
    body = "".join(
        f'{FOR_EACH_THREAD}\n{declarations}\nprintf("%d ", int({text}));\n#undef M\n}} puts("");\n'
        for declarations, text, _ in cases
    )
    in_c = printed_numbers(f"{PRELUDE}int main() {{{body}}}", tmp_path)
    for (declarations, text, ours), theirs in zip(cases, in_c, strict=True):
        assert ours == theirs, (declarations, text)
    assert {"formula-unsigned", "formula-zero"} <= refusals


def test_exports_of_a_swizzle_with_cs_operators(tmp_path):
    rng = random.Random(3)
    results = []
    while len(results) < 60:
        column = f"(x + (({c_formula(rng, ['row', 'y', 'N'])}) & 7)) % 8"
        forms = [
            ("half", {"formula": column}),
            ("half", {"offset": f"(y * 8 + {column}) * 2", "unit": "bytes"}),
            ("fp4", {"offset": "y * 4 + (x / 2 + (y > 1)) % 4", "unit": "bytes"}),
        ]
        dtype, swizzle = forms[len(results) % len(forms)]
        with contextlib.suppress(ExampleError):
            results.append(analyze(tile(dtype, 4, 8, let={"N": "2 - 5"}, swizzle=swizzle)))
    headers = "".join(f"namespace n{n} {{\n{result.export('cuda')}}}\n" for n, result in enumerate(results))
    calls = "".join(
        f'for (int i = 0; i < 32; i++) printf("%d ", n{n}::swizzled_offset(i / 8, i % 8)); puts("");\n'
        for n in range(len(results))
    )
    lines = printed_numbers(f"#include <cstdio>\n{headers}int main() {{{calls}}}", tmp_path)
    for result, in_c in zip(results, lines, strict=True):
        module = {}
        exec(result.export("python"), module)
        in_python = [module["swizzled_offset"](row, col) for row in range(4) for col in range(8)]
        assert in_python == in_c == result.offsets.ravel().tolist()


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("x /* the lane */ * 2", "x * 2"),
        ("/* a // b */ x /**/ / /* * */ 2 /* é */", "x // 2"),
        ("( /* cast */ int ) x * sizeof( /* of */ half)", "x * 2"),
        ("x // 2 // two lanes a row", "x // 2"),
        ("x * 2 // the lane's row, in A.", "x * 2"),
        ("x * 2 // 行号", "x * 2"),
        ("14 // (x + 1)", "14 // (x + 1)"),
    ],
)
def test_comments_are_skipped(text, meant):
    assert evaluate(parse(text, NAMES), X).tolist() == [python(meant, x=x) for x in range(8)]


@pytest.mark.parametrize(
    "text",
    [
        "x /* never closed",
        "1/**/2",
        "/* nothing else */",
        "x // row",  # it may be a division by a name that is not defined
        "x * 2 // the row + 1",  # it may be two lines that YAML has joined
    ],
)
def test_what_may_be_no_comment_is_refused(text):
    with pytest.raises(InputError):
        parse(text, NAMES)


def test_every_key_that_takes_a_formula_takes_a_comment():
    access = {
        "threads": "32 /* one warp */",
        "for": {"k": "2 /* columns */"},
        "row": "lane /* y */",
        "col": "k /* x */",
        "when": "lane < N /* all */",
    }
    keys = {
        "let": {"N": "32 /* lanes */"},
        "padding": "0 /* none */",
        "swizzle": {"formula": "x ^ y / 2 /* half */"},
    }
    result = analyze(tile("float", "N /* rows */", 32, accesses=[access], **keys))
    assert result.to_dict()["accesses"][0]["wavefronts"] == 2
