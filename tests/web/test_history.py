"""The ways back in the playground: links, Back, undo, the menu of examples and the language switch."""

import re
from urllib.parse import quote

from playwright.sync_api import expect

from tests.helpers import tile
from tests.web.playground import copied_example, counts, field, fixes, link, part, press, put, switch_language

TEXT = "title: 转置 😀\ndtype: float\nshape: 32x32\naccesses:\n  - pattern: row\n  - pattern: column\n"


def test_a_link_to_a_text_opens_whole_or_not_at_all(visit):
    page = visit("playground/")
    press(page, "view-yaml")
    put(page, yaml=TEXT)
    expect(page).to_have_url(re.compile("yaml="))
    address = page.evaluate("location.hash")
    opened_cuts = page.evaluate(
        """async hash => {
            const { fromHash } = await import('../assets/swizzle/common/link.js');
            return [...hash].map((_, end) => hash.slice(0, end)).filter(fromHash);
        }""",
        address,
    )
    assert opened_cuts == []
    counts(visit(f"playground/{address}"), 1, 32)
    cut = visit(f"playground/{address[: address.rindex('%20%20-')]}")  # what is left would be conflict-free
    expect(part(cut, "link")).to_contain_text("cut short")


def test_a_link_with_no_length_still_opens(visit):
    page = visit(f"playground/#yaml={quote(TEXT)}")
    counts(page, 1, 32)
    expect(field(page, "yaml")).to_have_value(TEXT)


def test_a_double_click_removes_one_access(visit):
    page = visit(link(tile("float", 32, 32, accesses=[{"offset": f"lane * {stride}"} for stride in (2, 4, 8)])))
    counts(page, 2, 4, 8)
    field(page, "remove", 0).dblclick()
    counts(page, 4, 8)


def test_the_menu_leads_back_to_your_tile_and_to_each_edited_example(visit):
    own = tile("half", 24, 40, accesses=[{"pattern": "column"}])
    page = visit(link(own))
    menu = field(page, "preset")
    titles = ["The classic conflict", "A tile pasted from CuTe"]
    for title in titles:
        menu.select_option(label=title)
        menu.blur()
        put(page, title=f"after {title}")
    menu.select_option(label=titles[0])
    page.reload()
    for title in titles:
        menu.select_option(label=f"Your edit of “{title}”")
        expect(field(page, "title")).to_have_value(f"after {title}")
    menu.select_option(label="Your own tile")
    assert copied_example(page) == own


def test_a_run_of_arrow_keys_is_one_step_for_back_and_for_undo(visit):
    page = visit("playground/")
    fixes(page)
    entries_before = page.evaluate("history.length")
    for bits in range(1, 5):
        field(page, "bits").press("ArrowRight")
        expect(page).to_have_url(re.compile(f"bits%22%3A{bits}"))
    for dtype in ("float2", "float4"):
        field(page, "dtype").press("ArrowDown")
        expect(page).to_have_url(re.compile(dtype))
    assert page.evaluate("history.length") == entries_before + 2
    press(page, "undo")
    counts(page, 1, 2)
    press(page, "undo")
    counts(page, 1, 32)


def test_the_language_switch_keeps_the_view_its_settings_and_the_open_access(visit):
    page = visit(link(tile("float", 32, 32)))
    counts(page, 1, 32)
    page.locator("[name=choose]").first.click()
    press(page, "view-whole")
    put(page, colour="row")
    press(page, "view-code")
    put(page, target="triton")
    switch_language(page)
    expect(part(page, "code")).to_be_visible()
    expect(field(page, "target")).to_have_value("triton")
    expect(field(page, "colour")).to_have_value("row")
    expect(page.locator("[name=choose]").first).to_have_attribute("aria-expanded", "true")
