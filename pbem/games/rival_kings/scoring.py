"""What a court is worth."""

from collections import Counter
from dataclasses import dataclass

from pbem.games.rival_kings.pieces import KIND_OF
from pbem.games.rival_kings.state import Court, State

COINS_A_POINT = 3
MARKER_POINTS = -2


@dataclass(frozen=True)
class Tally:
    cards: int
    coins: int
    markers: int

    @property
    def total(self) -> int:
        return self.cards + self.coins + self.markers


def scores(state: State) -> tuple[int, ...]:
    return tuple(tally(court).total for court in state.courts.values())


def tally(court: Court) -> Tally:
    return Tally(_card_points(court), court.coins // COINS_A_POINT, court.markers * MARKER_POINTS)


def _card_points(court: Court) -> int:
    subjects = Counter(KIND_OF[card] for card in court.subjects)
    buildings = Counter(KIND_OF[card] for card in court.buildings)
    perfect = subjects & buildings
    points = sum(2 * kind.cost for kind in perfect.elements())
    for colour in {kind.colour for kind in subjects | buildings}:
        sides = [
            [kind.cost for kind in (cards - perfect).elements() if kind.colour == colour]
            for cards in (subjects, buildings)
        ]
        pairs, most = sorted(map(len, sides))
        # The costliest cards can always be paired with cheaper ones, so each scores for a pair.
        points += sum(sorted(sides[0] + sides[1], reverse=True)[:pairs]) + most - pairs
    return points
