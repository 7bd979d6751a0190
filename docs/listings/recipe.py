from math import log2


# [recipe]
def recipe(element_bytes: int, vector: int, cols: int) -> dict[str, int]:
    unit_bytes = max(element_bytes * vector, 4)
    row_bytes = element_bytes * cols
    return {
        "bits": int(log2(min(row_bytes, 128) / unit_bytes)),
        "base": int(log2(unit_bytes / element_bytes)),
        "shift": int(log2(max(row_bytes, 128) / unit_bytes)),
    }


# [/recipe]
