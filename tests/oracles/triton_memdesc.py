"""Asks the real Triton where a memdesc of its IR keeps each element, for layouts that Gluon cannot write."""

import json
import sys
from pathlib import Path

from triton._C.libtriton import gluon_ir, ir

context = ir.context()
ir.load_dialects(context)
builder = gluon_ir.GluonOpBuilder(context)


def answer(memdesc, shape):
    """A reshape, even to the same shape, makes Triton restate the layout as bases."""
    function = f"tt.func @f(%buffer: {memdesc}) {{ tt.return }}"
    Path("asked.mlir").write_text(f'module attributes {{"ttg.num-warps" = 1 : i32}} {{ {function} }}')
    module = ir.parse_mlir_module("asked.mlir", context)
    module.walk(lambda op: builder.set_insertion_point_after(op) if op.get_name() == "tt.return" else None)
    reshaped = builder.create_memdesc_reshape(module.get_function("f").args(0), shape)
    return {"bases": builder.get_gluon_layout_from_memdesc(reshaped).offset_bases, "pairs": []}


print(json.dumps([answer(*each) for each in json.load(sys.stdin)]))
