"""When a planned move is due, what it stands for, and what can be planned."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.gamekit.moves import Move, move
from pbem.games.rival_kings import rules
from pbem.games.rival_kings.pieces import character
from pbem.games.rival_kings.state import Phase, Role, State, start
from pbem.games.rival_kings.view import View

_USUAL_PILE = 3
_PLENTY = 99


def move_kind(planned: Move) -> str:
    return {"play": Phase.SEAL, "steal": Phase.THEFT, "pass": Phase.THEFT}.get(
        planned.verb, Phase.ACT
    )


def deal(state: State) -> int:
    return state.round


def meaning(view: View, planned: Move, earlier: Sequence[Move]) -> str:
    def top(of: Move) -> str:
        stack = view.stacks.get(of.args[-1]) if of.args else None
        return stack.top or "" if stack else ""

    if planned.verb != "use":
        return "" if "coins" in (planned.verb, *planned.args) else top(planned)
    recruits = [top(other) for other in earlier if "recruit" in (other.verb, *other.args[:1])]
    servant = next(filter(None, reversed(recruits)), view.court.servant)
    return f"{servant} {'' if servant == 'treasurer' else top(planned)}"


def plan_choices(view: View, sealed: Move | None) -> list[list[Move]]:
    role = Role(sealed.args[0]) if sealed else view.roles.get(view.me)
    if role is None or (role.done and view.passes_played):
        return []
    if role.done:
        return [
            [move("play", rank) for rank in dict.fromkeys(character(c).rank for c in view.hand)]
        ]
    # The coins of an earlier action may pay for a later one.
    moves = rules.legal(rehearsal(view, role).giving(view.me, coins=_PLENTY), view.me)
    by_verb = ([m for m in moves if m.verb == verb] for verb in ("use", *role.open_actions, "done"))
    return list(filter(None, by_verb))


def rehearsal(view: View, role: Role) -> State:
    """Return a state in which the reader acts with that role, built only from their view."""
    return replace(
        start(len(view.courts), 1),
        phase=Phase.ACT,
        courts=view.courts,
        stacks={
            name: (stack.top,) * stack.size if stack.top else ()
            for name, stack in view.stacks.items()
        },
        piles={name: _USUAL_PILE * stack.has_coins for name, stack in view.stacks.items()},
        roles={view.me: role},
        actor=view.me,
        round=view.round,
    )
