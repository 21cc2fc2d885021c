"""The strong bot's search: Monte Carlo tree search over states imagined from one seat's view.

The moves at the root are all tried in the same imagined states, with the same dice, and the worse
half is dropped until one is left. Beneath the root, every seat learns its replies in one tree.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf, isqrt, log, sqrt
from typing import Any

from pbem.gamekit.contract import AnyGame
from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import Move, Seat

_SPAN = 2**64
_LONGEST_SIMULATION = 300
"""After this many entries the scores decide, as random play may never end a game."""
_EXPLORATION = 0.6
_VISITS_TO_WIDEN = 100
"""How many visits a node needs to try a second candidate. Each further one needs ever more."""
_DISCOUNT = 0.995
"""A win or a loss is multiplied by this for each entry until then, so sooner counts more."""


def best_move(game: AnyGame, view: Any, seat: Seat, legal: Sequence[Move], dice: Dice) -> Move:
    """Return the move that does best in the game's `effort` of simulations."""
    assert game.imagine, "only a game that can imagine a state can be searched"
    quick = _QuickDice(dice.below(_SPAN))
    moves = list(game.candidates(view, legal, quick) if game.candidates else quick.shuffled(legal))
    search, totals, left = _Search(game), dict.fromkeys(moves, 0.0), game.effort(view)
    while len(moves) > 1 and left > 0:
        halvings = (len(moves) - 1).bit_length()
        for _deal in range(max(1, left // (halvings * len(moves)))):
            state, shared_seed = game.imagine(view, seat, quick), dice.below(_SPAN)
            for move in moves:
                totals[move] += search.simulate(state, seat, move, _QuickDice(shared_seed))
            left -= len(moves)
        moves = sorted(moves, key=lambda move: -totals[move])[: (len(moves) + 1) // 2]
    return moves[0]


class _QuickDice(Dice):
    """Dice for simulations, which nobody has to check: a linear congruential generator."""

    def __init__(self, number: int) -> None:
        super().__init__(str(number))
        self._number = number

    def below(self, bound: int) -> int:
        self._number = (self._number * 6364136223846793005 + 1442695040888963407) % _SPAN
        return self._number * bound // _SPAN


@dataclass(slots=True)
class _MoveStats:
    """How a move has done at a node."""

    offered: int = 0
    """How often it could have been chosen. That depends on the imagined state."""
    tried: int = 0
    total: float = 0


@dataclass(slots=True)
class _Node:
    """All the states that the same visible moves lead to."""

    visits: int = 0
    stats_by_move: dict[tuple[Seat, Move], _MoveStats] = field(
        default_factory=lambda: defaultdict(_MoveStats)
    )
    children: dict[object, "_Node"] = field(default_factory=lambda: defaultdict(_Node))


class _Search:
    def __init__(self, game: AnyGame) -> None:
        self._game = game
        self._root = _Node()
        self._lowest, self._highest = inf, -inf

    def simulate(self, state: Any, seat: Seat, move: Move, dice: Dice) -> float:
        """Play on from the seat's move and update the tree. Return the outcome for the seat."""
        game, searcher = self._game, seat
        node: _Node | None = self._root
        self._root.visits += 1
        unrevealed: list[tuple[Seat, Move]] = []
        chosen: list[tuple[Seat, _MoveStats]] = []
        for entries in range(1, _LONGEST_SIMULATION + 1):
            if seat:
                sealed = game.sealed(state) and len(game.waiting(state)) > 1
                state = self._after(state, seat, move)
                unrevealed.append((seat, move))
                # Until the last seat has sealed, all choose at one node, so none can react.
                if node and not sealed:
                    node = node.children[tuple(unrevealed)] if node.visits > 1 else None
                    unrevealed.clear()
                    if node:
                        node.visits += 1
            else:
                state = game.resolve(state, game.roll(state, dice))[0]
            if worths := self._worths(state, entries):
                break
            if seat := min(game.waiting(state), default=0):
                move = self._choose(node, state, seat, dice)
                if node:
                    chosen.append((seat, node.stats_by_move[seat, move]))
        assert worths
        self._lowest, self._highest = min(self._lowest, *worths), max(self._highest, *worths)
        for chooser, stats in chosen:
            stats.tried += 1
            stats.total += worths[chooser - 1]
        return worths[searcher - 1]

    def _after(self, state: Any, seat: Seat, move: Move) -> Any:
        game = self._game
        return game.after(state, seat, move) if game.after else game.play(state, seat, move)[0]

    def _worths(self, state: Any, entries: int) -> list[float] | None:
        """Return what the state is worth to each seat, or None if the simulation must go on."""
        game = self._game
        if game.over(state) or entries == _LONGEST_SIMULATION:
            leads = _leads(game.scores(state))
            if game.evaluate:
                return leads
            return [((lead > 0) - (lead < 0)) * _DISCOUNT**entries for lead in leads]
        if game.evaluate and entries >= game.horizon and (expected := game.evaluate(state)):
            return _leads(expected)
        return None

    def _choose(self, node: _Node | None, state: Any, seat: Seat, dice: Dice) -> Move:
        """Return the seat's move in a simulation: by the node's statistics, if it has a node."""
        game = self._game
        moves = game.legal(state, seat)
        if game.candidates and len(moves) > 1:
            width = 1 + isqrt(node.visits // _VISITS_TO_WIDEN) if node else 1
            moves = game.candidates(game.view(state, seat), moves, dice)[:width]
        if not node:
            return dice.choice(moves)
        stats_by_move = {move: node.stats_by_move[seat, move] for move in moves}
        for stats in stats_by_move.values():
            stats.offered += 1
        if untried := [move for move, stats in stats_by_move.items() if not stats.tried]:
            return dice.choice(untried)
        return max(moves, key=lambda move: self._upper_bound(stats_by_move[move]))

    def _upper_bound(self, stats: _MoveStats) -> float:
        """Return the upper confidence bound of a move's worth."""
        doubt = sqrt(log(stats.offered) / stats.tried)
        return stats.total / stats.tried + _EXPLORATION * (self._highest - self._lowest) * doubt


def _leads(scores: Sequence[float]) -> list[float]:
    """Return how far each seat is ahead of the best of the others."""
    *_rest, second, best = sorted(scores)
    return [score - (second if score == best else best) for score in scores]
