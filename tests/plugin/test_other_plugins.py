"""Another plugin may convert Markdown with the site's extensions, at any moment."""

import pytest

from tests.helpers import write
from tests.plugin.forked_build import build
from tests.plugin.sites import own_site, page

# It converts a text in the middle of each page, as mkdocstrings does, and another after it.
HOOK = """
from markdown import Extension, Markdown
from markdown.treeprocessors import Treeprocessor
from mkdocs.plugins import event_priority

def convert(config, text):
    extensions = [extension for extension in config.markdown_extensions if not isinstance(extension, Nested)]
    return Markdown(extensions=extensions).convert(text)

class Nested(Extension, Treeprocessor):
    def extendMarkdown(self, md):
        md.treeprocessors.register(self, "nested", 30)  # between the blocks and what is inside them

    def run(self, root):
        convert(self.site, "Text")

def on_config(config):
    nested = Nested()
    nested.site = config
    config.markdown_extensions.append(nested)

@event_priority(50)
def on_page_content(html, config, **_):
    return html + convert(config, "# Appendix")
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    text = "[[sw . section:all]]\n\n[[sw . code:exports]]\n\n[The code](#code)"
    own_site(folder, extra="hooks: [hook.py]\nvalidation: {anchors: warn}", **{"a.md": text})
    build(write(folder, {"hook.py": HOOK, "docs/index.md": "[Its table](examples/a.md#wavefronts)"}))
    return page(folder, "examples/a")


def test_ids_stay_unique_and_links_to_them_stay_good(built):
    ids = [element["id"] for element in built.select("[role=main] [id]")]
    assert len(ids) == len(set(ids)) > 10


def test_only_the_pages_own_title_is_its_top(built):
    assert [title["id"] for title in built.select("[role=main] h1")] == ["top", "appendix"]
