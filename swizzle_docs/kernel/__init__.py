"""CUDA and HIP source to shared-memory addresses, their cost, and cures. The code is never compiled or run.

text/      files -> tokens -> syntax trees
machine/   C's types and values for all the threads of one block at once, their memory, and a trace of its use
walk/      what each kind of syntax does to the machine
launch     one run of one kernel, whose trace `reading` prices and `cures` improves
"""
