"""Whether an access's addresses are logical or physical, and if physical, in which layout.

A kernel's subscript, `index: lane * 33`, names the first column only while rows are padded by 1. To try another
layout on the same elements, the access is first *pinned* to the layout that it was written for:

    {index: lane * 33}   becomes   {index: lane * 33, addresses: {padding: 1}}
"""

from collections.abc import Mapping
from typing import Any

from ...data import FORMAT
from .swizzle_key import SEARCHES

LOGICAL = "logical"
PHYSICAL = "physical"  # in the file's own layout


def addresses_of(access: Mapping[str, Any]) -> str | dict[str, Any]:
    """The access's key `addresses`, or its default."""
    addresses: str | dict[str, Any] = access.get("addresses", PHYSICAL if "index" in access else LOGICAL)
    return addresses


def layout_keys(keys: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the keys that say where the elements are, before any search."""
    stated = {key: keys[key] for key in FORMAT["layout_keys"] if key in keys and keys[key] not in SEARCHES}
    return stated or {"swizzle": "none"}


def pinned(access: dict[str, Any], example_keys: Mapping[str, Any]) -> dict[str, Any]:
    """The access, so written that it names the same elements whatever becomes of the example's layout."""
    if addresses_of(access) != PHYSICAL:
        return access
    return access | {"addresses": layout_keys(example_keys)}
