"""What the strong bot's search needs: imagined states, their worth, and the moves to try."""

from collections.abc import Sequence
from math import tanh

from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import Move, Seat, move
from pbem.games.conquest.bot import odds_of
from pbem.games.conquest.state import NEUTRAL, ROUNDS, Phase, State, opponent, reinforcements
from pbem.games.conquest.view import View


def imagine(view: View, seat: Seat, dice: Dice) -> State:
    """Return the true position, as nothing is hidden."""
    return view.position


# The map as lists, which are quick to change


_Path = tuple[int, ...]

_UNIT = 0.35
"""What a unit is worth, in territories, while there are turns left to use it."""
_INCOME = 0.2
"""What a territory is counted to bring in each turn, in units."""
_GARRISON = 0.75
"""What the one unit is worth that can never leave its territory, in units."""
_FACING_NEUTRALS = 0.6
"""How useful an army is that borders on neutral land, but not on the opponent's."""
_BEHIND_THE_FRONT = 0.45
"""How useful an army is that borders on neither."""
_MASS = 0.07
"""How much each unit adds to the worth of the others in its army."""
_THREAT = 0.6
"""How much the attacks count that the next player can make."""
_LATER_THREAT = 0.25
"""How much the attacks count that must wait for the other player's turn."""
_ONWARD = 0.78
"""How much each further conquest of one army counts."""
_HOPELESS = 0.35
"""The odds below which a raid does not attack."""
_LIKELY = 0.6
"""The odds above which a raid looks for a further conquest."""


class _Map:
    """The territories by number, as they stand when the player `seat` has ended a turn."""

    def __init__(self, state: State) -> None:
        lands = state.territories.values()
        self.numbers = {name: number for number, name in enumerate(state.territories)}
        self.neighbours = [[self.numbers[name] for name in land.neighbours] for land in lands]
        self.capacities = [land.capacity for land in lands]
        self.owners = [land.owner for land in lands]
        self.units = [land.units for land in lands]
        begun = state.phase is Phase.ATTACK
        self.seat = opponent(state.mover) if begun else state.mover
        self.turns_left = 2 * (ROUNDS - state.round) + (state.mover == 1) + begun
        self._unit = _UNIT * min(1, self.turns_left / 5)
        self._land = 1 + _INCOME * self._unit * max(0, self.turns_left - 1) / 2

    def borders(self) -> list[int]:
        """Return the seat's territories that have a neighbour to attack."""
        return [
            land
            for land, owner in enumerate(self.owners)
            if owner == self.seat and any(self.owners[n] != owner for n in self.neighbours[land])
        ]

    def usefulness(self) -> list[float]:
        """Return how useful an army is in each territory. It can only move by attacking."""
        usefulness = []
        for owner, neighbours in zip(self.owners, self.neighbours, strict=True):
            around = {self.owners[other] for other in neighbours}
            far = _FACING_NEUTRALS if NEUTRAL in around else _BEHIND_THE_FRONT
            usefulness.append(1 if opponent(owner) in around else far)
        return usefulness

    def lead(self, usefulness: list[float]) -> float:
        """Return how far the seat is ahead, in territories."""
        worths = [0.0, 0.0, 0.0]
        armies = []
        for land, (owner, units) in enumerate(zip(self.owners, self.units, strict=True)):
            if owner != NEUTRAL:
                army = usefulness[land] * (units - 1) * (1 + _MASS * units)
                worths[owner] += self._land + self._unit * (_GARRISON + army)
                if units > 1:
                    armies.append((-units, land, owner))
        claimed: list[_Path] = [(), (), ()]
        for _size, land, owner in sorted(armies):  # The largest army has the first choice.
            waits = owner == self.seat
            if self.turns_left > waits:
                gain, claimed[owner] = self.best_raid(
                    owner, self.units[land], (*claimed[owner], land)
                )
                worths[owner] += gain * (_LATER_THREAT if waits else _THREAT)
        return worths[self.seat] - worths[opponent(self.seat)]

    def best_raid(self, seat: Seat, army: int, path: _Path) -> tuple[float, _Path]:
        """Return what an army at the end of the path can gain, and the path with its conquests."""
        best, best_path = 0.0, path
        for land in self.neighbours[path[-1]]:
            if (owner := self.owners[land]) == seat or land in path:
                continue
            if (odds := odds_of(army, self.units[land])) < _HOPELESS:
                continue
            moved = min(army - 1, self.capacities[land])
            prize = self._land - self._unit * (army - 1 - moved)
            if owner != NEUTRAL:
                prize += self._land + self._unit * self.units[land]
            further, taken = 0.0, (*path, land)
            if moved > 1 and odds > _LIKELY:
                further, taken = self.best_raid(seat, moved, taken)
            gain = odds * (prize + _ONWARD * further) - (1 - odds) * self._unit * (army - 1)
            if gain > best:
                best, best_path = gain, taken
        return best, best_path


