"""Which moves the strong bot tries, and how hard. A quick guess puts them in order."""

from collections.abc import Sequence

from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import Move
from pbem.games.baron.board import Cell, neighbours
from pbem.games.baron.bot import way_out
from pbem.games.baron.evaluation import IN_HAND, Outlook, touches
from pbem.games.baron.pieces import BONUSES, LOWEST_HONOUR, MEADOW, PRICES
from pbem.games.baron.state import Phase
from pbem.games.baron.view import View

HORIZON = 4
"""From any move of a turn, this reaches into the next player's, which is then played to its end."""
_WIDTH = {Phase.TAKE: 2, Phase.LAY: 8, Phase.KNIGHT: 3}
_EFFORT = {Phase.TAKE: 6, Phase.LAY: 28, Phase.KNIGHT: 6}
_LEFT_FOR_OTHERS = 0.7
_SPRAWL = 0.03
"""The penalty for distance from the first tile, since a compact board is drawn larger."""


def effort(view: View) -> int:
    # Near the end a simulation plays everyone's last turns, and takes that much longer.
    return _EFFORT[view.phase] if view.pile_size else _EFFORT[view.phase] * 2 // len(view.honour)


def candidates(view: View, legal: Sequence[Move], dice: Dice) -> list[Move]:
    if view.phase is Phase.TAKE:
        return _takes(view, legal)
    outlook = Outlook(view.board, view.pile_size + len(view.display), len(view.honour))
    if view.phase is Phase.KNIGHT:
        worths = [_knight_worth(view, outlook, m.args[0]) if m.args else 0 for m in legal]
    elif legal[0].verb == "lay":
        worths = _lay_worths(view, outlook, legal)
    else:
        worths = [-IN_HAND[move.args[0]] for move in legal]
    ranked = sorted(zip(legal, worths, strict=True), key=lambda pair: -pair[1])
    return [move for move, _worth in ranked[: _WIDTH[view.phase]]]


def _takes(view: View, legal: Sequence[Move]) -> list[Move]:
    """Return the free tile, and the second if it is another kind and leaves a safe honour."""
    safe = view.honour[view.mover] - PRICES[1] > LOWEST_HONOUR + 1
    differs = len(legal) > 1 and IN_HAND[view.display[1]] > IN_HAND[view.display[0]]
    return list(legal[: 2 if safe and differs else 1])


def _knight_worth(
    view: View, outlook: Outlook, cell: Cell, laid: dict[Cell, str] | None = None
) -> float:
    # A player with more keeps than turns has no reason to save one.
    saving = outlook.keep_at_home if view.supply[view.mover] < outlook.turns else 0
    return outlook.prospect(view.mover, cell, laid) - saving


def _lay_worths(view: View, outlook: Outlook, lays: Sequence[Move]) -> list[float]:
    board, counts = view.board, touches(view.board)
    fullest = sorted(counts, key=lambda cell: -counts[cell])[:2]
    places = {cell: _place_worth(counts, fullest, cell) for cell in counts}
    knights = {cell: outlook.prospect(board.keeps[cell].seat, cell) for cell in board.knights()}
    meadows = board.free_meadows() if view.supply[view.mover] else []
    sites = {cell: _knight_worth(view, outlook, cell) for cell in meadows}
    best_site = max([0, *sites.values()])
    worths = []
    for move in lays:
        tile, cell = move.args
        worth, site = places[cell] - IN_HAND[tile], best_site
        if tile == MEADOW and view.supply[view.mover]:
            site = max(site, _knight_worth(view, outlook, cell))
        for other in neighbours(cell):
            if other in knights:
                owner = board.keeps[other].seat
                gain = outlook.prospect(owner, other, {cell: tile}) - knights[other]
                worth += gain if owner == view.mover else -gain / (len(view.honour) - 1)
            elif sites.get(other, -99) > best_site - 3:
                site = max(site, _knight_worth(view, outlook, other, {cell: tile}))
        worths.append(worth + site)
    return worths


def _place_worth(counts: dict[Cell, int], fullest: Sequence[Cell], cell: Cell) -> float:
    """Return the bonus for laying on the cell, less the best that this leaves open."""
    left = [counts[other] for other in fullest if other != cell]
    left += [counts[other] + 1 for other in neighbours(cell) if other in counts]
    opened = _LEFT_FOR_OTHERS * BONUSES.get(max(left, default=0), 0)
    return BONUSES.get(counts[cell], 0) - opened - _SPRAWL * way_out(cell)
