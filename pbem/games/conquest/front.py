"""The map as the strong bot sees it: lists that are quick to change, and what they are worth."""

from functools import cache

from pbem.gamekit.moves import Seat
from pbem.games.conquest.odds import chance_to_win
from pbem.games.conquest.state import NEUTRAL, ROUNDS, Phase, State, opponent

Path = tuple[int, ...]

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


class Front:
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
        claimed: list[Path] = [(), (), ()]
        for _size, land, owner in sorted(armies):  # The largest army has the first choice.
            waits = owner == self.seat
            if self.turns_left > waits:
                gain, claimed[owner] = self.raid(owner, self.units[land], (*claimed[owner], land))
                worths[owner] += gain * (_LATER_THREAT if waits else _THREAT)
        return worths[self.seat] - worths[opponent(self.seat)]

    def raid(self, seat: Seat, army: int, path: Path) -> tuple[float, Path]:
        """Return what an army at the end of the path can gain, and the path with its conquests."""
        best, best_path = 0.0, path
        for land in self.neighbours[path[-1]]:
            if (owner := self.owners[land]) == seat or land in path:
                continue
            if (odds := chance(army, self.units[land])) < _HOPELESS:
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


@cache
def chance(attackers: int, defenders: int) -> float:
    return float(chance_to_win(attackers, defenders))
