"""The reader of NVIDIA's machine code, SASS. It follows one block through a kernel, and yields a KernelTrace.

toolkit/       a source file or a binary -> a listing, by NVIDIA's own programs
text/          a listing -> kernels and their instructions
machine/       values, registers and the launch, for all the threads at once
instructions/  what each opcode does

control_flow.py and slicing.py prepare a kernel, execution.py runs it, and tracing.py hands over what it did.
"""
