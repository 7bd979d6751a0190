"""The playground's question: the form, its errors, the YAML, and that nothing typed is lost."""

import re
import time
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from swizzle_docs.data import FORMAT
from tests.helpers import tile
from tests.web.playground import (
    copied_example,
    counts,
    errors,
    field,
    fixes,
    link,
    part,
    press,
    put,
    switch_language,
)

FILE = """\
# my kernel
title: 转置：第一步
dtype：half
shape: 64 × 64   # from BM and BK

padding: 2
accesses:
  # the copy from global memory
  - {pattern: row, op: store}
  - pattern: column
"""


def test_the_tile_and_its_layout(visit):
    page = visit("playground/")
    for values, expected in [
        ({"bits": 3}, (1, 4)),
        ({"shift": 8}, (1, 8)),
        ({"bits": 0, "padding": 2}, (1, 2)),
        ({"padding": 0, "cols": 8}, (1, 8)),
        ({"gpu": "toy"}, (1, 8)),
        ({"banks": 16}, (1, 4)),
        ({"gpu": "gfx942", "dtype": "half"}, (2, 8)),
    ]:
        put(page, **values)
        counts(page, *expected)
    field(page, "cols").press("ArrowUp")
    expect(part(page, "verdict")).to_contain_text("half[32][9]")

    page = visit(link(tile("half", 64, 128, accesses=[{"op": "ldmatrix.x4"}])))
    for values, expected in [
        ({"form": "triton", "vec": 8, "max_phase": 8, "per_phase": 2}, 8),
        ({"form": "formula", "formula": "x ^ (y % 2 * 8)"}, 16),
        ({"form": "offset", "offset": "i + y * 8"}, 4),
        ({"form": "none", "panel": 16}, 8),
        ({"panel": "", "major": "column"}, 32),
        ({"major": "row", "form": "auto"}, 4),
        ({"form": "tma-128b"}, 4),
        ({"form": "bytes"}, 4),
    ]:
        put(page, **values)
        counts(page, expected)
    press(page, "view-code")
    expect(part(page, "code").locator("dd").nth(2)).to_have_text("CU_TENSOR_MAP_SWIZZLE_128B")
    put(page, target="cute", start=128)
    expect(page.locator(".sw-row:has([name=start]) [data-code=unaligned-start]")).to_be_visible()
    expect(part(page, "code")).to_contain_text("cute cannot express this layout")


def test_every_key_of_the_format_has_a_field(visit):
    """One without would be dropped in silence by the first edit."""
    page = visit("playground/")
    counts(page, 1, 32)
    names = set(page.locator("fieldset [name]").evaluate_all("all => all.map(each => each.name)"))
    keys = {key for section, keys in FORMAT["keys"].items() if section != "text" for key in keys}
    by_menus, carried = {"shape", "swizzle", "accesses"}, {"description", "group", "order"}
    assert keys - names == by_menus | carried | {"expect"}


def test_the_accesses(visit):
    page = visit(link(tile("half", 64, 64)))
    press(page, "add")
    for values, expected in [
        ({"placing": "block", "lanes": "4x8"}, 4),
        ({"placing": "formula", "row": "lane % 8", "col": "step * 2", "steps": 4}, 8),
        ({"threads": 64, "when": "tid < 3"}, 3),
        ({"placing": "offset", "offset": "lane * 4", "when": ""}, 2),
        ({"placing": "offsets", "offsets": "0, 64" + ", null" * 30}, 2),
        ({"placing": "column", "vector": 4, "name": "mine"}, 32),
        ({"op": "ldmatrix.x2"}, 16),
    ]:
        put(page, 2, **values)
        counts(page, 1, 32, expected)
    field(page, "remove", 0).click()
    counts(page, 32, 16)
    press(page, "undo")
    counts(page, 1, 32, 16)


