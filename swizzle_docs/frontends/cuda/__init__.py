"""CUDA and HIP source to a trace, and patches for it. The code is interpreted, never compiled or run.

source/        files -> tokens -> syntax trees
machine/       C's types and values for all the threads of one block at once, and their memory
interpreter/   what each kind of syntax does to the machine
execution      one run of one kernel; `launches` finds how the file launches it
lowering/      the instructions that a compiler makes of a run's accesses
tracing        a run as a KernelTrace
patches/       a better layout as a change to the source, where that is known to be safe
"""
