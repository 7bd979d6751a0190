"""A seeded walk through the playground. After each step the form must hold all that was typed, and the counts must
be those of the package for what the form shows."""

import copy
import json
import random
import re

import pytest
from playwright.sync_api import expect

from tests import generate
from tests.helpers import attempt, few
from tests.web.playground import field, fixes, part, press, put, switch_language

# What may be typed in each field, and then its mistakes.
TYPED = {
    "rows": (["32", "64", "48"], ["", "3x", "0"]),
    "cols": (["32", "64", "128"], ["６４x", "-1"]),
    "padding": (["", "8", "16", "1"], ["one"]),
    "start": (["", "128", "1024"], ["3.5"]),
    "title": (["mine", "<b>粗</b> #1: 'a'"], ["long " * 50]),
    "bits": (["0", "1", "2", "3"], ["7"]),
    "base": (["3", "4"], ["0"]),
    "shift": (["3", "4"], ["1"]),
    "formula": (["x ^ y % 4 * 8", "x"], ["x ^", "x / 2"]),
    "max_phase": (["1", "2", "4"], ["0"]),
    "vector": (["", "1", "2"], ["3", "v"]),
    "row": (["lane % 16", "tid % 8 + step"], ["lane +", "lane * 99"]),
    "col": (["0", "step * 8", "lane / 16 * 8"], ["(lane", "i"]),
    "steps": (["", "2", "3"], ["many"]),
    "when": (["", "lane < 9"], ["lane"]),
    "name": (["", "mine"], ["long " * 50]),
}
MENUS = {
    "dtype": ["half", "float"],
    "gpu": ["nvidia", "nvidia", "gfx942", "toy"],
    "form": ["none", "elements", "bytes", "triton", "formula", "offset", "tma-64b"],
    "op": ["load", "store", "ldmatrix.x4", "ld.shared.b32"],
    "placing": ["row", "column", "block", "formula", "formula", "offset", "offsets"],
}
SHOWN = """[document.querySelector('fieldset'), ...document.querySelectorAll('.sw-access')].map((scope, at) =>
    Object.fromEntries([...scope.querySelectorAll(`${at ? '' : '[data-own]'} label:not([hidden]) [name]`)]
        .map(input => [input.name, input.value])))"""


def example_of(own, *accesses):
    """The file that says what the fields show."""

    def take(*keys):
        return {key: own[key] for key in keys if key in own}

    swizzle = take("bits", "base", "shift", "vec", "per_phase", "max_phase", "formula", "offset")
    data = take("title", "dtype", "major", "panel", "padding", "start") | {"shape": [own["rows"], own["cols"]]}
    data["gpu"] = take("lanes", "banks", "bank_bytes") if own["gpu"] == "toy" else own["gpu"]
    data["swizzle"] = swizzle | {"unit": "bytes"} if own["form"] == "bytes" else swizzle or own["form"]
    data["accesses"] = [dict(access) for access in accesses]
    for access in data["accesses"]:
        placing = access.pop("placing")
        access |= {"pattern": placing} if placing in ("row", "column", "block") else {}
        access |= {"offsets": access["offsets"].split(",")} if placing == "offsets" else {}
    return data


