"""The reader's addresses against those of the same kernel compiled for the host, and its fixes against both."""

import re

import pytest

from swizzle_docs.analysis import load
from tests.frontends import generate
from tests.frontends.host import direction, on_the_host, predicted, read
from tests.helpers import ATLAS, few, run, tool


def cured_sources(analysis):
    choices = [[fix] for array in analysis.fixes.values() for fix in array.fixes] + [analysis.best_fixes]
    return list(dict.fromkeys("".join(analysis.patched_lines(fixes)) for fixes in choices if fixes))


def holds_on_the_host(folder, source, call, keys):
    """For the kernel and for each fix of it: the addresses are the host's, and the results stay the same."""
    analysis, results = read(folder, source, **keys), set()
    sources = [source, *cured_sources(analysis)]
    together = "".join(f"namespace n{n} {{\n#line 1\n{text}}}\n" for n, text in enumerate(sources))
    launches = [(f"n{n}::{call}", analysis.trace.block) for n in range(len(sources))]
    for text, (accesses, result) in zip(sources, on_the_host(folder, together, launches), strict=True):
        patched = read(folder, text, **keys)
        assert accesses
        assert predicted(patched.as_written.sites) == accesses, text
        assert text == source or patched.profile.total < analysis.profile.total
        results.add(result)
    assert len(results) == 1
    return sources


@pytest.mark.parametrize("path", few(ATLAS, quick=3), ids=lambda path: path.stem)
def test_the_atlas(tmp_path, path):
    analysis = load.from_path(path)
    source, sizes = (
        analysis.files.path.read_text(),
        {"K": "16" if "sgemm" in path.name else "128", "N": "128", "n": "64"},
    )
    formal = re.search(rf"void {analysis.name}\((.*?)\)", source)[1].split(", ")
    given = {name: sizes[name] for each in formal if (name := each.split()[-1]) in sizes}
    call = ", ".join(given.get(each.split()[-1], f"Buffer{{{n}}}") for n, each in enumerate(formal))
    keys = {"entry": analysis.name, "block": analysis.trace.block, "gpu": analysis.gpu.key, "let": given}
    sources = holds_on_the_host(tmp_path, source, f"{analysis.name}({call})", keys)
    assert not analysis.profile.partial
    assert (len(sources) > 1) == (not analysis.conflict_free and analysis.name != "structs")


@pytest.mark.heavy
def test_the_atlas_compiles_with_nvcc_before_and_after(tmp_path):
    sources = {}
    for analysis in (each for each in map(load.from_path, ATLAS) if each.gpu.isa == "nvidia"):
        sources |= dict.fromkeys([analysis.files.path.read_text(), *cured_sources(analysis)])
    assert len(sources) > 14
    together = "".join(f"namespace n{n} {{\n{text}}}\n" for n, text in enumerate(sources))
    (tmp_path / "atlas.cu").write_text(f"#include <cuda_fp16.h>\n{together}")
    run(tool("nvcc"), "-arch=sm_90", "-Werror", "all-warnings", "--keep", "-c", "atlas.cu", cwd=tmp_path)
    ptx = (tmp_path / "atlas.ptx").read_text()
    assert all(name in ptx for name in ("ld.shared.v4", "cp.async.cg", "ldmatrix", "mma.sync", "stmatrix"))


@pytest.mark.parametrize("seed", few(range(12), 3))
def test_a_patched_kernel_computes_the_same(tmp_path, seed):
    sources = holds_on_the_host(tmp_path, generate.transposing(seed), "k(Buffer{0}, Buffer{1})", {"block": 256})
    assert len(sources) > 1


def generated(folder, seeds, blind, values):
    """Each kernel's reading, with its accesses on the host for each value of its argument."""
    kernels, padding = [generate.Kernel(seed, blind) for seed in seeds], generate.SHARED.count("\n")
    source = generate.SHARED + "".join(f"#line {padding + 1}\n{kernel.source}" for kernel in kernels)
    runs = iter(
        on_the_host(folder, source, [(f"{each.name}({n})", each.block) for each in kernels for n in values])
    )
    for kernel in kernels:
        analysis = read(folder, generate.SHARED + kernel.source, block=kernel.block)
        yield kernel, analysis.as_written, [next(runs)[0] for _ in values]


@pytest.mark.heavy
@pytest.mark.parametrize("first", [0, 30])
def test_generated_kernels(tmp_path, first):
    touched = 0
    for kernel, profile, (accesses,) in generated(tmp_path, range(first, first + 30), False, [0]):
        assert not profile.partial, kernel.source
        assert predicted(profile.sites) == accesses, kernel.source
        touched += len(accesses)
    assert touched > 10_000


@pytest.mark.heavy
def test_what_is_counted_holds_whatever_an_unknown_argument_is(tmp_path):
    """A site that has a count must cover every address that the host takes there."""
    checked = doubted = 0
    for kernel, profile, runs in generated(tmp_path, range(100, 130), True, [0, 1, 6, 27]):
        unsure = {(each.site.location.line, direction(each)) for each in profile.sites if not each.is_complete}
        taken = {key for accesses in runs for key in accesses if key[:2] not in unsure}
        assert taken <= predicted(profile.sites).keys(), kernel.source
        assert profile.partial == bool(unsure)
        checked, doubted = checked + len(taken), doubted + len(unsure)
    assert checked > 10_000
    assert doubted > 20


@pytest.mark.parametrize("flat", [False, True])
def test_a_cure_that_is_no_triple(tmp_path, flat):
    """Columns, and blocks of two rows: only another order of the row's bits frees both."""
    at = (lambda y, x: f"tile[({y}) * 32 + {x}]") if flat else (lambda y, x: f"tile[{y}][{x}]")
    source = f"""__global__ void k(const float* in, float* out) {{
  __shared__ float tile{"[1024]" if flat else "[32][32]"};
  const int x = threadIdx.x % 32, y = threadIdx.x / 32;
  {at("y", "x")} = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = {at("x", "y")} + 2 * {at("y / 2 * 2 + x / 16", "y % 2 * 16 + x % 16")};
}}"""
    assert len(holds_on_the_host(tmp_path, source, "k(Buffer{0}, Buffer{1})", {"block": 1024})) > 1
    (best,) = read(tmp_path, source, block=1024).best_fixes
    assert (best.kind, best.outcome.total) == ("swizzle", 3 * 32)
