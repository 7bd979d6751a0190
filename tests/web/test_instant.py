"""A site with Material's navigation.instant, which swaps a page's content and runs no script again."""

import threading
from functools import partial
from http.server import ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.conftest import StaticHost
from tests.helpers import write
from tests.plugin.forked_build import build
from tests.plugin.sites import own_site

pytestmark = pytest.mark.heavy
PAGES = {
    "docs/index.md": "# Home\n\n[To the exercise](one.md)",
    "docs/one.md": "# One\n\n[[sw a ask:wavefronts]]\n\n[To the slider](two.md)",
    "docs/two.md": "# Two\n\n[[sw a try:padding padding=2]]",
}


@pytest.fixture
def home(browser, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(StaticHost, directory=tmp_path / "site")) as server:
        url = f"http://127.0.0.1:{server.server_port}/"
        theme = "{name: material, font: false, features: [navigation.instant]}"
        build(write(own_site(tmp_path, theme, extra=f"site_url: {url}", playground=True), PAGES))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = browser.new_page()
        with page.expect_response("**/sitemap.xml") as sitemap:  # until it has come, links are followed as usual
            page.goto(url)
        sitemap.value.finished()
        page.evaluate("window.isFirstLoad = true")
        yield page
        page.close()
        server.shutdown()


def test_figures_and_the_playground_work_on_pages_that_are_swapped_in(home):
    home.get_by_role("link", name="To the exercise").click()
    home.locator("input[name=answer]").fill("32")
    home.get_by_role("button", name="Check").click()
    expect(home.locator(".sw-status")).to_have_text("Right.")

    home.get_by_role("link", name="To the slider").click()
    home.locator("input[name=padding]").fill("4")
    expect(home.locator(".sw-status")).to_contain_text("4-way")
    assert home.evaluate("window.isFirstLoad")

    home.locator("figcaption a").click()
    expect(home.locator("[data-sw-playground]")).to_have_attribute("data-state", "fresh")
    expect(home.locator("[data-wavefronts][data-ideal]").last).to_have_attribute("data-wavefronts", "4")

    home.go_back()
    home.locator(".sw-ready input[name=padding]").fill("8")
    expect(home.locator(".sw-status")).to_contain_text("8-way")
