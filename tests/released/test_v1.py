"""What the first release (c2e861f, format version 1) offers. `v1/` was recorded from that commit: never edit it.

Only public names are used here. A later release may add JSON keys and notes, and may correct a wrong result.
Pages keep their addresses, but not the ids of their sections: the `anchors` of pages.jsonl are not read.
"""

import hashlib
import json
import shutil
import sys
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import swizzle_docs
from swizzle_docs import ExampleError, Result, analyze
from tests.helpers import build, run, write

V1 = Path(__file__).with_name("v1")
WIDE = V1 / "examples/int-32x128.yaml"
# The release counted warps with no active lane as instructions. By hand, 128 threads and half as many at each step
# fill 4 + 2 + 1 x 6 warps, and 256 fill 8 more.
CORRECTED = {"reduction.yaml": [12, 12, 12], "scan.yaml": [20, 20]}
WITHOUT_BENCHMARK = {"toy-8x8.yaml"}  # its GPU is now a made-up one, which no program can measure


def is_tritons(example, result):
    """The release also exported sizes and phases that are no powers of two, which Triton refuses or gets wrong."""
    if isinstance(example, str) or "vec" not in str(example.get("swizzle")):
        return True
    return not any(int(n) & int(n) - 1 for n in (*result.offsets.shape, *example["swizzle"].values()))


def recorded(name):
    return [json.loads(line) for line in (V1 / f"{name}.jsonl").read_text("utf-8").splitlines()]


