"""The plugin in other people's sites."""

import json
import os
import re
import socket
import subprocess
import sys
import sysconfig
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from bs4 import BeautifulSoup

from tests.helpers import build, copy_project, run, tool, write

GOOD = "dtype: float\nshape: 32x32\n"
I18N = "{i18n: {docs_structure: %s, languages: [{locale: en, name: en, default: true}, {locale: zh, name: zh}]}}"
HOME = "# Home\n\nIt takes [[sw a wavefronts]].\n"


def own_site(folder, theme="mkdocs", i18n=None, extra="", **files):
    homes = {None: ["index.md"], "folder": ["en/index.md", "zh/index.md"], "suffix": ["index.md", "index.zh.md"]}[
        i18n
    ]
    config = f"site_name: Mine\ntheme: {theme}\nplugins: [search, swizzle, {I18N % i18n if i18n else ''}]\n{extra}"
    examples = {f"docs/examples/{name}": text for name, text in ({"a.yaml": GOOD} | files).items()}
    return write(folder, {"mkdocs.yml": config, **{f"docs/{name}": HOME for name in homes}, **examples})


def page(folder, name):
    return BeautifulSoup((folder / "site" / name / "index.html").read_text("utf-8"), "html.parser")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout(tmp_path, source):
    project, target = copy_project(tmp_path / "project"), tmp_path / "env"
    pip = [sys.executable, "-m", "pip", "--quiet"]
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    if source == "wheel":
        run(*pip, "wheel", *offline, "-w", tmp_path, project)
        (package,) = tmp_path.glob("*.whl")
    else:
        for command in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "all"],
        ):
            run(tool("git"), *command, cwd=project)
        package = f"git+{project.as_uri()}"
    run(sys.executable, "-m", "venv", "--without-pip", target)
    (packages,) = target.glob("lib/*/site-packages")
    run(*pip, "install", *offline, "--target", packages, package)
    # The dependencies are borrowed. A folder named in a .pth file has its own .pth files ignored.
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python = target / "bin/python"
    assert run(python, "-c", "import swizzle_docs; print(swizzle_docs.__file__)", cwd=target).stdout.startswith(
        str(target)
    )

    for theme in ("mkdocs", "material"):
        for i18n in (None, "folder"):
            folder = own_site(tmp_path / "mine" / str(i18n), theme, i18n)
            build(folder, python=python)
            assert "It takes 32." in page(folder, "").text
            assert "is 32-way" in page(folder, "examples/a").select_one(".sw-verdict").text
            assert not i18n or "32 路冲突" in page(folder, "zh/examples/a").select_one(".sw-verdict").text
            playground = page(folder, f"{'zh/' * bool(i18n)}playground")
            assets = [
                each.get("href") or each["src"]
                for each in playground.select("link[href*=swizzle], script[src*=swizzle]")
            ]
            assert len(assets) == 7
            assert all((folder / "site" / re.sub(r"^(\.\./)+", "", asset)).exists() for asset in assets)
            assert (folder / "site/assets/swizzle/engine/solver.js").exists()


def test_suffix_structure_a_nav_and_odd_file_names(tmp_path):
    names = {"我的 tile.YML": GOOD + "title: {zh: 只有中文}", "50% #1.yaml": GOOD}
    build(own_site(tmp_path, "material", "suffix", "nav: [index.md]", **names))
    for language in ("", "zh/"):
        assert page(tmp_path, f"{language}examples/我的 tile").h1.text == "只有中文"
        assert (
            len(
                page(tmp_path, f"{language}examples").select(
                    ".sw-gallery a[href*='50%25%20%231'] img[src*='50%25%20%231']"
                )
            )
            == 1
        )
        assert "只有中文" in page(tmp_path, language).select_one(".md-nav--primary").text


@pytest.mark.parametrize(("i18n", "nav"), [(None, ""), ("folder", ""), ("folder", "nav: [index.md]")])
def test_group_and_order_place_an_example(tmp_path, i18n, nav):
    places = {
        "b": "group: Late\norder: 7",
        "c": "group: 早",
        "d": "group: {en: Early, zh: 早}\norder: 9",
        "e": "group: Early\norder: -1",
    }
    files = {f"{name}.yaml": f"{GOOD}title: {name}\n{keys}" for name, keys in places.items()}
    build(own_site(tmp_path, "material", i18n, nav, **files | {"a.yaml": GOOD + "title: a\norder: 0"}))
    for language, headings in [("", ("Early", "More examples")), *[("zh/", ("早", "其他示例"))] * bool(i18n)]:
        gallery, expected = page(tmp_path, f"{language}examples"), "{} e d c Late b {} a".format(*headings)
        assert " ".join(each.text for each in gallery.select("article :is(h2, strong)")) == expected
        links = gallery.select(".md-nav--primary .md-nav__item > .md-nav__link")
        assert expected in " ".join(link.text.strip() for link in links)


