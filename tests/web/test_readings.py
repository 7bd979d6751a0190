"""In the playground: choosing one of several readings, and sliders on a kernel's own subscript."""

import pytest
from playwright.sync_api import expect

from swizzle_docs import analyze
from tests.helpers import tile
from tests.model.test_readings import AMBIGUOUS
from tests.web.playground import copied_example, counts, field, fixes, link, part, press, put

pytestmark = pytest.mark.heavy


def assert_undecided(page, count):
    expect(page.locator(".sw-reading")).to_have_count(count)
    expect(part(page, "verdict")).to_contain_text(f"{count} readings.")
    expect(part(page, "cures")).to_be_hidden()


def test_one_press_chooses_any_reading(visit):
    page = visit("playground/")
    for example, readings in AMBIGUOUS.values():
        for number, wavefronts in enumerate(readings):
            page.evaluate("hash => { location.hash = hash; }", link(example).partition("#")[2])
            assert_undecided(page, len(readings))
            page.locator("[name=choose-reading]").nth(number).click()
            expect(part(page, "readings")).to_be_hidden()
            counts(page, *wavefronts)
            chosen = analyze(copied_example(page))
            assert (chosen.wavefronts, "readings" in chosen.to_dict()) == (wavefronts, False), example


def test_a_choice_edits_only_its_line_of_a_file_and_can_be_undone(visit):
    page = visit("playground/")
    press(page, "view-yaml")
    text = "dtype: half  # mine\nshape: 64x128\nswizzle: Swizzle<3,3,3>\naccesses: [{op: ldmatrix.x4}]\n"
    put(page, yaml=text)
    assert_undecided(page, 2)
    page.locator("[name=choose-reading]").last.click()
    counts(page, 4)
    assert set(field(page, "yaml").input_value().splitlines()) >= set(text.splitlines())
    expect(field(page, "yaml")).to_have_value(text.replace("accesses", "panel: 64\naccesses"))
    press(page, "undo")
    assert_undecided(page, 2)


@pytest.mark.parametrize(("triple", "wavefronts"), [((0, 3, 3), 32), ((3, 3, 3), 8), ((3, 4, 3), 8)])
def test_sliders_mean_what_their_labels_say(visit, triple, wavefronts):
    page = visit(link(tile("half", 64, 128, (3, 3, 4), accesses=[{"op": "ldmatrix.x4"}])))
    counts(page, 4)
    put(page, **dict(zip(("bits", "base", "shift"), triple, strict=True)))
    expect(fixes(page).first).to_be_visible()
    counts(page, wavefronts)
    assert "readings" not in analyze(copied_example(page)).to_dict()


def test_sliders_and_fixes_keep_the_elements_of_a_subscript(visit):
    # The first column, under a swizzle of two bits.
    page = visit(link(tile("float", 32, 32, (2, 0, 5), accesses=[{"index": "lane * 32 + lane % 4"}])))
    counts(page, 8)
    fixes(page).first.locator("[name=apply]").click()
    counts(page, 1)
    press(page, "undo")
    for bits, wavefronts in ((5, 1), (0, 32), (3, 4)):
        put(page, bits=bits)
        counts(page, wavefronts)
        assert analyze(copied_example(page)).wavefronts == [wavefronts]
    expect(page.locator("[name=addresses]")).to_be_hidden()  # its fold would push the sliders down
    # Told that the subscript holds the present layout, its own banks count again.
    page.click("[data-code=pinned] button")
    counts(page, 8)


def test_a_layout_that_tma_cannot_use_is_not_good(visit):
    page = visit(link(tile("float", 32, 32, padding=1, accesses=[{"op": "tma"}, {"pattern": "column"}])))
    lead = part(page, "verdict").locator("b")
    expect(lead).to_have_text("TMA cannot use this layout. Conflict-free.")
    expect(lead).to_have_class("sw-bad")