class Walk:
    def __init__(self, page, seed):
        self.page, self.rng = page, random.Random(seed)
        self.history, self.at = [(self.shown(), [{}, {}, {}])], 0  # what was shown, and all that had been typed
        self.states = []

    def shown(self):
        self.page.wait_for_selector(".sw-play:is([data-state=fresh], [data-state=stale])")
        return self.page.evaluate(SHOWN)

    def typed(self):
        return copy.deepcopy(self.history[self.at][1])

    def record(self, typed):
        self.history[self.at + 1 :] = [(self.shown(), typed)]
        self.at += 1

    def edit(self, values_of):
        shown, typed = self.shown(), self.typed()
        options = [
            (at, name, value)
            for at, fields in enumerate(shown)
            for name in fields
            for value in values_of(name)
            if value != fields[name]
        ]
        at, name, value = self.rng.choice(options)
        put(self.page, at - 1 if at else None, **{name: value})
        assert self.shown()[at][name] == value
        self.record(
            [fields | {name: value} if n == at and name in TYPED else fields for n, fields in enumerate(typed)]
        )

    def type(self):
        self.edit(lambda name: TYPED.get(name, [[]])[0])

    def mistype(self):
        self.edit(lambda name: TYPED.get(name, [[], []])[1])

    def choose(self):
        self.edit(lambda name: MENUS.get(name, []))

    def add_or_remove(self):
        typed = self.typed()
        if len(typed) > 3:
            field(self.page, "remove", number := self.rng.randrange(len(typed) - 1)).click()
            del typed[number + 1]
        else:
            press(self.page, "add")
            typed.append({})
        self.record(typed)

    def fix(self):
        if buttons := fixes(self.page).locator("[name=apply]", has_text=re.compile("Apply|应用")).all():
            self.rng.choice(buttons).click()
            own, *accesses = self.typed()
            self.record(
                [{key: own[key] for key in own if key not in ("padding", "bits", "base", "shift")}, *accesses]
            )

    def paste(self):
        seeds = (self.rng.randrange(10**6) for _ in range(99))
        data = next(filter(attempt, (generate.example(seed, 32) for seed in seeds)))
        press(self.page, "view-yaml")
        put(self.page, yaml=json.dumps(data, indent=1))
        assert attempt(example_of(*self.shown())).to_dict()["accesses"] == attempt(data).to_dict()["accesses"]
        press(self.page, "view-lanes")
        self.record([{} for _ in range(len(data["accesses"]) + 1)])

    def undo(self):
        if self.at:
            press(self.page, "undo")
            self.at -= 1

    def redo(self):
        if self.at + 1 < len(self.history):
            press(self.page, "redo")
            self.at += 1

    def reload(self):
        self.page.reload()

    def translate(self):
        switch_language(self.page)

    def skip(self):
        self.page.locator(".md-skip").dispatch_event("click")

    def check(self):
        shown, (recorded, typed) = self.shown(), self.history[self.at]
        if shown[0]["form"] == "none":  # the sliders then only suggest where to start
            shown[0] |= {name: recorded[0].get(name) for name in ("base", "shift")}
            typed = [{key: value for key, value in typed[0].items() if key != "bits"}, *typed[1:]]
        assert shown == recorded
        for fields, values in zip(shown, typed, strict=True):
            assert all(fields.get(name, value) == value for name, value in values.items()), (fields, values)
        result = attempt(example_of(*self.shown()))
        badges = self.page.locator("[data-wavefronts]")
        found = badges.evaluate_all("all => all.map(({dataset}) => [+dataset.wavefronts, +dataset.conflicts])")
        expected = result.to_dict()["accesses"] if result else []
        assert found == [[each["wavefronts"], each["conflicts"]] for each in expected], shown
        marked = self.page.locator("form [aria-invalid]:visible").count()
        assert bool(marked) != bool(result)
        expect(part(self.page, "verdict").locator("button")).to_have_count(marked)
        self.states.append(bool(result))


@pytest.mark.parametrize(("seed", "steps"), few([(2, 20), (0, 60), (1, 60)]))
def test_a_walk_loses_nothing_and_counts_as_the_model_does(visit, seed, steps):
    walk = Walk(visit("playground/"), seed)
    weights = {walk.type: 8, walk.choose: 5, walk.mistype: 2, walk.add_or_remove: 1, walk.fix: 2, walk.paste: 2}
    weights |= {walk.redo: 1, walk.reload: 1.5, walk.translate: 0.5, walk.skip: 0.5}
    for _ in range(steps):
        weights[walk.undo] = 2 if walk.states[-1:] != [False] else 12  # or it would seldom be valid
        (step,) = walk.rng.choices(list(weights), list(weights.values()))
        step()
        walk.check()
    assert steps / 6 < sum(walk.states) < steps * 11 / 12, "it should meet both valid and invalid drafts"
