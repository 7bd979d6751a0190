"""The pages of an example that has several readings."""

import json

import pytest

from tests.helpers import build, write
from tests.model.test_readings import AMBIGUOUS
from tests.plugin.sites import own_site, page

NAMES = {name: name.replace(" ", "-") for name in AMBIGUOUS}
# Logically the diagonal of a tile that is padded by 1, and physically its first column.
DIRECTIVES = {
    "padding wavefronts": "2 or 1",
    "padding ideal": "1",
    "padding plain": "1 or 32",
    "padding wavefronts padding=2": "1 or 2",
    "padding wavefronts side=before": "1 or 32",
    "padding error panel=5": "a panel of 5 does not divide the contiguous axis of 32. Choose a divisor of 32.",
    # As doubles, the lanes are 32 bytes apart, and four of them make no instruction.
    "merged-loop wavefronts dtype=double": "8",
    # Padding would misalign the merged vectors, so the loads stay apart.
    "merged-loop wavefronts padding=1": "1",
    # Access 1 is the second element of each pair, and so becomes a part of access 2.
    "merged-accesses conflicts access=1": "1 or none",
    "merged-accesses conflicts access=2": "1 or 0",
}
BLOCKS = ("table:fixes", "ask:swizzle", "figure:access", "code:python", "code:yaml")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    files = {f"{NAMES[name]}.yaml": json.dumps(example) for name, (example, _) in AMBIGUOUS.items()}
    folder = own_site(tmp_path_factory.mktemp("readings"), **files)
    values = "".join(f"- [[sw {directive}]]\n" for directive in DIRECTIVES)
    blocks = "".join(f"## {name.replace(':', '-')}\n\n[[sw padding {name}]]\n\n" for name in BLOCKS)
    blocks += "## varied\n\n[[sw padding text:verdict padding=8]]\n\n"
    blocks += "## agreed\n\n[[sw merged-loop text:verdict padding=1]]\n"
    build(write(folder, {"docs/mine.md": f"# Mine\n\n{values}\n{blocks}"}))
    return folder


@pytest.mark.parametrize("name", AMBIGUOUS)
def test_a_generated_page_has_each_reading_and_no_verdict(built, name):
    soup = page(built, f"examples/{NAMES[name]}")
    cards = soup.select(".sw-reading")
    assert len(cards) == len(AMBIGUOUS[name][1])
    for card, wavefronts in zip(cards, AMBIGUOUS[name][1], strict=True):
        said = [item.text.split("takes ")[1].split()[0] for item in card.select("li")]
        assert said == [str(count) for count in wavefronts]
        assert card.select("code")
    assert not soup.select(".sw-verdict")
    assert not soup.find(id="numbers")


def test_a_value_gives_every_reading(built):
    values = page(built, "mine").find(id="mine").find_next("ul").select("li")
    assert dict(zip(DIRECTIVES, (value.text for value in values), strict=True)) == DIRECTIVES


def test_a_block_gives_no_advice_and_speaks_for_every_reading(built):
    soup = page(built, "mine")
    shown = {name: soup.find(id=name.replace(":", "-")).find_next_sibling() for name in BLOCKS}
    assert len(shown["table:fixes"].select(".sw-reading")) == 2
    assert len(shown["ask:swizzle"].select(".sw-reading")) == 2
    assert len(shown["figure:access"].select("figure")) == 2
    assert "Reading 2" in shown["figure:access"].text
    # Both readings have one layout, and there is one file.
    assert "Reading" not in shown["code:python"].text + shown["code:yaml"].text


def test_a_verdict_follows_its_options(built):
    soup = page(built, "mine")
    varied = soup.find(id="varied").find_next_sibling()
    assert ["conflict-free" in card.text for card in varied.select(".sw-reading")] == [True, False]
    # Only one reading is possible under padding.
    assert "sw-verdict-good" in soup.find(id="agreed").find_next_sibling()["class"]


def test_the_gallery_gives_no_verdict(built):
    assert page(built, "examples").text.count("readings, with different answers") == len(AMBIGUOUS)
