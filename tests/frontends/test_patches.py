"""When a fix is offered and when it is not. test_patch_equivalence.py holds the fixes' results against g++."""

import re

import pytest

from swizzle_docs import analyze
from swizzle_docs.report.record import to_json
from tests.frontends.answers import counts, cures, patched
from tests.frontends.host import read
from tests.helpers import run, tool

TRANSPOSE = """\
{before}
__global__ void k(float* g, int n) {{
  __shared__ float {declared};
  const int x = threadIdx.x, y = threadIdx.y;
  {store} = g[x];
  __syncthreads();
  g[x] = {load};
  {after}
}}"""
USUAL = {"before": "", "declared": "tile[32][32]", "store": "tile[y][x]", "load": "tile[x][y]", "after": ""}
AT = {"before": "__device__ float at(float* p, int i) { return p[i]; }"}
FLAT = {"declared": "tile[1024]", "store": "tile[y * 32 + x]", "load": "tile[x * 32 + y]"}
BY_FOURS = "i ^ ((i >> 3) & 28)"  # the row's low three bits, on the column's bits 2 to 4


def transpose(**changes):
    return TRANSPOSE.format(**USUAL | changes)


def test_the_cures_of_a_transpose(tmp_path):
    analysis = read(tmp_path, transpose(), block=[32, 32])
    (array,) = to_json(analysis)["arrays"]
    assert array["cures"] == [
        {
            "kind": "padding",
            "lines": [3],
            "total": 64,
            "conflict_free": True,
            "extra_bytes": 128,
            "compiled": None,
        },
        {
            "kind": "swizzle",
            "lines": [5, 7],
            "total": 64,
            "conflict_free": True,
            "extra_bytes": 0,
            "compiled": None,
        },
    ]
    assert (array["no_patch"], array["advice"]) == (None, None)
    declared = """tile[32][32];
  // An XOR swizzle of tile, against bank conflicts. Every access must go through it.
  auto tile_swizzle = [](int i) { return i ^ ((i >> 5) & 31); };
  auto tile_at = [&](int row, int col) -> auto& { return (&tile[0][0])[tile_swizzle(row * 32 + col)]; }"""
    assert patched(analysis) == {
        "padding": transpose(declared="tile[32][33]"),
        "swizzle": transpose(declared=declared, store="tile_at(y, x)", load="tile_at(x, y)"),
    }


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        (FLAT, ["swizzle"]),
        ({"declared": "tile[32][48]"}, ["padding", "swizzle"]),  # an XOR of the flat offset suits any row
        ({"declared": "tile[384][32]"}, ["swizzle"]),  # padding would pass 48 KiB
        ({"after": "if (x < n) g[x] = tile[y][x];"}, ["padding", "swizzle"]),
        ({"after": "float* p = tile[y]; g[x] = p[x];"}, ["padding"]),
        ({"after": "g[x] = (&tile[0][0])[y * 32 + x];"}, ["swizzle"]),
        ({"after": "\n#if 0\n tile[y][x] = 0;\n#endif"}, []),
        ({"after": "float* p = tile[0];\n#if 0\n p[x] = 0;\n#endif"}, []),
        ({"after": "\n#if 0\n g[x] = 0;\n#endif"}, ["padding", "swizzle"]),
        ({"before": "#if 1\n#define M\n#else\n#define M tile[y][x] = 0\n#endif", "after": "M;"}, []),
        ({"after": "int r = 0; g[x] = tile[r++][x];"}, ["padding"]),
        ({"after": "g[x] = tile[y][int(g[0])];"}, []),
        ({"after": "unseen(&tile[0][0]);"}, []),
        ({"after": "if (blockIdx.x) unseen(tile);"}, []),
        ({"after": "g[sizeof(tile)] = 0;"}, ["swizzle"]),  # which keeps the size
        ({"after": "g[&tile[y][x] - &tile[0][0]] = 0;"}, []),
        ({"after": "goto end; end: ;"}, []),
        ({"after": "int c = 0; do g[x] += tile[0][c]; while (++c < n);"}, ["swizzle"]),
        ({"after": "g[x] = tile[32][x];"}, []),
        # A function's subscript may serve global memory too, or another kernel.
        (FLAT | AT | {"after": "at(tile, x);"}, ["swizzle"]),
        (FLAT | AT | {"after": "at(tile, x); at(g, x);"}, []),
        (FLAT | {"before": AT["before"] + "__global__ void other() {}", "after": "at(tile, x);"}, ["swizzle"]),
        (FLAT | {"before": AT["before"] + "void host(float* p) { at(p, 0); }", "after": "at(tile, x);"}, []),
        (FLAT | {"before": "#define M(a) a[x]\nvoid f(int* p, int x) { M(p); }", "after": "M(tile) = 0;"}, []),
        (FLAT | {"before": f"#if 1\n{AT['before']}\n#else\n{AT['before']}\n#endif", "after": "at(tile, x);"}, []),
        # Another block, or another argument, moves these pointers off the start of the array.
        (FLAT | {"after": "float* p = tile + blockIdx.x; g[x] = p[x];"}, []),
        (FLAT | {"after": "float* p = tile + n; g[x] = p[x];"}, []),
        (FLAT | {"after": "g[x] = tile[blockIdx.x + n + x];"}, ["swizzle"]),
        ({"after": "g[x] = (&tile[0][0])[blockIdx.x * 32 + x];"}, ["swizzle"]),
    ],
)  # fmt: skip
def test_a_cure_needs_every_use_understood(tmp_path, changes, expected):
    assert cures(read(tmp_path, transpose(**changes), block=[32, 32], entry="k", let={"n": 0})) == expected


