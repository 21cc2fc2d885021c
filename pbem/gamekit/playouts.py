"""Whole games played straight on the rules, with no server."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pbem.gamekit.contract import AnyGame
from pbem.gamekit.dice import Dice, bot_dice, chance_dice
from pbem.gamekit.levels import Level, bot_move
from pbem.gamekit.log import apply_entry, move_entry
from pbem.gamekit.moves import Move, Seat

MOST_STEPS = 5000
Chooser = Callable[[Any, Seat, Sequence[Move], Dice], Move]
"""A player: from a view, their seat, the legal moves and dice, to a move."""


@dataclass
class Playout:
    """One seeded match, with its log and all its states."""

    game: AnyGame
    players: int
    seed: str
    log: list[Any] = field(default_factory=list)
    states: list[Any] = field(default_factory=list)
    """The state before each entry, and the one after the last."""

    def play(self, choosers: Mapping[Seat, Chooser] | None = None) -> "Playout":
        """Play to the end. A seat without a chooser moves at random."""
        game, seed, rolls = self.game, self.seed, 0
        self.states.append(game.start(self.players, game.edition))
        while not game.over(state := self.states[-1]):
            if (step := len(self.log)) == MOST_STEPS:
                raise RuntimeError(f"the game has not ended after {MOST_STEPS} entries")
            if seat := min(game.waiting(state), default=0):
                if not (legal := game.legal(state, seat)):
                    raise RuntimeError(f"seat {seat} is awaited, but has no legal move")
                if choose := (choosers or {}).get(seat):
                    move = choose(game.view(state, seat), seat, legal, bot_dice(seed, seat, step))
                else:
                    move = Dice(seed, "random", step).choice(legal)
                self.log.append(move_entry(seat, move))
            else:
                self.log.append(game.roll(state, chance_dice(seed, rolls)))
                rolls += 1
            self.states.append(apply_entry(game, state, self.log[-1])[0])
        return self


def bot_at(game: AnyGame, level: Level) -> Chooser:
    return lambda view, seat, legal, dice: bot_move(game, level, view, seat, legal, dice)


def duel(game: AnyGame, first: Chooser, second: Chooser, games: int, seed: str) -> dict[str, int]:
    """Return the first player's wins, draws and losses. Each deal is played from both seats."""
    tally = {"won": 0, "drawn": 0, "lost": 0}
    for number in range(games):
        own, other = (2, 1) if number % 2 else (1, 2)
        played = Playout(game, 2, f"{seed}-{number // 2}").play({own: first, other: second})
        scores = game.scores(played.states[-1])
        lead = scores[own - 1] - scores[other - 1]
        tally["won" if lead > 0 else "lost" if lead < 0 else "drawn"] += 1
    return tally
