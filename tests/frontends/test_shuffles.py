"""Values that lanes take from each other, against the definition of `shfl.sync` in the PTX manual."""

import pytest

from tests.frontends.answers import counts, values_by_thread

AMOUNTS = [0, 1, 5, 16, 31]
GROUPS = "namespace cg = cooperative_groups;"


def source_lane(mode, lane, amount, width, warp_size):
    """A lane whose source is out of range keeps its own value."""
    segment_mask = warp_size - width
    first = lane & segment_mask
    last = first + width - 1
    if mode == "_up":
        return lane - amount if lane - amount >= first else lane
    source = {"_down": lane + amount, "_xor": lane ^ amount, "": first | amount & ~segment_mask}[mode]
    return source if source <= last else lane


def shuffled(mode, width, warp_size=32):
    """For each amount, the thread whose value each thread of two warps gets."""
    return [
        [
            start + source_lane(mode, lane, amount, width, warp_size)
            for start in (0, warp_size)
            for lane in range(warp_size)
        ]
        for amount in AMOUNTS
    ]


every_mode = pytest.mark.parametrize("mode", ["", "_up", "_down", "_xor"])


@every_mode
@pytest.mark.parametrize("width", [None, 8])
def test_a_shuffle(tmp_path, mode, width):
    last_argument = f", {width}" if width else ""
    statements = [f"v = __shfl{mode}_sync(~0u, t, {amount}{last_argument});" for amount in AMOUNTS]
    assert values_by_thread(tmp_path, statements, block=64) == shuffled(mode, width or 32)


@every_mode
def test_a_shuffle_in_a_tile_of_cooperative_groups(tmp_path, mode):
    tile = "auto tile = cg::tiled_partition<16>(cg::this_thread_block());"
    statements = [f"{tile} v = tile.shfl{mode}(t, {amount});" for amount in AMOUNTS]
    assert values_by_thread(tmp_path, statements, GROUPS, block=64) == shuffled(mode, 16)


@every_mode
def test_a_shuffle_in_a_wave_of_64(tmp_path, mode):
    statements = [f"v = __shfl{mode}(t, {amount});" for amount in AMOUNTS]
    assert values_by_thread(tmp_path, statements, block=128, gpu="gfx942") == shuffled(mode, 64, 64)


@every_mode
def test_only_five_bits_of_the_amount_count(tmp_path, mode):
    statements = [f"v = __shfl{mode}_sync(~0u, t, {amount + 32});" for amount in AMOUNTS]
    assert values_by_thread(tmp_path, statements, block=64) == shuffled(mode, 32)


def test_each_lane_may_name_its_own_source_which_wraps(tmp_path):
    assert values_by_thread(tmp_path, ["v = __shfl_sync(~0u, t * t, t + 3);"]) == [
        [((t + 3) % 32) ** 2 for t in range(32)]
    ]


def test_a_shuffle_of_data_or_from_an_unknown_lane_is_unknown(tmp_path):
    statements = ["v = __shfl_xor_sync(~0u, g[t], 1);", "v = __shfl_sync(~0u, t, g[0]);"]
    assert values_by_thread(tmp_path, statements) == [None, None]


def test_the_ranks_and_sizes_of_groups(tmp_path):
    statements = ["v = cg::this_grid().thread_rank();", "v = cg::this_thread_block().dim_threads().y;"]
    values = {"gridDim.x": 4, "gridDim.y": 1, "blockIdx.x": 2}
    assert values_by_thread(tmp_path, statements, GROUPS, block=[8, 3], let=values) == [[*range(48, 72)], [3] * 24]


@pytest.mark.parametrize(("condition", "wavefronts"), [("t < 32", 1), ("t >= 4 && t < 32", 4), ("t >= 48", 8)])
def test_readfirstlane_reads_the_first_active_lane(answer, condition, wavefronts):
    """The strides are 0, 4 and 48 words: 32 lanes share a word, 28 take 8 banks, and 16 take 2."""
    body = f"if ({condition}) s[t % 32 * __builtin_amdgcn_readfirstlane(t)] = 0;"
    assert counts(answer(body, block=64, gpu="gfx942")) == [wavefronts]


def test_readfirstlane_is_unknown_where_the_active_lanes_are(answer):
    assert counts(answer("if (t >= n) s[t * __builtin_amdgcn_readfirstlane(t)] = 0;", gpu="gfx942")) == [None]