@pytest.mark.heavy
def test_passing_through_a_menu_destroys_nothing(visit):
    store = {"op": "store", "vector": 4, "pattern": "column"}
    load = {"op": "ld.shared.v2.f32", "row": "lane % 8", "col": "step * 4", "steps": 2, "when": "lane < 9"}
    data = tile("half", 64, 128, (2, 3, 4), gpu={"banks": 16}, title="mine", accesses=[store, load])
    page = visit(link(data))
    fixes(page)
    menus = [(name, None) for name in ("dtype", "gpu", "form", "major", "preset")]
    for name, access in [*menus, *((name, access) for name in ("op", "placing") for access in (0, 1))]:
        menu = field(page, name, access)
        own = menu.input_value()
        for value in menu.evaluate("menu => [...menu.options].filter(o => !o.disabled).map(o => o.value)")[:9]:
            menu.select_option(value)
        menu.select_option(own)
        assert copied_example(page) == data, name


def test_a_new_form_of_swizzle_starts_as_the_same_layout(visit):
    page = visit(link(tile("float", 32, 32, (4, 0, 5))))
    for form in ("formula", "offset", "triton", "elements"):
        put(page, form=form)
        counts(page, 1, 2)
    put(page, bits=3, form="formula")
    counts(page, 1, 4)
    put(page, 1, vector="x")
    put(page, form="bases")
    put(page, 1, vector="")
    counts(page, 1, 4)

    page = visit(link(tile("half", 64, 128, swizzle="tma-128b", accesses=[{"op": "ldmatrix.x4"}])))
    for form, panel in (("elements", "64"), ("tma-64b", "")):
        put(page, form=form)
        counts(page, 4)
        expect(field(page, "panel")).to_have_value(panel)


def test_each_error_stays_at_its_field_and_the_verdict_leads_there(visit):
    page = visit(link(tile("float", 32, 32, (5, 0, 5), accesses=[{"row": "lane"}, {"offset": "lane"}])))
    put(page, shift=2, title="typed later")
    assert errors(page) == ["shift overlap"]
    put(page, 0, row="lane +")
    put(page, 1, offset="lane * 99")
    assert errors(page) == ["row formula-unfinished", "offset offset-outside", "shift overlap"]
    for name, target in (("XOR distance", field(page, "shift")), ("Access 1, Lane's row", field(page, "row", 0))):
        part(page, "verdict").get_by_role("button", name=name).click()
        expect(target).to_be_focused()
        expect(page.locator(".sw-row:has(:focus) .sw-error")).to_be_in_viewport(ratio=0.99)
    put(page, padding="x")
    assert errors(page) == [
        "row formula-unfinished",
        "offset offset-outside",
        "shift overlap",
        "padding not-constant",
    ]
    put(page, padding="", rows="", cols="3x")
    assert errors(page) == ["rows not-number", "cols not-number", "row formula-unfinished", "shift overlap"]
    expect(page.locator("[data-wavefronts], .sw-cure:visible")).to_have_count(0)
    assert part(page, "lanes").evaluate("box => getComputedStyle(box, '::after').content") == '"Out of date"'
    press(page, "view-code")
    expect(field(page, "copy-code")).to_be_disabled()


@pytest.mark.parametrize(
    ("keys", "found"),
    [
        ({"padding": 1, "swizzle": "Sw<3,3,3>"}, "padding vector-misaligned"),
        ({"swizzle": "Sw<3,2,4>"}, "base vector-reordered"),
        ({"swizzle": {"formula": "x ^ y"}}, "formula vector-reordered"),
        ({"swizzle": "tma-128b", "panel": 16}, "panel tma-narrow"),
        ({"start": 2}, "start vector-misaligned"),
        ({"gpu": "gfx942"}, "op foreign-op"),
        ({"dtype": "<b>x</b>"}, "dtype unknown-type"),
        ({"shape": [16, 70000]}, "cols too-many-elements"),
    ],
)
@pytest.mark.heavy
def test_a_links_mistake_shows_at_the_field_that_causes_it(visit, keys, found):
    page = visit(link(tile("half", 16, 64, accesses=[{"op": "ldmatrix.x4"}]) | keys))
    assert errors(page) == [found]
    expect(page.locator(".sw-messages b")).to_have_count(0)


