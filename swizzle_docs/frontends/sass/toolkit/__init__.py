"""NVIDIA's compiler and disassembler. Nothing else here starts a program, and no kernel is ever run."""