def test_a_swizzle_reaches_uses_that_this_block_does_not(tmp_path):
    analysis = read(tmp_path, transpose(after="if (blockIdx.x == 3) tile[y][x] = 0;"), block=[32, 32])
    assert "== 3) tile_at(y, x) = 0;" in patched(analysis)["swizzle"]


@pytest.mark.parametrize("use", ["*(float4*)&tile[y][x / 4 * 4] = {};", "((float4*)&tile[y][x / 4 * 4])->y = 0;"])
def test_a_vector_that_only_another_block_uses_stays_whole(tmp_path, use):
    analysis = read(tmp_path, transpose(after=f"if (blockIdx.x) {use}"), block=[32, 32])
    assert BY_FOURS in patched(analysis)["swizzle"]
    assert "tile[32][36]" in patched(analysis)["padding"]


@pytest.mark.parametrize(
    "before", ["/* Launch as\n\n k<<<1, 32>>>(g);\n*/", "// a;\n// b", "#if 1\n__forceinline__\n#endif"]
)
def test_a_function_at_file_scope_goes_above_what_belongs_to_the_first_code(tmp_path, before):
    """Only a helper's subscripts need one. Its name ends in a checksum, so that it clashes with no other."""
    before += "\n" + AT["before"]
    source = transpose(**FLAT | {"before": before, "load": "at(tile, x * 32 + y)"})
    added, _, rest = patched(read(tmp_path, source, block=[32, 32]))["swizzle"].partition("\n\n")
    name = re.search(r"tile_swizzle_\w+", added)[0]
    assert added.endswith(f"constexpr int {name}(int i) {{ return i ^ ((i >> 5) & 31); }}")
    assert rest.startswith(before.replace("p[i]", f"p[{name}(i)]"))


def test_a_swizzle_of_dynamic_memory_says_what_to_allocate(tmp_path):
    source = transpose(**FLAT).replace("__shared__ float tile[1024]", "extern __shared__ float tile[]")
    assert "Allocate a multiple of 128 bytes." in patched(read(tmp_path, source, block=[32, 32]))["swizzle"]


@pytest.mark.parametrize("separator", ["\n", " "])
def test_what_to_allocate_is_said_for_the_widest_type_wherever_the_lines_end(tmp_path, separator):
    statements = [
        "template <class T> __global__ void k(T* g) {",
        "extern __shared__ char raw[];",
        "T* s = (T*)raw;",
        "g[threadIdx.x] = s[threadIdx.x * 32];",
        "}",
        "void host(float* f, double* d) { k<float><<<1, 32, 4096>>>(f); k<double><<<1, 32, 8192>>>(d); }",
    ]
    swizzled = patched(read(tmp_path, separator.join(statements), let={"T": "float"}))["swizzle"]
    assert f"Allocate a multiple of {32 * 8} bytes." in swizzled


