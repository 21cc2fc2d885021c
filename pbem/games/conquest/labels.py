"""Moves in words: a button's label, and what will come of pressing it."""

from pbem.gamekit.moves import Move
from pbem.gamekit.voice import Voice
from pbem.games.conquest import names
from pbem.games.conquest.names import territory_name
from pbem.games.conquest.odds import chance_to_win
from pbem.games.conquest.state import State, View, reinforcements
from pbem.language import _


def explain(view: View, move: Move, voice: Voice) -> str:
    match move.verb, move.args:
        case "attack", (source, target):
            return _(
                "Attack %(target)s from %(source)s: %(odds)s to win",
                target=territory_name(target),
                source=territory_name(source),
                odds=_odds(view.position, source, target),
            )
        case "place", _args:
            return outline(move, voice)
    due = reinforcements(len(view.position.held(view.position.mover)))
    return _("Stop attacking, and place %(units)s", units=names.units(due))


def outline(move: Move, voice: Voice) -> str:
    match move.verb, move.args:
        case "attack", (source, target):
            places = {"target": territory_name(target), "source": territory_name(source)}
            return _("Attack %(target)s from %(source)s", **places)
        case "place", (count, name):
            units = names.units(int(count))
            return _("Place %(units)s in %(name)s", units=units, name=territory_name(name))
    return _("Stop attacking")


def explain_choice(view: View, choice: str, voice: Voice) -> str:
    state, (kind, name) = view.position, choice.split()
    if kind == "in":
        territory = state.territories[name]
        return f"{territory_name(name)} ({territory.units}/{territory.capacity})"
    odds = ", ".join(f"{territory_name(t)} {_odds(state, name, t)}" for t in state.targets(name))
    return _("Attack from %(source)s (%(odds)s)", source=territory_name(name), odds=odds)


def preview(view: View, move: Move, voice: Voice) -> str:
    if move.verb != "attack":
        return ""
    source, target = (view.position.territories[name] for name in move.args)
    text = _(
        "%(attack)d dice against %(defence)d. A win moves %(units)s in. "
        "Either way, 1 stays behind.",
        attack=source.units,
        defence=target.units,
        units=names.units(min(source.units - 1, target.capacity)),
    )
    if (surplus := source.units - 1 - target.capacity) > 0:
        text += " " + _("You lose %(units)s for lack of room.", units=names.units(surplus))
    return text


def to_share(view: View) -> int:
    state = view.position
    return min(
        state.to_place, sum(state.territories[name].room for name in state.held(state.mover))
    )


def _odds(state: State, source: str, target: str) -> str:
    return names.percent(
        chance_to_win(state.territories[source].units, state.territories[target].units)
    )
