"""Crosses generated examples with every directive and every option, and holds each result to the slow model.

For a longer run than the tests make: python -m tests.plugin.sweep FIRST_SEED COUNT
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from bs4 import BeautifulSoup

from swizzle_docs.analysis import load
from swizzle_docs.data.words import translator
from swizzle_docs.formats.examples.files import locate_error
from swizzle_docs.model import InputError
from swizzle_docs.plugin import browser_data
from swizzle_docs.plugin.directives import DIRECTIVES, render
from swizzle_docs.plugin.directives.request import DirectiveContext, Request
from swizzle_docs.plugin.library import Library
from tests.helpers import NODE, cli, run
from tests.plugin.forked_build import build
from tests.plugin.sites import own_site
from tests.plugin.sweep_checks import CHECKS, VALUES, Case
from tests.plugin.sweep_examples import Model, example
from tests.slow_model import SIZES, Invalid

NAMES = [name for name in DIRECTIVES if not name.endswith(":")]
OVERRIDES = ("dtype", "shape", "major", "panel", "padding", "start", "swizzle", "gpu", "vector")
_NEED_AN_ELEMENT = ("stored", "offset", "position", "address", "bank", "ask:bank")
_PYTHON_SYNTAX = re.compile(r"\bNone\b|\bTrue\b|[\[{]'|np\.int")
_ENGLISH = translator("en")


def option_sets(rng, model):
    """No option, each option alone, and a few together."""
    at = [rng.randrange(model.rows), rng.randrange(model.cols)]
    access = rng.randint(1, len(model.data["accesses"]))
    triple = {"bits": rng.randint(1, 3), "base": rng.randint(0, 3), "shift": rng.randint(3, 5)}
    alone = [
        *(("access", access), ("at", at), ("light", at[1]), ("side", "before"), ("side", "after")),
        *(("line", 3), ("lines", 3), ("part", "a"), ("group", "a"), ("entry", "a"), ("block", 32)),
        ("dtype", rng.choice([*SIZES])),
        ("shape", rng.choice([[2 * model.rows, model.cols], [model.rows, 2 * model.cols]])),
        ("major", "column" if model.by_rows else "row"),
        ("panel", rng.choice([8, 16])),
        ("padding", rng.choice([0, 1, 4, 8])),
        ("start", rng.choice([16, 128, 384])),
        ("swizzle", None),
        ("swizzle", rng.choice([triple, triple, "tma-32b", {"formula": "x ^ y % 4"}])),
        ("gpu", rng.choice(["nvidia", "gfx942", "gfx950"])),
        ("vector", rng.choice([1, 2, 4])),
    ]
    together = [
        {"side": "before", "access": access},
        {"swizzle": None, "padding": 0},
        {"swizzle": triple, "side": "before"},
    ]
    return [{}, *({key: value} for key, value in alone), *together, {"swizzle": rng.choice(["auto", "best"])}]


def written(key, value):
    if isinstance(value, dict):
        return f"'{key}={json.dumps(value)}'"
    if isinstance(value, list):
        return f"{key}={value[0]}{',' if key == 'at' else 'x'}{value[1]}"
    return f"{key}={'none' if value is None else value}"


def varied(model, options):
    """The slow model of the example with these overrides, or None if that is impossible."""
    keys = {key: value for key, value in options.items() if key in OVERRIDES}
    if "vector" in keys:
        vector = {"vector": keys.pop("vector")}
        keys["accesses"] = [access | vector if "vector" in access else access for access in model.data["accesses"]]
    try:
        result = model.varied(**keys)
    except Invalid:
        return None
    return result if result.is_valid else None


class Sweep:
    """`outcomes` counts what became of the pairs, and `pairs` holds each directive and option that met."""

    def __init__(self, folder, seeds):
        self.folder = folder
        self.examples = {f"s{seed}": example(seed) for seed in seeds}
        self.outcomes = Counter()
        self.pairs = set()
        self.faults = []
        self._attempts = []
        files = {f"{name}.yaml": json.dumps(data) for name, data in self.examples.items()}
        own_site(folder, i18n="suffix", playground=True, **files)
        self._library = Library(folder / "docs", "examples", folder)

    def cross(self, turns=1):
        """With several `turns`, the examples share the options of each block among them, since blocks are slow."""
        for number, (name, data) in enumerate(self.examples.items()):
            rng = Random(name)
            model = Model(data)
            for index, options in enumerate(option_sets(rng, model)):
                is_search = options.get("swizzle") in ("auto", "best")
                whole = model if is_search else varied(model, options)
                for position, thing in enumerate(NAMES):
                    if DIRECTIVES[thing].is_inline or (number + index + position) % turns == 0:
                        element = {"at": [rng.randrange(model.rows), rng.randrange(model.cols)]}
                        given = (element if thing in _NEED_AN_ELEMENT else {}) | options
                        self._try(name, thing, model, Case(whole, given, rng), is_search)
            self._library.entries[name].memo.clear()
        self._judge_attempts()

    def check_and_build(self):
        cli("check", self.folder / "docs/examples")
        build(self.folder)
        for name, data in self.examples.items():
            answer = "sw-readings" if load.from_data(data).readings else "sw-verdict"
            for path in (f"examples/{name}/index.html", f"zh/examples/{name}/index.html"):
                assert answer in (self.folder / "site" / path).read_text("utf-8")
            for file in ("thumbnail.svg", "tile.en.svg", "tile.zh.svg"):
                assert (self.folder / f"site/assets/swizzle/examples/{name}/{file}").stat().st_size
        self.outcomes["examples built"] = len(self.examples)

    def _try(self, name, thing, model, case, is_search):
        text = " ".join([name, thing, *(written(*option) for option in case.options.items())])
        self.pairs |= {(thing, key) for key in case.options}
        try:
            outcome = self._outcome(text, model, case, is_search)
        except Exception as fault:
            self.faults.append(f"[[sw {text}]] {fault!r} {self.examples[name]}")
            outcome = "FAULT"
        self.outcomes[outcome] += 1
        self._attempts += [(text, *attempt) for attempt in case.attempts]

    def _outcome(self, text, model, case, is_search):
        request = Request.parse(text, DirectiveContext(self._library, _ENGLISH, self.folder / "docs"))
        try:
            html = render(request)
        except InputError as error:
            _assert_clear(error)
            if not is_search:
                _assert_deserved(error, request.name, model, case)
            return f"refused: {error.code}"

        assert set(case.options) <= {*DIRECTIVES[request.name].options, *OVERRIDES * is_search}
        shown = BeautifulSoup(html, "html.parser") if request.name in CHECKS else None
        if request.name.startswith("ask:"):
            assert not _PYTHON_SYNTAX.search(shown.text)
        if request.name == "error":
            assert is_search or case.whole is None or "fixes the width" in html
            return "confirmed"
        if request.name not in CHECKS or is_search or (request.entry and request.entry.about.has_readings):
            return "shown"
        assert case.whole is not None, "the slow model finds this variation impossible"
        CHECKS[request.name](case, shown)
        return "confirmed"

    def _judge_attempts(self):
        attempts = [{"spec": spec, "attempt": attempt} for _, spec, attempt, _ in self._attempts]
        request = json.dumps({"site": browser_data.figures_data(_ENGLISH), "attempts": attempts})
        verdicts = json.loads(run(NODE, Path(__file__).with_name("judge.mjs"), input=request).stdout)
        for (text, _, attempt, is_right), verdict in zip(self._attempts, verdicts, strict=True):
            if verdict != is_right:
                self.faults.append(f"[[sw {text}]] judges {attempt} {verdict}")
        self.outcomes["attempts judged"] = len(verdicts)


def _assert_clear(error):
    """Its sentence can be filled in, and has no Python in it."""
    assert not _PYTHON_SYNTAX.search(locate_error("page.md", error).message)


def _assert_deserved(error, thing, model, case):
    """A value that the slow model can work out is refused only for a reason that the slow model sees too."""
    if thing not in VALUES or case.whole is None:
        return
    if error.code == "no-option":
        (key,) = error.path
        assert key not in DIRECTIVES[thing].options
        if key in OVERRIDES:
            without = Case(model, {k: v for k, v in case.options.items() if k not in OVERRIDES}, case.rng)
            assert thing == "position" or VALUES[thing](case) == VALUES[thing](without)
    elif error.code == "no-count":
        assert not any(case.whole.counts) or case.whole.counts[case.access] is None
    elif error.code == "no-plain":
        assert not case.whole.plain.is_valid
    elif error.code == "no-position":
        model = case.model
        assert model.offsets[case.element] not in {model.stored(*at) for at in model.offsets}
    else:
        assert error.code == "fixed-width", error.code
        assert not any("vector" in access for access in model.data["accesses"])


def main(first_seed, count):
    with TemporaryDirectory() as folder:
        sweep = Sweep(Path(folder), range(first_seed, first_seed + count))
        sweep.cross(turns=4)
        print(*sweep.faults, sep="\n")
        sweep.check_and_build()
    print(*(f"{count:8} {outcome}" for outcome, count in sweep.outcomes.most_common()), sep="\n")
    return bool(sweep.faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