@pytest.mark.parametrize(
    ("definition", "expected"),
    [("#define TILE tile", ["padding", "swizzle"]), ("#ifndef TILE\n#define TILE tile\n#endif", ["padding"])],
)
def test_a_macro_that_a_build_may_define_is_never_edited(tmp_path, definition, expected):
    source = transpose(before=definition, load="TILE[x][y]")
    assert cures(read(tmp_path, source, block=[32, 32])) == expected


def test_runs_that_the_compiler_merges_stay_whole(tmp_path):
    source = transpose(load=" + ".join(f"tile[x][{n}]" for n in range(4)))
    analysis = read(tmp_path, source, block=[32, 32])
    assert counts(to_json(analysis), "instruction", "wavefronts") == [("STS", 1), ("LDS.128", 32)]
    assert "int(run ^ ((run >> 3) & 28)) + low" in patched(analysis)["swizzle"]
    assert "tile[32][36]" in patched(analysis)["padding"]
    for text in patched(analysis).values():
        after = to_json(read(tmp_path, text, block=[32, 32]))
        assert counts(after, "instruction", "wavefronts") == [("STS", 1), ("LDS.128", 4)]


def test_a_conflict_that_merging_removes_needs_no_patch(tmp_path):
    source = transpose(**FLAT | {"load": " + ".join(f"tile[4 * x + {n}]" for n in range(4))})
    analysis = read(tmp_path, source, block=[32, 32])
    assert (analysis.conflict_free, analysis.best_fixes) == (True, [])


@pytest.mark.parametrize("changes", [{}, FLAT], ids=["rows", "flat"])
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").replace("  ", "\t").encode("utf-8-sig"),
        lambda text: text.replace(";\n", ";  // 转置 ??)\n").encode("gbk"),
        lambda text: text.replace("  g[x]", "  /* 读 \u2028 */ g[x]").encode(),
    ],
    ids=["plain", "windows", "gbk", "chinese"],
)
def test_git_applies_the_patch_however_the_file_was_saved(tmp_path, monkeypatch, saved, changes):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "my kernel.cu").write_bytes(before := saved(transpose(**changes)))
    example = {"kernel": path.name, "block": [32, 32]}
    (tmp_path / "cure").write_bytes(analyze(example).export("patch").encode("utf-8", "surrogateescape"))
    run(tool("git"), "apply", "cure")
    assert (analyze(example).wavefronts, analyze(example).export("patch")) == ([1, 1], "")
    assert len({line.endswith(b"\r") for line in path.read_bytes().split(b"\n")[:-1]}) == 1
    run(tool("git"), "apply", "--reverse", "cure")
    assert path.read_bytes() == before


def test_the_new_functions_shadow_no_template_parameter(tmp_path):
    source = transpose(before="template <int i = 0, int row = 0>")
    swizzled = patched(read(tmp_path, source, block=[32, 32]))["swizzle"]
    assert re.findall(r"\]\((int .*?)\)", swizzled) == ["int i2", "int row2, int col"]


def test_a_constant_expression_cannot_go_through_a_lambda(tmp_path):
    source = transpose(after="constexpr const float& first = tile[1][1];")
    assert cures(read(tmp_path, source, block=[32, 32])) == ["padding"]


@pytest.mark.parametrize(
    ("subscript", "expected"),
    [("0", ["padding", "swizzle"]), ("x % 2", ["padding", "swizzle"]), ("blockIdx.x * 2", []), ("n", [])],
)
def test_a_subscript_must_not_lead_from_a_member_into_the_next_element(tmp_path, subscript, expected):
    source = f"""
        struct Pair {{ float parts[2]; }};
        __global__ void k(float* g, int n) {{
          __shared__ Pair tile[32][16];
          const int x = threadIdx.x;
          g[x] = tile[x][0].parts[{subscript}];
        }}
    """
    assert sorted(cures(read(tmp_path, source, block=32, let={"n": 0}))) == expected
