"""What one thread block does to shared memory, and what that costs. Nothing here knows any language's syntax.

A front end yields a KernelTrace. `cost` turns it into a KernelProfile, which every report and figure reads.
"""

from .diagnostics import Cause, Diagnostic, DiagnosticKind, Location, UnknownReason
from .profile import BufferCost, KernelProfile, cost
from .records import INACTIVE, AccessSite, Buffer, KernelTrace, Reading, SourceText
from .warps import SiteCost, WarpAccesses

__all__ = [
    "INACTIVE",
    "AccessSite",
    "Buffer",
    "BufferCost",
    "Cause",
    "Diagnostic",
    "DiagnosticKind",
    "KernelProfile",
    "KernelTrace",
    "Location",
    "Reading",
    "SiteCost",
    "SourceText",
    "UnknownReason",
    "WarpAccesses",
    "cost",
]
