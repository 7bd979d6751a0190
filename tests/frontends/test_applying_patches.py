"""An exported patch in the hands of other tools: git applies it, and nvcc compiles the result."""

import pytest
from click.testing import CliRunner

from swizzle_docs import analyze
from swizzle_docs.cli import main
from tests.frontends.answers import patched
from tests.frontends.host import read
from tests.helpers import run, tool, write

ROWS = """\
__global__ void NAME(float* g) {
  __shared__ float sq[32][32];
  sq[0][threadIdx.x] = g[threadIdx.x];
  g[threadIdx.x] = sq[threadIdx.x][0];
}
"""
FLAT = ROWS.replace("[32][32]", "[1024]").replace("[0][", "[").replace("][0]", " * 32]")


def export(path):
    result = CliRunner().invoke(main, ["export", path, "--block", "32", "--to", "patch"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


@pytest.mark.parametrize(
    ("folder", "path", "heading", "apply_in"),
    [
        (".", "src/a.cu", "src/a.cu", None),
        (".", "./build/../src/a.cu", "src/a.cu", None),
        ("src", "../src/a.cu", "a.cu", None),
        ("build", "../src/a.cu", "src/a.cu", ".."),
        ("build/debug", "../../src/a.cu", "src/a.cu", "../.."),
        ("src/tests", "../a.cu", "a.cu", ".."),
    ],
)
def test_a_patch_names_its_file_from_the_folder_where_it_applies(
    tmp_path, monkeypatch, folder, path, heading, apply_in
):
    write(tmp_path, {"src/a.cu": ROWS, "build/debug/log": "", "src/tests/log": ""})
    monkeypatch.chdir(tmp_path / folder)
    result = export(path)
    assert result.stdout.splitlines()[:2] == [f"--- a/{heading}", f"+++ b/{heading}"]
    assert result.stderr == (f"Apply this patch in the folder {apply_in}.\n" if apply_in else "")
    run(tool("git"), "apply", input=result.stdout, cwd=apply_in)
    assert (tmp_path / "src/a.cu").read_text() == ROWS.replace("[32][32]", "[32][33]")


@pytest.mark.parametrize("name", ["a\tb.cu", "a\nb.cu", 'a "b".cu', "转置\t1.cu", "转置 1.cu"])
def test_a_patch_applies_whatever_the_file_is_called(here, name):
    (here / name).write_text(ROWS)
    run(tool("git"), "apply", input=export(name).stdout)
    assert (here / name).read_text() == ROWS.replace("[32][32]", "[32][33]")


@pytest.mark.parametrize("source", [ROWS, FLAT], ids=["padding", "swizzle"])
@pytest.mark.parametrize("ending", ["\r", "\r\n"], ids=["cr", "crlf"])
@pytest.mark.parametrize("ends_its_last_line", [True, False])
def test_a_patch_keeps_the_files_line_ends(here, source, ending, ends_its_last_line):
    source = source if ends_its_last_line else source.rstrip()
    for name, text in (("unix.cu", source), ("other.cu", source.replace("\n", ending))):
        (here / name).write_bytes(text.encode())
        (here / "cure").write_bytes(export(name).stdout_bytes)
        run(tool("git"), "apply", "cure")
    assert (here / "other.cu").read_bytes() == (here / "unix.cu").read_bytes().replace(b"\n", ending.encode())
    assert analyze({"kernel": "other.cu", "block": 32}).wavefronts == [1, 1]


# Every array has the same name, so any name that a patch adds outside its kernel could clash.
HEADERS = {
    "rows": ROWS,
    "flat": FLAT,
    "dynamic": FLAT.replace("__shared__ float sq[1024]", "extern __shared__ float sq[]").replace(
        "sq[threadIdx.x] = g[threadIdx.x];", "for (int i = 0; i < 32; ++i) sq[i * 32 + threadIdx.x] = g[i];"
    ),
    "helper": """\
        __host__ __device__ constexpr float NAME_get(const float* p, int i) { return p[i]; }
        __global__ void NAME(float* g) {
          __shared__ float sq[1024];
          g[threadIdx.x] = NAME_get(sq, threadIdx.x * 32);
        }""",
    "asserted": """\
        __global__ void NAME(float* g) {
          __shared__ float sq[32][48];
          static_assert(sizeof(sq) == 6144, "the launch counts on it");
          g[threadIdx.x] = sq[threadIdx.x][0];
        }""",
    "sizes": """\
        template <int N> __global__ void NAME(float* g) {
          __shared__ float sq[N][N];
          if (threadIdx.x < N) g[threadIdx.x] = sq[threadIdx.x][0];
        }
        template __global__ void NAME<32>(float*);
        template __global__ void NAME<20>(float*);""",
    "vectors": """\
        __global__ void NAME(float4* g) {
          __shared__ __align__(16) float sq[2][32][32];
          *reinterpret_cast<float4*>(&sq[1][threadIdx.x][0]) = g[threadIdx.x];
        }""",
    "runs": """\
        __global__ void NAME(float* g) {
          __shared__ float sq[32][32];
          for (int i = 0; i < 4; ++i) g[i] += sq[threadIdx.x][i];
        }""",
    "macro": """\
        #define NAME_AT(r, c) sq[(r) * 32 + (c)]
        __global__ void NAME(float* g) {
          __shared__ float sq[1024];
          auto fetch = [&](int r) { return NAME_AT(r, 0); };
          g[threadIdx.x] = fetch(threadIdx.x);
        }""",
}


def test_patched_headers_compile_together(tmp_path):
    """Each kind of patch for each header, twice over, in one translation unit."""
    headers = {}
    for name, source in HEADERS.items():
        for copy in ("first", "second"):
            entry = f"{name}_{copy}"
            values = {"N": 32} if name == "sizes" else {}
            original = "#pragma once\n" + source.replace("NAME", entry) + "\n"
            for kind, text in patched(read(tmp_path, original, "in.cuh", block=32, let=values)).items():
                headers[f"{entry}_{kind}.cuh"] = text.replace(entry, f"{entry}_{kind}")
    assert {f"{name}_first_swizzle.cuh" for name in HEADERS} <= {*headers}
    assert {f"{name}_first_padding.cuh" for name in ("rows", "sizes", "vectors", "runs")} <= {*headers}
    write(tmp_path, headers | {"all.cu": "".join(f'#include "{name}"\n' for name in headers)})
    run(tool("nvcc"), "-std=c++17", "-ptx", "all.cu", cwd=tmp_path)


def test_headers_whose_kernels_and_arrays_have_the_same_names_compile_together(tmp_path):
    source = """namespace SPACE {
        __device__ float get(float* p, int i) { return p[i]; }
        __global__ void k(float* g) { __shared__ float sq[1024]; g[0] = get(sq, threadIdx.x * 32); }
        }\n"""
    headers = {
        f"{space}.cuh": patched(read(tmp_path, source.replace("SPACE", space), "in.cuh", block=32))["swizzle"]
        for space in ("old", "fresh")
    }
    write(tmp_path, headers | {"all.cu": "".join(f'#include "{name}"\n' for name in headers)})
    run(tool("nvcc"), "-std=c++17", "-ptx", "all.cu", cwd=tmp_path)
