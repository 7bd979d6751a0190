"""The kinds of fix, and the reasons why one cannot be offered."""

from enum import StrEnum

from ....trace import Location


class FixKind(StrEnum):
    SWIZZLE = "swizzle"
    PADDING = "padding"


class PatchBlocker(StrEnum):
    """Each value is a key of the catalogues' section `blocker`."""

    # What the run showed
    UNCOUNTED_ACCESS = "uncounted"
    OUT_OF_BOUNDS = "outside"
    UNSETTLED_ACCESS = "unsettled"
    NEGLIGIBLE = "negligible"
    NO_BETTER_LAYOUT = "no-layout"
    # How the array is mentioned
    UNSAFE_MENTION = "mention"
    SIZE_OBSERVED = "size"
    ADDRESS_USED_AS_VALUE = "address"
    POINTER_OFFSET = "offset"
    MAY_LEAVE_ROW = "row"
    MAY_LEAVE_MEMBER = "member"
    REINTERPRETED = "cast"
    SIDE_EFFECT = "side-effect"
    JUMP = "jump"
    # What else depends on it
    HIDDEN_USE = "hidden"
    SHARED_WITH_OTHER_CODE = "shared"
    ALIASED = "aliased"
    OTHER_LAUNCH = "launch"
    UNKNOWN_ALLOCATION = "allocation"
    NO_ROOM = "room"
    # Where the change would have to be written
    PITCH_IN_ARITHMETIC = "flat"
    IN_HEADER = "header"
    UNWRITABLE = "unwritable"
    NOT_CONFIRMED = "unconfirmed"
    NOT_COMPILED = "not-compiled"
    NO_GAIN_COMPILED = "no-gain"


class Blocked(Exception):
    """`location` and `name` are what the reason's sentence points to, where it points to anything."""

    def __init__(self, blocker: PatchBlocker, location: Location | None = None, name: str = "") -> None:
        super().__init__(blocker)
        self.blocker = blocker
        self.location = location
        self.name = name
