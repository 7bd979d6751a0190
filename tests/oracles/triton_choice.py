"""The shared-memory addresses that Triton chooses for convert_layout, read from its LLVM IR. It needs no GPU."""

import json
import operator
import os
import re
import sys

import numpy as np
import triton
from triton.backends.amd.compiler import HIPBackend
from triton.backends.compiler import GPUTarget
from triton.backends.nvidia.compiler import CUDABackend
from triton.experimental import gluon
from triton.experimental.gluon import language as gl
from triton.experimental.gluon._runtime import GluonASTSource

os.environ["DISABLE_LLVM_OPT"] = "1"  # the addresses are the same, and stay plain arithmetic
TARGETS = {"nvidia": ("cuda", 80, 32), "gfx942": ("hip", "gfx942", 64), "gfx950": ("hip", "gfx950", 64)}
BINARY = {"add": operator.add, "mul": operator.mul, "and": operator.and_, "or": operator.or_, "xor": operator.xor}
BINARY |= {"shl": operator.lshift, "lshr": operator.rshift, "udiv": operator.floordiv, "urem": operator.mod}


class Lowered(Exception):
    pass


def stop(*arguments):
    raise Lowered(next(each for each in arguments if isinstance(each, str)))


CUDABackend.make_ptx = HIPBackend.make_amdgcn = stop


@gluon.jit
def convert(source, target, first: gl.constexpr, second: gl.constexpr, size: gl.constexpr):
    values = gl.load(source + gl.arange(0, size, layout=first))
    gl.store(target + gl.arange(0, size, layout=second), gl.convert_layout(values, second))


def bytes_of(kind):
    count, bits = re.match(r"(?:<(\d+) x )?i(\d+)", kind).groups()
    return int(count or 1) * int(bits) // 8


def accesses(text, threads, lanes):
    """Each plain load and store of shared memory: its kind, its bytes, and each thread's address."""
    defined = dict(re.findall(r"^ *(%\d+) = (.*?)(?:, !dbg.*)?$", text, re.MULTILINE))

    def value(name):
        if not name.startswith("%"):
            return 0 if name == "@global_smem" else int(name)
        line = defined[name]
        operands, op = re.findall(r"(?<= )(?:%\d+|@global_smem|-?\d+)(?=[,)]| to|$)", line), line.split()[0]
        if re.search(r"tid\.x|workitem\.id\.x", line):
            return np.arange(threads)
        if "wave.id" in line:
            return np.arange(threads) // lanes
        if op in BINARY:
            return BINARY[op](*map(value, operands))
        if op == "getelementptr":
            return value(operands[0]) + value(operands[1]) * bytes_of(re.search(r"i\d+", line)[0])
        if op == "select":
            return np.where(*map(value, operands))
        if line.startswith("icmp eq"):
            return value(operands[0]) == value(operands[1])
        if "readfirstlane" in line or "shfl.sync.idx" in line:  # lane 0's value
            return np.repeat(value(next(each for each in operands if each[0] == "%"))[::lanes], lanes)
        raise NotImplementedError(line)

    found = re.findall(r"\b(load|store) (<.*?>|i\d+).*?ptr addrspace\(3\) (%\d+)", text)
    return [[kind, bytes_of(width), value(address).tolist()] for kind, width, address in found]


def chosen(gpu, bits, size, *layouts):
    first, second = (
        gl.DistributedLinearLayout(*([[n] for n in part] for part in each), [], [size]) for each in layouts
    )
    constants = {"first": first, "second": second, "size": size}
    signature = {"source": f"*i{bits}", "target": f"*i{bits}"} | dict.fromkeys(constants, "constexpr")
    target, warps = GPUTarget(*TARGETS[gpu]), 1 << len(layouts[0][2])
    try:
        triton.compile(GluonASTSource(convert, signature, constants), target, {"num_warps": warps})
    except Lowered as lowered:
        return accesses(str(lowered), warps * target.warp_size, target.warp_size)


print(json.dumps([chosen(*each) for each in json.load(sys.stdin)]))
