"""One thing that an example may mean, with the edit that would say so."""

from collections.abc import Mapping
from typing import NamedTuple

from ...formats.examples.keys import Keys


class Meaning(NamedTuple):
    wording: str  # its sentence is `reading.WORDING` in the catalogues
    params: Mapping[str, object] = {}
    keys: Mapping[str, object] = {}  # to write over the example's own, other than `accesses`
    # By an access's number, the keys to write over its own. None removes a key, or the whole access.
    access_keys: Mapping[int, Keys | None] = {}
    last_line: str = ""  # where `keys` only add a line to a pasted text, that line

    def edits(self, accesses: list[Keys]) -> Keys:
        """All the keys to write over an example that has these accesses."""
        if not self.access_keys:
            return dict(self.keys)
        edited = []
        for number, access in enumerate(accesses):
            changes = self.access_keys.get(number, {})
            if changes is not None:
                edited.append({key: value for key, value in (access | changes).items() if value is not None})
        return {**self.keys, "accesses": edited}


def naming_accesses(numbers: list[int]) -> dict[str, object]:
    """The parameters with which a sentence names these accesses. A reader counts them from 1."""
    return {"numbers": ", ".join(str(number + 1) for number in numbers), "count": len(numbers)}
