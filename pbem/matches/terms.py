"""The terms of a match: its game, its clock and how many turns may be missed."""

import re
from dataclasses import dataclass
from datetime import timedelta

from pbem.errors import RefusedError
from pbem.language import _
from pbem.times import duration_text, parse_duration

DEFAULT_CLOCK = "3d+1d/7d"
DEFAULT_MISSES = 5
MOST_MISSES = 1000
REMINDER_SHARE = 1 / 5
"""A player is reminded when this share of the turn's time is left."""


@dataclass(frozen=True)
class ClockTerms:
    """A time bank. A fixed time per turn is a bank whose increment equals its cap."""

    initial: timedelta
    increment: timedelta
    cap: timedelta

    @classmethod
    def parse(cls, text: str) -> "ClockTerms":
        found = re.fullmatch(r"([^+/]+)(?:\+([^+/]+)/([^+/]+))?", text)
        if not found:
            raise RefusedError(
                _(
                    "“%(text)s” is not a clock. Write 3d for each turn, "
                    "or 3d+1d/7d for a bank, its increment and its cap.",
                    text=text[:40],
                )
            )
        terms = cls(*(parse_duration(part) for part in found.groups(found[1])))
        if terms.cap < max(terms.initial, terms.increment):
            raise RefusedError(
                _("The cap in “%(text)s” must be at least the bank and the increment.", text=text)
            )
        return terms

    def __str__(self) -> str:
        initial, increment, cap = map(duration_text, (self.initial, self.increment, self.cap))
        return f"{initial}+{increment}/{cap}" if self.is_bank else initial

    @property
    def is_bank(self) -> bool:
        return not self.initial == self.increment == self.cap

    def next_allowance(self, left: timedelta) -> timedelta:
        """Return the time for the next turn: what is left plus the increment, up to the cap.

        After a missed deadline nothing is left, so that is one increment.
        """
        return min(self.cap, max(left, timedelta()) + self.increment)


USUAL_CLOCKS = [
    ClockTerms.parse(text) for text in (DEFAULT_CLOCK, "1d", "2d", "3d", "7d", "7d+2d/14d")
]


@dataclass(frozen=True)
class Terms:
    """The settings that a match is played under."""

    game: str
    clock: ClockTerms
    misses: int = DEFAULT_MISSES
    weekends: bool = False
    variant: str | None = None
