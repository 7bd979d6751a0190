"""Every directive with every option gives what the slow model does, or a clear error. See sweep.py."""

import json

import pytest
from bs4 import BeautifulSoup

from swizzle_docs.data.words import translator
from swizzle_docs.model import InputError
from swizzle_docs.plugin.directives import DIRECTIVES, KERNEL_DIRECTIVES, render
from swizzle_docs.plugin.directives.request import DirectiveContext, Request
from swizzle_docs.plugin.library import Library
from tests import generate
from tests.helpers import attempt, few, write
from tests.plugin.sweep import NAMES, Sweep

OPTIONS = {
    option for directive in [*DIRECTIVES.values(), *KERNEL_DIRECTIVES.values()] for option in directive.options
}


@pytest.mark.parametrize(("seeds", "turns"), few([(range(4), 4), (range(4, 20), 6)]), ids=["quick", "more"])
def test_generated_examples(tmp_path, seeds, turns):
    sweep = Sweep(tmp_path, seeds)
    sweep.cross(turns)
    assert sweep.faults == []
    assert sweep.pairs == {(name, option) for name in NAMES for option in OPTIONS}
    assert sweep.outcomes["confirmed"] > 250 * len(seeds)
    assert sweep.outcomes["attempts judged"] > 10 * len(seeds)
    sweep.check_and_build()


@pytest.mark.parametrize("seeds", few([range(3), range(3, 20)]), ids=["quick", "more"])
def test_pasted_layouts(tmp_path, seeds):
    """The slow model reads no pasted text, so here the directives are held to each other."""

    def shown(text):
        try:
            return BeautifulSoup(render(Request.parse(f"a {text}", context)), "html.parser").text
        except InputError:
            return None

    examples = [data for data in map(generate.pasted, seeds) if attempt(data)]
    assert examples
    for data in examples:
        library = Library(write(tmp_path, {"x/a.yaml": json.dumps(data)}), "x", tmp_path)
        context = DirectiveContext(library, translator("zh"), tmp_path)
        for name in NAMES:
            shown(name)
        assert {shown("moved side=before"), shown("moved swizzle=none")} <= {"0", None}, data
        assert shown("wavefronts side=before") in (shown("plain"), None), data
        assert int(shown("bytes side=before")) == int(shown("bytes")) - int(shown("extra-bytes")), data
