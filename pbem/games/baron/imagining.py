"""Dealing the tiles that a seat cannot see, for the strong bot."""

from collections import Counter
from itertools import islice

from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import Seat
from pbem.games.baron.board import in_order
from pbem.games.baron.pieces import tile_set
from pbem.games.baron.state import Phase, State
from pbem.games.baron.view import View

_HAND = 2


def imagine(view: View, seat: Seat, dice: Dice) -> State:
    seen = Counter((*view.board.tiles.values(), *view.display, *view.hand))
    unseen = iter(dice.shuffled((tile_set(len(view.honour), view.short) - seen).elements()))
    pile = tuple(islice(unseen, view.pile_size))
    hands = {
        other: tuple(sorted(islice(unseen, _hand_size(view, seat, other))))
        for other in view.honour
        if other != seat
    }
    return State(
        phase=view.phase,
        board=view.board,
        honour=view.honour,
        hands={**hands, seat: view.hand},
        display=view.display,
        pile=pile,
        mover=view.mover,
        resting=view.resting,
        jailed=view.jailed,
        changes=((view.mover, tuple(in_order(view.changed))),),
        short=view.short,
    )


def _hand_size(view: View, seat: Seat, other: Seat) -> int:
    """Return how many tiles the other seat holds. After a jailing, the last turns are a guess."""
    if other in view.jailed or view.phase in (Phase.SETUP, Phase.OVER):
        return 0
    laying = other == view.mover and view.phase is Phase.LAY
    if view.display:
        return _HAND + laying

    def has_laid(one: Seat) -> bool:
        return one < view.mover or (one == view.mover and view.phase is Phase.KNIGHT)

    return max(laying, min(_HAND + laying, len(view.hand) + has_laid(seat) - has_laid(other)))
