"""The normal bot. It looks one move ahead, and counts what each knight may yet earn."""

from collections.abc import Sequence

from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import Move, Seat
from pbem.games.baron.rules import earnings, honour_changes
from pbem.games.baron.state import (
    BONUSES,
    COORDINATES,
    MEADOW,
    PRICES,
    START,
    TERRAINS,
    Board,
    Cell,
    neighbours,
)
from pbem.games.baron.view import View, foresee

# These weights are all measured in honour.
_KNIGHT_AT_HOME = 2.5
"""What a knight is worth that is not yet placed."""
_KNIGHT_AT_HOME_LATE = 0.4
_WORTH_PER_GAP = 0.6
"""What an empty cell beside a knight is likely to bring."""
_LEFT_FOR_OTHERS = 0.7
"""The share of a bonus that a move leaves open which the next player is likely to take."""
_SPRAWL = 0.12
"""The penalty for distance from the first tile, since a compact board is drawn larger."""


def choose(view: View, legal: Sequence[Move], dice: Dice) -> Move:
    return max(dice.shuffled(legal), key=lambda move: _worth(view, move))


def _worth(view: View, move: Move) -> float:
    if move.verb == "take":
        slot = int(move.args[0]) - 1
        return 0.3 * TERRAINS[view.display[slot]].value - PRICES[slot]
    board, happened = foresee(view, move)
    worth = sum(_weight(view, seat) * gain for seat, gain in honour_changes(happened).items())
    worth += sum(
        _weight(view, board.keeps[k].seat) * _prospect(view, board, k) for k in board.knights()
    )
    if move.verb == "lay":
        terrain, cell = move.args
        kept_for_later = 0.15 * TERRAINS[terrain].value
        worth += board.bonus(cell) - _bonus_opened(view.board, cell)
        return worth - kept_for_later - _SPRAWL * distance_from_start(cell)
    if move.verb == "knight":
        at_home = _KNIGHT_AT_HOME if view.pile_size > 8 else _KNIGHT_AT_HOME_LATE
        return worth - at_home if move.args[0] in board.keeps else worth - 1
    return worth


def _weight(view: View, seat: Seat) -> float:
    """Return how much the seat's honour counts for the mover. Rivals count against."""
    return 1 if seat == view.mover else -1 / (len(view.honour) - 1)


def _prospect(view: View, board: Board, knight: Cell) -> float:
    """Return the honour that the knight is likely to earn."""
    gaps = 6 - len(board.touching(knight))
    chance = 1 - gaps / 12 if view.display else 0.5
    if board.contested(knight, board.barons()):
        chance /= 3
    meadows = sum(board.tiles[tile] == MEADOW for tile in board.touching(knight))
    return (
        chance * (earnings(board, knight) + _WORTH_PER_GAP * gaps * bool(view.display))
        - meadows / 10
    )


def _bonus_opened(board: Board, cell: Cell) -> float:
    """Return the bonus that a tile on the cell is likely to hand to the next player."""
    gaps = (gap for gap in neighbours(cell) if gap not in board.tiles)
    best = max((BONUSES.get(len(board.touching(gap)) + 1, 0) for gap in gaps), default=0)
    return _LEFT_FOR_OTHERS * best


def distance_from_start(cell: Cell) -> float:
    """Return how far the cell is from the start.

    Width counts most, because a picture can grow downward but not sideways.
    """
    across, down = (a - b for a, b in zip(COORDINATES[cell], COORDINATES[START], strict=True))
    return (across + down / 2) ** 2 / 2 + down**2 / 5
