"""What a directive declares of itself: what it is about, which options it takes, and what renders it."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from ...model import InputError
from .request import Request
from .variation import OVERRIDE_KEYS

# The usual sets of options. A layout depends on the GPU and the vectors only if the solver chooses it.
OF_LAYOUT = (*(key for key in OVERRIDE_KEYS if key not in ("gpu", "vector")), "side")
OF_TILE = (*OVERRIDE_KEYS, "side")
OF_ACCESS = ("access", *OF_TILE)
OF_SOLVER = tuple(key for key in OVERRIDE_KEYS if key not in ("swizzle", "padding"))  # it chooses those two


class Subject(Enum):
    """What stands before a directive's name."""

    TILE = auto()  # a tile's example, or none if `dtype` and `shape` are given
    KERNEL = auto()  # a kernel's example
    EXAMPLE = auto()  # an example of either kind
    GPU = auto()  # any example, for its GPU, or none
    NOTHING = auto()


class Directive(NamedTuple):
    render: Callable[[Request], object]  # what it returns is escaped, unless that is Markup
    options: tuple[str, ...] = ()
    subject: Subject = Subject.TILE
    is_inline: bool = False  # it may stand in a sentence; any other needs a paragraph of its own
    is_cached: bool = True  # not if it reads more than its example's file

    def check_subject(self, request: Request) -> None:
        """Raises InputError unless the request names an example of the right kind."""
        entry = request.entry
        if entry is None:
            describes_a_tile = self.subject is Subject.TILE and bool(request.arguments.keys() & {"dtype", "shape"})
            if not describes_a_tile and self.subject not in (Subject.GPU, Subject.NOTHING):
                raise InputError("needs-example", request.name, tile=self.subject is Subject.TILE)
        elif self.subject is Subject.NOTHING:
            raise InputError("takes-no-example", request.name, name=entry.name)
        elif self.subject is Subject.TILE and entry.is_kernel:
            raise InputError("kernel-not-tile")
        elif self.subject is Subject.KERNEL and not entry.is_kernel:
            raise InputError("kernel-only")

    def options_for(self, request: Request) -> list[str]:
        """The options that can change what this request shows."""
        options = list(self.options)
        if request.entry is not None and request.entry.is_kernel:
            return [key for key in options if key not in OVERRIDE_KEYS]
        if self.subject is Subject.TILE and request.entry is None:
            options += ["dtype", "shape"]
        depends_on_layout = "panel" in options
        if depends_on_layout and request.leaves_layout_to_solver:
            options += OVERRIDE_KEYS
        return list(dict.fromkeys(options))
