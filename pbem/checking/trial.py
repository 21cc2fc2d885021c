"""What the checks work on: seeded matches of one game."""

import traceback
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil
from pathlib import Path
from typing import Any

from pbem.gamekit.contract import AnyGame
from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import Seat
from pbem.gamekit.playouts import Playout
from pbem.gamekit.voice import Voice

_NAMES = ("Ada", "Ben", "Cy", "Dee", "Eve", "Flo", "Gus", "Hal")
_ENOUGH_ENTRIES = 400
_MOST_MATCHES = 12
_MOST_SHOWN = 400


class BrokenRuleError(Exception):
    """The game has failed a check."""


class NotCheckedError(Exception):
    """The game lacks something that this check needs."""


def expect(condition: object, otherwise: str) -> None:
    if not condition:
        raise BrokenRuleError(otherwise)


@dataclass
class Trial:
    """Matches for one number of players, and the step that is being checked, for the report."""

    game: AnyGame
    players: int
    _at: tuple[Playout, int | None] | None = field(default=None, init=False)

    @cached_property
    def matches(self) -> list[Playout]:
        """Matches of random moves: two, or more if they are short."""
        played: list[Playout] = []
        while len(played) < 2 or (
            len(played) < _MOST_MATCHES and sum(len(one.log) for one in played) < _ENOUGH_ENTRIES
        ):
            played.append(Playout(self.game, self.players, f"check-{len(played) + 1}"))
            self.look_at(played[-1])
            played[-1].play()
        return played

    def look_at(self, match: Playout, step: int | None = None) -> Any:
        """Note the step that a failure will be reported at, and return the state there."""
        self._at = match, step
        return None if step is None else match.states[step]

    def look_away(self) -> None:
        """Forget the step, so that a check's failure is not reported where the last one stopped."""
        self._at = None

    def positions(self, count: int) -> Iterator[tuple[Playout, int, Any]]:
        """Yield the match, step and state of about `count` positions with a seat to move."""
        for match in self.matches:
            steps = [step for step, state in enumerate(match.states) if self.game.waiting(state)]
            share = ceil(count / len(self.matches))
            for step in sorted(Dice(match.seed, "sample").shuffled(steps)[:share]):
                yield match, step, self.look_at(match, step)

    @property
    def readers(self) -> list[Seat | None]:
        return [None, *range(1, self.players + 1)]

    def voice(self, seat: Seat | None) -> Voice:
        return Voice(seat, tuple(_NAMES[n % len(_NAMES)] for n in range(self.players)))

    def describe(self, error: BaseException) -> str:
        """Return the report of a failure, with the seed and the moves that lead to it."""
        why = str(error)
        if not isinstance(error, BrokenRuleError):
            where = traceback.extract_tb(error.__traceback__)[-1]
            why = f"{type(error).__name__}: {error} ({Path(where.filename).name}:{where.lineno})"
        variant = f", variant {self.game.variant}" if self.game.variant else ""
        lines = [why]
        if self._at:
            match, step = self._at
            moves = [
                f"{e['seat']}: {e['move']}" if "seat" in e else "chance" for e in match.log[:step]
            ]
            more = " …" if moves[_MOST_SHOWN:] else ""
            lines.append(f"seed {match.seed}, {self.players} players{variant}")
            lines.append(f"moves: {', '.join(moves[:_MOST_SHOWN]) or 'none yet'}{more}")
        return "\n".join(f"        {line}" for line in lines)
