"""Events in words, with the dice of each attack."""

from pbem.gamekit.moves import Event
from pbem.gamekit.voice import Passage, Voice
from pbem.games.conquest import events, names
from pbem.games.conquest.names import territory_name
from pbem.language import _


def narrate(event: Event, voice: Voice) -> list[Passage]:
    if isinstance(event, events.RoundBegan):
        return [Passage(_("Round %(round)d", round=event.round), heading=True)]
    return [Passage(_deed(event, voice), headline=_headline(event, voice))]


def _headline(event: Event, voice: Voice) -> str:
    if not isinstance(event, events.Attacked) or event.seat == voice.reader:
        return ""
    name = territory_name(event.target)
    if event.defender != voice.reader:
        return voice.did(event.seat, "%(who)s took %(name)s.", name=name) if event.won else ""
    return _("You lost %(name)s.", name=name) if event.won else _("You held %(name)s.", name=name)


def _deed(event: Event, voice: Voice) -> str:
    match event:
        case events.Attacked(seat, source, target, attack, defence):
            battle = {
                "source": territory_name(source),
                "target": territory_name(target),
                "dice": _(
                    "%(attack)s against %(defence)s", attack=_sum(attack), defence=_sum(defence)
                ),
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


def _sum(dice: tuple[int, ...]) -> str:
    return f"{'+'.join(map(str, dice))} = {sum(dice)}" if len(dice) > 1 else str(dice[0])
