import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

KINDS = [
    "",
    "tutorial/parameters/",
    "kernels/amd/",
    "kernels/model/",
    "examples/",
    "examples/gemm-64x64/",
    "playground/",
    "manual/format/",
]


@pytest.mark.parametrize(("scheme", "language", "width"), [("light", "", 1280), ("dark", "zh/", 390)])
def test_axe_finds_nothing_serious(visit, base, scheme, language, width):
    page = visit("404.html", width, color_scheme=scheme)
    found = []
    for path in ["404.html", *(language + kind for kind in KINDS)]:
        page.goto(base + path, wait_until="networkidle")
        page.evaluate("document.querySelectorAll('article details').forEach(fold => fold.open = true)")
        for rule in Axe().run(page).response["violations"]:
            if rule["impact"] in ("serious", "critical"):
                found += [
                    (path, rule["id"], node["html"][:120], node["failureSummary"]) for node in rule["nodes"][:3]
                ]
    assert found == []


def test_every_page_fits_a_phone_with_readable_figures(visit, base, site):
    smallest = """Math.min(99, ...[...document.querySelectorAll('svg.sw-svg text')].map(text =>
        parseFloat(getComputedStyle(text).fontSize) * text.ownerSVGElement.getScreenCTM().a))"""
    page = visit("", 390)
    for path in sorted(site.rglob("index.html")):
        if "/zh/examples/" not in path.as_posix():
            page.goto(base + path.relative_to(site).as_posix())
            assert page.evaluate("document.documentElement.scrollWidth") <= 390, path
            assert page.evaluate(smallest) >= 10.95, path


@pytest.mark.parametrize(("width", "path"), [(1280, ""), (390, ""), (390, "zh/")])
def test_the_conflict_and_its_cure_are_on_the_first_screen(visit, width, path):
    page = visit(path, width)
    expect(page.locator(".sw-live svg")).to_have_count(2)
    for drawing in page.locator(".sw-live svg").all():
        expect(drawing).to_be_in_viewport(ratio=1)


def test_the_language_switch_keeps_page_and_section(visit, base):
    page = visit("examples/int-32x8/#cost")
    page.hover(".md-select")
    page.click("a[hreflang=zh]")
    expect(page).to_have_url(base + "zh/examples/int-32x8/#cost")
    expect(page.locator("link[rel=alternate]")).to_have_count(2)


@pytest.mark.parametrize(
    ("path", "name", "value", "wavefronts"),
    [
        ("tutorial/conflicts/", "stride", 24, 8),
        ("tutorial/conflicts/", "stride", 33, 1),
        ("tutorial/padding/", "padding", 4, 4),
        ("tutorial/parameters/", "bits", 3, 4),
        ("tutorial/parameters/", "base", 3, 2),
        ("tutorial/parameters/", "shift", 7, 4),
    ],
)
def test_embeds(visit, path, name, value, wavefronts):
    page = visit(path)
    figure = page.locator(f"[data-sw-try={name}]")
    figure.locator("input").fill(str(value))
    expect(figure.locator(".sw-heading").last).to_contain_text(f": {wavefronts} wavefront")
    figure.locator("figcaption a").click()
    expect(page.locator("[data-wavefronts]").last).to_have_attribute("data-wavefronts", str(wavefronts))


def test_an_embed_explains_an_invalid_value_and_keeps_its_picture(visit):
    figure = visit("zh/tutorial/parameters/").locator("[data-sw-try=shift]")
    figure.locator("input").fill("2")
    expect(figure.locator(".sw-error")).to_contain_text("重叠")
    expect(figure.locator("svg")).to_have_count(2)


def test_the_home_page_switch(visit):
    page = visit("")
    page.get_by_role("switch").uncheck()
    expect(page.locator(".sw-heading")).to_have_text(["Plain: 32 wavefronts"] * 2)


def test_without_javascript_the_static_figure_stands(visit):
    page = visit("", java_script_enabled=False)
    expect(page.locator(".sw-heading")).to_have_text(["Plain: 32 wavefronts", "Swizzled: 1 wavefront"])
    expect(page.locator("figure input")).to_have_count(0)


def test_tabs_and_print(visit):
    page = visit("examples/gemm-64x64/", color_scheme="dark")
    page.click(".sw-tabs > label:text('cute')")
    expect(page.locator(".sw-tab:visible")).to_have_text(re.compile("Swizzle<3, 3, 3>"))
    page.emulate_media(media="print")
    expect(page.locator(".sw-tab:visible")).to_have_count(5)
    expect(page.locator(".sw-heading.sw-bad").first).to_have_css("color", "rgb(191, 53, 22)")
