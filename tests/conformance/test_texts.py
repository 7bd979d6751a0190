"""A file that is pasted into the playground means what it means on the command line."""

import io
import json
import random
from pathlib import Path

from ruamel.yaml import YAML

from swizzle_docs import ExampleError
from swizzle_docs.analysis import load
from swizzle_docs.data.words import translator
from swizzle_docs.plugin.assets import browser_data, yaml_parser
from tests import generate
from tests.files import AMBIGUITIES, CLEAN, EXCESSES, EXPECTED, SPELLINGS
from tests.formats.test_paste import ATTRIBUTES
from tests.formats.test_saved import LAYOUT, LET
from tests.helpers import NODE, TILES, run

SYNTAX = {"yaml", "tag", "alias", "not-mapping", "nesting"}  # which each parser finds in its own way


def in_browser(texts, tmp_path):
    (parser := tmp_path / "parser.cjs").write_text(yaml_parser(), "utf-8")
    request = json.dumps({"model": browser_data(translator("en")), "parser": str(parser), "texts": texts})
    return json.loads(run(NODE, Path(__file__).with_name("texts.mjs"), input=request).stdout)


def in_python(text):
    try:
        return load.from_bytes(text.encode(), "a.yaml").example.keys
    except ExampleError as error:
        return [[fault.line, fault.code] for fault in error.faults]


def disagreements(texts, tmp_path):
    for text, theirs in zip(texts, in_browser(texts, tmp_path), strict=True):
        ours = in_python(text)
        if isinstance(ours, list) and isinstance(theirs, list):
            if SYNTAX & {code for _, code in ours + theirs}:
                continue
            if theirs[0][1] == "duplicate-key":  # the browser's parser stops there
                ours = [each for each in ours if each[1] == "duplicate-key"]
            ours, theirs = sorted(ours), sorted(theirs)
        if ours != theirs:
            yield text, ours, theirs


def test_forgiven_spellings(tmp_path):
    texts = [CLEAN.replace(old, new) for old, new in SPELLINGS]
    texts += ["\ufeff" + CLEAN.replace("\n", ending) for ending in ("\r\n", "\r")]
    assert in_browser(texts, tmp_path) == [EXPECTED] * len(texts)


def test_pasted_c_with_tabs_and_chinese_comments(tmp_path):
    texts = ["\ufeff" + text.replace("\n", "\r\n") for text in (LET, LAYOUT)]
    found = in_browser(texts, tmp_path)
    assert found == [*map(in_python, texts)]
    assert [type(each) for each in found] == [dict, dict]


def test_mistakes_are_found_on_their_lines(tmp_path):
    texts = [CLEAN.replace(old, new) for old, new, *_ in AMBIGUITIES]
    assert [line for ((line, _),) in in_browser(texts, tmp_path)] == [line for _, _, line, *_ in AMBIGUITIES]
    assert list(disagreements(texts, tmp_path)) == []


def test_tritons_attributes(tmp_path):
    assert in_browser(ATTRIBUTES, tmp_path) == [*map(in_python, ATTRIBUTES)]


def test_tabs(tmp_path):
    texts = [CLEAN.replace("  - ", indent + "- ") for indent in ("\t", "  \t", "\t\t")]
    texts += [
        CLEAN.replace("dtype", "\ndtype").replace("\n\n", "\n\t\n"),
        CLEAN + "description:\n\ten: a\n\tzh: b\n",
    ]
    texts += [json.dumps(EXPECTED, indent="\t"), CLEAN + "description: |\n  code\n  \tindented\n"]
    assert in_browser(texts, tmp_path) == [*map(in_python, texts)]


def test_limits(tmp_path):
    texts = [data.decode() for data, code in EXCESSES if code != "encoding"] + [CLEAN + "__proto__: {padding: 1}"]
    codes = [code for ((_, code),) in in_browser(texts, tmp_path)]
    assert codes == [
        *("file-size", "nesting", "too-many-values", "nesting"),  # a loop of aliases is deep too
        *("not-number", "formula-shift", "too-many-accesses", "yaml"),
    ]


def test_the_sites_files_and_seeded_ones(tmp_path):
    texts = [path.read_text("utf-8") for path in TILES]
    texts.append("dtype: int\nshape: 32x32\ntitle: 1.10\naccesses:\n- &a {pattern: row}\n- {<<: *a, op: store}\n")
    for seed in range(300):
        rng, writer, stream = random.Random(seed), YAML(typ="safe", pure=True), io.StringIO()
        writer.default_flow_style, writer.allow_unicode, writer.width = rng.choice([None, False]), True, 1000
        writer.dump(generate.damaged(seed) if seed % 2 else generate.example(seed, 32), stream)
        slip = rng.choice(
            [("", ""), (": ", "："), (", ", "，"), ("[", "【"), ("\n", " # 注释：略\n"), ("\n", "\r\n")]
        )
        texts.append(stream.getvalue().replace(*slip))
    assert list(disagreements(texts, tmp_path)) == []
    assert sum(isinstance(in_python(text), dict) for text in texts) > 70


def test_names_keep_their_case_and_c_may_be_pasted(tmp_path):
    head = "let:\n  n: 2\n  N: 4\n  n_: 8\ndtype: int\n"
    good = [
        head + "shape: [N][n_ + 1]\naccesses:\n- for: {k: 2, K: n}\n  index: k + K\n",
        "{let: {N: 4}, dtype: int, shape: [N] [9]}",
        "let: |\n  #define N \\\n    4 // 行数，不含 padding\n  int n = 9;\ndtype: int\nshape: N x n\n",
    ]
    bad = [
        head.replace("N: 4", "N: 4 +") + "shape: 8",
        head.replace("n_", "N") + "shape: 8",
        head + "shape: [2][3][4]",
        head + "shape: 8\naccesses:\n- for: {k: 2}\n  index: k\n  Index: k\n",
        head + "shape: 8\naccesses:\n- index: 0\n  when: ! lane\n",
        head + "shape: 8\naccesses:\n- {index: 0, when: 1, name: a, for: {k: min(1, 2)}}\n",
    ]
    assert [load.from_bytes(text.encode(), "a").tile.name for text in good] == ["int[4][9]"] * 3
    assert [*map(in_python, bad)] == [
        *([[3, "formula-unfinished"]], [[4, "duplicate-key"]], [[6, "not-pair"]]),
        *([[10, "duplicate-key"]], [[9, "tag"]], [[8, "comma"]]),
    ]
    assert in_browser(good + bad, tmp_path) == [*map(in_python, good + bad)]
