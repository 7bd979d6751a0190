import contextlib
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from swizzle_docs.engine.expression import evaluate, source
from swizzle_docs.engine.problems import Problem
from swizzle_docs.notation.formula import parse, parse_comparison
from tests.slow_model import python

X = {"x": np.arange(8)}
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
    formula = parse(text, ["x"])
    with contextlib.suppress(Problem):
        values = evaluate(formula, X).tolist()
        assert values == [python(text, x=x) for x in range(8)]
        assert values == [python(source(formula, {}), x=x) for x in range(8)]


def test_fuzz_gives_a_value_or_a_problem():
    rng, outcomes = random.Random(1), set()
    pieces = [*OPERATORS, *"()()xx 0129~<=!.,'\\\0é²", "**", "__import__", "99999999999", "0x", "1e9", "31"]
    for _ in range(20_000):
        text = "".join(rng.choices(pieces, k=rng.randint(0, 7)))
        try:
            outcomes.add(evaluate(rng.choice([parse, parse_comparison])(text, ["x"]), X).shape)
        except Problem as problem:
            outcomes.add(problem.code)
    assert {(8,), "formula-syntax", "formula-name", "formula-number", "formula-zero", "comparison"} <= outcomes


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
        ("__import__('os')", "formula-name"),
        ("(x", "formula-unfinished"),
        ("x+" * 250 + "x", "formula-length"),
    ],
)
def test_refusals(text, code):
    with pytest.raises(Problem, match=code):
        evaluate(parse(text, ["x"]), X)


def test_deep_brackets_need_no_recursion():
    assert evaluate(parse("(" * 249 + "x" + ")" * 249, ["x"]), X).tolist() == [*range(8)]
    assert evaluate(parse("~" * 498 + "x", ["x"]), X).tolist() == [*range(8)]


@pytest.mark.parametrize("text", ["x & 1 == 0", "(3 < x ^ 1)", "(x) | 1 > 2"])
def test_a_comparison_that_c_reads_otherwise_is_refused(text):
    with pytest.raises(Problem, match="comparison-brackets"):
        parse_comparison(text, ["x"])


def test_a_comparison_may_keep_the_brackets_of_its_if():
    assert evaluate(parse_comparison("((x & 1) == 0)", ["x"]), X).tolist() == [True, False] * 4
