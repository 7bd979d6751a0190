"""What a folder of examples may hold, and the names that its files go by."""

import json

import pytest

from tests.helpers import cli, write
from tests.plugin.forked_build import build
from tests.plugin.sites import GOOD, KERNEL, own_site, page

OUTSIDE = {"private/b.yaml": GOOD, "private/a.md": "Mine", "private/k.h": "#define N 32\n"}
REFUSAL = ":1: file: this is a symbolic link to outside the folder"


@pytest.mark.parametrize(
    ("link", "target"),
    [("b.yaml", "b.yaml"), ("a.md", "a.md"), ("a.zh.md", "a.md"), ("k.h", "k.h"), ("include", "")],
)
def test_the_build_and_check_refuse_a_link_out_of_the_folder(tmp_path, link, target):
    write(own_site(tmp_path, **KERNEL), OUTSIDE)
    (tmp_path / "docs/examples" / link).symlink_to(tmp_path / "private" / target)
    failed = build(tmp_path, check=False)
    assert failed.returncode == 1
    assert f"docs/examples/{link}{REFUSAL}" in failed.stdout + failed.stderr
    for folder in ("docs/examples", "docs"):
        assert f"docs/examples/{link}{REFUSAL}" in cli("check", tmp_path / folder, status=1)


def test_a_page_in_a_languages_folder_is_held_to_the_same_rule(tmp_path):
    write(own_site(tmp_path, i18n="folder"), OUTSIDE)
    (tmp_path / "docs/zh/examples").mkdir()
    (tmp_path / "docs/zh/examples/a.md").symlink_to(tmp_path / "private/a.md")
    failed = build(tmp_path, check=False)
    assert failed.returncode == 1
    assert f"docs/zh/examples/a.md{REFUSAL}" in failed.stdout + failed.stderr


def test_the_folder_may_be_a_link_and_hold_links_within_itself(tmp_path):
    own_site(tmp_path, **{"a.md": "Mine"})
    (tmp_path / "docs/examples").rename(tmp_path / "tiles")
    (tmp_path / "docs/examples").symlink_to(tmp_path / "tiles")
    (tmp_path / "tiles/b.yaml").symlink_to("a.yaml")
    build(tmp_path)
    assert page(tmp_path, "examples/b").select(".sw-verdict")
    assert cli("check", tmp_path / "docs/examples").startswith("2 files checked")


def test_groups_that_differ_by_letter_case_are_one(tmp_path):
    files = {"a.yaml": GOOD + "group: GEMM tiles", "b.yaml": GOOD + "group: gemm Tiles"}
    build(
        write(own_site(tmp_path, **files), {"docs/index.md": '# Home\n\n[[sw page:gallery "group=gemm tiles"]]'})
    )
    assert [heading.text for heading in page(tmp_path, "examples").select(".sw-block h2")] == ["GEMM tiles"]
    assert len(page(tmp_path, "").select(".sw-gallery li")) == 2


@pytest.mark.parametrize("i18n", [None, "folder"])
def test_a_page_whose_example_is_gone_is_not_published(tmp_path, i18n):
    said = build(
        own_site(tmp_path, i18n=i18n, **{"gone.en.md": "[[sw . plain]]", "my.notes.md": "# Notes"})
    ).stderr
    assert "docs/examples/gone.en.md:1: file: this page is left out, since there is no example gone" in said
    assert list((tmp_path / "site").rglob("gone*")) == []
    assert page(tmp_path, "examples/my.notes").h1.text == "Notes"


def test_with_suffixes_such_a_name_is_an_ordinary_page(tmp_path):
    build(own_site(tmp_path, i18n="suffix", **{"notes.en.md": "# Notes", "notes.zh.md": "# 笔记"}))
    assert page(tmp_path, "zh/examples/notes").h1.text == "笔记"


@pytest.mark.parametrize("i18n", [None, "folder", "suffix"])
def test_mkdocs_warnings_name_files_that_exist(tmp_path, i18n):
    files = {"a.en.md": "[Dead](gone.md) and [no anchor](b.md#nowhere)", "b.yaml": GOOD}
    said = build(own_site(tmp_path, i18n=i18n, extra="validation: {anchors: warn}", **files), check=False).stderr
    assert "Doc file 'examples/a.en.md' contains a link 'gone.md'" in said
    if i18n != "suffix":
        assert "the doc 'examples/b.yaml' does not contain an anchor" in said


def test_a_card_and_a_preset_have_the_title_of_the_examples_own_page(tmp_path):
    files = {
        "a.yaml": GOOD + "title: Overruled",
        "a.en.md": "<!-- mine -->\n# Why `a<b>` takes *[[sw . wavefronts]]* {#top}\n\nText",
        "a.zh.md": "我的课\n===\n",
        "b.yaml": GOOD + "title: Only in Chinese",
        "b.en.md": "---\ntitle: 2 * 3 <i> & 4 * 5\n---\nText",
    }
    build(own_site(tmp_path, i18n="folder", playground=True, **files))
    expected = {"en": ["Why a<b> takes 32", "2 * 3 <i> & 4 * 5"], "zh": ["我的课", "Only in Chinese"]}
    for language, gallery in (("en", "examples"), ("zh", "zh/examples")):
        assert [title.text for title in page(tmp_path, gallery).select(".sw-gallery strong")] == expected[language]
        presets = json.loads((tmp_path / f"site/assets/swizzle/presets.{language}.json").read_text("utf-8"))
        assert [preset["title"] for preset in presets["groups"][0]["presets"]] == expected[language]
