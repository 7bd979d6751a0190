"""The package gives the same JSON in a browser as natively, where numpy's default integer is twice as wide."""

import json
import random
from pathlib import Path

import pytest

from swizzle_docs.analysis import load
from swizzle_docs.report.kernel.drafts import draft_of
from tests import generate
from tests.conformance.answers import all_answers
from tests.conformance.corpus import EXAMPLES
from tests.files import AMBIGUITIES, CLEAN, SPELLINGS
from tests.frontends import realistic
from tests.frontends.generate import transposing
from tests.helpers import COMPILED, TILES

START = """([base, source]) => {
  const script = `
    import { startPython } from "${base}assets/swizzle/python/start.js";
    const started = startPython("${base}assets/swizzle/runtime/", () => {}, true);
    onmessage = async ({ data: [source, request] }) => {
      try {
        postMessage({ json: (await started).runPython(source + "\\\\nall_answers")(request) });
      } catch (error) {
        postMessage({ error: String(error) });
      }
    };`;
  const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const worker = new Worker(url, { type: "module" });
  window.ask = (request) => {
    window.reply = new Promise((resolve) => { worker.onmessage = ({ data }) => resolve(data); });
    worker.postMessage([source, request]);
  };
}"""


@pytest.fixture(scope="module")
def assert_same(browser, base):
    page = browser.new_page()
    page.goto(base + "404.html")
    page.evaluate(START, [base, Path(__file__).with_name("answers.py").read_text("utf-8")])

    def assert_same(inputs):
        request = json.dumps([[given, "zh" if number % 5 == 0 else "en"] for number, given in enumerate(inputs)])
        page.evaluate("request => ask(request)", request)
        try:
            natively = json.loads(all_answers(request))  # while the browser works
        finally:
            reply = page.evaluate("reply")
        assert reply.get("error") is None
        for given, ours, theirs in zip(inputs, natively, json.loads(reply["json"]), strict=True):
            assert theirs == ours, given
        return natively

    yield assert_same
    page.close()


def test_the_whole_corpus_and_the_sites_files(assert_same):
    texts = [path.read_text("utf-8") for path in TILES]
    texts += [CLEAN.replace(old, new) for old, new, *_ in (*SPELLINGS, *AMBIGUITIES)]
    answers = assert_same([*({"example": data} for data in EXAMPLES), *({"text": text} for text in texts)])
    assert sum(bool(answer["examine"][0]["result"]) for answer in answers) > 150


@pytest.mark.heavy
def test_seeded_examples_and_searches(assert_same):
    examples = [*map(generate.example, range(300)), *map(generate.damaged, range(100))]
    examples += [*map(generate.in_a_kernels_words, range(200)), *map(generate.pasted, range(100))]
    examples += map(generate.hard_to_cure, range(40))
    answers = assert_same([{"example": data} for data in examples])
    results = [answer["analyze"] for answer in answers if isinstance(answer["analyze"], dict)]
    kinds = {fix["kind"] for result in results for fix in result["fixes"]}
    assert kinds == {"triple", "tma", "xor", "padding", "mixed"}


@pytest.mark.heavy
def test_the_limits_where_32_bits_would_overflow(assert_same):
    scattered = {"threads": 1024, "steps": 2100, "offset": "(tid * (tid + step * 2) * 5 + step * 977) % 4093"}
    examples = [
        {"dtype": "half", "shape": [64, 64], "padding": 2, "accesses": [scattered]},
        {"dtype": "float4", "shape": [1024, 1024], "start": 1 << 30},
        {"dtype": "char", "shape": [1023, 1000], "padding": 3, "start": (1 << 30) - 1},
        {"dtype": "fp4", "shape": [1024, 1024], "swizzle": {"bits": 5, "base": 3, "shift": 23, "unit": "bytes"}},
    ]
    answers = assert_same([{"example": data} for data in examples])
    assert all(answer["examine"][0]["result"] for answer in answers)


@pytest.mark.heavy
def test_seeded_kernels_whole_and_half_typed(assert_same):
    kernels = [{"source": transposing(seed), "block": 256} for seed in range(15)]
    for kernel in map(realistic.generate, range(45)):
        kernels.append({"source": kernel.source, "block": kernel.block, "let": kernel.arguments})
    answers = assert_same(kernels)
    assert sum(bool(answer["kernel-fixes"][0]["fixes"]) for answer in answers) > 15

    def half_typed(kernel, seed):
        at = random.Random(seed).randrange(len(kernel["source"]))
        return kernel | {"source": kernel["source"][:at] + kernel["source"][at + 3 :]}

    assert_same([half_typed(kernel, seed) for seed, kernel in enumerate(kernels)])


@pytest.mark.heavy
def test_machine_code_whose_registers_have_64_bits(assert_same):
    drafts = [draft_of(load.from_path(path)) for path in COMPILED]
    ballot = """\
        vote(float*):
         LDC R1, c[0x0][0x28]
         S2R R0, SR_TID.X
         ULDC.64 UR6, c[0x0][0x208]
         ISETP.GT.U32.AND P0, PT, R0, 0x1d, PT
         VOTE.ANY R2, PT, P0
         IMAD.HI.U32 R0, R0, R2, RZ
         IMAD.SHL.U32 R0, R0, 0x80, RZ
         STS [R0+0x400], RZ
         EXIT"""
    drafts.append({"source": ballot, "block": 32})
    answers = assert_same([*drafts, *(draft | {"headers": {}} for draft in drafts)])
    assert all(answer["kernel"][0]["result"]["total"] for answer in answers)
