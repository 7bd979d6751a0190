"""How much work the searches may do. These are counts and not seconds, so every machine gives the same answer."""

from ...data import FORMAT

_BUDGET: dict[str, int] = FORMAT["search"]

# In lane addresses.
EXACT_ADDRESSES = _BUDGET["exact"]  # up to this many are all priced
SAMPLED_ADDRESSES = _BUDGET["sample"]  # beyond that, this many stand for them
HUGE_ADDRESSES = _BUDGET["huge"]  # beyond this, panels, TMA boxes and mixed layouts are left out
SKEWED_ADDRESS_WEIGHT = _BUDGET["skewed"]  # what one counts for, where a tile starts partway through a word

# In instructions of each access.
SAMPLE_INSTRUCTIONS = _BUDGET["glance"]  # that rank paddings, panels and TMA boxes
LINE_XOR_INSTRUCTIONS = _BUDGET["peek"]  # that rank XORs inside padded lines

# For a general XOR.
MOST_DIFFERENCES = _BUDGET["differences"]  # that guide its choice
MOST_ATTEMPTS = _BUDGET["attempts"]
MOST_FRUITLESS_ATTEMPTS = _BUDGET["patience"]  # in a row
POLISHING_ATTEMPTS = _BUDGET["polish"]  # made for a shorter expression, though the cost is low enough
