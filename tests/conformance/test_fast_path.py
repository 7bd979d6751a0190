"""Wherever the fast path answers, it gives Python's answer: every offset, lane, count, word and shape."""

import json
import random
import re
from pathlib import Path

import pytest

from swizzle_docs.analysis import load
from swizzle_docs.data.words import translator
from swizzle_docs.figures.lab import lab_figure
from swizzle_docs.figures.queue import queue_panel, representative_schedule
from swizzle_docs.figures.scene import FigureOptions
from swizzle_docs.formats.names import MENU
from swizzle_docs.formats.swizzles.cute import CuteSwizzle
from swizzle_docs.plugin.browser_data import figures_data, playground_data
from swizzle_docs.report import text
from swizzle_docs.report.playground.examination import examine
from tests import generate
from tests.conformance.corpus import EXAMPLES
from tests.helpers import NODE, few, run

OPS = [name for names in MENU.values() for name in names]
TYPES = ["fp4", "char", "half", "float", "double", "float4"]


def as_json(value):
    return json.loads(json.dumps(value, default=lambda array: array.ravel().tolist()))


def in_javascript(translate, lowered=(), walks=()):
    first, later = playground_data(translate), figures_data(translate)
    site = first | later | {"words": first["words"] | later["words"]}
    request = json.dumps({"site": site, "lowered": lowered, "walks": walks})
    return json.loads(run(NODE, Path(__file__).with_name("fast_path.mjs"), input=request).stdout)


def examined(data, translate):
    return as_json(examine({"example": data}, translate, None))


def counts(result):
    example = result["example"]
    names = [access["name"] for access in example["accesses"]]
    return {"title": example["title"], "gpu": example["gpu"]["label"], "names": names, **result["counts"]}


def without_counts(examination):
    return examination | {"result": examination["result"] and examination["result"] | {"counts": None}}


def shapes(scene):
    lines = [([n for point in line.points for n in point], line.colour, line.width) for line in scene.lines]
    return {key: getattr(scene, key) for key in ("width", "height", "boxes", "chips", "labels")} | {"lines": lines}


def panels(analysis, translate):
    if not analysis.is_counted:
        return []
    tile, swizzle = analysis.tile, analysis.stated_swizzle
    schedule = representative_schedule(analysis, analysis.accesses[analysis.main_access])
    options = FigureOptions(analysis, translate, element=tile.index(int(tile.rows * 0.7), int(tile.cols * 0.3)))
    lab = (
        lab_figure(options, swizzle, with_queue=tile.count % 3 > 0).panels
        if isinstance(swizzle, CuteSwizzle)
        else []
    )
    return [
        {"heading": panel.heading, "alt": panel.alt, "colour": panel.colour, "scene": shapes(panel.scene)}
        | ({"wide": shapes(panel.wide)} if panel.wide else {})
        for panel in (queue_panel(schedule, translate), *lab)
    ]


def in_any_order(panels):
    for scene in (panel[key] for panel in panels for key in ("scene", "wide") if key in panel):
        for kind in ("boxes", "chips", "labels", "lines"):
            scene[kind].sort()
    return panels


def assert_drawn_alike(examples, translate):
    """Returns how many were valid."""
    valid = []
    for data in examples:
        result = examined(data, translate)["result"]
        if result:
            valid.append((data, result))
    answers = in_javascript(translate, lowered=[result["example"] for _, result in valid])["lowered"]
    for (data, result), answer in zip(valid, answers, strict=True):
        analysis = load.from_data(data)
        assert answer["counts"] == counts(result), data
        assert answer["status"] == text.status_line(analysis, translate), data
        assert in_any_order(answer["panels"]) == in_any_order(as_json(panels(analysis, translate))), data
    return len(valid)


@pytest.mark.parametrize("language", few(["zh", "en"]))
def test_the_corpus_once_python_has_lowered_it(language):
    assert assert_drawn_alike(EXAMPLES, translator(language)) > 100


@pytest.mark.parametrize("batch", few(range(4)))
def test_seeded_examples_once_python_has_lowered_them(batch):
    seeds = range(10_000 + batch * 300, 10_300 + batch * 300)
    examples = [*map(generate.example, seeds), *map(generate.in_a_kernels_words, seeds)]
    assert assert_drawn_alike(examples, translator("en")) > 100


