"""What the strong bot's search needs: imagined states, their worth, and the moves to try."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import Move, Seat
from pbem.games.rival_kings.actions import SHOPS
from pbem.games.rival_kings.rules import COINS_PER_POINT, MARKER_POINTS, attacks, tally
from pbem.games.rival_kings.state import (
    ALL_COINS,
    BUILDING_STACKS,
    BUILDINGS,
    CHARACTER_CARDS,
    CHARACTERS,
    COPIES,
    HAND_SIZE,
    KIND_OF,
    PASSES,
    PILE_COINS,
    STACK_SIZE,
    SUBJECT_STACKS,
    SUBJECTS,
    Court,
    Phase,
    State,
)
from pbem.games.rival_kings.view import View, court_after, deed_of

# Imagining the hidden cards and coins


_MOST_PAID = 6
"""The most coins that are guessed to have been paid into a pile since it was last taken."""


def imagine(view: View, seat: Seat, dice: Dice) -> State:
    """Return a state that the view could come from.

    A view does not show who has sealed a card already, so in this state nobody has.
    """
    shown = [*view.hand, *(role.card for role in view.roles.values()), view.dummy_card]
    unseen = iter(dice.shuffled(card for card in CHARACTER_CARDS if card not in shown))
    hands = {
        other: view.hand if other == seat else tuple(sorted(islice(unseen, len(view.hand))))
        for other in view.courts
    }
    piles = _imagined_piles(view, dice)
    return State(
        phase=view.phase,
        courts=view.courts,
        stacks=_imagined_stacks(view, dice),
        piles=piles,
        bank=_loose_coins(view) - sum(piles.values()),
        hands=hands,
        chosen={},
        roles=dict(sorted(view.roles.items())),
        dummy=tuple(islice(unseen, HAND_SIZE)) if len(view.courts) == 2 else (),
        dummy_card=view.dummy_card,
        thefts=_remaining_thefts(view),
        actor=view.actor or 0,
        round=view.round,
        passes_played=view.passes_played,
        reveal=view.reveal,
    )


def _imagined_stacks(view: View, dice: Dice) -> dict[str, tuple[str, ...]]:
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


def _imagined_piles(view: View, dice: Dice) -> dict[str, int]:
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
    """Return how many coins are in the bank and the piles together."""
    return ALL_COINS - sum(court.coins for court in view.courts.values())


def _remaining_thefts(view: View) -> tuple[tuple[Seat, Seat], ...]:
    if view.phase is not Phase.THEFT:
        return ()
    thefts = attacks(view.roles)
    return thefts[thefts.index((view.actor, view.victim)) :]


# Judging a position
#
# The weights are points over a whole game. They are rounded from a least-squares fit to 2,000 games
# in which both seats played the first of `candidates`.


_Cards = tuple[str, ...]

_SPENDING = 0.22
"""What a coin adds by being spent: twice for each of the first 4, and once for the next 4."""
_MARKER_DROPPED = 0.5
_FIRST_MARKER_DROPPED = 2.4
"""A glove or a fist is wasted on a court without markers, so the first one costs less."""
_SINGLE_BY_COST = 0.5
"""What a card without a partner may add, for each coin of its cost."""
_PAIRED = 0.6
"""What a card may add whose partner has only its colour."""
_SERVANTS = {
    "jester": 4.3,
    "abbot": 2.2,
    "treasurer": 2.1,
    "monk": 1.5,
    "captain": 1.3,
    "trader": 1.1,
    "mercenary": 1.1,
    "pickpocket": 0.9,
    "guard": 0.9,
    "miller": 0.6,
    "herald": 0.4,
    "architect": 0.3,
    "judge": 0.3,
    "mason": 0.0,
    "farmer": -0.3,
    "hermit": -0.7,
}
"""What each subject adds while it is the newest."""


def evaluate(state: State) -> list[float] | None:
    """Return each seat's likely score, or None within a pass and in the last round."""
    if not all(state.stacks.values()):
        return None
    if state.phase is not Phase.DEAL and (state.phase is not Phase.SEAL or state.chosen):
        return None
    left = _time_left(map(len, state.stacks.values()), PASSES - state.passes_played)
    # An early lead is less safe, so whoever is ahead should hurry the end.
    safety = 1 - left / 2
    courts = state.courts.values()
    return [safety * _worth(c.coins, c.markers, c.subjects, c.buildings, left) for c in courts]


def _time_left(stack_sizes: Iterable[int], passes_in_round: int) -> float:
    """Return how much of the game is still to come, from 1 down to 0."""
    smallest, second, *_rest = sorted(stack_sizes)
    if not smallest:
        return 0.15 * passes_in_round
    return 0.2 + 0.8 * (2 * smallest + second) / (3 * STACK_SIZE)


def _worth(coins: int, markers: int, subjects: _Cards, buildings: _Cards, left: float) -> float:
    """Return a court's likely final score, with the share `left` of the game to come."""
    points, promise = _card_worths(subjects, buildings)
    points += MARKER_POINTS * markers
    if not left:
        return points + coins // COINS_PER_POINT + coins / 100
    promise += _SPENDING * (min(coins, 4) + min(coins, 8))
    promise += _MARKER_DROPPED * markers + _FIRST_MARKER_DROPPED * bool(markers)
    return points + coins / COINS_PER_POINT + left * promise


