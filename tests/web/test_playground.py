import json
import re
from urllib.parse import quote, unquote
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from swizzle_docs import analyze
from tests.helpers import EXAMPLES, tile


def link(data, language=""):
    return f"{language}playground/#example={quote(json.dumps(data))}"


def counts(page, *wavefronts):
    expect(page.locator(".sw-views")).to_have_attribute("data-state", "fresh")
    expect(page.locator("[data-wavefronts] strong")).to_have_text(list(map(str, wavefronts)))
    assert [int(each.get_attribute("data-wavefronts")) for each in page.locator("[data-wavefronts]").all()] == [
        *wavefronts
    ]


def put(scope, **values):
    for name, value in values.items():
        control = scope.locator(f"[name={name}]").first
        (control.select_option if control.evaluate("e => e.tagName") == "SELECT" else control.fill)(str(value))


def unfold(page, name):
    page.click(f"[data-fold={name}] > summary")
    return page.locator(f"[data-fold={name}]")


def picture(page, side="logical"):
    return page.locator(f"[data-part={side}] canvas").evaluate_all(
        "all => all.map(each => each.toDataURL()).join()"
    )


def test_first_screen_controls(visit):
    page = visit("playground/")
    counts(page, 1, 32)
    expect(page.locator("[data-wavefronts]").last).to_be_in_viewport()
    assert page.locator("details[open]").count() == 0
    for values, expected in [
        ({"bits": 3}, (1, 4)),
        ({"shift": 6}, (1, 4)),
        ({"shift": 8}, (1, 8)),
        ({"bits": 0, "padding": 2}, (1, 2)),
        ({"padding": 0, "cols": 8}, (1, 8)),
        ({"rows": 4}, (1, 1)),
        ({"dtype": "half", "rows": 64, "cols": 64, "vector": 8}, (4, 32)),
        ({"base": 3, "shift": 3, "bits": 3}, (4, 4)),
    ]:
        put(page, **values)
        counts(page, *expected)
    expect(page.locator("[data-wavefronts]").last).to_have_attribute("data-ideal", "4")


def test_every_example_is_a_preset(visit):
    page = visit("playground/")
    counts(page, 1, 32)
    shown = []
    for number in range(page.locator("[name=preset] option").count() - 1):
        put(page, preset=number)
        expect(page.locator(".sw-views")).to_have_attribute("data-state", "fresh")
        expect(page.locator("[name=preset]")).to_have_value(str(number))
        shown.append(list(map(int, page.locator("[data-wavefronts] strong").all_inner_texts())))
    assert sorted(shown) == sorted(analyze(path).wavefronts for path in EXAMPLES.glob("*.yaml"))


def test_errors_stand_by_their_cause_and_the_picture_stays(visit):
    page = visit(link(tile("float", 32, 32, (5, 0, 5)), "zh/"))
    counts(page, 1, 1)
    before = picture(page)
    put(page, shift=2)
    expect(page.locator("[data-group=swizzle] [data-code=overlap]")).to_contain_text("两个位段重叠了")
    expect(page.locator("[name=shift]")).to_have_attribute("aria-invalid", "true")
    assert picture(page) == before
    put(page, shift=5, vector=4)
    expect(page.locator("[data-group=tile] [data-code=vector-reordered]").first).to_be_visible()
    put(page, vector=1, cols=8)
    expect(page.locator("[data-group=swizzle] [data-code=unused-bits]")).to_be_visible()
    expect(page.locator(".sw-error")).to_have_count(0)


def test_pointer_touch_and_keyboard_light_the_twin(visit):
    page = visit(link(tile("int", 32, 64, (5, 0, 6))), has_touch=True)
    counts(page, 1, 1)
    logical, physical, inspector = (
        page.locator(f"[data-part={name}]") for name in ("logical", "physical", "inspector")
    )
    logical.focus()
    for key in ["PageUp", "Home", *["ArrowDown"] * 10, *["ArrowRight"] * 33]:
        page.keyboard.press(key)
    expect(inspector).to_contain_text("Element (10, 33): offset 673 → 683, bank 11")
    expect(inspector).to_contain_text(f"{673:011b} → {683:011b}")
    expect(physical).to_have_attribute("data-cell", "683")

    box = physical.locator(".sw-cursor").bounding_box()
    x, y, size = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, box["width"]
    page.mouse.move(x - size, y)
    expect(logical).to_have_attribute("data-cell", "672")
    page.touchscreen.tap(x, y + size)
    expect(inspector).to_contain_text("Element (11, 32)")


def test_view_controls_redraw(visit):
    page = visit(link(tile("int", 32, 32, (5, 0, 5))))
    counts(page, 1, 1)
    seen = {picture(page)}
    for values in ({"colour": "column"}, {"colour": "row"}, {"zoom": 15}):
        put(page, **values)
        seen.add(picture(page))
    page.uncheck("[name=labels]")
    assert len(seen | {picture(page)}) == 5