def test_a_link_to_any_released_section_of_an_example_passes_a_strict_build(tmp_path):
    own_site(tmp_path, extra="validation: {anchors: warn}", **{"a.yaml": "dtype: int\nshape: 32"})
    names = "top numbers access tile parameters wavefronts cost solver code notes source"
    build(write(tmp_path, {"docs/index.md": "".join(f"[a](examples/a.md#{name})\n" for name in names.split())}))
    assert [each["id"] for each in page(tmp_path, "examples/a").select("h2[id]")] == [
        "access",
        "picture",
        "code",
        "reference",
    ]


@pytest.mark.parametrize("theme", ["mkdocs", "material"])
def test_text_stays_text(tmp_path, theme):
    nasty = '"><img src=x onerror=alert(1)> *a* [[sw no]] {{ 7*7 }} </script> &amp; {: #x }'
    description = "<script>alert(1)</script> [a](javascript:alert(1)) [b](JAVA&#115;cript:x)"
    description += " ![c](https://example.org/c.png) **bold** [[sw no]]"
    example = {
        "dtype": "int",
        "shape": 8,
        "title": nasty,
        "group": nasty,
        "description": description,
        "accesses": [{"pattern": "row", "name": nasty}],
    }
    extensions = "markdown_extensions: [attr_list, md_in_html]"
    build(own_site(tmp_path, theme, extra=extensions, **{"b.yaml": json.dumps(example)}))
    for path in [*(tmp_path / "site").rglob("*.html"), *(tmp_path / "site").rglob("tile.*.svg")]:
        soup = BeautifulSoup(path.read_text("utf-8"), "html.parser")
        assert not soup.select("[onerror], #x, a[href^=javascript i], img[src*='example.org']"), path
        assert not any("alert" in script.text for script in soup.select("script")), path
    own = page(tmp_path, "examples/b")
    assert own.h1.text == nasty
    assert nasty in own.title.text
    assert nasty in [link.text.strip() for link in own.select("a")]
    assert own.select_one(".sw-block strong").text == "bold"
    # Material puts the index's text into the page as HTML, and the stock theme escapes it.
    assert theme == "mkdocs" or "<img" not in (tmp_path / "site/search/search_index.json").read_text("utf-8")


def test_errors_stop_the_build_with_file_line_key_and_mend(tmp_path):
    own_site(tmp_path, **{"b.yaml": GOOD + "paddng: 1\n", "c.yaml": ""})
    failed = build(tmp_path, check=False)
    assert failed.returncode
    assert "docs/examples/b.yaml:3: paddng: unknown key. Did you mean padding?" in failed.stderr
    assert "docs/examples/c.yaml:1: " in failed.stderr
    write(
        tmp_path,
        {
            "docs/examples/b.yaml": GOOD,
            "docs/examples/c.yaml": GOOD,
            "docs/index.md": "---\na: b\n---\n\n[[sw a idael]]",
        },
    )
    failed = build(tmp_path, check=False)
    assert failed.returncode
    assert "docs/index.md:5: sw: there is nothing named idael to show. Did you mean ideal?" in failed.stderr
    assert "Traceback" not in failed.stderr


def test_the_cache_redraws_only_what_changed_or_is_damaged(tmp_path):
    def drawn():
        return re.findall(r"drew \d+ of 2 examples: (.*)", build(tmp_path).stderr)

    own_site(tmp_path, **{"b.yaml": GOOD})
    assert (drawn(), drawn()) == (["a, b"], [])
    write(tmp_path, {"docs/examples/b.yaml": GOOD + "padding: 2"})
    assert drawn() == ["b"]
    assert "2-way conflict" in page(tmp_path, "examples/b").text
    for path in (tmp_path / ".cache/plugin/swizzle").iterdir():
        path.write_bytes(path.read_bytes().replace(b"32", b"23"))
    assert drawn() == ["a, b"]
    assert "It takes 32." in page(tmp_path, "").text


def test_serve_follows_edits_shows_errors_and_recovers(tmp_path):
    own_site(tmp_path, "material", "folder", "nav: [index.md]")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"

    def wait_for(path, text):
        body, deadline = "", time.monotonic() + 120
        while text not in body and time.monotonic() < deadline and server.poll() is None:
            time.sleep(0.2)
            with (
                suppress(OSError),
                build_opener(ProxyHandler({})).open(f"http://{address}/{path}", timeout=60) as response,
            ):
                body = BeautifulSoup(response.read(), "html.parser").text
        assert text in body, (tmp_path / "log").read_text()

    with (tmp_path / "log").open("w") as log:
        command = [sys.executable, "-m", "mkdocs", "serve", "-a", address]
        server = subprocess.Popen(command, cwd=tmp_path, stderr=log, env=os.environ | {"TMPDIR": str(tmp_path)})
    try:
        wait_for("examples/a/", "is 32-way")
        write(tmp_path, {"docs/examples/a.yaml": GOOD + "paddng: 2"})
        wait_for("zh/examples/a/", "a.yaml:3: paddng: unknown key")
        write(tmp_path, {"docs/examples/a.yaml": GOOD + "padding: 2"})
        wait_for("", "It takes 2.")
        run(Path(sys.executable).with_name("swizzle-docs"), "new", "fresh", cwd=tmp_path)
        wait_for("zh/examples/fresh/", "所有访问都没有冲突")
    finally:
        server.kill()
        server.wait()
