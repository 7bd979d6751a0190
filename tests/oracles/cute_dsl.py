"""Asks the real CuTe DSL about layouts and copies, given as its own source. It needs no GPU."""

import json
import runpy
import sys
from pathlib import Path

from cutlass import cute

HEAD = """\
import cutlass
from cutlass import cute
from cutlass.cute.nvgpu import cpasync, tcgen05, warp, warpgroup

found = []


def layout(whole, size, places):
    \"\"\"As it is printed, and the offset of each place. With a size, the swizzle acts on bytes.\"\"\"
    if size:
        moved = cute.make_composed_layout(whole.inner, 0, cute.make_layout(1 << 24))
        offsets = [moved(whole.outer(place) * size) // size for place in places]
    else:
        offsets = [whole(place) for place in places]
    found.append({"printed": str(whole), "offsets": [int(each) for each in offsets]})


def copy(tiled, shape, side):
    \"\"\"For each thread, the element at which each of its instructions begins.\"\"\"
    tile, starts = cute.make_identity_tensor(shape), []
    for thread in range(tiled.size):
        mine = getattr(tiled.get_slice(thread), f"partition_{side}")(tile)
        each = cute.size(mine, [0, 0])
        starts.append([[int(n) for n in mine[at]] for at in range(0, cute.size(mine), each)])
    given = tiled.layout_src_tv_tiled if side == "S" else tiled.layout_dst_tv_tiled
    found.append({"printed": str(tiled), "starts": starts, "addresses": str(given)})


def fragment(op, operand, shape):
    \"\"\"Each thread's elements of one instruction's operand.\"\"\"
    mma, tile = cute.make_tiled_mma(op), cute.make_identity_tensor(shape)
    parts = [getattr(mma.get_slice(thread), f"partition_{operand}")(tile) for thread in range(32)]
    found.append([[[int(n) for n in mine[at]] for at in range(cute.size(mine))] for mine in parts])


@cute.jit
def ask():
"""

Path("asked.py").write_text(HEAD + "".join(f"    {line}\n" for line in json.load(sys.stdin)))
asked = runpy.run_path("asked.py")
cute.compile(asked["ask"])
print(json.dumps(asked["found"]))
