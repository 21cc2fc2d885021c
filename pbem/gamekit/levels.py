"""The three levels of bot. Each gets a view, and never a state."""

from collections.abc import Sequence
from enum import StrEnum, auto
from typing import Any

from pbem.gamekit.contract import AnyGame
from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import Move, Seat
from pbem.gamekit.search import best_move


class Level(StrEnum):
    EASY = auto()
    NORMAL = auto()
    STRONG = auto()


def bot_move(
    game: AnyGame, level: Level, view: Any, seat: Seat, legal: Sequence[Move], dice: Dice
) -> Move:
    """Return the move of a bot at that level."""
    if level is not Level.NORMAL:  # The normal bot's dice are documented, so they stay as they are.
        dice = dice.apart()
    if level is Level.STRONG and game.imagine and len(legal) > 1:
        return best_move(game, view, seat, legal, dice)
    if level is Level.EASY and dice.below(2):
        # It overlooks most moves, but sees at least two, so it never has to play the worst.
        noticed = dice.shuffled(legal)[: max(2, len(legal) // 4)]
        legal = [move for move in legal if move in noticed]
    return game.bot(view, legal, dice)
