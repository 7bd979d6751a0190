# mypy: ignore-errors
"""Run by the Python that has Triton, as: compile_gluon.py SOURCE ARCHITECTURE CUBIN. It needs no GPU.

The kernel is the file's last function. It runs as four warps, and every argument points to halves
that are aligned to 16 bytes.
"""

import runpy
import sys
from pathlib import Path

import triton
from triton.backends.compiler import GPUTarget
from triton.experimental.gluon._runtime import GluonASTSource, GluonJITFunction


def main(source: str, architecture: str, cubin: str) -> None:
    *_, kernel = (each for each in runpy.run_path(source).values() if isinstance(each, GluonJITFunction))
    signature = dict.fromkeys(kernel.arg_names, "*fp16")
    aligned = {(index,): [["tt.divisibility", 16]] for index in range(len(signature))}
    program = GluonASTSource(kernel, signature, attrs=aligned)
    target = GPUTarget("cuda", int(architecture), 32)
    compiled = triton.compile(program, target=target, options={"num_warps": 4})
    Path(cubin).write_bytes(compiled.asm["cubin"])


if __name__ == "__main__":
    main(*sys.argv[1:])
