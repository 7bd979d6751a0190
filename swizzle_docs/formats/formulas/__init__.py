"""Formulas in C: their syntax, their types, and the names that an author or a thread block gives them."""
