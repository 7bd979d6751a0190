import ast
import re

import pytest

from swizzle_docs.data import names_in, table
from swizzle_docs.data.words import LANGUAGES, translator
from tests.helpers import ROOT


def params(text):
    return set(re.findall(r"\{(\w+)[|?}]", text))


@pytest.mark.parametrize("language", sorted(set(LANGUAGES) - {"en"}))
def test_catalogues_have_the_same_keys_and_facts(language):
    assert {key: params(text) for key, text in translator(language).entries.items()} == {
        key: params(text) for key, text in translator("en").entries.items()
    }
    assert all(doubt["text"][language] for name in names_in("gpus") for doubt in table(f"gpus/{name}")["caveats"])


def test_the_error_codes_are_exactly_those_that_have_words():
    def codes(node):
        """Fails on a code that is computed, which this test could not see."""
        return codes(node.body) | codes(node.orelse) if isinstance(node, ast.IfExp) else {ast.literal_eval(node)}

    nodes = [
        node for path in (ROOT / "swizzle_docs").rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))
    ]
    calls = [node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "InputError"]
    raised = {f"error.{code}" for call in calls for code in codes(call.args[0])}
    assert raised == {key for key in translator("en").entries if key.startswith("error.")}
