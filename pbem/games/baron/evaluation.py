"""What a position is likely to bring each player, in honour."""

from collections.abc import Mapping
from math import exp, sqrt

from pbem.gamekit.moves import Seat
from pbem.games.baron.board import Board, Cell, neighbours
from pbem.games.baron.pieces import BONUSES, MEADOW, TERRAINS
from pbem.games.baron.state import Phase, State

VALUES = {name: terrain.value for name, terrain in TERRAINS.items()}
IN_HAND = {name: 0.3 * abs(value) + 0.1 * value for name, value in VALUES.items()}
"""What a tile is worth in the hand. A negative one can spoil a rival's land."""
_KEEP_AT_HOME = 4.0
_TURNS_TO_USE_A_KEEP = 14
_HOPE_A_GAP = 0.5
"""What an empty cell beside a knight is likely to bring."""
_DELAY_A_GAP = 0.06
"""What each such cell takes from the chance of a full barony. A small one earns half."""
_NEXT_BONUS = 0.6
"""How much of the best open bonus counts for the player who is about to move."""


class Outlook:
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
                land[cell] = value = VALUES[tile]
                for baron in self._barons.get(cell, ()):
                    if self.keeps[baron].seat == seat:
                        value = 0
                    else:
                        rivals.add(baron)
                earned += value
        in_full = max(0, 1 - gaps * (_DELAY_A_GAP + 0.5 / self.turns))
        hope = _HOPE_A_GAP * gaps * in_full
        worth = (earned + hope) * (1 + in_full) / 2
        return self._after_fight(land, rivals, gaps, worth) if rivals else worth

    def _after_fight(
        self, land: Mapping[Cell, int], rivals: set[Cell], gaps: int, worth: float
    ) -> float:
        strength, defence, spoils = sum(land.values()), -99, 0.0
        for rival in sorted(rivals):
            around = neighbours(rival)
            shared = sum(land.get(cell, 0) for cell in around)
            whole = sum(VALUES[self.tiles[cell]] for cell in around if cell in self.tiles)
            strength -= shared
            defence = max(defence, whole - shared)
            spoils += shared - self.keep_at_home  # A beaten baron can be placed again.
        margin = strength + _HOPE_A_GAP * gaps - defence - 0.5
        chance = 1 / (1 + exp(-margin / sqrt(gaps))) if gaps else margin > 0
        sent_home = self.keep_at_home * (0.85 - 0.05 * gaps)  # It has lost time.
        return chance * (worth + spoils) + (1 - chance) * sent_home


def touches(board: Board) -> dict[Cell, int]:
    """Return how many tiles each cell of the frontier touches."""
    counts: dict[Cell, int] = {}
    tiles = board.tiles
    for tile in tiles:
        for cell in neighbours(tile):
            if cell not in tiles:
                counts[cell] = counts.get(cell, 0) + 1
    return counts


def evaluate(state: State) -> list[float] | None:
    """Judge a position between two turns. The last turns are played out instead."""
    if state.phase is not Phase.TAKE:
        return None
    outlook = Outlook(state.board, len(state.pile) + len(state.display), len(state.honour))
    worths = {seat: float(honour) for seat, honour in state.honour.items()}
    for seat, hand in state.hands.items():
        worths[seat] += sum(IN_HAND[tile] for tile in hand)
        worths[seat] += outlook.keep_at_home * state.supply(seat)
    for knight in state.board.knights():
        seat = state.board.keeps[knight].seat
        worths[seat] += outlook.prospect(seat, knight)
    worths[state.mover] += _NEXT_BONUS * BONUSES.get(max(touches(state.board).values()), 0)
    worths[state.mover] += IN_HAND[state.display[0]]
    return [state.honour[s] if s in state.jailed else worth for s, worth in worths.items()]