def shaped_like(old, new):
    """The new JSON without the keys that were added."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: shaped_like(old[key], new[key]) for key in old}
    return [shaped_like(*pair) for pair in zip(old, new, strict=True)] if isinstance(old, list) else new


def cli(*arguments, **options):
    return run(Path(sys.executable).with_name("swizzle-docs"), *arguments, **options)


@pytest.mark.parametrize("record", recorded("results"), ids=lambda record: str(record["example"])[:40])
def test_an_example_gives_its_offsets_json_and_exports(record):
    example, old = record["example"], dict(record["json"])
    result = analyze(V1 / "examples" / example if isinstance(example, str) else example)
    assert hashlib.sha256(json.dumps(result.offsets.tolist()).encode()).hexdigest()[:16] == record["offsets"]
    new = result.to_dict()
    for row, count in zip(old["accesses"], CORRECTED.get(str(example), ()), strict=False):
        row["instructions"] = count
    assert set(old.pop("notes")) <= {note["code"] for note in new["notes"] if note["message"]}
    assert shaped_like(old, new) == old
    assert all(
        result.export(target) for target in record["exports"] if target != "triton" or is_tritons(example, result)
    )


def test_types_keep_their_sizes():
    for name, size in json.loads((V1 / "types.json").read_text()).items():
        # Two lanes meet in a bank when they are 128 bytes apart, and not when they are 64.
        accesses = [{"offset": f"lane * {apart // size}", "when": "lane < 2"} for apart in (128, 64)]
        assert analyze({"dtype": name, "shape": 256, "accesses": accesses}).wavefronts == [2, 1], name


def test_the_api():
    assert {"analyze", "Result", "ExampleError"} <= set(swizzle_docs.__all__)
    for result in (analyze(WIDE), analyze(example=str(WIDE))):
        assert isinstance(result, Result)
        assert (result.wavefronts, result.conflict_free, result.offsets[1, 0]) == ([1, 1], True, 129)
    names = {}
    exec(result.export(target="python"), names)
    assert (names["STORAGE"], names["swizzled_offset"](row=1, col=0)) == (4096, 129)
    with pytest.raises(ExampleError) as caught:
        analyze({"dtype": "flaot", "shape": 8})
    (fault,) = caught.value.faults
    assert (fault.file, fault.line, fault.key, fault.code) == ("<example>", 1, "dtype", "unknown-type")
    assert str(caught.value) == f"<example>:1: dtype: {fault.message}"


def test_commands_and_flags(tmp_path):
    assert json.loads(cli("analyze", WIDE, "--json").stdout) == analyze(WIDE).to_dict()
    assert "column load 32 1 1 128 128 conflict-free" in " ".join(cli("analyze", WIDE).stdout.split())
    assert cli("map", WIDE).stdout.splitlines()[1].startswith("129,128,131,")
    for target, name in {
        "python": "def swizzled_offset",
        "CUDA": "int swizzled_offset",
        "cute": "SmemLayout",
    }.items():
        assert name in cli("export", WIDE, "--to", target).stdout
    assert cli("new", "mine", "--dir", "tiles", cwd=tmp_path).stdout == "tiles/mine.yaml\n"
    assert "24 files checked" in cli("check", V1 / "examples", tmp_path).stdout
    failed = cli("check", write(tmp_path, {"bad.yaml": "dtype: int\nshape: 0"}) / "bad.yaml", check=False)
    assert (failed.returncode, failed.stderr.split(": ")[:2]) == (1, [f"{tmp_path}/bad.yaml:2", "shape"])
    assert "analyze" in cli("-h").stdout
    assert "version" in run(sys.executable, "-m", "swizzle_docs", "--version").stdout


@pytest.mark.parametrize(
    ("figure", "kind"),
    [
        *((name, "svg") for name in ("tile", "overview", "window", "bank-map", "lanes", "bits", "chart")),
        ("access", "png"),
        ("heatmap", "pdf"),
    ],
)
def test_render(tmp_path, figure, kind):
    cli("render", WIDE, "--figure", figure, "--access", 2, "--output", path := tmp_path / f"a.{kind}")
    assert {"svg": b"<svg", "png": b"PNG", "pdf": b"%PDF"}[kind] in path.read_bytes()[:300]


def test_the_plugin_its_option_and_every_directive(tmp_path):
    records = recorded("directives")
    shutil.copytree(V1 / "examples", tmp_path / "docs/examples")
    page = "".join(f"## d{number}\n\n[[sw {each['directive']}]]\n\n" for number, each in enumerate(records))
    config = "site_name: Old\nplugins:\n- swizzle: {examples_dir: examples}\n"
    build(write(tmp_path, {"mkdocs.yml": config, "docs/index.md": page}))
    soup = BeautifulSoup((tmp_path / "site/index.html").read_text("utf-8"), "html.parser")
    for number, record in enumerate(records):
        shown = soup.find(id=f"d{number}").find_next_sibling()
        if "holds" in record:
            assert shown.select(record["holds"]), record
        else:
            assert shown.text == record["text"] if "text" in record else record["mentions"] in shown.text, record


def test_pages_and_files_keep_their_addresses(site):
    pages = [record["page"] for record in recorded("pages")]
    translated = [f"zh/{page}" for page in pages if page != "404.html"]
    assets = ["assets/swizzle/example.schema.json"]
    for example in (V1 / "examples").iterdir():
        names = ["tile.en.svg", "tile.zh.svg"]
        if example.name not in WITHOUT_BENCHMARK:
            names.append("bench.cu")
        assets += [f"assets/swizzle/examples/{example.stem}/{name}" for name in names]
    assert [path for path in [*pages, *translated, *assets] if not (site / path).is_file()] == []


# The playground's own listener runs first. So when this resolves, the page has left the last link's result.
FOLLOW_LINK = """fragment => new Promise(resolve => {
    addEventListener("hashchange", () => resolve(), {once: true});
    location.hash = fragment;
})"""


@pytest.mark.heavy
def test_playground_links(visit):
    page = visit("playground/")
    playground = page.locator("[data-sw-playground]")
    expect(playground).to_have_attribute("data-state", "fresh")
    for record in recorded("links"):
        page.evaluate(FOLLOW_LINK, record["fragment"])
        expect(playground).to_have_attribute("data-state", "fresh")
        results = page.locator("[data-wavefronts][data-ideal]")
        expect(results).to_have_count(len(record["wavefronts"]))
        for result, wavefronts in zip(results.all(), record["wavefronts"], strict=True):
            expect(result).to_have_attribute("data-wavefronts", str(wavefronts))
        # The message that Python failed to load is always on the page, hidden.
        expect(page.locator(".sw-error:not([data-part=python][hidden] *)")).to_have_count(0)
