"""What each opcode does: a function for each, which reads operands from the machine and writes results to it.

NVIDIA publishes the opcodes' names, but not their meaning. That was worked out from the compiler's output, and
the tests hold it to the same source run on the host.

Which registers an instruction reads and writes is found by running its function once, so no function may decide
that from the values. An opcode on uniform registers, such as UIADD3, shares the function of the plain one.
"""

from . import arithmetic, bitwise, floats, memory, moves, predicates, warp
from .decoding import Step, decode

__all__ = ["Step", "arithmetic", "bitwise", "decode", "floats", "memory", "moves", "predicates", "warp"]
