"""The model, in numpy alone, with no I/O or prose. Each core module opens with a worked example.

A Tile under a Swizzle is a Layout. An Access on a Tile is Instructions. Together they have a Cost.
"""

from .access import Access, Instructions
from .basics import IDLE, Ints, log2
from .cost import Cost
from .diagnostics import InputError, InputErrors, KeyPath, Note, run_all, under_key
from .expression import Expr, Operation
from .hardware import BankRule, Hardware, Op
from .layout import Layout, Remap, Swizzle, place
from .schedule import Schedule, TileSchedule
from .tile import DType, Major, Tile
from .xor import Triple, Xor

__all__ = [
    "IDLE",
    "Access",
    "BankRule",
    "Cost",
    "DType",
    "Expr",
    "Hardware",
    "InputError",
    "InputErrors",
    "Instructions",
    "Ints",
    "KeyPath",
    "Layout",
    "Major",
    "Note",
    "Op",
    "Operation",
    "Remap",
    "Schedule",
    "Swizzle",
    "Tile",
    "TileSchedule",
    "Triple",
    "Xor",
    "log2",
    "place",
    "run_all",
    "under_key",
]
