"""What a run of events comes to: the news in brief, why a plan stopped, and a score's parts."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from pbem.gamekit.moves import Event, Move, Seat
from pbem.gamekit.voice import Recap, Voice
from pbem.games.conquest import names
from pbem.games.conquest.events import Attacked, FoundNoRoom, Placed
from pbem.games.conquest.names import territory_name
from pbem.games.conquest.state import NEUTRAL, State, opponent
from pbem.games.conquest.view import View
from pbem.games.conquest.words import sums
from pbem.language import _, alternatives, listed, pgettext

_MOST_NAMES = 3
"""How many territories a sentence names before it counts."""
_MOST_CONQUESTS = 5
"""The same for those that changed hands."""


def recap(events: Sequence[Event], voice: Voice) -> Recap:
    deeds = {seat: _deed(seat, events, voice) for seat in (1, 2)}
    defences = [battle for battle in _battles(events) if battle.defender == voice.reader]
    return Recap(_defence(defences), {seat: deed for seat, deed in deeds.items() if deed})


def _defence(battles: Sequence[Attacked]) -> str:
    """Return which of the reader's territories were lost and held in these battles."""
    lost, held = _outcomes(battles)
    if len(battles) == 1:
        dice = sums(battles[0].defence, battles[0].attack)
        if lost:
            return _("You lost %(lands)s, %(dice)s.", lands=_some(lost), dice=dice)
        return _("You held %(lands)s, %(dice)s.", lands=_some(held), dice=dice)
    if lost and held:
        return _(
            "You lost %(lost)s, but held %(held)s.",
            lost=_some(lost, _MOST_CONQUESTS),
            held=_some(held, 2),
        )
    if lost:
        return _("You lost %(lands)s.", lands=_some(lost, _MOST_CONQUESTS))
    return _("You held %(lands)s.", lands=_some(held)) if held else ""


def _deed(seat: Seat, events: Sequence[Event], voice: Voice) -> str:
    """Return the seat's attacks on others than the reader, or else where its new units went."""
    battles = [b for b in _battles(events) if b.seat == seat and b.defender != voice.reader]
    if battles:
        return _offence(seat, battles, voice)
    if placed := [e.territory for e in events if isinstance(e, Placed) and e.seat == seat]:
        return voice.did(seat, "%(who)s reinforced %(lands)s.", lands=_some(placed))
    if wasted := sum(e.units for e in events if isinstance(e, FoundNoRoom) and e.seat == seat):
        return voice.did(seat, "%(who)s had no room for %(units)s.", units=names.units(wasted))
    return ""


def _offence(seat: Seat, battles: Sequence[Attacked], voice: Voice) -> str:
    taken, missed = _outcomes(battles)
    if len(battles) == 1:
        told = {
            "lands": _some(taken or missed),
            "dice": sums(battles[0].attack, battles[0].defence),
        }
        if taken:
            return voice.did(seat, "%(who)s took %(lands)s, %(dice)s.", **told)
        return voice.did(seat, "%(who)s failed to take %(lands)s, %(dice)s.", **told)
    if taken and missed:
        told = {"taken": _some(taken, _MOST_CONQUESTS), "missed": _some(missed, 2, alternatives)}
        return voice.did(seat, "%(who)s took %(taken)s, but not %(missed)s.", **told)
    if taken:
        return voice.did(seat, "%(who)s took %(lands)s.", lands=_some(taken, _MOST_CONQUESTS))
    return voice.did(seat, "%(who)s failed to take %(lands)s.", lands=_some(missed))


def _battles(events: Sequence[Event]) -> list[Attacked]:
    return [event for event in events if isinstance(event, Attacked)]


def _outcomes(battles: Sequence[Attacked]) -> tuple[list[str], list[str]]:
    """Return the targets that fell, and those that never did."""
    fell = [battle.target for battle in battles if battle.won]
    return fell, [battle.target for battle in battles if battle.target not in fell]


def _some(
    lands: Iterable[str], most: int = _MOST_NAMES, joined: Callable[[list[str]], str] = listed
) -> str:
    """Return the territories as a sentence's object: "Peru, Brazil and 3 more"."""
    objects = [
        pgettext("object", "%(name)s", name=territory_name(land)) for land in dict.fromkeys(lands)
    ]
    if len(objects) <= most:
        return joined(objects)
    named = objects[: most - 1]
    return joined([*named, _("%(count)d more", count=len(objects) - len(named))])


# A plan that stopped


def obstacle(view: View, move: Move, events: Sequence[Event], voice: Voice) -> str:
    """Return what the opponent did to the territories that a planned move counted on."""
    if view.seat is None:
        return ""
    state, other = view.position, opponent(view.seat)
    conquests = [b for b in _battles(events) if b.won and b.target in state.held(other)]
    taken = [battle.target for battle in conquests]
    match move.verb, move.args:
        case "attack", (source, _target) if source in taken:
            needed = [source]
        case "attack", (source, target) if _can_attack(state, view.seat, source, target):
            if target not in taken:
                return _change_of_units(other, target, events, voice)
            needed = [target]
        case "place", (_units, name) if name in taken:
            needed = [name]
        case "stop", () if lost := [b.target for b in conquests if b.defender == view.seat]:
            needed = lost
        case _:
            return ""
    return voice.did(other, "%(who)s had taken %(lands)s.", lands=_some(needed))


def _can_attack(state: State, seat: Seat, source: str, target: str) -> bool:
    is_armed = source in state.held(seat) and state.territories[source].units > 1
    return is_armed and target in state.targets(source)


def _change_of_units(seat: Seat, land: str, events: Sequence[Event], voice: Voice) -> str:
    """Return how the seat last changed the number of its units in the territory."""
    name = territory_name(land)
    for event in reversed(events):
        if isinstance(event, Placed) and (event.seat, event.territory) == (seat, land):
            return voice.did(seat, "%(who)s had reinforced %(name)s.", name=name)
        if isinstance(event, Attacked) and (event.seat, event.source) == (seat, land):
            return voice.did(seat, "%(who)s had attacked from %(name)s.", name=name)
    return ""


# The result


def score_parts(view: View, seat: Seat, events: Sequence[Event]) -> dict[str, int]:
    """Count the seat's territories by who held each before it."""
    last_holder = {battle.target: battle.defender for battle in _battles(events) if battle.won}
    counts = Counter(last_holder.get(name, seat) for name in view.position.held(seat))
    return {
        pgettext("territories", "never lost"): counts[seat],
        pgettext("territories", "from neutrals"): counts[NEUTRAL],
        pgettext("territories", "from the opponent"): counts[opponent(seat)],
    }