def test_the_access_editor(visit):
    page = visit(link(tile("half", 64, 64)))
    unfold(page, "accesses").locator("[name=add]").click()
    editor = page.locator(".sw-access").last
    for values, expected in [
        ({"placing": "block", "lanes": "4x8"}, 4),
        ({"placing": "formula", "row": "lane % 8", "col": "step * 2", "steps": 4}, 8),
        ({"threads": 64, "when": "tid < 3"}, 3),
        ({"placing": "offset", "offset": "lane * 4", "when": ""}, 2),
        ({"placing": "offsets", "offsets": "0, 64" + ", null" * 30}, 2),
        ({"placing": "column", "vector": 4, "name": "mine"}, 32),
        ({"op": "ldmatrix.x2"}, 16),
    ]:
        put(editor, **values)
        counts(page, 1, 32, expected)
    expect(page.locator("[data-wavefronts]").last).to_contain_text("mine")
    put(editor, placing="formula", row="lane +")
    expect(editor.locator("[data-code=formula-unfinished]")).to_be_visible()
    editor.locator("[name=remove]").click()
    page.locator("[name=remove]").first.click()
    counts(page, 32)


def test_a_link_fills_the_fields_of_its_forms_and_hides_the_others(visit):
    page = visit(link(tile("int", 1, 512, swizzle={"offset": "i + i / 32"}, accesses=[{"offset": "lane * 2"}])))
    accesses, more = unfold(page, "accesses"), unfold(page, "layout")

    def texts(scope):
        return [each.input_value() for each in scope.locator("[type=text]:visible").all()]

    assert (texts(accesses), texts(more)) == (["lane * 2", "", ""], ["i + i / 32"])
    put(more, form="none")
    assert (texts(accesses), texts(more)) == (["lane * 2", "", ""], [])


def test_the_stepper(visit):
    page = visit(
        link(tile("float", 32, 32, accesses=[{"pattern": "row"}, {"offset": "lane << step", "steps": 3}]))
    )
    stepper = unfold(page, "stepper")
    expect(stepper.locator("[name=instruction]")).to_have_value("2")
    expect(stepper.locator("[data-part=step]")).to_have_text("Wavefront 1 of 4 serves 8 lanes, and 24 wait.")
    stepper.locator("[name=next]").click()
    expect(stepper.locator("[data-state=served]").nth(1)).to_have_text("lane 9bank 4served")
    assert [stepper.locator(f"[data-state={state}]").count() for state in ("done", "served", "waiting")] == [
        8,
        8,
        16,
    ]
    put(stepper, wavefront=4)
    stepper.locator("[name=previous]").click()
    expect(stepper.locator("[data-part=step]")).to_contain_text("Wavefront 3 of 4")
    put(stepper, instruction=1)
    expect(stepper.locator("[data-part=step]")).to_contain_text("1 of 2")
    stepper.locator("[name=worst]").click()
    expect(stepper.locator("[data-part=step]")).to_contain_text("1 of 4")
    put(stepper, which=0)
    expect(stepper.locator("[data-part=step]")).to_contain_text("serves 32 lanes")
    page.locator("[data-wavefronts]").last.click()
    expect(stepper.locator("[name=which]")).to_have_value("1")


def test_more_layouts_and_code(visit):
    page = visit(link(tile("half", 64, 128, accesses=[{"op": "ldmatrix.x4"}])))
    more, code = unfold(page, "layout"), unfold(page, "code")
    for values, expected in [
        ({"form": "triton", "vec": 8, "max_phase": 8, "per_phase": 2}, 8),
        ({"form": "formula", "formula": "x ^ (y % 2 * 8)"}, 16),
        ({"form": "offset", "offset": "i + y * 8"}, 4),
        ({"form": "none", "panel": 16}, 8),
        ({"panel": "", "major": "column"}, 32),
        ({"major": "row", "form": "auto"}, 4),
        ({"form": "tma-128b"}, 4),
        ({"form": "elements"}, 4),
        ({"form": "bytes"}, 4),
    ]:
        put(more, **values)
        counts(page, expected)
    expect(code.locator("dd").nth(2)).to_have_text("CU_TENSOR_MAP_SWIZZLE_128B")
    put(code, target="cute")
    expect(code.locator("pre")).to_contain_text("Swizzle<3, 3, 3>{}")
    put(more, start=128)
    expect(more.locator("[data-code=unaligned-start]")).to_be_visible()
    expect(code.locator("pre")).to_contain_text("cute cannot express this layout")


