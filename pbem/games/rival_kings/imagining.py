"""Dealing the cards and coins that a seat cannot see, for the strong bot."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import Seat
from pbem.games.rival_kings.pieces import (
    ALL_COINS,
    BUILDING_STACKS,
    BUILDINGS,
    CHARACTER_CARDS,
    COPIES,
    HAND_SIZE,
    PILE_COINS,
    STACK_SIZE,
    SUBJECT_STACKS,
    SUBJECTS,
)
from pbem.games.rival_kings.reveal import attacks
from pbem.games.rival_kings.state import Phase, State
from pbem.games.rival_kings.view import View

_MOST_PAID = 6
"""The most coins that are guessed to have been paid into a pile since it was last taken."""


def imagine(view: View, seat: Seat, dice: Dice) -> State:
    """A view does not show who has sealed already, so nobody has in the imagined state."""
    shown = [*view.hand, *(role.card for role in view.roles.values()), view.dummy_card]
    unseen = iter(dice.shuffled(card for card in CHARACTER_CARDS if card not in shown))
    hands = {
        other: view.hand if other == seat else tuple(sorted(islice(unseen, len(view.hand))))
        for other in view.courts
    }
    piles = _piles(view, dice)
    return State(
        phase=view.phase,
        courts=view.courts,
        stacks=_stacks(view, dice),
        piles=piles,
        bank=_loose_coins(view) - sum(piles.values()),
        hands=hands,
        chosen={},
        roles=dict(sorted(view.roles.items())),
        dummy=tuple(islice(unseen, HAND_SIZE)) if len(view.courts) == 2 else (),
        dummy_card=view.dummy_card,
        thefts=_thefts(view),
        actor=view.actor or 0,
        round=view.round,
        passes_played=view.passes_played,
    )


def _stacks(view: View, dice: Dice) -> dict[str, tuple[str, ...]]:
    seen = Counter(card for c in view.courts.values() for card in (*c.subjects, *c.buildings))
    seen.update(stack.top for stack in view.stacks.values() if stack.top)

    def deal(names: Iterable[str], kinds: Iterable[str]) -> dict[str, tuple[str, ...]]:
        deck = iter(dice.shuffled(card for card in kinds for _copy in range(COPIES - seen[card])))
        stacks = {name: view.stacks[name] for name in names}
        return {
            name: (stack.top, *islice(deck, stack.size - 1)) if stack.top else ()
            for name, stack in stacks.items()
        }

    return deal(SUBJECT_STACKS, SUBJECTS) | deal(BUILDING_STACKS, BUILDINGS)


def _piles(view: View, dice: Dice) -> dict[str, int]:
    """Guess the piles. The more cards a stack has sold, the more may lie under it."""
    piles = {name: int(stack.has_coins) for name, stack in view.stacks.items()}
    filled = [name for name, coins in piles.items() if coins]
    spare = _loose_coins(view) - len(filled) - view.bank_has_coins
    for name in filled:
        sold = STACK_SIZE - view.stacks[name].size
        more = min(spare, PILE_COINS - 1 + dice.below(1 + min(_MOST_PAID, 2 * sold)))
        piles[name] += more
        spare -= more
    if not view.bank_has_coins:
        for _coin in range(spare):
            piles[dice.choice(filled)] += 1
    return piles


def _loose_coins(view: View) -> int:
    return ALL_COINS - sum(court.coins for court in view.courts.values())


def _thefts(view: View) -> tuple[tuple[Seat, Seat], ...]:
    if view.phase is not Phase.THEFT:
        return ()
    thefts = attacks(view.roles)
    return thefts[thefts.index((view.actor, view.victim)) :]
