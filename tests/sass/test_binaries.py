"""Cubins, object files, libraries and programs, and the listings that NVIDIA's tools make of them."""

import json
import random
import sys

import pytest

from tests.frontends.answers import counts
from tests.helpers import cli, run
from tests.sass.machine_code import compiled, program

SOURCE = """\
template <int S> __global__ void __launch_bounds__(64) strided(float* g, int n) {
  __shared__ float s[2048];
  s[threadIdx.x] = g[threadIdx.x];
  __syncthreads();
  g[threadIdx.x] = s[threadIdx.x * S * n];
}
template __global__ void strided<2>(float*, int);
template __global__ void strided<4>(float*, int);
"""
ASKED = "--entry=strided<4", "--block=32", "-Darg1=2"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    (folder / "k.cu").write_text(SOURCE)
    both = [f"-gencode=arch=compute_{number},code=sm_{number}" for number in (80, 120)]
    run(program("nvcc"), "-arch=sm_90", "-lineinfo", "-cubin", "k.cu", cwd=folder)
    run(program("nvcc"), *both, "-Xcompiler=-fPIC", "-c", "k.cu", cwd=folder)
    run("g++", "-shared", "k.o", "-o", "k.so", cwd=folder)
    (folder / "program").write_bytes((folder / "k.so").read_bytes())
    (folder / "whole.sass").write_text(run(program("nvdisasm"), "-gi", "k.cubin", cwd=folder).stdout)
    (folder / "code.sass").write_text(run(program("nvdisasm"), "-c", "k.cubin", cwd=folder).stdout)
    (folder / "dump.sass").write_text(run(program("cuobjdump"), "-sass", "k.o", cwd=folder).stdout)
    return folder


@pytest.mark.parametrize(
    ("name", "architecture", "place"),
    [
        ("k.cubin", "sm_90", ("k.cu", "s")),
        ("whole.sass", "sm_90", ("k.cu", "s")),
        ("code.sass", "sm_90", ("code.sass", "smem")),
        ("k.o", "sm_120", ("strided.sass", "smem")),
        ("k.so", "sm_120", ("strided.sass", "smem")),
        ("program", "sm_120", ("strided.sass", "smem")),
        ("dump.sass", "sm_120", ("dump.sass", "smem")),
    ],
)
def test_each_form_gives_the_same_counts(built, name, architecture, place):
    result = json.loads(cli("analyze", built / name, *ASKED, "--json"))
    assert counts(result, "instruction", "wavefronts") == [("STS", 1), ("LDS", 8)]
    assert counts(result, "file", "array") == [place] * 2
    assert architecture in result["from_reason"]


@pytest.mark.parametrize("name", ["k.so", "dump.sass"])
def test_a_gpu_gets_the_code_that_it_would_run(built, name):
    assert "for sm_80" in cli("analyze", built / name, *ASKED, "--gpu=sm_86")
    assert "Choose among sm_120, sm_80" in cli("analyze", built / name, *ASKED, "--gpu=sm_90", status=1)


def test_several_kernels_are_listed(built):
    for flags in ([], ["--entry=strided"]):
        error = cli("analyze", built / "k.so", *flags, status=1)
        assert "there are 2 kernels" in error
        assert "\n  void strided<" in error


def test_the_block_must_suit_the_launch_bounds(built):
    assert "at most 64 threads" in cli("analyze", built / "k.cubin", ASKED[0], status=1)
    assert "built for at most 64" in cli("analyze", built / "k.cubin", ASKED[0], "--block=128", status=1)


@pytest.mark.parametrize("architecture", ["sm_86", "sm_120"])
def test_code_that_is_not_yet_linked(tmp_path, architecture):
    source = """extern __shared__ float pool[];
    __global__ void k(float* g) {
      __shared__ float s[2048];
      s[threadIdx.x * 32 + 1] = g[0];
      pool[threadIdx.x * 2] = g[1];
      __syncthreads();
      g[threadIdx.x] = s[threadIdx.x + 4];
    }"""
    cubin = compiled(tmp_path, source, architecture, "-rdc=true")
    result = json.loads(cli("analyze", cubin, "--block=32", "--json"))
    assert (sorted(counts(result, "array", "wavefronts")), result["notes"]) == (
        [("pool", 2), ("s", 1), ("s", 32)],
        [],
    )


@pytest.mark.heavy
def test_static_kernels_of_one_name_are_told_apart(tmp_path):
    kernel = (
        "static __global__ void k(float* g, float f) { extern __shared__ float s[]; s[threadIdx.x * %s] = *g; }"
    )
    for name, stride in (("a", "1"), ("b", "(int)f"), ("c", "1")):
        (tmp_path / f"{name}.cu").write_text(kernel % stride + f"void* {name} = (void*)k;")
    run(program("nvcc"), "-arch=sm_90", "-Xcompiler=-fPIC", "-c", "a.cu", "b.cu", "c.cu", cwd=tmp_path)
    run("g++", "-shared", "a.o", "b.o", "c.o", "-o", "k.so", cwd=tmp_path)
    asked = "analyze", tmp_path / "k.so", "--block=32", "-Darg1=8", "--json"
    assert "2 different kernels" in cli(*asked, status=1)
    assert [counts(json.loads(cli(*asked, f"--entry=k#{number}"))) for number in (1, 2)] == [[1], [8]]


def test_a_binary_can_gate_a_build(built):
    assert "has 7 predicted conflicts" in cli("check", built / "k.cubin", *ASKED, "--max-conflicts=0", status=1)
    assert "no errors" in cli("check", built / "k.cubin", *ASKED, "--max-conflicts=7")


def test_a_foreign_file_gets_a_clear_error(built, tmp_path):
    assert "holds no machine code" in cli("analyze", sys.executable, status=1)
    for content in (b"", b"some text", b"\x7fELF" + bytes(100)):
        (tmp_path / "k.cubin").write_bytes(content)
        error = cli("analyze", tmp_path / "k.cubin", status=1)
        assert "holds no machine code" in error or "is damaged" in error


@pytest.mark.heavy
@pytest.mark.parametrize("name", ["k.cubin", "k.o"])
def test_a_damaged_binary_gives_an_answer_or_an_error(built, tmp_path, name):
    from swizzle_docs import ExampleError, analyze

    whole, errors = (built / name).read_bytes(), 0
    for seed in range(12):
        rng = random.Random(seed)
        at = rng.randrange(len(whole))
        (tmp_path / name).write_bytes(
            whole[:at] if seed % 2 else whole[:at] + rng.randbytes(200) + whole[at + 200 :]
        )
        try:
            analyze({"kernel": str(tmp_path / name), "entry": "strided<4", "block": 32}).to_dict()
        except ExampleError:
            errors += 1
    assert errors >= 6
