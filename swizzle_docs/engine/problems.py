"""Errors and notes as codes with facts. The catalogues turn them into words."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

KeyPath = tuple[str | int, ...]
_Result = TypeVar("_Result")


class Refusal(Exception):
    """Every fault that was found in one example."""

    def __init__(self, *problems: "Problem") -> None:
        super().__init__(*(problem.code for problem in problems))
        self.problems = problems


class Problem(Refusal):
    """One fault, at the key that caused it."""

    def __init__(self, code: str, /, *path: str | int, **facts: object) -> None:
        self.code = code
        self.path: KeyPath = path
        self.facts = facts
        super().__init__(self)


class Note(NamedTuple):
    """A remark that fails nothing. One code can have several wordings."""

    code: str
    wording: str
    path: KeyPath
    facts: dict[str, object]


@contextmanager
def under(*path: str | int) -> Iterator[None]:
    """Puts the faults of the work inside under a key."""
    try:
        yield
    except Refusal as refusal:
        for problem in refusal.problems:
            problem.path = (*path, *problem.path)
        raise


def gather(jobs: Iterable[tuple[KeyPath, Callable[[], _Result]]]) -> list[_Result]:
    """Does every job under its key, so that one fault does not hide the next."""
    results: list[_Result] = []
    problems: list[Problem] = []
    for path, job in jobs:
        try:
            with under(*path):
                results.append(job())
        except Refusal as refusal:
            problems += refusal.problems
    if problems:
        raise Refusal(*problems)
    return results
