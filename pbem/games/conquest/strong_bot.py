"""What the strong bot's search needs: the worth of a position, and the moves to try."""

from collections.abc import Sequence
from math import tanh

from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import Move, Seat, move
from pbem.games.conquest.bot import odds_of
from pbem.games.conquest.state import NEUTRAL, ROUNDS, Phase, State, opponent, reinforcements
from pbem.games.conquest.view import View

# The map as lists, which are quick to change


_Path = tuple[int, ...]

_UNIT = 0.35
"""What a unit is worth, in territories, while there are turns left to use it."""
_INCOME = 0.2
"""What a territory is counted to bring in each turn, in units."""
_GARRISON = 0.75
"""What the unit is worth that can never leave its territory. This and the next are in units."""
_FACING_NEUTRALS = 0.6
_BEHIND_THE_FRONT = 0.45
_MASS = 0.07
"""How much each unit adds to the worth of the others in its army."""
_THREAT = 0.6
"""How much the attacks count that the next player can make."""
_LATER_THREAT = 0.25
"""How much the attacks count that must wait for the other player's turn."""
_ONWARD = 0.78
"""How much each further conquest of one army counts."""
_HOPELESS = 0.35
_LIKELY = 0.6


class _Front:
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

    def posts(self) -> list[int]:
        """Return the seat's territories that have a neighbour to attack."""
        return [
            land
            for land, owner in enumerate(self.owners)
            if owner == self.seat and any(self.owners[n] != owner for n in self.neighbours[land])
        ]

    def uses(self) -> list[float]:
        """Return how useful an army is in each territory. It can only move by attacking."""
        uses = []
        for owner, neighbours in zip(self.owners, self.neighbours, strict=True):
            around = {self.owners[other] for other in neighbours}
            far = _FACING_NEUTRALS if NEUTRAL in around else _BEHIND_THE_FRONT
            uses.append(1 if opponent(owner) in around else far)
        return uses

    def lead(self, uses: list[float]) -> float:
        """Return how far the seat is ahead, in territories."""
        worths = [0.0, 0.0, 0.0]
        armies = []
        for land, (owner, units) in enumerate(zip(self.owners, self.units, strict=True)):
            if owner != NEUTRAL:
                army = uses[land] * (units - 1) * (1 + _MASS * units)
                worths[owner] += self._land + self._unit * (_GARRISON + army)
                if units > 1:
                    armies.append((-units, land, owner))
        claimed: list[_Path] = [(), (), ()]
        for _size, land, owner in sorted(armies):  # The largest army has the first choice.
            waits = owner == self.seat
            if self.turns_left > waits:
                gain, claimed[owner] = self.raid(owner, self.units[land], (*claimed[owner], land))
                worths[owner] += gain * (_LATER_THREAT if waits else _THREAT)
        return worths[self.seat] - worths[opponent(self.seat)]

    def raid(self, seat: Seat, army: int, path: _Path) -> tuple[float, _Path]:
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
                further, taken = self.raid(seat, moved, taken)
            gain = odds * (prize + _ONWARD * further) - (1 - odds) * self._unit * (army - 1)
            if gain > best:
                best, best_path = gain, taken
        return best, best_path


# Judging a position


_DECISIVE = 10.0
"""A lead beyond this adds little, so that the bot gambles when behind, and not when ahead."""
_POSTS_KEPT = 4
_MARCH = 2
"""How many attacks of one army are looked at."""


def evaluate(state: State) -> list[float]:
    """Dice that are due count by their exact odds, which a few simulations would only blur."""
    front = _Front(state)
    if state.phase is Phase.DICE and state.attack:
        source, target = (front.numbers[name] for name in state.attack)
        lead = _attacking(front, source, target, _MARCH)
    else:
        lead = _placing(front, state.to_place)
    return [lead / 2, -lead / 2] if front.seat == 1 else [-lead / 2, lead / 2]


def _attacking(front: _Front, source: int, target: int, attacks: int) -> float:
    """Return the lead to expect from the attack, if the army then stops or marches on."""
    units, owners = front.units, front.owners
    army, defenders, owner = units[source], units[target], owners[target]
    units[source] = 1
    lost = _stopping(front)
    units[target], owners[target] = min(army - 1, front.capacities[target]), front.seat
    won = _stopping(front)
    if attacks > 1 and units[target] > 1:
        _gain, (_here, *onward) = front.raid(front.seat, units[target], (target,))
        if onward:
            won = max(won, _attacking(front, target, onward[0], attacks - 1))
    units[source], units[target], owners[target] = army, defenders, owner
    odds = odds_of(army, defenders)
    return odds * won + (1 - odds) * lost


def _stopping(front: _Front) -> float:
    if opponent(front.seat) not in front.owners:
        return _DECISIVE
    return _placing(front, reinforcements(front.owners.count(front.seat)))


def _placing(front: _Front, left: int) -> float:
    """Return the lead after placing the units, each time where they gain the most for each."""
    units, uses = front.units, front.uses()
    before, lead = units[:], front.lead(uses)
    posts = front.posts() if front.turns_left else []
    while left and (options := _placings(front, uses, lead, posts, left)):
        gain, land, count = options[0]
        units[land] += count
        lead, left = lead + gain * count, left - count
        # Weighing every post again would cost much, and seldom change the order.
        posts = list(dict.fromkeys(post for _gain, post, _count in options))[:_POSTS_KEPT]
    units[:] = before
    scale = _DECISIVE * (0.2 + 0.8 * min(1, front.turns_left / 8))
    return _DECISIVE * tanh(lead / scale)


def _placings(
    front: _Front, uses: list[float], lead: float, posts: list[int], left: int
) -> list[tuple[float, int, int]]:
    """Return the gain for each unit, the territory and the count of some placings, best first."""
    options = []
    for land in posts:
        room = min(left, front.capacities[land] - front.units[land])
        for count in {room, (room + 1) // 2} - {0}:
            front.units[land] += count
            options.append(((front.lead(uses) - lead) / count, land, count))
            front.units[land] -= count
    return sorted(options, reverse=True)


# Choosing the moves to try


_MOST_ATTACKS = 6
_MOST_PLACINGS = 6
_LONG_SHOT = 0.2


def effort(view: View) -> int:
    """The evaluation knows the exact odds, so one simulation for each candidate is enough."""
    return 1


def candidates(view: View, legal: Sequence[Move], dice: Dice) -> list[Move]:
    """Leave out long shots until the last round. Behind the front, any placing will do."""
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
    front, names = _Front(state), list(state.territories)
    uses = front.uses()
    best = _placings(front, uses, front.lead(uses), front.posts(), state.to_place)
    return [move("place", count, names[land]) for _gain, land, count in best[:_MOST_PLACINGS]]
