"""Kernels that no GPU could run, or that would never end, are refused with their line."""

import pytest

from swizzle_docs import ExampleError
from tests.frontends.answers import counts

LARGEST = 227 * 1024  # the most shared memory that any GPU here gives a block


def refusal(answer, body, before="", **keys):
    with pytest.raises(ExampleError) as caught:
        answer(body, before, **keys)
    (fault,) = caught.value.faults
    return fault.code, fault.line


@pytest.mark.parametrize(
    ("before", "body"),
    [
        ("", "__shared__ float a[1024][1024]; a[t][0] = 0;"),
        ("", "__shared__ double a[1 << 20][1 << 20]; a[t][0] = 0;"),
        ("", "__shared__ char a[1ull << 40][1ull << 40]; a[t][0] = 0;"),
        ("", f"__shared__ char a[{LARGEST + 1}]; a[t] = 0;"),
        ("struct Stages { float a[1 << 16][512]; };", "__shared__ Stages all; all.a[t][0] = 0;"),
    ],
)
def test_an_array_larger_than_any_gpus_is_refused(answer, before, body):
    assert refusal(answer, body, before) == ("kernel-array", 3)


def test_a_given_length_is_held_to_the_same_limit(answer):
    body = "__shared__ char a[N]; a[t] = 0;"
    assert counts(answer(body, let={"N": LARGEST})) == [1]
    assert refusal(answer, body, let={"N": LARGEST + 1}) == ("kernel-array", 3)


def test_a_far_address_in_dynamic_memory_is_not_counted(answer):
    result = answer("extern __shared__ float pool[]; pool[t * 10000000] = 0;")
    assert (counts(result), result["partial"]) == ([None], True)
    assert "far outside" in result["sites"][0]["reason"]


def test_a_huge_array_that_is_not_shared_does_no_harm(answer):
    assert counts(answer("s[t * 2] = lookup[t][0];", "__device__ float lookup[1 << 16][1 << 16];")) == [2]


@pytest.mark.parametrize(
    "body",
    [
        "while (true) s[t] = 0;",
        "do { s[t] = 0; } while (1);",
        "for (int i = 0; i < 9; ) s[t] = 0;",
        "for (int i = t; i < 1 << 30; i += 32) s[i % 64] = 0;",
        "for (int i = 0; i < 9; i += t) s[t] = 0;",  # in thread 0 alone
    ],
)
def test_a_loop_that_runs_away_is_refused(answer, body):
    assert refusal(answer, body) == ("kernel-trips", 3)


def test_nested_loops_that_run_away_together_are_refused(answer):
    body = "for (int i = 0; i < 60000; ++i) for (int j = 0; j < 500; ++j) s[t + (i + j) % 2] += 1;"
    assert refusal(answer, body) == ("kernel-work", 3)


@pytest.mark.parametrize(
    "loop",
    [
        "for (int i = 0; i < 1100; ++i) s[t] = 0;",
        "for (int i = 0; i != 1100; ++i) s[t] = 0;",
        "for (int i = 0; ; ++i) { if (i == 1100) break; s[t] = 0; }",
        "for (int i = 0; i < 1 << 30; ++i) { s[t] = 0; if (i == 1099) i = 1 << 30; }",
        "for (int i = 0; i < 1 << 30; ++i) { s[t] = 0; i += i / 1099 << 30; }",
        "for (int i = 0; i < 1 << 30; i += i < 1099 ? 1 : 1 << 30) s[t] = 0;",
        "auto f = [](int& n) { if (n == 1099) n <<= 20; }; for (int i = 0; i < 1 << 30; ++i) s[t] = 0, f(i);",
        "for (unsigned short i = 65536 - 1100; i > 0; ++i) s[t] = 0;",
    ],
)
def test_a_long_loop_that_ends_is_not_taken_for_a_runaway(answer, loop):
    assert counts(answer(loop), "instructions") == [1100]
