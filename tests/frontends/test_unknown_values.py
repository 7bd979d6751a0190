"""Whatever the reader claims to know with `n` unknown must be true for every `n`. A padding rests on that."""

import random
from itertools import product

import pytest

from tests.frontends.answers import values_by_thread
from tests.helpers import few, run, tool

ARGUMENTS = range(4)
THREADS = 4
HELPERS = """
struct Pair { int x, y; };
int early(int& v, int n) { v += 1; if (n == 2) return 1; v -= 1; return 1; }
"""
PLACES = ["a", "b", "p.x", "p.y", "r[0]", "r[1]", "r[t & 1]", "r[n & 1]", "(*q)"]


def condition(rng):
    simple = ["n == 1", "n > 1", "t == 1", "t < 2", "n == t", f"{rng.choice(PLACES)} == 1"]
    return rng.choice([*simple, f"{rng.choice(simple)} {rng.choice(['&&', '||'])} {rng.choice(simple)}"])


def statement(rng, depth, jumps):
    def block(more_jumps=()):
        return (
            "{ "
            + " ".join(statement(rng, depth - 1, [*jumps, *more_jumps]) for _ in range(rng.randint(1, 3)))
            + " }"
        )

    def case():
        return block(["break"])

    in_loop = ["break", "continue"]
    place, counter = rng.choice(PLACES), f"i{depth}"
    simple = [
        lambda: f"{place} = {rng.choice([0, 1, 1, 2])};",
        lambda: f"{place} = {rng.choice(PLACES)};",
        lambda: f"{place} += {rng.choice([1, -1])};",
        lambda: f"if ({condition(rng)}) {rng.choice(jumps)};",
        lambda: rng.choice([f"early({place}, n);", "q = &a;", "q = &b;"]),
    ]
    nested = [
        lambda: f"if ({condition(rng)}) {block()}",
        lambda: f"if ({condition(rng)}) {block()} else {block()}",
        lambda: f"for (int {counter} = 0; {counter} < {rng.choice('2nt')}; ++{counter}) {block(in_loop)}",
        lambda: f"do {block(in_loop)} while (false);",
        lambda: f"switch ({rng.choice('nt')}) {{ case 0: {case()} case 1: {case()} break; default: {case()} }}",
    ]
    return rng.choice(simple + nested if depth else simple)()


def program(rng):
    """Statements that leave some variable's final value in `v`."""
    body = " ".join(statement(rng, 3, ["return"]) for _ in range(rng.randint(1, 4)))
    start = "int a = 1, b = 1, r[2] = {1, 1}, *q = &a; Pair p = {1, 1};"
    return f"{start} [&] {{ {body} }}(); v = {rng.choice(PLACES)} + 1000;"


def values_from_gcc(folder, programs):
    """By program, argument and thread."""
    loops = f"for (int n = 0; n < {len(ARGUMENTS)}; ++n) for (int t = 0; t < {THREADS}; ++t)"
    blocks = "\n".join(f'{loops} {{ int v; {text} printf("%d ", v); }}' for text in programs)
    (folder / "a.cpp").write_text(f"#include <cstdio>\n{HELPERS}\nint main() {{\n{blocks}\n}}")
    run(tool("g++"), "-w", "a.cpp", cwd=folder)
    numbers = map(int, run(folder / "a.out").stdout.split())
    return [[[next(numbers) for _ in range(THREADS)] for _ in ARGUMENTS] for _ in programs]


def assert_known_values_are_true(folder, programs):
    claimed = values_by_thread(folder, programs, HELPERS + "__constant__ int n;", block=THREADS)
    truths = values_from_gcc(folder, programs)
    known = [(text, claim, truth) for text, claim, truth in zip(programs, claimed, truths, strict=True) if claim]
    assert len(known) > len(programs) / 4
    assert sorted((text for text, claim, truth in known if truth != [claim] * len(ARGUMENTS)), key=len) == []


@pytest.mark.parametrize("seed", few(range(2)))
def test_a_known_value_is_the_same_for_every_argument(tmp_path, seed):
    rng = random.Random(seed)
    assert_known_values_are_true(tmp_path, [program(rng) for _ in range(150)])


def test_a_loop_that_only_its_condition_moves_on_is_followed_through_every_trip(tmp_path):
    loops = [
        "do {{ {body} }} while ({test});",
        "while ({test}) {{ {body} }}",
        "for (; {test};) {{ {body} }}",
        "while (true) {{ {body} if (!({test})) break; }}",
    ]
    tests = ["++c < 2 * n", "c++ < 2 * n", "++c < 2 || c < 2 * n", "(c += 2) < 3 * n && c < 99", "++c < 4"]
    bodies = ["seen = c > 1;", "seen = c > 3;", "seen = last > 2; last = c;", "if (c == 3) seen = 1;", "seen = 0;"]
    programs = [
        f"int c = 0, seen = 0, last = 0; {loop.format(test=test, body=body)} v = {result} + 1000;"
        for loop, test, body, result in product(loops, tests, bodies, ["seen", "(c > 3)"])
    ]
    assert_known_values_are_true(tmp_path, programs)