def test_the_solver_is_one_button(visit):
    page = visit(link(tile("int", 32, 128, (5, 0, 2), padding=2)))
    page.click("[name=solve]")
    counts(page, 1, 1)
    expect(page.locator("[data-code=solver]")).to_contain_text("bits = 5, base = 0, shift = 7")
    expect(page.locator("[data-code=solver]")).to_contain_text("costs 128 bytes")
    expect(page.locator("[name=shift]")).to_have_value("7")


def test_the_link_survives_reload_back_and_the_language_switch(visit):
    page = visit("playground/")
    put(page, bits=2)
    counts(page, 1, 8)
    put(page, bits=4)
    expect(page).to_have_url(re.compile("bits%22%3A4"))
    assert json.loads(unquote(page.url.partition("#example=")[2]))["swizzle"] == {"bits": 4, "base": 0, "shift": 5}
    page.reload()
    counts(page, 1, 2)
    page.go_back()
    counts(page, 1, 8)
    page.hover(".md-select")
    page.click("a[hreflang=zh]")
    expect(page.locator("[data-wavefronts]").last).to_contain_text("8 路冲突")


def test_taking_it_away(visit, tmp_path):
    nasty = "<img src=x onerror=alert(1)>: 'a' \"b\" # 标题，\\"
    data = tile(
        "half", 16, 64, (3, 3, 3), title=nasty, accesses=[{"name": nasty, "row": "~lane & 15", "when": "lane < 9"}]
    )
    page = visit(link(data), permissions=["clipboard-read", "clipboard-write"])
    counts(page, 2)
    expect(page.locator("[data-part=status]")).to_contain_text(nasty)
    share = unfold(page, "share")
    expect(unfold(page, "code").locator("pre")).to_contain_text("swizzled_offset")
    copied = {}
    for name in ("link", "yaml", "code"):
        page.click(f"[name=copy-{name}]")
        copied[name] = page.evaluate("navigator.clipboard.readText()")
    for name in ("yaml", "svg"):
        with page.expect_download() as download:
            share.locator(f"[name=save-{name}]").click()
        download.value.save_as(tmp_path / f"a.{name}")
    assert (tmp_path / "a.yaml").read_text("utf-8") == copied["yaml"]
    assert analyze(tmp_path / "a.yaml").to_dict() == analyze(data).to_dict()
    assert copied["code"] == analyze(data).export("cuda") == analyze(tmp_path / "a.yaml").export("cuda")
    texts = [each.text for each in ElementTree.parse(tmp_path / "a.svg").findall(".//{*}text")]
    assert (texts[0], len(texts)) == (nasty, 4 + 2 * (16 * 64 + 16 + 32))  # headings, then cells and axes
    put(share, title="renamed")
    expect(share.locator("pre")).to_contain_text("title: renamed")
    counts(visit(copied["link"].partition("/sub/path/")[2]), 2)


@pytest.mark.parametrize(
    "fragment",
    ["%7B%22dtype", "%E0%A4%A", "null", "[" * 50_000, quote('{"dtype":"<b>x</b>","shape":8}'), "1" * 300_000],
    ids=["cut", "encoding", "null", "deep", "markup", "oversized"],
)
def test_a_damaged_link_gets_a_message(visit, fragment):
    page = visit(f"playground/#example={fragment}")
    expect(page.locator("[data-slot=link] p")).to_have_count(2)
    expect(page.locator("[data-slot=link] b")).to_have_count(0)
    counts(page, 1, 32)


def test_the_largest_tile(visit):
    page = visit(link(tile("float", 1024, 1024)))
    counts(page, 1, 32)
    put(page, shift=10, bits=4)
    counts(page, 1, 2)
    put(page, cols=1025)
    expect(page.locator("[data-code=too-many-elements]")).to_be_visible()


def test_keyboard_only(visit):
    page = visit("playground/")
    counts(page, 1, 32)

    def tab_to(selector):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab never reaches {selector}")

    tab_to("[name=bits]")
    page.keyboard.press("ArrowRight")
    counts(page, 1, 16)
    tab_to("[name=solve]")
    page.keyboard.press("Enter")
    counts(page, 1, 1)
    tab_to("[data-part=physical]")
    page.keyboard.press("Home")
    expect(page.locator("[data-part=inspector]")).to_contain_text("Element (5, 5)")
    tab_to("[data-fold=accesses] > summary")
    page.keyboard.press("Enter")
    tab_to("[name=add]")
    page.keyboard.press("Enter")
    counts(page, 1, 1, 1)


