"""The game in words: the position, the moves, the history, and what a reply may say."""

from functools import cache
from itertools import product

from pbem.gamekit.moves import Event, Move
from pbem.gamekit.phrasing import Verb, Vocabulary
from pbem.gamekit.voice import Passage, Voice
from pbem.games.conquest import events, names, world
from pbem.games.conquest.names import territory_name
from pbem.games.conquest.rules import chance_to_win
from pbem.games.conquest.state import NEUTRAL, ROUNDS, Phase, State, reinforcements
from pbem.games.conquest.view import View, to_share
from pbem.language import _, current_language, pgettext

# The position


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
            lands = ", ".join(_describe_territory(state, name) for name in held)
            lines.append(f"{who}, {names.territories(len(held))}: {lands}.")
    return lines


def stage(state: State) -> str:
    """Return how far the match has come, as a heading."""
    if state.phase is Phase.OVER:
        return _("The game is over")
    return _("Round %(round)d of %(rounds)d", round=state.round, rounds=ROUNDS)


def _describe_territory(state: State, name: str) -> str:
    territory = state.territories[name]
    return f"{territory_name(name)} {territory.units}/{territory.capacity}"


# Moves


def explain(view: View, move: Move, voice: Voice) -> str:
    match move.verb, move.args:
        case "attack", (source, target):
            return _(
                "Attack %(target)s from %(source)s: %(odds)s",
                target=territory_name(target),
                source=territory_name(source),
                odds=_odds_text(view.position, source, target),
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
    odds = ", ".join(
        f"{territory_name(t)} {_odds_text(state, name, t)}" for t in state.targets(name)
    )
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


def _odds_text(state: State, source: str, target: str) -> str:
    return names.percent(
        chance_to_win(state.territories[source].units, state.territories[target].units)
    )


# The history


def narrate(event: Event, voice: Voice) -> list[Passage]:
    if isinstance(event, events.RoundBegan):
        return [Passage(_("Round %(round)d", round=event.round), heading=True)]
    return [Passage(_narrate_move(event, voice))]


def _narrate_move(event: Event, voice: Voice) -> str:
    match event:
        case events.Attacked(seat, source, target):
            battle = {
                "source": territory_name(source),
                "target": territory_name(target),
                "dice": sums(event.attack, event.defence),
            }
            if event.won:
                return voice.did(
                    seat,
                    "%(who)s attacked %(target)s from %(source)s, and won: %(dice)s.",
                    **battle,
                )
            return voice.did(
                seat, "%(who)s attacked %(target)s from %(source)s, and lost: %(dice)s.", **battle
            )
        case events.Placed(seat, name, units):
            placed = {"units": names.units(units), "name": territory_name(name)}
            return voice.did(seat, "%(who)s placed %(units)s in %(name)s.", **placed)
        case events.FoundNoRoom(seat, units):
            return voice.did(seat, "%(who)s had no room for %(units)s.", units=names.units(units))
        case events.WipedOut(seat):
            return voice.did(seat, "%(who)s lost the last territory.")
    raise TypeError(f"no words for {event!r}")


def sums(own: tuple[int, ...], other: tuple[int, ...]) -> str:
    """Return what two sides rolled, as "21 to 17"."""
    return _("%(own)d to %(other)d", own=sum(own), other=sum(other))


# Replies


def vocabulary(view: View, voice: Voice) -> Vocabulary:
    lands = {territory_name(name): name for name in view.position.territories}
    units = dict.fromkeys(pgettext("reply", "unit|units|army|armies|troops").split("|"), "")
    odds = dict.fromkeys(_words_for_odds(current_language()), "")
    return {
        "attack": Verb(pgettext("reply", "attack|attacking|invade|against"), lands | odds),
        "stop": Verb(
            pgettext(
                "reply",
                "stop|stop attacking|pass|no attack|no more attack|done attacking"
                "|don't attack|won't attack",
            ),
            {},
        ),
        "place": Verb(pgettext("reply", "place|put|add|reinforce"), lands | units),
    }


@cache
def _words_for_odds(language: str) -> tuple[str, ...]:
    """Return what may follow an attack that is quoted from a button, and names no move.

    The buttons of older mails say "46.4% to win".
    """
    armies = range(1, max(land.capacity for land in world.LANDS.values()) + 1)
    odds = (names.percent(chance_to_win(*sides)) for sides in product(armies[1:], armies))
    # The longest come first, or "46%" would take the start of "46.4%".
    return pgettext("reply", "to win"), *sorted(odds, key=len, reverse=True)
