"""The committed listings: their counts, their fixes, and whether they are still current."""

import re
import shutil

import pytest

from scripts.disassembly.listings import SOURCES, listing_path
from scripts.disassembly.toolchain import MissingToolError, disassembled
from scripts.disassembly.trimming import trimmed
from swizzle_docs import analyze
from swizzle_docs.analysis import load
from swizzle_docs.data.words import translator
from swizzle_docs.frontends.sass.advice import Remedy
from swizzle_docs.frontends.sass.tracing import UNNAMED
from swizzle_docs.report.kernel.fixes import advice_text
from tests.helpers import COMPILED, EXAMPLES, unavailable, write
from tests.sass.machine_code import kernels_of, profile_of

# For each line: the instruction, how many of them the block's warps issue, and the wavefronts of each.
# 16 bytes a lane are served in 4 phases of 8 lanes, so the wavefronts are 4 times the depth of a phase's queue.
LDSM = "LDSM.16.M88.4"
WMMA_STORES = {10: ("STS.128", 2048 // 512, 4), 11: ("STS.128", 2048 // 512, 4)}
BY_HAND = {
    "compiled-wmma": WMMA_STORES | {20: (LDSM, 64 // 16, 4 * 8), 21: (LDSM, 64 // 16, 4 * 8)},
    "compiled-wmma-padded": WMMA_STORES | {20: (LDSM, 64 // 16, 4), 21: (LDSM, 64 // 16, 4)},
    "compiled-cute": {18: ("STS.128", 4096 // 512, 4), 25: ("LDS.128", 32 // 4, 4 * 8)},
    "compiled-cute-swizzled": {18: ("STS.128", 4096 // 512, 4), 25: ("LDS.128", 32 // 4, 4)},
    # Each of 4 warps needs half of the tile for each operand, which is two instructions.
    "compiled-triton": {22: ("STS.128", 2048 // 512, 4), 23: (LDSM, 4 * 2, 4 * 4), 24: (LDSM, 4 * 2, 4 * 4)},
    "compiled-triton-swizzled": {22: ("STS.128", 2048 // 512, 4), 23: (LDSM, 4 * 2, 4), 24: (LDSM, 4 * 2, 4)},
    "compiler-merged": {7: ("STS.128", 1, 4), 11: ("LDS.128", 1, 4)},
    "compiler-pitched": {18: ("STS.128", 1, 4), 22: ("LDS", 4, 4)},
    "compiler-kept": {29: ("STS", 1, 1), 31: ("LDS", 1, 1)},
    "compiler-narrowed": {40: ("STS.128", 1, 4), 42: ("LDS", 1, 4)},
    "compiler-plain": {52: ("STS.128", 8, 4), 56: ("LDS.128", 1, 4 * 8)},
    "compiler-split": {65: ("STS", 32, 1), 69: ("LDS", 4, 1)},
    "compiler-whole": {77: ("STS.128", 8, 4), 81: ("LDS.128", 1, 4)},
}


def example(name):
    return load.from_path(EXAMPLES / f"{name}.yaml")


def source_of(analysis):
    return (EXAMPLES / analysis.trace.source.main).read_text("utf-8")


def advice_of(analysis):
    return [advice for buffer in analysis.profile.buffers for advice in analysis.tile_advice(buffer)]


@pytest.mark.parametrize("name", [path.stem for path in COMPILED])
def test_the_counts_are_those_worked_out_by_hand(name):
    profile = example(name).profile
    found = [
        (cost.site.location.outermost.line, cost.site.instruction, cost.warps.instructions, cost.warps.total)
        for cost in profile.sites
    ]
    assert found == [(line, op, count, count * each) for line, (op, count, each) in BY_HAND[name].items()]
    assert not profile.partial
    assert UNNAMED not in [cost.buffer_name for cost in profile.sites], "the listing has lost its arrays' names"


@pytest.mark.parametrize(
    ("before", "after", "advised", "old", "new"),
    [
        ("compiled-wmma", "compiled-wmma-padded", r"ldm = (\d+)", "PITCH = 64", "PITCH = {}"),
        (
            "compiled-cute",
            "compiled-cute-swizzled",
            r"(composition\(Swizzle<.*?>\{\}), its present layout",
            "layout = Plain{}",
            "layout = {}, Plain{{}})",
        ),
        (
            "compiled-triton",
            "compiled-triton-swizzled",
            r"(SwizzledSharedLayout\(.*?), order",
            "SwizzledSharedLayout(vec=1, per_phase=1, max_phase=1",
            "{}",
        ),
    ],
    ids=["wmma", "cute", "triton"],
)
def test_the_cured_kernel_follows_the_advice_and_costs_what_it_predicted(before, after, advised, old, new):
    before, after = example(before), example(after)
    for buffer in before.profile.buffers:
        spelling = re.search(advised, advice_text(before, buffer, translator("en")))[1]
        assert source_of(before).replace(old, new.format(spelling)) == source_of(after)
    predicted = [(advice.outcome.total, advice.outcome.conflicts) for advice in advice_of(before)]
    assert predicted == [(buffer.total, buffer.conflicts) for buffer in after.profile.buffers]
    assert (before.conflict_free, after.conflict_free) == (False, True)


def test_floats_that_triton_stores_with_stmatrix_are_not_taken_for_halves(tmp_path):
    listing = """
        .target sm_90
        .section .text.k
        //## File "k.py", line 1
        /*0000*/ S2R R0, SR_TID.X ;
        /*0010*/ IMAD.SHL.U32 R1, R0, 0x10, RZ ;
        /*0020*/ STSM.16.M88.4 [R1], R4 ;
        /*0030*/ IMAD.SHL.U32 R2, R0, 0x80, RZ ;
        /*0040*/ LDS R3, [R2] ;
        /*0050*/ EXIT ;
    """
    write(tmp_path, {"k.sass": listing, "k.yaml": "kernel: k.sass\nblock: 32"})
    (advice,) = advice_of(load.from_path(tmp_path / "k.yaml"))
    assert (advice.params["size"], advice.params["row"]) == (4, 32)


@pytest.mark.parametrize("library", ["k.py", "cutlass/include/cute/copy.hpp"])
@pytest.mark.parametrize(("flipped_bit", "is_swizzled"), [("0x0", False), ("0x4", True)])
def test_a_library_layout_is_advised_only_for_a_tile_with_no_swizzle(tmp_path, library, flipped_bit, is_swizzled):
    """Each lane reads columns 0 and 1 of its own row. The swizzle swaps those two in the odd rows."""
    listing = f"""
        .target sm_90
        .section .text.k
        //## File "{library}", line 1
        /*0000*/ S2R R0, SR_TID.X ;
        /*0010*/ IMAD.SHL.U32 R1, R0, 0x4, RZ ;
        /*0020*/ LOP3.LUT R1, R1, {flipped_bit}, RZ, 0xc0, !PT ;
        /*0030*/ IMAD R2, R0, 0x80, R1 ;
        /*0040*/ LOP3.LUT R3, R2, 0x4, RZ, 0x3c, !PT ;
        /*0050*/ LDS R4, [R2] ;
        /*0060*/ LDS R5, [R3] ;
        /*0070*/ EXIT ;
    """
    write(tmp_path, {"k.sass": listing, "k.yaml": "kernel: k.sass\nblock: 32"})
    (advice,) = advice_of(load.from_path(tmp_path / "k.yaml"))
    in_library_terms = Remedy.TRITON_SWIZZLE if library == "k.py" else Remedy.CUTE_SWIZZLE
    assert advice.remedy is (Remedy.SECOND_SWIZZLE if is_swizzled else in_library_terms)
    assert advice.outcome == (2, 0)


def test_every_listing_has_a_source_and_names_no_absolute_path():
    assert set(EXAMPLES.glob("*.sass")) == {*map(listing_path, SOURCES)}
    for source in SOURCES:
        paths = re.findall(r'"([^"]*)", line', listing_path(source).read_text("utf-8"))
        assert source.name in paths
        assert [path for path in paths if path.startswith("/") or ".." in path] == []


@pytest.mark.heavy
@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.name)
def test_a_listing_is_current_and_says_what_the_whole_disassembly_does(tmp_path, source):
    """It is compiled in another folder, which must make no difference."""
    try:
        whole = disassembled(tmp_path / shutil.copy(source, tmp_path))
    except MissingToolError as error:
        unavailable(str(error))
    committed = listing_path(source)
    assert trimmed(whole, source.name).encode() == committed.read_bytes(), "stale: run scripts/listings"

    examples = [path for path in COMPILED if f"kernel: {committed.name}\n" in path.read_text("utf-8")]
    assert examples
    write(tmp_path, {committed.name: whole} | {path.name: path.read_text("utf-8") for path in examples})
    for path in examples:
        assert analyze(tmp_path / path.name).to_dict() == analyze(path).to_dict()


@pytest.mark.heavy
def test_the_answers_to_the_chapters_questions(tmp_path):
    source = """
        template <int PITCH> __device__ float row_sum(const float* in) {
          __shared__ alignas(16) float s[32][PITCH];
          for (int row = 0; row < 32; ++row) s[row][threadIdx.x] = in[row * 32 + threadIdx.x];
          __syncthreads();
          float sum = 0;
          for (int e = 0; e < 4; ++e) sum += s[threadIdx.x][4 + e];
          return sum;
        }
        __global__ void odd(float* g) { g[threadIdx.x] = row_sum<33>(g); }
        __global__ void aligned(float* g) { g[threadIdx.x] = row_sum<36>(g); }
        __global__ void barrier(float* g) {
          __shared__ float s[32];
          s[31 - threadIdx.x] = g[threadIdx.x];
          __syncthreads();
          float sum = 0;
          for (int n = 0; n < 5; ++n) { sum += s[threadIdx.x]; __syncthreads(); }
          g[threadIdx.x] = sum;
        }
    """
    loads = {}
    for name, kernel in kernels_of(tmp_path, source, "sm_90").items():
        (cost,) = (each for each in profile_of(kernel, [32], source).sites if each.site.op.kind == "load")
        loads[name] = cost.site.instruction, cost.warps.instructions, cost.conflicts
    assert loads == {"odd": ("LDS", 4, 0), "aligned": ("LDS.128", 1, 0), "barrier": ("LDS", 5, 0)}
