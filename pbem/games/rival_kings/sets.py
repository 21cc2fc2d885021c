"""Pairing a player's subjects and buildings, in the way that scores best."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from pbem.games.rival_kings.state import KIND_OF, SUBJECTS, Court


@dataclass(frozen=True)
class Group:
    """Cards that score together: a set of a subject and a building, or one card alone."""

    cards: tuple[str, ...]
    points: int

    @property
    def is_set(self) -> bool:
        return len(self.cards) == 2

    @property
    def is_perfect(self) -> bool:
        return self.is_set and KIND_OF[self.cards[0]] == KIND_OF[self.cards[1]]


def groups(court: Court) -> tuple[Group, ...]:
    """Return the perfect sets, then the sets of one colour, then the other cards."""
    return _grouped(court.subjects, court.buildings)


def set_completed_by(court: Court, card: str) -> Group | None:
    """Return the set that buying the card would add, or make perfect."""
    before, after = groups(court), groups(court.buying(card))
    new = (Counter(after) - Counter(before)).keys()
    is_one_more = sum(g.is_set for g in after) > sum(g.is_set for g in before)
    completed = (g for g in new if card in g.cards and (g.is_perfect or (g.is_set and is_one_more)))
    return next(completed, None)


@lru_cache(maxsize=512)
def _grouped(subjects: tuple[str, ...], buildings: tuple[str, ...]) -> tuple[Group, ...]:
    found, spare_subjects, spare_buildings = [], [], list(buildings)
    for subject in subjects:
        kind = KIND_OF[subject]
        if kind.building in spare_buildings:
            spare_buildings.remove(kind.building)
            found.append(Group((subject, kind.building), 2 * kind.cost))
        else:
            spare_subjects.append(subject)
    # A set of one colour scores its higher cost, so the costliest card takes the cheapest partner.
    spare, alone = sorted(spare_subjects + spare_buildings, key=_cost), []
    while spare:
        card = spare.pop()
        if partner := next((other for other in spare if _go_together(card, other)), None):
            spare.remove(partner)
            cards = (card, partner) if card in subjects else (partner, card)
            found.append(Group(cards, _cost(card)))
        else:
            alone.append(Group((card,), 1))
    return (*found, *alone)


def _cost(card: str) -> int:
    return KIND_OF[card].cost


def _go_together(one: str, other: str) -> bool:
    is_same_colour = KIND_OF[one].colour == KIND_OF[other].colour
    return is_same_colour and (one in SUBJECTS) != (other in SUBJECTS)
