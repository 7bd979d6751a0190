"""The reader's own preprocessor gives the same tokens as g++'s."""

import random
import re
from pathlib import Path

import pytest

from swizzle_docs.frontends.cuda.source.files import SourceFiles
from swizzle_docs.frontends.cuda.source.preprocess import Preprocessor
from tests.helpers import run, tool

# Enough of C++'s tokens to tell `a b` from `ab`, and `+ +` from `++`.
TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])+\'|\w+|<<=?|>>=?|\+\+|--|->|##|[-+*<>=!]=|\S')

MACROS = {
    "itself": "#define A A + 1\nA",
    "each-other": "#define A B a\n#define B A b\nA B",
    "itself-in-an-argument": "#define F(x) (x)\n#define A F(A)\nA F(F(1))",
    "name-without-arguments": "#define F(x) x\nF + F (1) F\n(2)",
    "space-before-the-parameters": "#define F (x) x\nF(1)",
    "arguments-from-outside": "#define F(x) [x]\n#define G F\n#define H() F\nG(1) H()(2)",
    "macro-as-an-argument": "#define APPLY(f, x) f(x)\n#define TWICE(x) x x\nAPPLY(TWICE, APPLY(TWICE, 1))",
    "commas": "#define F(a, b) b a\nF((1, 2), [3) F({4, 5}) F(\",\", ',')",
    "comma-from-a-macro": "#define PAIR 1, 2\n#define F(a, b) b a\n#define G(x) F(x)\nG(PAIR)",
    "empty-arguments": "#define F(a, b) [a | b]\n#define G(a) [a]\nF(,) F(1,) F(,2) G()",
    "deferred": "#define E()\n#define D(f) f E()\n#define X(a) a\n#define F() 1\nD(F)() X(D(F)())",
    "paste": "#define CAT(a, b) a ## b\nCAT(x, 1) CAT(1, 2) CAT(<, <) CAT(+, =) CAT(a b, c d)",
    "paste-nothing": "#define CAT(a, b, c) [a ## b ## c]\nCAT(,,) CAT(1,,) CAT(,2,) CAT(,,3) CAT(1,,3)",
    "paste-first": "#define N 4\n#define CAT(a, b) a ## b\n#define X(a, b) CAT(a, b)\nCAT(v, N) X(v, N)",
    "paste-makes-a-macro": "#define AB(x) x + 1\n#define CAT(a, b) a ## b\nCAT(A, B)(2)",
    "paste-without-parameters": "#define A x ## y\n#define xy 3\nA",
    "paste-makes-itself": "#define AB A ## B\nAB",
    "string": '#define S(x) #x\nS(a  +  b) S( a+b ) S() S("q\\n") S(\'"\') S(a/**/b)',
    "string-after-expansion": "#define N 4\n#define S(x) #x\n#define X(x) S(x)\nS(N) X(N)",
    "string-spacing": "#define N 4\n#define S(x) #x\n#define X(x) S(x)\nX(ld.shared.v4.b32) X([%1+N])",
    "string-of-a-paste": "#define S(x) #x\n#define V(n) S(ld.v ## n.b32)\nV(4)",
    "variadic": "#define F(a, ...) a(__VA_ARGS__)\nF(f) F(f,) F(f, 1) F(f, 1, (2, 3))",
    "variadic-string": "#define S(...) #__VA_ARGS__\nS(a, b,c) S()",
    "variadic-named": "#define F(a, rest...) a(rest)\nF(f, 1, 2)",
    "variadic-comma": "#define F(a, ...) f(a, ## __VA_ARGS__)\nF(1) F(1, 2, 3)",
    "variadic-optional": "#define F(a, ...) f(a __VA_OPT__(,) __VA_ARGS__)\nF(1) F(1, 2)",
    "counting": "#define NTH(a, b, c, n, ...) n\n#define N(...) NTH(__VA_ARGS__, 3, 2, 1)\nN(x) N(x, y, z)",
    "redefined": "#define A 1\n#define B A\nB\n#undef A\nB\n#define A 2\nB",
    "pushed": '#define A 1\n#pragma push_macro("A")\n#undef A\n#define A 2\nA\n#pragma pop_macro("A")\nA',
    "continued": "#define F(a, \\\n b) a \\\n + b\nF(1,\n2)",
    "comments": "/*\n#define A 1\n*/\n # /**/ define B /* x\n */ 2 // y\n// \\\n#define C 3\nA B C",
    "after-a-comment": "/* why */ #define A 1\nA",
    "after-a-comment-of-two-lines": "/*\n*/ #define A 1\nA",
    "not-in-text": '#define A 1\n#define x 2\n"A" \'A\' A_ 0x1 1x "// /*" A',
}
CONDITIONS = [
    "1 + 2 * 3 == 7 && 1 << 2 + 1 == 8",
    "-7 / 2 == -3 && -7 % 2 == -1",
    "010 == 8 && 0x1F == 31 && 0b11 == 3 && 1'000 == 1000 && 2ULL == 2",
    "'a' == 97",
    r"'\n' == 10",
    "-1 < 0u",
    "~0u == 0xFFFFFFFFFFFFFFFF",
    "0 && 1 / 0",
    "1 || 1 / 0",
    "ONE ? 0 : 1",
    "true and not false",
    "ABSENT == 0",
    "defined ONE && defined(EMPTY) && !defined ABSENT",
    "EMPTY + 0",
    "SQUARE(1 + 2) == 5",
    "HAS_ONE",
    "SQUARE",
    "2 > 1 > 1",
    "ONE < 2 && 3 > (ONE)",
    "(ONE) - 1",
    "(6 & 3 ^ 1 | 8) == 11",
    "__has_include(<stddef.h>)",
]
FOR_CONDITIONS = "#define ONE 1\n#define EMPTY\n#define SQUARE(x) x * x\n#define HAS_ONE defined(ONE)\n"
BRANCHES = {
    "first-that-holds": "#if 0\na\n#elif 1\nb\n#elif 1 / 0\nc\n#else\nd\n#endif",
    "nested-in-one-that-is-off": "#if 0\n#if 1\na\n#else\nb\n#endif\n#define A 1\n#bogus\n#else\nA\n#endif",
    "ifdef": "#define A 0\n#ifdef A\na\n#endif\n#undef A\n#ifndef A\nb\n#endif",
    "inside-arguments": "#define F(a, b) a b\nF(1,\n#if 0\n2\n#else\n3\n#endif\n)",
}
CASES = (
    MACROS
    | BRANCHES
    | {f"if {each}": f"{FOR_CONDITIONS}#if {each}\nyes\n#else\nno\n#endif" for each in CONDITIONS}
)


