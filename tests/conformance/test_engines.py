"""Both engines on one corpus, and on seeded examples. Every number, word and shape must be the same."""

import json
import re
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from swizzle_docs.analysis import analyse_tile, load
from swizzle_docs.data.words import translator
from swizzle_docs.figures.lab import lab_figure
from swizzle_docs.figures.queue import queue_panel, sides
from swizzle_docs.figures.scene import FigureOptions
from swizzle_docs.formats.examples.example import read_example
from swizzle_docs.formats.swizzles.cute import Cute
from swizzle_docs.model.diagnostics import InputErrors
from swizzle_docs.plugin.assets import WEB, browser_data
from swizzle_docs.report import text
from swizzle_docs.report.code import LAYOUT_TARGETS, export
from tests import generate
from tests.helpers import NODE, few, run

CORPUS = [case for path in sorted(Path(__file__).parent.glob("*.yaml")) for case in YAML(typ="safe").load(path)]


def or_problems(work, translate):
    try:
        return work()
    except InputErrors as refusal:
        found = [(each.code, each.path, translate(f"error.{each.code}", **each.params)) for each in refusal.errors]
        return {"problems": [dict(zip(("code", "path", "message"), each, strict=True)) for each in found]}


def panels(analysis, translate):
    tile, (served,) = analysis.tile, sides(analysis, analysis.accesses[analysis.focus], "after")
    ask = FigureOptions(analysis, translate, element=tile.index(int(tile.rows * 0.7), int(tile.cols * 0.3)))
    lab = lab_figure(ask, analysis.stated, tile.count % 3 > 0).panels if isinstance(analysis.stated, Cute) else []
    return [queue_panel(served, translate), *lab]


def shapes(scene):
    lines = [([n for point in line.points for n in point], line.colour, line.width) for line in scene.lines]
    return {key: getattr(scene, key) for key in ("width", "height", "boxes", "chips", "labels")} | {"lines": lines}


def outcome(data, translate):
    analysis = analyse_tile(read_example(data))
    accesses, found = analysis.accesses, analysis.suggestion
    counts = ("wavefronts", "ideal", "way", "total", "conflicts")
    return {
        "gpu": analysis.gpu.key,
        "label": translate.select(analysis.gpu.label),
        "link": analysis.example.to_data(),
        "offsets": analysis.layout.offsets.tolist(),
        "names": [text.access_name(each.access, translate) for each in accesses],
        "each": [each.cost.each.tolist() for each in accesses],
        "instructions": [len(each.lanes) for each in accesses],
        "plain": [each.plain and each.plain.wavefronts for each in accesses],
        **{key: [getattr(each.cost, key) for each in accesses] for key in counts},
        "notes": [
            {"code": n.code, "path": n.path, "message": text.note_text(n, translate)} for n in analysis.notes
        ],
        "spellings": {
            translate(f"spelling.{key}"): text.spelling_text(analysis, key, translate)
            for key in analysis.spellings
        },
        "suggestion": {"triple": found.triple and found.triple._asdict(), "padding": found.padding},
        "fixes": [
            [fix.kind, analysis.example.keys_for(fix.layout.tile, fix.swizzle), fix.total]
            for fix in analysis.fixes
        ],
        "floor": analysis.solver.floor and analysis.solver.floor._asdict(),
        "exports": {  # the command line, and so Python's export, speaks English alone
            target: or_problems(lambda target=target: export(analysis, target), translate)
            for target in (LAYOUT_TARGETS if translate.language == "en" else ())
        },
        "status": text.status(analysis, translate),
        "panels": [
            {"heading": panel.heading, "alt": panel.alt, "colour": panel.colour, "scene": shapes(panel.scene)}
            | ({"wide": shapes(panel.wide)} if panel.wide else {})
            for panel in (panels(analysis, translate) if analysis.is_counted else ())
        ],
    }


def in_browser(examples, translate):
    request = json.dumps({"model": browser_data(translate), "examples": examples})
    return json.loads(run(NODE, Path(__file__).with_name("engine.mjs"), input=request).stdout)


def agreed(data, answer, translate):
    """The example's outcome, once Python is seen to give the same."""
    ours, theirs = json.loads(json.dumps([or_problems(lambda: outcome(data, translate), translate), answer]))
    for panel in (*ours.get("panels", ()), *theirs.get("panels", ())):  # shapes may come in any order
        for scene in filter(None, (panel["scene"], panel.get("wide"))):
            for kind in ("boxes", "chips", "labels", "lines"):
                scene[kind].sort()
    if saved := theirs.pop("yaml", None):
        assert load.from_bytes(saved.encode(), "playground.yaml").example.to_data() == ours["link"], saved
    assert theirs == ours, data
    return ours


@pytest.fixture(scope="module")
def answers():
    return in_browser([case["example"] for case in CORPUS], translator("en"))


