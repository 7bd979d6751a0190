"""The model, in numpy alone, with no I/O or prose. Each core module opens with a worked example.

A Tile under a Swizzle is a Layout. An Access on a Tile is Instructions. Together they have a Cost.
"""

from .access import Access, Instructions
from .basics import IDLE, Ints, log2
from .cost import Cost, Schedule, TileSchedule
from .expression import Expr, Node
from .hardware import Hardware, Op, Rule
from .layout import Layout, Remap, Swizzle, place
from .problems import KeyPath, Note, Problem, Refusal, gather, under
from .tile import DType, Tile
from .xor import Triple, Xor

__all__ = ["IDLE", "Access", "Cost", "DType", "Expr", "Hardware", "Instructions", "Ints", "Layout", "Node", "Op"]
__all__ += ["KeyPath", "Note", "Problem", "Refusal", "Remap", "Rule", "Swizzle", "Tile", "Triple", "Xor"]
__all__ += ["Schedule", "TileSchedule", "gather", "log2", "place", "under"]