def ours(text):
    files = SourceFiles(Path("a.cu"), texts={"a.cu": text})
    preprocessor = Preprocessor(files, ["__cplusplus 202002L"], {}, ())
    written = [token for region in preprocessor.compiled for token in region.tokens()]
    return [token.text for token in preprocessor.macros.expand(written, preprocessor.budget)]


def gnu(texts):
    """One run for them all, each with no macros from the one before."""
    source = ""
    for text in texts:
        names = re.findall(r"define (\w+)", text)
        source += f"{text}\n;NEXT_CASE\n" + "".join(f"#undef {name}\n" for name in names)
    output = run(tool("g++"), "-std=gnu++20", "-E", "-P", "-w", "-x", "c++", "-", input=source).stdout
    return [TOKEN.findall(part) for part in output.split(";NEXT_CASE")[:-1]]


@pytest.fixture(scope="module")
def expected():
    return dict(zip(CASES, gnu(CASES.values()), strict=True))


@pytest.mark.parametrize("name", CASES)
def test_a_tricky_case(expected, name):
    assert ours(CASES[name]) == expected[name]


def random_macros(rng):
    """Macros that use each other and themselves, always with the right number of arguments."""
    arities = {f"M{number}": rng.choice([None, 0, 1, 2]) for number in range(4)}

    def phrase(parameters, depth):
        return " ".join(item(parameters, depth) for _ in range(rng.randint(0, 3)))

    def item(parameters, depth):
        roll = rng.random()
        if roll < 0.4 and depth:
            name = rng.choice([*arities])
            if arities[name] is None:
                return name
            return f"{name}({', '.join(phrase(parameters, depth - 1) for _ in range(arities[name]))})"
        if roll < 0.7 and parameters:
            return rng.choice(parameters)
        return rng.choice(["x", "7", "+", "x ## 7" if parameters else "y"])

    lines = []
    for name, arity in arities.items():
        parameters = ["p", "q"][: arity or 0]
        head = name if arity is None else f"{name}({', '.join(parameters)})"
        lines.append(f"#define {head} {phrase(parameters, 2)}")
    return "\n".join([*lines, *(phrase([], 2) for _ in range(4))])


def random_condition(rng, depth=3):
    """Of signed numbers, with C's own precedence, and nothing that is undefined."""
    if not depth:
        return rng.choice(["0", "1", "2", "7", "ONE", "ABSENT", "defined(ONE)", "defined ABSENT", "SQUARE(1 + 2)"])
    left, right = random_condition(rng, depth - 1), random_condition(rng, rng.randrange(depth))
    operator = rng.choice(["+", "-", "*", "&", "|", "^", "<", ">", "<=", ">=", "==", "!=", "&&", "||"])
    return rng.choice(
        [
            f"{left} {operator} {right}",
            f"({left}) {operator} ({right})",
            f"{rng.choice('-!~')}({left})",
            f"({left}) {rng.choice(['/', '%', '>>'])} 3",
            f"({left} ? {right} : 2)",
        ]
    )


def differences(texts):
    """Macros that multiply each other pass the reader's limit, and are left out."""
    cases = [(text, tokens) for text, tokens in zip(texts, gnu(texts), strict=True) if len(tokens) < 2000]
    assert len(cases) > 0.9 * len(texts)
    return [text for text, tokens in cases if ours(text) != tokens]


def test_random_macros():
    assert differences([random_macros(random.Random(seed)) for seed in range(200)]) == []


def test_random_conditions():
    conditions = [random_condition(random.Random(seed)) for seed in range(300)]
    assert differences([f"{FOR_CONDITIONS}#if {each}\nyes\n#else\nno\n#endif" for each in conditions]) == []