def test_a_panel_that_a_tma_mode_implied_does_not_linger(visit):
    page = visit(link(tile("half", 64, 128, swizzle="tma-128b", accesses=[{"op": "ldmatrix.x4"}])))
    more = unfold(page, "layout")
    for values, panel in [
        ({"form": "none"}, "64"),
        ({"form": "tma-64b"}, ""),
        ({"bits": 1}, "32"),
        ({"cols": 16}, ""),
    ]:
        put(page, **values)
        expect(more.locator("[name=panel]")).to_have_value(panel)
    counts(page, 4)


def test_changing_form_or_placing_keeps_what_still_applies(visit):
    page = visit(link(tile("float", 32, 32, (4, 0, 5), accesses=[{"row": "lane", "steps": 3}])))
    more, accesses = unfold(page, "layout"), unfold(page, "accesses")
    for form in ("formula", "offset", "triton", "elements"):
        put(more, form=form)
        counts(page, 2)
    put(accesses, placing="offset")
    expect(accesses.locator("[name=steps]")).to_have_value("3")


def test_an_impossible_example_has_a_link_but_nothing_to_save(visit):
    page = visit(link(tile("float", 32, 32, (6, 0, 5))))
    expect(page.locator("[data-code=overlap]")).to_be_visible()
    expect(unfold(page, "share").locator("button:enabled")).to_have_text(["Copy the link"])
    put(page, bits=5)
    counts(page, 1, 1)
    expect(page.locator("[data-fold=share] button:enabled")).to_have_count(4)
    expect(page.locator(".sw-cells").first).to_have_css("width", re.compile(r"^5\d\d"))


def test_a_slowly_typed_number_is_one_step_of_history(visit):
    page = visit(link(tile("float", 32, 32)))
    page.locator("[name=cols]").select_text()
    for digit, typed in (("1", "1"), ("2", "12")):
        page.keyboard.type(digit)
        expect(page).to_have_url(re.compile(f"%2C{typed}%5D"))
    page.go_back()
    expect(page.locator("[name=cols]")).to_have_value("32")


def test_a_preset_clears_a_bad_link_and_its_title_goes_with_the_first_change(visit):
    page = visit("playground/#example=%7Bbad")
    page.select_option("[name=preset]", label="A padded scan")
    expect(page.locator(".sw-error")).to_have_count(0)
    page.click("[name=solve]")
    expect(page.locator("[data-part=status]")).to_contain_text(re.compile(r"^float\[512\], 2048 bytes"))


def test_gpus_instructions_and_4_bit_types(visit):
    load = {"vector": 8, "row": "lane % 16", "col": "lane / 16 * 8"}
    page = visit(link(tile("half", 16, 64, padding=8, accesses=[load])))
    status = page.locator("[data-part=status]")
    counts(page, 4)
    expect(status).to_contain_text("on NVIDIA")
    put(page, gpu="gfx942")
    counts(page, 16)
    expect(status).to_contain_text("on AMD gfx942")
    expect(page.locator("[data-wavefronts]")).to_have_attribute("data-conflicts", "8")
    expect(unfold(page, "stepper").locator("[data-state=served]")).to_have_count(7)
    expect(page.locator(".sw-lanes li")).to_have_count(64)
    editor = unfold(page, "accesses")
    put(editor, op="LDS.128")
    expect(editor.locator("[data-code=foreign-op]")).to_be_visible()
    put(editor, op="ds_read_b128")
    page.click("[name=solve]")
    counts(page, 8)
    put(editor, op="ds_read_b32")
    put(page, gpu="gfx950")
    expect(editor.locator("[data-code=assumed-rule]")).to_contain_text("disputed")

    page = visit(link(tile("fp4", 32, 256, accesses=[{"op": "ld.shared.v4.f32", "pattern": "column"}])))
    counts(page, 32)
    expect(unfold(page, "accesses").locator("[name=op]")).to_have_value("ld.shared.v4.f32")
    put(page, bits=3)
    counts(page, 4)


def test_a_toy_gpu(visit):
    page = visit(link(tile("float", 8, 8)))
    expect(page.locator("[name=toy-banks]")).to_be_hidden()
    put(page, gpu="toy")
    counts(page, 1, 8)
    put(page, **{"toy-banks": 12})
    expect(page.locator("[data-code=not-power]")).to_be_visible()
    put(page, **{"toy-banks": 16})
    counts(page, 1, 4)
    expect(page).to_have_url(re.compile("banks%22%3A16"))
    page.reload()
    counts(page, 1, 4)


def test_the_solver_and_the_exports_load_only_when_used(visit):
    page = visit("playground/")
    counts(page, 1, 32)
    loaded = "performance.getEntriesByType('resource').map(each => each.name.split('/').pop())"
    assert {"analysis.js", "solve.js", "export.js", "picture.js"} & set(page.evaluate(loaded)) == {"analysis.js"}
    expect(unfold(page, "code").locator("pre")).to_contain_text("swizzled_offset")
    assert "export.js" in page.evaluate(loaded)