def sweep(rng):
    access = {"op": rng.choice(["load", "store"] * 20 + OPS)}
    if access["op"] == "tma":
        return access
    if rng.random() < 0.4:
        access["vector"] = rng.choice([1, 2, 2, 3, 4, 8, 16, 32, 64])
    lanes = rng.choice([[8, 4], [4, 8], [2, 16], [8, 8], [2, 4]])
    return access | rng.choice(
        [{"pattern": "row"}, {"pattern": "column"}, {"pattern": "block", "lanes": lanes}, {}]
    )


def changes(rng, keys):
    """What a reader can set with a menu, a slider or a number."""
    triple = {"bits": rng.randint(0, 5), "base": rng.randint(0, 5), "shift": rng.choice([-5, -3, 2, 3, 4, 5, 29])}
    accesses = list(keys["accesses"])
    number = rng.randrange(len(accesses))
    return [
        {"dtype": rng.choice(TYPES)},
        {"shape": [rng.choice([1, 8, 16, 24, 32, 64]), rng.choice([0, 7, 8, 16, 32, 48, 64])]},
        {"padding": rng.choice([-1, 0, 1, 2, 4, 8])},
        {"swizzle": triple},
        {"swizzle": {"bits": 3, "base": 4, "shift": 3}},
        {"swizzle": triple | {"unit": "bytes"}},
        {"swizzle": rng.choice(["tma-32b", "tma-128b", {"bases": [1, 2, rng.randrange(9), 9]}, "none"])},
        {"major": rng.choice(["row", "column"]), "panel": rng.choice([4, 8, 16, 64])},
        {"start": rng.choice([1, 2, 16, 128, 1 << 30])},
        {"gpu": rng.choice(["nvidia", "gfx942", "gfx950"]), "title": rng.choice(["", " my  tile", "x" * 201])},
        {"accesses": [*accesses[:number], sweep(rng), *accesses[number + 1 :]]},
        {"accesses": [access | {"op": rng.choice(OPS)} for access in accesses]},
    ]


def answered(walks, translate):
    """Each variation that the fast path answered, once Python is seen to agree; and those that it declined."""
    accepted, declined = [], []
    for walk in in_javascript(translate, walks=walks)["walks"]:
        for step in walk:
            if step["counts"]:
                result = examined(step["data"], translate)["result"]
                assert result, step["data"]
                assert step["counts"] == counts(result), step["data"]
                has_text = re.search(r'"(layout|row|col|offsets?|index)":', json.dumps(step["data"]))
                assert has_text or step["mayBeAmbiguous"] or not result["readings"], step["data"]
            (accepted if step["counts"] else declined).append(step["data"])
    return accepted, declined


@pytest.mark.parametrize("batch", few(range(3)))
def test_with_no_python_every_valid_tile_of_numbers_and_menus_is_answered(batch):
    rng, variations = random.Random(batch), []
    for _ in range(600):
        keys = {"dtype": rng.choice(TYPES), "shape": [32, 64], "accesses": [sweep(rng)]}
        for change in rng.sample(changes(rng, keys), rng.randint(0, 3)):
            keys |= change
        variations.append(keys)
    translate = translator("zh" if batch == 1 else "en")
    accepted, declined = answered([{"variations": variations}], translate)
    assert len(accepted) > 100
    assert [data for data in declined if examined(data, translate)["result"]] == []


@pytest.mark.parametrize("batch", few(range(3)))
def test_a_change_to_what_python_has_read_is_answered_rightly_or_declined(batch):
    rng, translate, walks = random.Random(batch), translator("en"), []
    seeds = range(batch * 120, batch * 120 + 120)
    examples = [*map(generate.example, seeds), *map(generate.in_a_kernels_words, seeds), *EXAMPLES[batch::3]]
    for data in examples:
        examination = examined(data, translate)
        if examination["result"]:
            keys = examination["keys"]
            variations = [keys, *(keys | change for change in rng.sample(changes(rng, keys), 5))]
            walks.append({"examination": without_counts(examination), "variations": variations})
    accepted, _ = answered(walks, translate)
    with_text = [data for data in accepted if "lane" in json.dumps(data["accesses"]) or "layout" in data]
    assert len(with_text) > 150