@pytest.mark.parametrize("number", range(len(CORPUS)), ids=lambda n: json.dumps(CORPUS[n]["example"])[:110])
def test_the_corpus(answers, number):
    case = dict(CORPUS[number])
    answer = agreed(case.pop("example"), answers[number], translator("en"))
    errors = answer.get("problems", [])
    assert [" ".join([*map(str, each["path"]), each["code"]]) for each in errors] == case.pop("errors", [])
    if "notes" in case:
        assert [note["code"] for note in answer["notes"]] == case.pop("notes")
    said = json.dumps(answer, ensure_ascii=False, default=list)
    assert case.pop("says", "") in said
    assert "never" not in case or case.pop("never") not in said
    assert {key: answer[key] for key in case} == case


def test_the_corpus_in_chinese():
    examples, translate = [case["example"] for case in CORPUS], translator("zh")
    assert "不认识" in str(
        [agreed(*pair, translate) for pair in zip(examples, in_browser(examples, translate), strict=True)]
    )


def test_the_corpus_reaches_every_error_of_the_browsers_engine(answers):
    known = {key.removeprefix("error.") for key in translator("en").entries if key.startswith("error.")}
    source = "".join(path.read_text("utf-8") for path in WEB.glob("engine/**/*.js") if path.stem != "yaml")
    raised = {
        code
        for line in re.findall(r"(?:Problem|refuse)\(\s*.*|code =\s*.*", source)
        for code in re.findall(r'"([\w-]+)"', line)
    }
    assert len(raised & known) > 50
    # Those two take too long an example, and have a test of their own.
    assert (
        raised & known - {"formula-expansion", "too-many-names"}
        == set(re.findall(r"'code': '([\w-]+)'", str(answers))) & known
    )


@pytest.mark.parametrize("batch", few(range(4)))
def test_seeded_examples(batch):
    seeds = range(10_000 + batch * 400, 10_400 + batch * 400)
    examples, translate = [*map(generate.example, seeds), *map(generate.damaged, seeds[::2])], translator("en")
    answers = [agreed(*pair, translate) for pair in zip(examples, in_browser(examples, translate), strict=True)]
    assert sum("offsets" in answer for answer in answers) > 120
    assert len({each["code"] for answer in answers for each in answer.get("problems", ())}) > 25


def test_seeded_names_and_formulas():
    examples, translate = [*map(generate.in_a_kernels_words, range(700))], translator("en")
    answers = [agreed(*pair, translate) for pair in zip(examples, in_browser(examples, translate), strict=True)]
    assert sum("offsets" in answer for answer in answers) > 50
    codes = {
        each["code"] for answer in answers for each in [*answer.get("problems", ()), *answer.get("notes", ())]
    }
    assert {"let-cycle", "let-statement", "index-padding", "formula-syntax", "may-merge"} <= codes


@pytest.mark.heavy
def test_pasted_text_when_it_is_damaged():
    examples, translate = [generate.pasted(seed, 1 + seed % 2) for seed in range(1200)], translator("en")
    answers = [agreed(*pair, translate) for pair in zip(examples, in_browser(examples, translate), strict=True)]
    assert len({each["code"] for answer in answers for each in answer.get("problems", ())}) > 18


@pytest.mark.heavy
def test_seeded_searches():
    examples, translate = [*map(generate.hard_to_cure, range(90))], translator("en")
    for steps in (200, 2100):  # past the budget, and far past it
        scattered = {"threads": 1024, "steps": steps, "offset": "(tid * (tid + step * 2) * 5 + step * 977) % 4093"}
        examples.append({"dtype": "half", "shape": [64, 64], "padding": 2, "accesses": [scattered]})
    answers = [agreed(*pair, translate) for pair in zip(examples, in_browser(examples, translate), strict=True)]
    kinds = {kind for answer in answers for kind, _, _ in answer.get("fixes", ())}
    assert kinds == {"triple", "tma", "xor", "padding", "mixed"}


def test_names_that_grow_without_bound_are_refused():
    doubling = {"a0": "lane"} | {f"a{n + 1}": f"a{n} + a{n}" for n in range(150)}
    macros = "".join(f"#define {name} {text}\n" for name, text in doubling.items())
    constants = {"a0": 1} | {f"a{n + 1}": f"a{n} * a{n}" for n in range(150)}  # which do not grow
    lets = [doubling, macros, {f"a{n}": 1 for n in range(201)}, "/* " * 9000, constants]
    examples, translate = [{"let": let, "dtype": "int", "shape": 8} for let in lets], translator("en")
    answers = [agreed(*pair, translate) for pair in zip(examples, in_browser(examples, translate), strict=True)]
    codes = [each["code"] for answer in answers for each in answer.get("problems", ())]
    assert codes == ["formula-expansion", "formula-expansion", "too-many-names", "text-length"]
