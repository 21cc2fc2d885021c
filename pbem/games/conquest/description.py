"""The map in words, and what to do on it."""

from pbem.gamekit.voice import Voice
from pbem.games.conquest import names
from pbem.games.conquest.labels import to_share
from pbem.games.conquest.names import territory_name
from pbem.games.conquest.state import NEUTRAL, ROUNDS, Phase, State, View
from pbem.language import _


def stage(state: State) -> str:
    if state.phase is Phase.OVER:
        return _("The game is over")
    return _("Round %(round)d of %(rounds)d", round=state.round, rounds=ROUNDS)


def prompt(view: View, voice: Voice) -> str:
    if view.position.phase is Phase.PLACE:
        return _("You have %(units)s to place.", units=names.units(to_share(view)))
    return _("Pick a neighbour to attack, or a territory of yours to stop and put new units there.")


def describe(view: View, voice: Voice) -> list[str]:
    state = view.position
    lines = [_("%(stage)s. The numbers are units/capacity.", stage=stage(state))]
    for owner in (1, 2, NEUTRAL):
        if held := sorted(state.held(owner), key=territory_name):
            who = voice.who(owner) if owner else _("Neutral")
            lands = ", ".join(_territory(state, name) for name in held)
            lines.append(f"{who}, {names.territories(len(held))}: {lands}.")
    return lines


def _territory(state: State, name: str) -> str:
    territory = state.territories[name]
    return f"{territory_name(name)} {territory.units}/{territory.capacity}"
