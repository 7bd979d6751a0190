"""What is wrong with an input, or worth a remark: a code, the path of a key, and parameters.

No sentence is written here. The catalogues in `data/words` have one for each code, which the parameters fill in.

    InputError    one mistake. Raise it where it is found
    InputErrors   all the mistakes of one input. Catch this, since an InputError is the group of itself alone
    Note          a remark that fails nothing
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

KeyPath = tuple[str | int, ...]  # such as ("accesses", 0, "row")
_Result = TypeVar("_Result")


class InputErrors(Exception):
    """Every mistake that was found in one input."""

    def __init__(self, *errors: "InputError") -> None:
        super().__init__(*(error.code for error in errors))
        self.errors = errors


class InputError(InputErrors):
    """One mistake, at the key that caused it. Its sentence is `error.CODE` in the catalogues."""

    def __init__(self, code: str, /, *path: str | int, **params: object) -> None:
        self.code = code
        self.path: KeyPath = path
        self.params = params
        super().__init__(self)


class Note(NamedTuple):
    """A remark on a valid input. Its sentence is `note.WORDING`, since one public code can have several."""

    code: str
    wording: str
    path: KeyPath
    params: dict[str, object]


@contextmanager
def under_key(*path: str | int) -> Iterator[None]:
    """Prefixes this path to that of every error which the block raises."""
    try:
        yield
    except InputErrors as group:
        for error in group.errors:
            error.path = (*path, *error.path)
        raise


def run_all(jobs: Iterable[tuple[KeyPath, Callable[[], _Result]]]) -> list[_Result]:
    """Runs each job under its key, even after one has failed. Returns the results, or raises every error."""
    results: list[_Result] = []
    errors: list[InputError] = []
    for path, job in jobs:
        try:
            with under_key(*path):
                results.append(job())
        except InputErrors as group:
            errors += group.errors
    if errors:
        raise InputErrors(*errors)
    return results
