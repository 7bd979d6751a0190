"""Lists the bits of every element type of the real CuTe DSL, Triton and numpy."""

import json

import cutlass
import numpy as np
import triton.language as tl

sizes = {}
for name, value in vars(cutlass).items():
    if isinstance(value, type) and issubclass(value, cutlass.Numeric):
        sizes[f"cutlass.{name}"] = value.width
for name, value in vars(tl).items():
    if type(value) is tl.dtype and name != "void":
        sizes[f"tl.{name}"] = value.primitive_bitwidth
for name, value in np.sctypeDict.items():
    sizes[f"np.{name}"] = 8 * np.dtype(value).itemsize
print(json.dumps(sizes))
