"""The normal bot. It plans the rest of its own turn, and guesses at everything hidden."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import Move
from pbem.games.rival_kings.actions import SHOPS
from pbem.games.rival_kings.rules import tally
from pbem.games.rival_kings.state import CHARACTERS, Court, Phase
from pbem.games.rival_kings.view import Deed, View, court_after, deed_of

# These weights are all measured in points.
_USUAL_PILE = 3
_COIN = 0.45
_CARD_PROMISE = 0.9
"""A card's worth beyond what it scores now, since it may yet find its partner."""
_STEALING = 0.3
_ATTACKING = 0.6
_BEING_ATTACKED = 0.8
_NOISE = 0.6
"""The most that chance adds to a character's worth, so that the choice cannot be foreseen."""


def choose(view: View, legal: Sequence[Move], dice: Dice) -> Move:
    if view.phase is Phase.SEAL:
        return max(
            legal, key=lambda m: _rank_worth(view, m.args[0]) + _NOISE * dice.below(100) / 100
        )
    return max(dice.shuffled(legal), key=lambda move: _move_worth(view, move))


def _rank_worth(view: View, rank: str) -> float:
    character = CHARACTERS[rank]
    attackers = sum(other.target == rank for other in CHARACTERS.values())
    risk = _ATTACKING * bool(character.target) - _BEING_ATTACKED * attackers
    return _best_turn(view, view.court, character.actions) + risk * len(view.courts) / 3


def _move_worth(view: View, move: Move) -> float:
    if move.verb == "done":
        return _worth(view, view.court)
    role = view.roles[view.me]
    if move.verb in role.open_actions:
        role = replace(role, taken=(*role.taken, move.verb))
    deed = deed_of(view, move)
    court = court_after(view, view.court, deed, _USUAL_PILE) if deed else view.court
    bought_from = deed.args[0] if deed and deed.kind in SHOPS else None
    worth = _best_turn(view, court, role.open_actions, role.clashing, bought_from)
    if move.verb == "steal":
        worth += _STEALING
    if move.verb == "use":
        worth += 0.01  # It costs no action, so it goes before one that is just as good.
    return worth + (_harm(view, deed) if deed else 0)


def _best_turn(
    view: View,
    court: Court,
    actions: Sequence[str],
    only_one: bool = False,
    bought_from: str | None = None,
) -> float:
    """Return the best worth that the court can reach with these actions.

    With `only_one`, just one may be taken. The stack `bought_from` has lost its top card.
    """
    best = _worth(view, court)
    for position, action in enumerate(actions):
        rest = () if only_one else actions[position + 1 :]
        for deed in _deeds(view, court, action, bought_from):
            after = court_after(view, court, deed, _USUAL_PILE)
            best = max(
                best, _best_turn(view, after, rest, only_one, bought_from) + _harm(view, deed)
            )
    return best


def _deeds(view: View, court: Court, action: str, bought_from: str | None) -> list[Deed]:
    """Return the ways in which the court could take the action."""
    if action == "coins":
        return [Deed(action, ())] if any(s.has_coins for s in view.stacks.values()) else []
    if action not in SHOPS:
        others = [seat for seat in view.courts if seat != view.me]
        return [Deed(action, (str(others[0]),))] if court.markers else []
    return [
        Deed(action, (stack,))
        for stack in SHOPS[action]
        if stack != bought_from
        and (top := view.stacks[stack].top)
        and court.price(top) <= court.coins
    ]


def _worth(view: View, court: Court) -> float:
    points = tally(court)
    if view.last_round:
        return points.total + court.coins / 100
    promise = _CARD_PROMISE * (len(court.subjects) + len(court.buildings))
    return points.cards + points.markers + _COIN * court.coins + promise


def _harm(view: View, deed: Deed) -> float:
    """Return what the deed costs another player, weighted most against the leader."""
    if deed.kind not in ("fist", "pickpocket", "trader"):
        return 0
    before = view.courts[int(deed.args[1] if deed.kind == "trader" else deed.args[0])]
    if deed.kind == "trader":
        after = before.swapping(deed.args[2], deed.args[0])
    else:
        after = before.gaining(markers=1) if deed.kind == "fist" else before.gaining(coins=-1)
    share = 1 / (len(view.courts) - 1) + tally(before).total / 1000
    return (_worth(view, before) - _worth(view, after)) * share
