"""Changing, in a log, all that a seat has not seen. `pbem game check` looks for leaks with it."""

from typing import Any

from pbem.gamekit.contract import AnyGame
from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import Seat
from pbem.games.baron.pieces import MEADOW


def redraw(_game: AnyGame, log: list[Any], seat: Seat | None, dice: Dice) -> list[Any]:
    setup, moves = log[0], log[1:]
    turned_up = sum(entry["move"].startswith("take") for entry in moves)
    unseen = setup["pile"][turned_up:]
    setup["pile"][turned_up:] = dice.shuffled(unseen)
    # Two others who have not laid the tile that they were dealt swap hands.
    unshown = [
        number - 1
        for number, hand in enumerate(setup["hands"], 1)
        if number != seat and not any(_shows(entry, number, hand) for entry in moves)
    ]
    hands = setup["hands"]
    for first, second in zip(unshown[::2], unshown[1::2], strict=False):
        hands[first], hands[second] = hands[second], hands[first]
    return log


def _shows(entry: dict[str, Any], number: Seat, hand: list[str]) -> bool:
    words = set(entry["move"].split())
    return entry["seat"] == number and bool({"discard", *hand} & words - {MEADOW})
