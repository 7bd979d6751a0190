"""Every patch for a generated kernel compiles and gives the same results on the CPU.

For other seeds, run `python -m tests.frontends.equivalence FIRST STOP`.
"""

import pytest

from tests.frontends.equivalence import check, failures, ordinary_without_a_patch
from tests.frontends.mentions import CATALOGUE, Kernel, generate
from tests.helpers import few, run, tool

SAMPLE = 40


@pytest.mark.parametrize("first", few([0, SAMPLE, 2 * SAMPLE]))
def test_patches_keep_the_results(tmp_path, first):
    verdicts = check([generate(seed) for seed in range(first, first + SAMPLE)], tmp_path)
    assert failures(verdicts) == []
    assert ordinary_without_a_patch(verdicts) == []


def test_a_seed_always_gives_the_same_kernel():
    assert generate(7) == generate(7) != generate(8)


def test_a_thousand_seeds_use_the_whole_catalogue():
    kernels = [generate(seed) for seed in range(1000)]
    assert {name for kernel in kernels for name in kernel.mentions} == {mention.name for mention in CATALOGUE}
    assert 280 < sum(kernel.ordinary for kernel in kernels) < 390


@pytest.mark.heavy
def test_generated_files_are_valid_cuda(tmp_path):
    for seed in range(3):
        (tmp_path / "kernel.cu").write_text(generate(seed).source, "utf-8")
        run(tool("nvcc"), "-std=c++17", "-ptx", "kernel.cu", cwd=tmp_path)


# The harness itself, on a kernel whose patches are written here.

SOURCE = """\
#define LAST 31
template <int PITCH> __global__ void kernel(const float* in, float* out, int n) {
  __shared__ __align__(16) float tile[32][PITCH];
  extern __shared__ float spare[];
  const int t = threadIdx.x;
  for (int i = 0; i < 32; ++i) tile[i][t] = in[i * 32 + t];
  spare[t] = in[t];
  __syncthreads();
  uint4 four = *reinterpret_cast<uint4*>(&tile[t][0]);
  out[blockIdx.x * 32 + t] = tile[t][1] + spare[LAST - t] + four.x % 7;
}
void run(const float* in, float* out, const float*, float*, unsigned*) {
  kernel<32><<<2, 32, 32 * sizeof(float)>>>(in, out, 0);
  kernel<32><<<2, 32, 32 * sizeof(float)>>>(in, out, 1);
}
"""

# For each kind of patch: the text to replace, what replaces it, and what the harness must say.
WRONG_PATCHES = {
    "other-element": ("tile[t][1]", "tile[t][1 ^ t]", "changes the results of launch 0, 1"),
    "other-argument": ("tile[t][1]", "tile[t][1 + n]", "changes the results of launch 1"),
    "other-block": ("tile[t][1]", "tile[t][1 + blockIdx.x]", "changes the results of launch 0, 1"),
    "past-the-array": ("tile[32][PITCH]", "tile[31][PITCH]", "faults: AddressSanitizer"),
    "past-the-allocation": ("spare[t] = in[t]", "spare[t] = spare[t + 32] = in[t]", "faults: AddressSanitizer"),
    "misaligned": ("[PITCH]", "[PITCH + 1]", "misaligned address"),
    "unknown-name": ("tile[t][1]", "tile_at(t, 1)", "does not compile"),
    "macro-of-another-file": ("#define LAST 31", "", "does not compile"),
    "open-brace": ("__syncthreads();", "__syncthreads(); {", "does not compile"),
}
RIGHT_PATCHES = {
    "padding": ("[PITCH]", "[PITCH + 4]"),
    "lambda": ("tile[t][1]", "[&](int row, int col) -> auto& { return tile[row][col]; }(t, 1)"),
}


def written_kernel(source):
    return Kernel(seed=0, source=source, keys={}, ordinary=False, mentions=[], builds=[""])


def test_the_harness_catches_each_wrong_patch_and_no_right_one(tmp_path):
    edits = WRONG_PATCHES | RIGHT_PATCHES
    patches = [(kind, SOURCE.replace(old, new)) for kind, (old, new, *_) in edits.items()]
    (verdict,) = check([written_kernel(SOURCE)], tmp_path, lambda path, keys: patches)
    complaints = dict(failure.split(" ", 1) for failure in verdict.failures)
    assert complaints.keys() == WRONG_PATCHES.keys()
    for kind, (_, _, expected) in WRONG_PATCHES.items():
        assert expected in complaints[kind]


def test_the_harness_catches_a_race_in_the_original(tmp_path):
    racing = written_kernel(SOURCE.replace("__syncthreads();", ""))
    (verdict,) = check([racing], tmp_path, lambda path, keys: [])
    assert "ORIGINAL" in verdict.failures[0]