def test_a_draft_with_a_mistake_survives_every_way_of_leaving(visit, base):
    page = visit(link(tile("float", 32, 32, accesses=[{"row": "lane", "col": "7"}])))
    put(page, 0, placing="offset", offset="(lane * 3")
    put(page, rows=48)

    def by_anchor(selector):
        page.locator(selector).first.dispatch_event("click")
        page.reload()

    for leave in (
        page.reload,
        lambda: switch_language(page),
        lambda: by_anchor(".md-skip"),
        lambda: by_anchor(".headerlink"),
        lambda: (page.goto(base + "tutorial/banks/"), page.go_back()),
        lambda: (page.goto(base), page.click(".md-tabs >> text=Playground")),
    ):
        leave()
        assert errors(page) == ["offset formula-unfinished"]
        expect(field(page, "offset", 0)).to_have_value("(lane * 3")
        expect(field(page, "rows")).to_have_value("48")
    assert errors(visit(page.url.removeprefix(base))) == ["offset formula-unfinished"]  # in another browser
    put(page, 0, placing="formula")
    expect(field(page, "col", 0)).to_have_value("7")
    for _ in range(3):
        press(page, "undo")
    expect(field(page, "offset", 0)).to_have_value("lane")


def test_a_typed_number_is_one_step_for_undo_and_for_back(visit):
    page = visit("playground/")
    field(page, "cols").select_text()
    for digit, typed in (("1", "1"), ("2", "12")):
        page.keyboard.type(digit)
        expect(page).to_have_url(re.compile(f"%2C{typed}%5D"))
    for act, value in [
        (page.go_back, "32"),
        (page.go_forward, "12"),
        (lambda: field(page, "dtype").press("Control+z"), "32"),
        (lambda: field(page, "dtype").press("Control+Shift+z"), "12"),
    ]:
        act()
        expect(field(page, "cols")).to_have_value(value)


def test_a_damaged_link_gets_a_message_and_keeps_the_draft(visit):
    page = visit("playground/#example")
    expect(part(page, "link")).to_contain_text("cut short")
    for padding, hash in enumerate(
        ["exam", "example=%7B%22dtype", "example=%E0%A4%A", "example=" + "1" * 300_000]
    ):
        put(page, padding=padding + 1)
        expect(part(page, "link")).to_be_empty()
        page.evaluate("hash => location.hash = hash", hash)
        expect(part(page, "link")).to_contain_text("was not opened")
        expect(field(page, "padding")).to_have_value(str(padding + 1))


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ('{"dtype":"int","shape":8,"swizle":"auto"}', "unknown-key"),
        ('{"dtype":"int","shape":128,"accesses":{"op":"LDS.128","vector":2,"pattern":"row"}}', "op-vector"),
        ("[" * 9000 + "]" * 9000, "nesting"),
    ],
    ids=["key", "vector", "deep"],
)
def test_a_link_that_the_form_cannot_hold_opens_as_text(visit, text, code):
    page = visit(f"playground/#example={quote(text)}")
    expect(field(page, "yaml")).to_have_value(text)
    expect(part(page, "yaml").locator(".sw-error")).to_have_attribute("data-code", code)


def test_a_pasted_file_fills_the_form_and_keeps_its_comments(visit):
    page = visit("playground/")
    press(page, "view-yaml")
    area = field(page, "yaml")
    area.fill(FILE)
    counts(page, 1, 1)
    expect(field(page, "title")).to_have_value("转置：第一步")
    page.reload()
    expect(area).to_have_value(FILE)
    fixes(page).first.locator("[name=apply]").click()
    cured = FILE.replace("padding: 2\n", "swizzle: {bits: 5, base: 1, shift: 5}\n")
    expect(area).to_have_value(cured)
    put(page, rows=32)
    expect(area).to_have_value(cured.replace("64 × 64", "[32, 64]"))
    put(page, 0, vector=2)
    press(page, "add")
    field(page, "remove", 1).click()
    expect(area).to_have_value(
        re.compile("memory\n  - {op: store, vector: 2, pattern: row}\n  - pattern: column\n$")
    )
    put(page, rows="3x")
    expect(area).to_have_value(re.compile("^# my kernel.*3x", re.DOTALL))
    area.fill(FILE.replace("pattern: column", "{pattern: column, expect: 1}"))
    put(page, padding=0)
    counts(page, 1, 32)
    expect(area).to_have_value(re.compile(r"^# my kernel(?!.*(expect|padding)).*# the copy", re.DOTALL))
    area.fill("dtype: int  # and the usual accesses\nshape: 32x32")
    put(page, padding=1)
    expect(area).to_have_value("dtype: int  # and the usual accesses\nshape: 32x32\npadding: 1\n")
    area.fill("{dtype: int, shape: 32x32}  # on one line")
    put(page, padding=1)
    expect(area).to_have_value(re.compile(r"^dtype: int\nshape: \[32, 32\]\npadding: 1\n"))


