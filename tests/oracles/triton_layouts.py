"""Asks the real Triton where a layout, given as Gluon source, keeps each element. It needs no GPU."""

import json
import re
import sys

from triton._C.libtriton import gluon_ir, ir
from triton.experimental.gluon import language as gl

context = ir.context()
ir.load_dialects(context)
builder = gluon_ir.GluonOpBuilder(context)
TYPES = {
    8: builder.get_int8_ty(),
    16: builder.get_half_ty(),
    32: builder.get_float_ty(),
    64: builder.get_double_ty(),
}


def answer(source, shape, bits):
    names = {"gl": gl}
    exec(source, names)
    layout = names["layout"]
    encoded = layout._to_ir(builder)
    if isinstance(layout, gl.PaddedSharedLayout):
        bases, pairs = layout.offset_bases, layout.interval_padding_pairs
    elif hasattr(linear := builder.to_linear_layout(encoded, shape), "lane_bases"):
        return {"lanes": linear.lane_bases, "registers": linear.reg_bases}
    else:
        bases, pairs = linear.offset_bases, []
    printed = str(builder.get_shared_mem_desc_ty(TYPES[bits], shape, encoded, shape))
    attribute = re.search(r"#ttg\.\w+<.*?>", printed)[0]
    return {"bases": bases, "pairs": pairs, "repr": repr(layout), "type": printed, "attribute": attribute}


print(json.dumps([answer(*each) for each in json.load(sys.stdin)]))
