"""The instructions that a compiler makes of a run's accesses. The rules are those that nvcc 13 is seen to follow.

The passes, in order:

narrowing      the parts of a vector that the code goes on to use
reuse          loads of what is already in a register
branches       what may become of the accesses in and around a branch
optimizer      the neighbouring accesses that LLVM merges. `vectors` has what it shares with the next
assembler      those that ptxas merges

`emission` runs them over a whole kernel. `sites` does so under both `assumptions`, and compares the verdicts.
"""