@lru_cache(maxsize=4096)
def _card_worths(subjects: _Cards, buildings: _Cards) -> tuple[int, float]:
    """Return what the cards score now, and what they may add in a whole game."""
    promise = _SERVANTS[subjects[-1]] if subjects else 0
    people, houses = (Counter(KIND_OF[card] for card in cards) for cards in (subjects, buildings))
    imperfect = list((people - houses).elements()), list((houses - people).elements())
    for own, other in (imperfect, imperfect[::-1]):
        partners = [kind.colour for kind in other]
        for kind in sorted(own, key=lambda kind: -kind.cost):
            if kind.colour in partners:
                partners.remove(kind.colour)
                promise += _PAIRED
            else:
                promise += _SINGLE_BY_COST * kind.cost
    return tally(Court(0, 0, subjects, buildings)).cards, promise


# Choosing the moves to try


_Holdings = tuple[int, int, _Cards, _Cards]
"""A court's coins, markers, subjects and buildings. A tuple is quicker to make than a court."""

_MOST_CANDIDATES = 4
_USUAL_PILE = 4
_NOISE = 1.5
"""The most that chance adds to a character's worth, since nobody's choice can be foreseen."""
_HARM = {"fist": 1.6, "pickpocket": 0.5}


def effort(view: View) -> int:
    return (280 if view.phase is Phase.SEAL else 48) // len(view.courts)


def candidates(view: View, legal: Sequence[Move], dice: Dice) -> list[Move]:
    """Return the moves that are worth a search, the best first by a quick plan of the turn."""
    planner = _TurnPlanner(view)
    if view.phase is Phase.SEAL:
        return sorted(
            legal, key=lambda m: -planner.rank_worth(*m.args) - _NOISE * dice.below(99) / 99
        )
    worths = {move: planner.move_worth(move) for move in legal}
    ranked = sorted(legal, key=lambda move: -worths[move])[:_MOST_CANDIDATES]
    return [move for move in ranked if worths[move] > worths[ranked[0]] - 2]


class _TurnPlanner:
    """Rates a move by the best that the rest of the reader's turn could make of it."""

    def __init__(self, view: View) -> None:
        self._view = view
        sizes = (stack.size for stack in view.stacks.values())
        self._left = _time_left(sizes, PASSES - 1 - view.passes_played)
        self._pile = _USUAL_PILE * any(stack.has_coins for stack in view.stacks.values())
        self._share = 1 / (len(view.courts) - 1)

    def rank_worth(self, rank: str) -> float:
        court, character = self._view.court, CHARACTERS[rank]
        attackers = sum(other.target == rank for other in CHARACTERS.values())
        holdings = court.coins, court.markers, court.subjects, court.buildings
        return self._best(holdings, character.actions) + 0.6 * bool(character.target) - attackers

    def move_worth(self, move: Move) -> float:
        view = self._view
        role, deed = view.roles[view.me], deed_of(view, move)
        court = court_after(view, view.court, deed, _USUAL_PILE) if deed else view.court
        actions = role.open_actions
        if move.verb == "done" or (role.clashing and move.verb in actions):
            actions = ()
        elif move.verb in actions:
            actions = actions[actions.index(move.verb) + 1 :]
        holdings = court.coins, court.markers, court.subjects, court.buildings
        gain = self._best(holdings, actions, role.clashing)
        if move.verb == "steal":
            gain += 0.5
        if not deed:
            return gain
        # A subject costs no action, so it goes first if it gains anything.
        if move.verb == "use" and deed.kind not in ("hermit", "trader"):
            gain += 0.3
        if deed.kind == "coins":
            gain += 0.05 * (STACK_SIZE - view.stacks[deed.args[0]].size)
        return gain + _HARM.get(deed.kind, 0) * self._share - 0.01 * (deed.kind == "hermit")

    def _best(self, holdings: _Holdings, actions: Sequence[str], only_one: bool = False) -> float:
        """Return the best worth that these actions can reach."""
        if not actions:
            return _worth(*holdings, self._left)
        action, rest = actions[0], actions[1:]
        harm = _HARM.get(action, 0) * self._share
        taken = [
            self._best(after, () if only_one else rest) + harm
            for after in self._outcomes(holdings, action)
        ]
        if only_one or action in SHOPS or not taken:
            taken.append(self._best(holdings, rest, only_one))
        return max(taken)

    def _outcomes(self, holdings: _Holdings, action: str) -> Iterator[_Holdings]:
        coins, markers, subjects, buildings = holdings
        if action == "coins":
            yield coins + self._pile, markers, subjects, buildings
        elif action in SHOPS:
            discount = subjects[-1:] == ("herald" if action == "recruit" else "mason",)
            for stack in SHOPS[action]:
                card = self._view.stacks[stack].top
                if card and (kept := coins - KIND_OF[card].cost + discount) >= 0:
                    if action == "recruit":
                        yield kept, markers, (*subjects, card), buildings
                    else:
                        yield kept, markers, subjects, (*buildings, card)
        elif markers:
            yield coins, markers - 1, subjects, buildings
