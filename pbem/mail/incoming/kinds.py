"""The kinds of incoming mail."""

from enum import Enum, auto


class Kind(Enum):
    REPLY = auto()
    AUTOMATIC = auto()
    BAD_ADDRESS = auto()
    OUR_FAULT = auto()
    FAILURE = auto()
    """A bounce that does not say whose fault it is."""
    PASSING_FAILURE = auto()
    """A delay, or a full mailbox."""
    COMPLAINT = auto()
    UNKNOWN = auto()

    @property
    def public_name(self) -> str:
        if self in (Kind.OUR_FAULT, Kind.FAILURE, Kind.PASSING_FAILURE):
            return "soft-bounce"
        return "hard-bounce" if self is Kind.BAD_ADDRESS else self.name.lower()
