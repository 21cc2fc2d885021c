"""Each event in words."""

from pbem.gamekit.moves import Event, Seat
from pbem.gamekit.voice import Card, Passage, Voice
from pbem.games.rival_kings import events, names
from pbem.games.rival_kings.state import (
    SUBJECTS,
    Reveal,
    character,
)
from pbem.language import _, listed


def narrate(event: Event, voice: Voice) -> list[Passage]:
    match event:
        case events.RoundBegan(number):
            return [Passage(_("Round %(round)d", round=number), heading=True)]
        case events.Revealed():
            shown = captioned(event, voice)
            spread = (Card(who, character(c).rank, names.character(c)) for who, c in shown)
            return [Passage(_("The cards were revealed:"), cards=tuple(spread))]
    return [Passage(_narrate_conflict(event, voice) or _narrate_action(event, voice))]


def captioned(reveal: Reveal | events.Revealed, voice: Voice) -> list[tuple[str, str]]:
    """Return whose each revealed card is, and the card."""
    dummy = [(_("Dummy"), reveal.dummy_card)] if reveal.dummy_card else []
    return [(voice.who(seat), card) for seat, card in reveal.cards] + dummy


def _narrate_conflict(event: Event, voice: Voice) -> str | None:
    match event:
        case events.Dealt(hand):
            return _("You were dealt the %(cards)s.", cards=listed(map(names.ranked, hand)))
        case events.Clashed(seats):
            return _(
                "A clash between %(players)s: a marker each, and only one action.",
                players=listed(map(voice.to_whom, seats)),
            )
        case events.Attacked(seat, victim):
            sentence = voice.did(seat, "%(who)s attacked %(whom)s.", whom=voice.whom(victim))
            return sentence + " " + voice.did(victim, "%(who)s took a marker.")
        case events.MetDummy(seat, same_rank=True):
            return voice.did(seat, "%(who)s played the same rank as the dummy, and took a marker.")
        case events.MetDummy(seat):
            return voice.did(
                seat, "%(who)s played the rank that the dummy attacks, and took a marker."
            )
        case events.Spared(seat, "judge"):
            return voice.did(seat, "%(who)s took no marker, thanks to the judge.")
        case events.Spared(seat):
            return voice.did(seat, "%(who)s lost no action, thanks to the guard.")
        case events.OrderSet(seats):
            return _("Order of acting: %(players)s.", players=", ".join(map(voice.listed, seats)))
        case events.Stole(seat, victim, None):
            return voice.did(
                seat, "%(who)s stole nothing from %(whom)s.", whom=voice.to_whom(victim)
            )
        case events.Stole(seat, victim, str(action)):
            return narrate_theft(seat, victim, action, voice)
    return None


def narrate_theft(thief: Seat, victim: Seat, action: str, voice: Voice) -> str:
    theft = {"action": names.action(action), "whom": voice.to_whom(victim)}
    return voice.did(thief, "%(who)s stole “%(action)s” from %(whom)s.", **theft)


def _narrate_action(event: Event, voice: Voice) -> str:
    match event:
        case events.Used(seat, subject):
            return voice.did(seat, "%(who)s used the %(card)s.", card=names.card(subject))
        case events.ReturnedMarkers(seat, count):
            return voice.did(seat, "%(who)s dropped %(markers)s.", markers=names.markers(count))
        case events.GaveMarker(seat, receiver):
            return voice.did(seat, "%(who)s gave %(whom)s a marker.", whom=voice.to_whom(receiver))
        case events.TookPile(seat, stack, coins, top, neighbour_top):
            pile = {"coins": names.coins(coins), "stack": names.stack(stack, top, neighbour_top)}
            return voice.did(seat, "%(who)s took %(coins)s from under the %(stack)s.", **pile)
        case events.Refilled():
            return _("The bank put new coins under the stacks.")
        case events.Bought(seat, card, price):
            deal = {"card": names.card(card), "price": names.coins(price)}
            if card in SUBJECTS:
                return voice.did(seat, "%(who)s recruited the %(card)s for %(price)s.", **deal)
            return voice.did(seat, "%(who)s built the %(card)s for %(price)s.", **deal)
        case events.RanOut(stack):
            return _("The %(stack)s is empty, so this round is the last.", stack=names.place(stack))
        case events.Earned(seat, coins):
            return voice.did(seat, "%(who)s earned %(coins)s.", coins=names.coins(coins))
        case events.PickedPocket(seat, victim):
            return voice.did(seat, "%(who)s took 1 coin from %(whom)s.", whom=voice.to_whom(victim))
        case events.Buried(seat, card):
            return voice.did(
                seat, "%(who)s put the %(card)s under its stack.", card=names.card(card)
            )
        case events.Swapped(seat, given, other, taken):
            return voice.did(
                seat,
                "%(who)s gave %(whom)s the %(given)s, and took the %(taken)s for it.",
                whom=voice.to_whom(other),
                given=names.card(given),
                taken=names.card(taken),
            )
        case events.Idled(seat):
            return voice.did(seat, "%(who)s took no action.")
    raise TypeError(f"no words for {event!r}")
