"""What the strong bot's search needs: imagined states, their worth, and the moves to try."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice
from math import exp, sqrt

from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import Move, Seat
from pbem.games.baron.bot import distance_from_start
from pbem.games.baron.state import (
    BONUSES,
    LOWEST_HONOUR,
    MEADOW,
    PRICES,
    TERRAINS,
    Board,
    Cell,
    Phase,
    State,
    neighbours,
    tile_set,
)
from pbem.games.baron.view import View, state_with

# Imagining the hidden tiles


_HAND_SIZE = 2


def imagine(view: View, seat: Seat, dice: Dice) -> State:
    seen = Counter((*view.board.tiles.values(), *view.display, *view.hand))
    unseen = iter(dice.shuffled((tile_set(len(view.honour), view.short) - seen).elements()))
    pile = tuple(islice(unseen, view.pile_size))
    hands = {
        other: tuple(sorted(islice(unseen, _hand_size(view, seat, other))))
        for other in view.honour
        if other != seat
    }
    return state_with(view, {**hands, seat: view.hand}, pile)


def _hand_size(view: View, seat: Seat, other: Seat) -> int:
    """Return how many tiles the other seat holds. After a jailing, the last turns are a guess."""
    if other in view.jailed or view.phase in (Phase.SETUP, Phase.OVER):
        return 0
    laying = other == view.mover and view.phase is Phase.LAY
    if view.display:
        return _HAND_SIZE + laying

    def has_laid(one: Seat) -> bool:
        return one < view.mover or (one == view.mover and view.phase is Phase.KNIGHT)

    return max(laying, min(_HAND_SIZE + laying, len(view.hand) + has_laid(seat) - has_laid(other)))


# Judging a position


_VALUES = {name: terrain.value for name, terrain in TERRAINS.items()}
_IN_HAND = {name: 0.3 * abs(value) + 0.1 * value for name, value in _VALUES.items()}
"""What a tile is worth in the hand. A negative one can spoil a rival's land."""
_KEEP_AT_HOME = 4.0
"""What a keep is worth that is not on the board. All weights are in honour."""
_TURNS_TO_USE_A_KEEP = 14
_WORTH_PER_GAP = 0.5
"""What an empty cell beside a knight is likely to bring."""
_RISK_PER_GAP = 0.06
"""How much each such cell lowers the chance of a full barony. A small barony earns half."""
_NEXT_BONUS = 0.6
"""How much of the best open bonus counts for the player who is about to move."""


def evaluate(state: State) -> list[float] | None:
    """Return each seat's likely honour, or None within a turn and in the last turns."""
    if state.phase is not Phase.TAKE:
        return None
    outlook = _Outlook(state.board, len(state.pile) + len(state.display), len(state.honour))
    worths = {seat: float(honour) for seat, honour in state.honour.items()}
    for seat, hand in state.hands.items():
        worths[seat] += sum(_IN_HAND[tile] for tile in hand)
        worths[seat] += outlook.keep_at_home * state.supply(seat)
    for knight in state.board.knights():
        seat = state.board.keeps[knight].seat
        worths[seat] += outlook.prospect(seat, knight)
    worths[state.mover] += _NEXT_BONUS * BONUSES.get(max(_touch_counts(state.board).values()), 0)
    worths[state.mover] += _IN_HAND[state.display[0]]
    return [state.honour[s] if s in state.jailed else worth for s, worth in worths.items()]


class _Outlook:
    """The prospects of knights on a board, with this many turns left for each player."""

    def __init__(self, board: Board, tiles_left: int, players: int) -> None:
        self.tiles, self.keeps = board.tiles, board.keeps
        self.turns = tiles_left / players + 1
        self.keep_at_home = _KEEP_AT_HOME * sqrt(min(1, self.turns / _TURNS_TO_USE_A_KEEP))
        self._barons: dict[Cell, list[Cell]] = {}
        for baron in board.barons():
            for cell in neighbours(baron):
                self._barons.setdefault(cell, []).append(baron)

    def prospect(self, seat: Seat, knight: Cell, laid: Mapping[Cell, str] | None = None) -> float:
        """Return what a knight of the seat is worth there, once the tiles `laid` are added."""
        land: dict[Cell, int] = {}
        rivals: set[Cell] = set()
        gaps = earned = 0
        for cell in neighbours(knight):
            tile = self.tiles.get(cell) or (laid and laid.get(cell))
            if not tile:
                gaps += 1
            elif tile != MEADOW:
                land[cell] = value = _VALUES[tile]
                for baron in self._barons.get(cell, ()):
                    if self.keeps[baron].seat == seat:
                        value = 0
                    else:
                        rivals.add(baron)
                earned += value
        in_full = max(0, 1 - gaps * (_RISK_PER_GAP + 0.5 / self.turns))
        hope = _WORTH_PER_GAP * gaps * in_full
        worth = (earned + hope) * (1 + in_full) / 2
        return self._after_fight(land, rivals, gaps, worth) if rivals else worth

    def _after_fight(
        self, land: Mapping[Cell, int], rivals: set[Cell], gaps: int, worth: float
    ) -> float:
        """Return what a knight with this land is worth, given that it must fight these barons."""
        strength, defence, spoils = sum(land.values()), -99, 0.0
        for rival in sorted(rivals):
            around = neighbours(rival)
            shared = sum(land.get(cell, 0) for cell in around)
            whole = sum(_VALUES[self.tiles[cell]] for cell in around if cell in self.tiles)
            strength -= shared
            defence = max(defence, whole - shared)
            spoils += shared - self.keep_at_home  # A beaten baron can be placed again.
        margin = strength + _WORTH_PER_GAP * gaps - defence - 0.5
        chance = 1 / (1 + exp(-margin / sqrt(gaps))) if gaps else margin > 0
        sent_home = self.keep_at_home * (0.85 - 0.05 * gaps)  # It has lost time.
        return chance * (worth + spoils) + (1 - chance) * sent_home