# Judging a position


_DECISIVE_LEAD = 10.0
"""A lead beyond this adds little, so that the bot gambles when behind, and not when ahead."""
_BORDERS_KEPT = 4
_ATTACKS_AHEAD = 2
"""How many attacks of one army are looked at."""


def evaluate(state: State) -> list[float]:
    """Return each seat's share of the likely lead, once the mover's turn is played to its end.

    Dice that are due count by their exact odds, which a few simulations would only blur.
    """
    board = _Map(state)
    if state.phase is Phase.DICE and state.attack:
        source, target = (board.numbers[name] for name in state.attack)
        lead = _lead_after_attack(board, source, target, _ATTACKS_AHEAD)
    else:
        lead = _lead_after_placing(board, state.to_place)
    return [lead / 2, -lead / 2] if board.seat == 1 else [-lead / 2, lead / 2]


def _lead_after_attack(board: _Map, source: int, target: int, attacks: int) -> float:
    """Return the lead to expect from the attack, if the army then stops or marches on."""
    units, owners = board.units, board.owners
    army, defenders, owner = units[source], units[target], owners[target]
    units[source] = 1
    lost = _lead_after_stopping(board)
    units[target], owners[target] = min(army - 1, board.capacities[target]), board.seat
    won = _lead_after_stopping(board)
    if attacks > 1 and units[target] > 1:
        _gain, (_here, *onward) = board.best_raid(board.seat, units[target], (target,))
        if onward:
            won = max(won, _lead_after_attack(board, target, onward[0], attacks - 1))
    units[source], units[target], owners[target] = army, defenders, owner
    odds = odds_of(army, defenders)
    return odds * won + (1 - odds) * lost


def _lead_after_stopping(board: _Map) -> float:
    if opponent(board.seat) not in board.owners:
        return _DECISIVE_LEAD
    return _lead_after_placing(board, reinforcements(board.owners.count(board.seat)))


def _lead_after_placing(board: _Map, left: int) -> float:
    """Return the lead after placing the units, each time where they gain the most for each."""
    units, usefulness = board.units, board.usefulness()
    before, lead = units[:], board.lead(usefulness)
    borders = board.borders() if board.turns_left else []
    while left and (options := _ranked_placings(board, usefulness, lead, borders, left)):
        gain, land, count = options[0]
        units[land] += count
        lead, left = lead + gain * count, left - count
        # Weighing every border again would cost much, and seldom change the order.
        borders = list(dict.fromkeys(border for _gain, border, _count in options))[:_BORDERS_KEPT]
    units[:] = before
    scale = _DECISIVE_LEAD * (0.2 + 0.8 * min(1, board.turns_left / 8))
    return _DECISIVE_LEAD * tanh(lead / scale)


def _ranked_placings(
    board: _Map, usefulness: list[float], lead: float, borders: list[int], left: int
) -> list[tuple[float, int, int]]:
    """Return the gain for each unit, the territory and the count of some placings, best first."""
    options = []
    for land in borders:
        room = min(left, board.capacities[land] - board.units[land])
        for count in {room, (room + 1) // 2} - {0}:
            board.units[land] += count
            options.append(((board.lead(usefulness) - lead) / count, land, count))
            board.units[land] -= count
    return sorted(options, reverse=True)


# Choosing the moves to try


_MOST_ATTACKS = 6
_MOST_PLACINGS = 6
_LONG_SHOT = 0.2


def effort(view: View) -> int:
    """Ask for one simulation of each candidate, as `evaluate` knows the exact odds."""
    return 1


def candidates(view: View, legal: Sequence[Move], dice: Dice) -> list[Move]:
    """Return the best placings, or else stopping and the likeliest attacks.

    Long shots are tried only in the last round. If no border has room, any placing will do.
    """
    state = view.position
    if state.phase is Phase.PLACE:
        return _placing_moves(state) or list(legal[-1:])
    least = _LONG_SHOT if state.round < ROUNDS else 0
    attacks = [
        one
        for one in legal  # The likeliest come first.
        if one.args and odds_of(*(state.territories[name].units for name in one.args)) > least
    ]
    return [*attacks[:_MOST_ATTACKS], move("stop")]


def _placing_moves(state: State) -> list[Move]:
    board, names = _Map(state), list(state.territories)
    usefulness = board.usefulness()
    best = _ranked_placings(
        board, usefulness, board.lead(usefulness), board.borders(), state.to_place
    )
    return [move("place", count, names[land]) for _gain, land, count in best[:_MOST_PLACINGS]]
