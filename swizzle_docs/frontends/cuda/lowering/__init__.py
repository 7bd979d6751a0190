"""The instructions that a compiler makes of a run's accesses. The rules are those that nvcc 13 is seen to follow.

narrowing      the parts of a vector that the code goes on to use
reuse          loads of what is already in a register, and stores that are overwritten
vectors        neighbouring accesses as one wider instruction
placement      how each array is aligned
emission       these passes, over a whole run
mnemonics      what the instructions are called
"""
