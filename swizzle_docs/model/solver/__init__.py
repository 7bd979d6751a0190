"""The searches for a cure: triples, general XORs and padding, and the floor that none of them can pass."""
