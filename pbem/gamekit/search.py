"""The strong bot's search."""

from collections.abc import Sequence
from typing import Any

from pbem.gamekit.contract import AnyGame
from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import Move, Seat


def best_move(game: AnyGame, view: Any, seat: Seat, legal: Sequence[Move], dice: Dice) -> Move:
    raise NotImplementedError
