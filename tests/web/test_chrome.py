import re

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

HAN = re.compile("[一-鿿]")


@pytest.mark.parametrize(("javascript", "width"), [(True, 1280), (False, 390)])
def test_the_404_page_serves_both_languages_at_any_depth(visit, base, site, javascript, width):
    page = visit("404.html", width, java_script_enabled=javascript)
    page.route("**/no/such/page/", lambda route: route.fulfill(path=site / "404.html"))
    for link, home in (("English home page", ""), ("中文首页", "zh/")):
        page.goto(base + "zh/no/such/page/")
        expect(page).to_have_title(re.compile("Page not found.*页面不存在"))
        expect(page.locator("html")).to_have_attribute("lang", "en")
        expect(page.locator("header")).to_have_css("position", "sticky")  # the styles have loaded
        expect(page.locator(".md-tabs, .md-nav, .md-search")).to_have_count(0)
        page.get_by_role("link", name=link).click()
        expect(page).to_have_url(base + home)


def test_the_404_page_marks_its_chinese(site):
    body = BeautifulSoup((site / "404.html").read_text("utf-8"), "html.parser").body
    chinese = [text for text in body.strings if HAN.search(text)]
    assert {text.find_parent(lang=True)["lang"] for text in chinese} == {"zh"}


@pytest.mark.parametrize("language", ["", "zh/"])
@pytest.mark.parametrize("path", ["tutorial/banks/", "examples/gemm-64x64/"])
def test_the_chrome_is_in_the_pages_language(visit, language, path):
    page = visit(language + path)
    labels = [page.locator(".md-copyright").text_content()]
    for selector, name in ((".headerlink", "title"), (".md-logo img", "alt"), (".md-search", "aria-label")):
        expect(page.locator(selector).first).to_have_attribute(name, re.compile("."))
        labels += [each.get_attribute(name) for each in page.locator(selector).all()]
    assert [label for label in labels if bool(HAN.search(label)) != bool(language)] == []


@pytest.mark.heavy
def test_only_short_inline_code_is_kept_whole(site):
    seen = set()
    for folder in ("kernels", "manual", "zh/kernels", "examples/gemm-64x64"):
        for path in (site / folder).rglob("index.html"):
            for code in BeautifulSoup(path.read_text("utf-8"), "html.parser").select(
                "article code:not(.sw-line *)"
            ):
                block, short = bool(code.find_parent("pre")), len(code.text) <= 34
                if code.text.isascii():
                    assert ("whole" in code.get("class", ())) == (short and not block), (path, code)
                    seen.add((block, short))
    assert seen >= {(False, True), (False, False), (True, False)}
