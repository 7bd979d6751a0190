"""The searches for a fix. `analysis/solver.py` decides which are run, and what is worth offering.

pricing       the wavefronts of many layouts, quickly. Every search is built on it
triples       tries every CuTe triple
linear        builds a general XOR, with the help of `differences`, `null_space` and `lift`
padding       tries paddings, and `line_xor` an XOR inside the padded lines
floor         the conflicts that no layout can avoid
budget        how much work each may do
"""
