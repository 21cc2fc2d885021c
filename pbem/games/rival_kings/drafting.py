"""Tapping out a turn, or planning the next.

A stack's next card, the size of a pile of coins and the bank are unknown here.
"""

from collections.abc import Sequence
from dataclasses import replace

from pbem.gamekit.contract import Sketch
from pbem.gamekit.moves import Move, move
from pbem.games.rival_kings import rules
from pbem.games.rival_kings.actions import SHOPS, wage
from pbem.games.rival_kings.state import (
    BUILDINGS,
    KIND_OF,
    SUBJECT_STACKS,
    SUBJECTS,
    Phase,
    Role,
    State,
    character,
    start,
)
from pbem.games.rival_kings.view import Deed, DraftView, Stack, View, deed_of
from pbem.language import _

_USE = move("use")
_PLENTY = 99
"""Stands in for coins that are not counted yet, so that a plan may buy any card."""


def choices(move: Move) -> tuple[str, ...]:
    """Return the move's parts in tapping order. Only the trader's many swaps have two parts."""
    if move.verb == "use" and len(move.args) == 3:
        given, other, taken = move.args
        return f"give {given}", f"take {other} {taken}"
    return (str(move),)


def ends_turn(drafted: Move) -> bool:
    return drafted.verb == "done"


def draft(before: Sketch[View], drafted: Move) -> Sketch[View]:
    seen = DraftView.of(before.view)
    if drafted.verb == "play":
        if seen.is_plan:
            return _sketch_of_turn(seen, Role(drafted.args[0]))
        return Sketch(before.view)
    if drafted.verb == "done":
        done = replace(seen.roles[seen.me], done=True)
        return Sketch(replace(seen, roles={**seen.roles, seen.me: done}, actor=None), is_over=True)
    after = _view_after(seen, drafted)
    if after.coins_unknown and not seen.is_plan:
        return Sketch(after, button=_("Take the coins and count them"))
    if seen.phase is Phase.THEFT:
        return Sketch(replace(after, victim=None))
    legal = rules.legal(_placeholder_state(after), after.me)
    known = [one for one in legal if not _needs_hidden_card(after, deed_of(after, one))]
    if seen.is_plan:
        return Sketch(after, known)
    if known != legal:
        return Sketch(after, button=_("Confirm, and turn up the next card"))
    if _USE in legal and wage(after.court):
        # Only the moves that were offered before say whether the bank can pay.
        if seen.court.servant != after.court.servant or not wage(seen.court):
            return Sketch(after, button=_("Confirm, and go on"))
        legal = [one for one in legal if one != _USE or one in before.legal]
    return Sketch(after, legal)


def _view_after(seen: DraftView, drafted: Move) -> DraftView:
    state, _events = rules.play(_placeholder_state(seen), seen.me, drafted)
    deed = deed_of(seen, drafted)
    turned_up = _stack_whose_card_goes(deed)
    is_wage = drafted == _USE and wage(seen.court) > 1
    stacks = {
        name: Stack(
            None if name == turned_up else stack.top, len(state.stacks[name]), state.piles[name] > 0
        )
        for name, stack in seen.stacks.items()
    }
    return replace(
        seen,
        stacks=stacks,
        last_round=rules.is_last_round(state),
        courts=state.with_gain(seen.me, coins=-_stand_in_coins(seen)).courts,
        roles={seat: state.roles[seat] for seat in seen.roles},
        reveal=state.reveal,
        coins_unknown=seen.coins_unknown or is_wage or bool(deed and deed.kind == "coins"),
    )


def _placeholder_state(seen: DraftView) -> State:
    """Return a state that has only what the view shows.

    Whatever is hidden gets the value that allows the most moves.
    """
    state = replace(
        start(len(seen.courts), 1),
        phase=seen.phase,
        courts=seen.courts,
        stacks={name: (s.top or _cheapest(name),) * s.size for name, s in seen.stacks.items()},
        piles={name: int(stack.has_coins) for name, stack in seen.stacks.items()},
        bank=1,  # It can pay a wage, but it refills no pile.
        roles=seen.roles,
        thefts=((seen.me, seen.victim),) if seen.victim else (),
        actor=seen.me,
        round=seen.round,
        reveal=seen.reveal,
    )
    return state.with_gain(seen.me, coins=_stand_in_coins(seen))


def _stand_in_coins(seen: DraftView) -> int:
    return _PLENTY if seen.coins_unknown else 0


def _stack_whose_card_goes(deed: Deed | None) -> str | None:
    return deed.args[0] if deed and deed.kind in (*SHOPS, "hermit") else None


def _needs_hidden_card(seen: View, deed: Deed | None) -> bool:
    name = _stack_whose_card_goes(deed)
    return name is not None and seen.stacks[name].top is None


def _cheapest(stack: str) -> str:
    return min(SUBJECTS if stack in SUBJECT_STACKS else BUILDINGS, key=lambda c: KIND_OF[c].cost)


# Planning


def next_turn(view: View, sealed: Move | None) -> Sketch[View] | None:
    seen = replace(DraftView.of(view), is_plan=True, victim=None)
    role = Role(sealed.args[0]) if sealed else view.roles.get(view.me)
    if role is None or (role.done and view.passes_played):
        return None
    if not role.done:
        return _sketch_of_turn(seen, role)
    choosing = replace(
        seen, phase=Phase.SEAL, passes_played=1, roles={}, dummy_card=None, actor=None
    )
    ranks = dict.fromkeys(character(card).rank for card in view.hand)
    return Sketch(choosing, [move("play", rank) for rank in ranks])


def _sketch_of_turn(seen: DraftView, role: Role) -> Sketch[View]:
    own = replace(
        seen, phase=Phase.ACT, actor=seen.me, roles={**seen.roles, seen.me: role}, hand=()
    )
    return Sketch(own, rules.legal(_placeholder_state(own), own.me))


def move_kind(planned: Move) -> str:
    if planned.verb == "play":
        return Phase.SEAL
    return Phase.THEFT if planned.verb in ("steal", "pass") else Phase.ACT


def deal(state: State) -> int:
    return state.round


def meaning(view: View, planned: Move, earlier: Sequence[Move]) -> str:
    """Return what must be unchanged for a planned move to be played.

    That is its card, and whether a clash leaves the player only this one action.
    """
    role = view.roles.get(view.me)
    in_clash = role and role.clashing and not role.done and planned.verb in role.uncovered
    return _card_meant(view, planned, earlier) + (" in a clash" if in_clash else "")


def _card_meant(view: View, planned: Move, earlier: Sequence[Move]) -> str:
    """Return the card that the move would take, after the subject's name if it is a `use`."""

    def top(of: Move) -> str:
        stack = view.stacks.get(of.args[-1]) if of.args else None
        return stack.top if stack and stack.top else ""

    if planned.verb != "use":
        return "" if "coins" in (planned.verb, *planned.args) else top(planned)
    recruits = [top(other) for other in earlier if "recruit" in (other.verb, *other.args[:1])]
    servant = next(filter(None, reversed(recruits)), view.court.servant)
    return f"{servant} {'' if servant == 'treasurer' else top(planned)}"
