"""A match's past, board by board, as its reader could see it at the time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pbem.display.perspective import Perspective
from pbem.gamekit.log import Happening, play_through
from pbem.gamekit.voice import Voice
from pbem.matches.context import MatchContext


@dataclass(frozen=True)
class Position:
    step: int
    state: Any
    happenings: list[Happening]
    """All that has led here from the position before, secrets included."""


@dataclass(frozen=True)
class Frame:
    """One board of a replay."""

    step: int
    perspective: Perspective
    waiting: list[int]


def positions(match: MatchContext) -> Iterator[Position]:
    """Yield each position at which somebody had to move, and the last one."""
    game, before = match.game, match.first_state()
    log = [entry.body for entry in match.log()]
    if game.waiting(before):
        yield Position(0, before, [])
    happenings: list[Happening] = []
    for step, (state, events) in enumerate(play_through(game, before, log), 1):
        happenings += (Happening(step - 1, log[step - 1].get("seat"), one) for one in events)
        # Sealed moves entered the log together, so nobody ever saw a position between them.
        between_seals = game.sealed(before) and game.sealed(state) and not events
        if step == len(log) or (game.waiting(state) and not between_seals):
            yield Position(step, state, happenings)
            happenings = []
        before = state


def frames(match: MatchContext, number: int | None) -> list[Frame]:
    """Return the positions, but for any that looks to this viewer like the one before."""
    game, voice = match.game, Voice(number, match.names)
    found: list[Frame] = []
    for position in positions(match):
        perspective = Perspective(game, voice, game.view(position.state, number))
        if not found or perspective.view != found[-1].perspective.view:
            found.append(Frame(position.step, perspective, sorted(game.waiting(position.state))))
    return found
