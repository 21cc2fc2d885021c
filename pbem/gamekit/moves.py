"""Moves, chance and events: the values that pass between a game and the server."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pbem.language import _

Seat = int
"""A seat's number, counted from 1."""
Chance = Mapping[str, Any]
"""A chance entry, as it stands in a record."""

LONGEST_MOVE = 200
MOST_MOVES = 100
"""The most that can be drafted or played at once."""


class RuleError(Exception):
    """A move or a chance entry breaks the rules. The message tells the player why."""


class UnreadableMoveError(RuleError):
    pass


class IllegalMoveError(RuleError):
    pass


class ImpossibleChanceError(RuleError):
    pass


@dataclass(frozen=True, slots=True)
class Move:
    verb: str
    args: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join((self.verb, *self.args))


Parser = Callable[[str], Move]


def move(verb: str, *args: object) -> Move:
    """Return a move with its arguments as text: `move("drop", 3)` is "drop 3"."""
    return Move(verb, tuple(map(str, args)))


@dataclass(frozen=True)
class Event:
    """Something that happened, as data. It names seats, and not people."""

    only_for: Seat | None = field(default=None, kw_only=True)

    def visible_to(self, seat: Seat | None) -> bool:
        return self.only_for in (None, seat)


def read_notation(text: str, forms: Sequence[str], capitals: str | None = None) -> Move:
    """Return the move in the text, which must fit one of the lower-case patterns `forms`.

    Case and spacing do not matter. Arguments that fit the pattern `capitals` are written in
    capitals.
    """
    words = text[: LONGEST_MOVE + 1].lower().split()
    if len(text) > LONGEST_MOVE or not any(re.fullmatch(form, " ".join(words)) for form in forms):
        raise UnreadableMoveError(_("“%(text)s” is not a move in this game.", text=text[:60]))
    verb, *args = words
    return move(verb, *(a.upper() if capitals and re.fullmatch(capitals, a) else a for a in args))


def require(condition: object, otherwise: str) -> None:
    """Raise `ImpossibleChanceError` with the message `otherwise` unless the condition holds."""
    if not condition:
        raise ImpossibleChanceError(otherwise)


def is_names(value: object, count: int) -> bool:
    """Return whether a value from a record is a list of `count` strings."""
    return (
        isinstance(value, list) and len(value) == count and all(isinstance(v, str) for v in value)
    )


def places(standings: Sequence[Any]) -> tuple[int, ...]:
    """Return each one's place. The highest is first, and equals share: 9, 9, 4 give 1, 1, 3."""
    return tuple(1 + sum(other > own for other in standings) for own in standings)
