"""Events in words, with the sums of each fight."""

from pbem.gamekit.moves import Event
from pbem.gamekit.voice import Passage, Voice
from pbem.games.baron import events, names
from pbem.language import _, capitalised, listed


def narrate(event: Event, voice: Voice) -> list[Passage]:
    if isinstance(event, events.SmallBaroniesBegan):
        return [Passage(_("The last knights found small baronies"), heading=True)]
    text = _move(event, voice) or _consequence(event, voice)
    is_big_news = isinstance(event, events.Founded | events.Fell | events.Jailed)
    return [Passage(text, headline=text if is_big_news else "")]


def _move(event: Event, voice: Voice) -> str | None:
    match event:
        case events.Took(seat, terrain, 0):
            return voice.did(seat, "%(who)s took the %(tile)s.", tile=names.terrain(terrain))
        case events.Took(seat, terrain, price):
            deal = {"tile": names.terrain(terrain), "price": price}
            return voice.did(seat, "%(who)s took the %(tile)s for %(price)d honour.", **deal)
        case events.Laid(seat, terrain, cell, bonus):
            laid = {"tile": names.terrain(terrain), "cell": cell, "bonus": bonus}
            if bonus:
                return voice.did(
                    seat, "%(who)s laid the %(tile)s at %(cell)s, and earned %(bonus)d.", **laid
                )
            return voice.did(seat, "%(who)s laid the %(tile)s at %(cell)s.", **laid)
        case events.Discarded(seat, terrain):
            return voice.did(
                seat, "%(who)s had to discard the %(tile)s.", tile=names.terrain(terrain)
            )
        case events.Knighted(seat, cell):
            return voice.did(seat, "%(who)s placed a knight at %(cell)s.", cell=cell)
    return None


def _consequence(event: Event, voice: Voice) -> str:
    match event:
        case events.Fought(knight, opponents, against_barons):
            sides = {
                "knight": capitalised(_side(knight, False, voice)),
                "opponents": listed(_side(side, against_barons, voice) for side in opponents),
            }
            if event.won:
                return _("%(knight)s beat %(opponents)s.", **sides)
            return _("%(knight)s did not beat %(opponents)s, and went back.", **sides)
        case events.Withdrew(seat, cell):
            return voice.did(
                seat, "%(who)s took back the knight at %(cell)s without a fight.", cell=cell
            )
        case events.Fell(seat, cell, honour):
            loss = {"cell": cell, "honour": names.signed(honour)}
            return voice.did(
                seat, "%(who)s lost the barony at %(cell)s: %(honour)s honour.", **loss
            )
        case events.Founded(seat, cell, honour, small):
            gain = {"cell": cell, "honour": names.signed(honour)}
            if small:
                return voice.did(
                    seat,
                    "%(who)s founded a small barony at %(cell)s, "
                    "for half of its new tiles: %(honour)s honour.",
                    **gain,
                )
            return voice.did(
                seat, "%(who)s founded a barony at %(cell)s: %(honour)s honour.", **gain
            )
        case events.Jailed(seat):
            return voice.did(seat, "%(who)s went to the dungeon, and can play no more.")
        case events.DisplayEmptied():
            return _("That was the last tile. After this turn, everyone has two more.")
    raise TypeError(f"no words for {event!r}")


def _side(side: events.Side, baron: bool, voice: Voice) -> str:
    words = {"cell": side.cell, "sum": _sum(side)}
    if baron:
        return voice.owns(side.seat, "%(whose)s baron at %(cell)s (%(sum)s)", **words)
    return voice.owns(side.seat, "%(whose)s knight at %(cell)s (%(sum)s)", **words)


def _sum(side: events.Side) -> str:
    """Return a side's strength as a sum, such as `3 + 2 + 1 = 6`."""
    text = names.number(sum(side.values))
    if len(side.values) > 1:
        terms = " + ".join(map(names.number, side.values)).replace("+ −", "− ")
        text = f"{terms} = {text}"
    if side.halved:
        return _("%(sum)s, halved to %(half)s", sum=text, half=names.number(side.strength))
    return text