def test_going_back_restores_the_last_readable_text_whole(visit):
    page = visit(link(tile("float", 32, 32)))
    press(page, "view-yaml")
    area = field(page, "yaml")
    text = "dtype: float\nshape: 32x32\naccesses:\n  - pattern: column\n    expect: 32  # the slow read\n"
    area.fill(text)
    counts(page, 32)
    area.fill(text + "paddin: 1\n")
    press(page, "discard")
    counts(page, 32)
    expect(area).to_have_value(text)

    put(page, padding=1)
    expect(area).to_have_value(re.compile("padding: 1"))
    padded = area.input_value()
    area.fill(padded + "paddin: 2\n")
    press(page, "discard")
    counts(page, 1)
    expect(area).to_have_value(padded)


def test_a_mistake_in_the_text_is_kept_and_the_form_waits(visit):
    page = visit(link(tile("float", 32, 32)))
    press(page, "view-yaml")
    area, broken = field(page, "yaml"), FILE.replace("padding: 2", "paddin: 2").replace("column", "colum")
    area.fill(FILE)
    counts(page, 1, 1)
    area.fill(broken)
    switch_language(page)
    expect(area).to_have_value(broken)
    for name in ("rows", "copy-yaml", "save-yaml"):
        expect(field(page, name)).to_be_disabled()
    press(page, "view-lanes")
    expect(part(page, "verdict").locator("button")).to_have_text(
        ["第 6 行，paddin", "第 10 行，accesses[1].pattern"]
    )
    part(page, "verdict").locator("button").first.click()
    expect(area).to_be_focused()
    assert area.evaluate("area => area.value.slice(area.selectionStart, area.selectionEnd)") == "paddin: 2"
    press(page, "discard")
    expect(area).to_have_value(FILE)
    counts(page, 1, 1)
    press(page, "undo")
    expect(area).to_have_value(broken)


def test_without_storage_the_address_keeps_the_draft(visit):
    page = visit("playground/")
    page.add_init_script(
        "Object.defineProperty(window, 'sessionStorage', { get() { throw new Error('blocked'); } })"
    )
    page.reload()
    put(page, rows="3x")
    expect(page).to_have_url(re.compile("3x"))
    page.reload()
    assert errors(page) == ["rows not-number"]


def test_a_reload_that_took_an_older_address_keeps_the_draft(visit):
    """The browser can take the address for a reload just before the page writes a newer one."""
    page = visit(link({"dtype": "float", "shape": [32, 32]}))
    counts(page, 1, 32)
    older = page.url
    put(page, rows=8)
    expect(page).not_to_have_url(older)
    newer = page.url
    page.evaluate("url => history.replaceState(null, '', url)", older)
    page.reload()
    counts(page, 1, 8)
    expect(page).to_have_url(newer)


def test_a_slow_reload_straight_after_an_edit_keeps_it(visit):
    """The second edit's address is still to be written as the reload begins."""
    page = visit(link({"dtype": "float", "shape": [32, 32]}))
    counts(page, 1, 32)
    page.route("**/playground/", lambda route: (time.sleep(0.5), route.continue_()))
    with page.expect_event("load"):
        field(page, "rows").evaluate(
            """rows => {
                for (rows.value of ["16", "8"]) rows.dispatchEvent(new Event("input", { bubbles: true }));
                location.reload();
            }"""
        )
    counts(page, 1, 8)
