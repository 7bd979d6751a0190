"""The playground's lines of help lead to real sections, and to none on a site that lacks them."""

from urllib.parse import urljoin, urlsplit

import pytest
from bs4 import BeautifulSoup

from swizzle_docs.plugin.help_lines import SECTIONS
from tests.helpers import build, write
from tests.plugin.sites import own_site, page

PAGES = ("playground", "playground/kernel")


def parsed(path):
    return BeautifulSoup((path / "index.html").read_text("utf-8"), "html.parser")


@pytest.mark.parametrize("language", ["", "zh/"])
def test_each_line_links_to_a_heading_in_its_own_language(site, language):
    targets = {
        urlsplit(urljoin(f"/{language}{path}/", line.a["href"]))
        for path in PAGES
        for line in parsed(site / language / path).find_all(class_="sw-help")
    }
    expected = {f"/{language}{section.replace('.md', '/')}" for section in SECTIONS.values()}
    assert {target.geturl() for target in targets} == expected
    for target in targets:
        assert parsed(site / target.path.lstrip("/")).find(["h1", "h2", "h3"], id=target.fragment), target


def test_another_site_has_the_help_without_the_links(tmp_path):
    own_site(tmp_path, playground=True)
    build(write(tmp_path, {"docs/tutorial/xor.md": "# My own page at the same address\n"}))
    lines = [line for path in PAGES for line in page(tmp_path, path).find_all(class_="sw-help")]
    assert len(lines) >= len(SECTIONS)
    assert [line for line in lines if line.a or not line.contents] == []
