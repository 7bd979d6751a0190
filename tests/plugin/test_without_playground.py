"""The option `playground: false`, and a package that was installed without the playground's runtime."""

import threading
from functools import partial
from http.server import ThreadingHTTPServer

import pytest
from mkdocs.commands.build import build as build_in_process
from mkdocs.config import load_config
from mkdocs.exceptions import Abort
from playwright.sync_api import expect

from swizzle_docs.plugin import cache, runtime
from tests.conftest import StaticHost
from tests.helpers import write
from tests.plugin.forked_build import build
from tests.plugin.sites import GOOD, KERNEL, own_site, page

# Between them, these and the examples' pages have every kind of link to the playground.
DIRECTIVES = [
    "a try:padding",
    "a try:wires",
    "a try:stride",
    "b try:xor",
    "b try:swizzle",
    "a figure:lines",
    "a ask:wavefronts",
    "k code:cured",
    "kernel:examples/k.cu block=32",
]
EXAMPLES = {"b.yaml": GOOD + "swizzle: auto", **KERNEL}


def write_site(folder, *, playground):
    own_site(folder, "material", extra="nav: [index.md]", playground=playground, search=True, **EXAMPLES)
    return write(folder, {"docs/index.md": "\n\n".join(f"[[sw {directive}]]" for directive in DIRECTIVES)})


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Built with the playground into `before`, and then from the same cache without it into `site`."""
    folder = tmp_path_factory.mktemp("without-playground")
    build(write_site(folder, playground=True), "-d", "before")
    build(write_site(folder, playground=False))
    return folder


def pages_that_mention_the_playground(site):
    paths = [*site.rglob("*.html"), site / "search/search_index.json"]
    return {path.relative_to(site).as_posix() for path in paths if "playground" in path.read_text("utf-8").lower()}


def test_no_page_mentions_the_playground_though_the_cache_was_made_with_it(project):
    before = pages_that_mention_the_playground(project / "before")
    assert {"index.html", "examples/a/index.html", "examples/k/index.html", "playground/index.html"} <= before
    assert pages_that_mention_the_playground(project / "site") == set()


def test_its_page_and_its_files_are_left_out(project):
    for path in (
        "playground",
        *(f"assets/swizzle/{name}" for name in ("runtime", "playground", "kernel", "python")),
    ):
        assert (project / "before" / path).is_dir()
        assert not (project / "site" / path).exists()


def test_the_fixes_are_still_listed(project):
    solver = page(project, "examples/a").select_one("#solver")
    assert solver.select("tbody tr")
    assert solver.select("a") == []


def test_live_figures_and_exercises_still_work(project, browser):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(StaticHost, directory=project / "site")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        tab = browser.new_page()
        try:
            troubles = []
            tab.on("pageerror", lambda error: troubles.append(error.stack))
            tab.on("response", lambda response: response.ok or troubles.append(response.url))
            tab.goto(f"http://127.0.0.1:{server.server_port}/")

            padding = tab.locator("[data-sw=padding]")
            padding.scroll_into_view_if_needed()
            status = padding.locator(".sw-status")
            first_status = status.inner_text()
            padding.locator("[name=padding]").fill("1")
            expect(status).not_to_have_text(first_status)

            wires = tab.locator("[data-sw=wires]")
            wires.scroll_into_view_if_needed()
            wires.locator("input[name='5'][value='1']").check()
            expect(wires.locator("[data-bit='0']")).to_contain_text("y0")

            exercise = tab.locator(".sw-exercise")
            exercise.scroll_into_view_if_needed()
            exercise.locator("[name=answer]").fill("32")
            exercise.locator("[name=check]").click()
            expect(exercise.locator(".sw-status")).to_have_attribute("data-mood", "good")
            assert troubles == []
        finally:
            tab.close()
            server.shutdown()


def test_placing_the_playground_names_the_option(tmp_path):
    failed = build(write(own_site(tmp_path), {"docs/index.md": "# Home\n\n[[sw page:playground]]"}), check=False)
    assert failed.returncode == 1
    assert "docs/index.md:3: page:playground: this site has no playground" in failed.stderr
    assert "playground: false" in failed.stderr


def test_a_missing_runtime_stops_only_a_build_that_has_a_playground(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(runtime, "RUNTIME", tmp_path / "no-runtime")
    config_file = str(tmp_path / "mkdocs.yml")

    own_site(tmp_path, playground=True)
    with pytest.raises(Abort):
        build_in_process(load_config(config_file))
    assert "The playground's Python runtime is missing" in caplog.text
    assert "set `playground: false`" in caplog.text

    own_site(tmp_path, playground=False)
    build_in_process(load_config(config_file))
    assert "It takes 32." in page(tmp_path, "").text


def test_a_missing_runtime_under_serve_costs_no_other_asset(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(runtime, "RUNTIME", tmp_path / "no-runtime")
    config = load_config(str(own_site(tmp_path, playground=True) / "mkdocs.yml"))
    config.plugins.on_startup(command="serve", dirty=False)
    try:
        build_in_process(config)
    finally:
        config.plugins.on_startup(command="build", dirty=False)  # MkDocs keeps the plugin for the next build

    assert "The playground's Python runtime is missing" in caplog.text
    assets = tmp_path / "site/assets/swizzle"
    assert {"figures.en.json", "playground.en.json", "presets.en.json"} <= {path.name for path in assets.iterdir()}
    assert list(assets.rglob("*tile.en.svg"))


def test_the_cache_does_not_depend_on_the_runtime():
    sources = list(cache.source_files())
    assert runtime.PACKAGE / "plugin/templates/parts.html" in sources
    assert [path for path in sources if path.is_relative_to(runtime.RUNTIME)] == []
