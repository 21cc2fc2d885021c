"""When a planned move is due, and what it stands for."""

from collections.abc import Sequence

from pbem.gamekit.moves import Move
from pbem.games.rival_kings.state import Phase, State
from pbem.games.rival_kings.view import View


def move_kind(planned: Move) -> str:
    return {"play": Phase.SEAL, "steal": Phase.THEFT, "pass": Phase.THEFT}.get(
        planned.verb, Phase.ACT
    )


def deal(state: State) -> int:
    return state.round


def meaning(view: View, planned: Move, earlier: Sequence[Move]) -> str:
    """A clash leaves only one action, so it changes what any action means."""
    role = view.roles.get(view.me)
    in_clash = role and role.clashing and not role.done and planned.verb in role.uncovered
    return _card_meant(view, planned, earlier) + (" in a clash" if in_clash else "")


def _card_meant(view: View, planned: Move, earlier: Sequence[Move]) -> str:
    def top(of: Move) -> str:
        stack = view.stacks.get(of.args[-1]) if of.args else None
        return stack.top or "" if stack else ""

    if planned.verb != "use":
        return "" if "coins" in (planned.verb, *planned.args) else top(planned)
    recruits = [top(other) for other in earlier if "recruit" in (other.verb, *other.args[:1])]
    servant = next(filter(None, reversed(recruits)), view.court.servant)
    return f"{servant} {'' if servant == 'treasurer' else top(planned)}"