def _touch_counts(board: Board) -> dict[Cell, int]:
    """Return how many tiles each cell of the frontier touches."""
    counts: dict[Cell, int] = {}
    tiles = board.tiles
    for tile in tiles:
        for cell in neighbours(tile):
            if cell not in tiles:
                counts[cell] = counts.get(cell, 0) + 1
    return counts


# Choosing the moves to try


HORIZON = 4
"""Enough entries to reach the next player's turn, which a simulation then plays to its end."""
_MOST_CANDIDATES = {Phase.TAKE: 2, Phase.LAY: 8, Phase.KNIGHT: 3}
_EFFORT = {Phase.TAKE: 6, Phase.LAY: 28, Phase.KNIGHT: 6}
_LEFT_FOR_OTHERS = 0.7
"""How much of a bonus that a move leaves open counts against it."""
_SPRAWL = 0.03
"""The penalty for distance from the first tile, since a compact board is drawn larger."""


def effort(view: View) -> int:
    # Near the end a simulation plays everyone's last turns, and takes that much longer.
    return _EFFORT[view.phase] if view.pile_size else _EFFORT[view.phase] * 2 // len(view.honour)


def candidates(view: View, legal: Sequence[Move], dice: Dice) -> list[Move]:
    """Return the moves that are worth a search, the best first by a quick guess."""
    if view.phase is Phase.TAKE:
        return _takes(view, legal)
    outlook = _Outlook(view.board, view.pile_size + len(view.display), len(view.honour))
    if view.phase is Phase.KNIGHT:
        worths = [_knight_worth(view, outlook, m.args[0]) if m.args else 0 for m in legal]
    elif legal[0].verb == "lay":
        worths = _lay_worths(view, outlook, legal)
    else:
        worths = [-_IN_HAND[move.args[0]] for move in legal]
    ranked = sorted(zip(legal, worths, strict=True), key=lambda pair: -pair[1])
    return [move for move, _worth in ranked[: _MOST_CANDIDATES[view.phase]]]


def _takes(view: View, legal: Sequence[Move]) -> list[Move]:
    """Return the free tile, and also the second if it is better and safe to pay for."""
    safe = view.honour[view.mover] - PRICES[1] > LOWEST_HONOUR + 1
    differs = len(legal) > 1 and _IN_HAND[view.display[1]] > _IN_HAND[view.display[0]]
    return list(legal[: 2 if safe and differs else 1])


def _knight_worth(
    view: View, outlook: _Outlook, cell: Cell, laid: dict[Cell, str] | None = None
) -> float:
    # A player with more keeps than turns has no reason to save one.
    saving = outlook.keep_at_home if view.supply[view.mover] < outlook.turns else 0
    return outlook.prospect(view.mover, cell, laid) - saving


def _lay_worths(view: View, outlook: _Outlook, lays: Sequence[Move]) -> list[float]:
    board, counts = view.board, _touch_counts(view.board)
    fullest = sorted(counts, key=lambda cell: -counts[cell])[:2]
    places = {cell: _place_worth(counts, fullest, cell) for cell in counts}
    knights = {cell: outlook.prospect(board.keeps[cell].seat, cell) for cell in board.knights()}
    meadows = board.free_meadows() if view.supply[view.mover] else []
    sites = {cell: _knight_worth(view, outlook, cell) for cell in meadows}
    best_site = max([0, *sites.values()])
    worths = []
    for move in lays:
        tile, cell = move.args
        worth, site = places[cell] - _IN_HAND[tile], best_site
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
    return BONUSES.get(counts[cell], 0) - opened - _SPRAWL * distance_from_start(cell)
