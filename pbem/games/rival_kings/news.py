"""The events in brief: the news at a glance, and why a plan stopped."""

from collections.abc import Sequence
from typing import TypeVar

from pbem.gamekit.moves import Event, Move, Seat
from pbem.gamekit.voice import Recap, Voice
from pbem.games.rival_kings import events, names
from pbem.games.rival_kings.actions import SHOPS
from pbem.games.rival_kings.state import BUILDINGS, STACKS, SUBJECTS
from pbem.games.rival_kings.view import Deed, View, deed_of
from pbem.language import _, listed, ngettext

_E = TypeVar("_E", bound=Event)
_LONGEST_LINE = 135
"""In characters, which is three lines on a phone."""
_LONGEST_DEEDS = 85
"""In characters, without the player's name."""


def recap(happened: Sequence[Event], voice: Voice) -> Recap:
    deeds = {seat: _deeds(seat, happened, voice) for seat in range(1, len(voice.names) + 1)}
    return Recap(
        _to_reader(happened, voice) if voice.reader else "",
        {seat: _sentence(seat, clauses, voice) for seat, clauses in deeds.items() if clauses},
    )


def _all(kind: type[_E], happened: Sequence[Event]) -> list[_E]:
    return [event for event in happened if isinstance(event, kind)]


def _sentence(seat: Seat, clauses: Sequence[str], voice: Voice) -> str:
    # Translators: the deeds are a list of clauses such as "built the mill".
    return voice.did(seat, "%(who)s %(deeds)s.", deeds=listed(clauses))


def _target(event: Event) -> Seat | None:
    """Return the seat that the event was done to, if it was done to one."""
    match event:
        case events.Stole(action=None):
            return None
        case events.Attacked() | events.Stole() | events.PickedPocket():
            return event.victim
        case events.GaveMarker():
            return event.receiver
        case events.Swapped():
            return event.other
        case events.MetDummy():
            return event.seat
    return None


# What was done to the reader


def _to_reader(happened: Sequence[Event], voice: Voice) -> str:
    """Return who did what to the reader or, if that is too long, only how often."""
    clashes = [e for e in _all(events.Clashed, happened) if voice.reader in e.seats]
    blows = [event for event in happened if _target(event) == voice.reader]
    rivals = [voice.name(seat) for clash in clashes for seat in clash.seats if seat != voice.reader]
    sentences = [_("You clashed with %(name)s.", name=name) for name in rivals]
    for seat in range(1, len(voice.names) + 1):
        if clauses := [_blow(e) for e in blows if _doer(e) == seat]:
            sentences.append(_sentence(seat, clauses, voice))
    sentences += [_("The dummy gave you a marker.")] * len(_all(events.MetDummy, blows))
    told, every = " ".join(sentences), [*clashes, *blows]
    repeats = len(set(every)) < len(every)
    if repeats or (len(told) > _LONGEST_LINE and len(every) > 1):
        return _("Against you: %(blows)s.", blows=listed(_counted(every)))
    return told


def _doer(blow: Event) -> Seat | None:
    return None if isinstance(blow, events.MetDummy) else getattr(blow, "seat", None)


def _blow(event: Event) -> str:
    match event:
        case events.Attacked():
            return _("attacked you")
        case events.Stole(action=str(action)):
            return _("stole your “%(action)s”", action=names.action(action))
        case events.GaveMarker():
            return _("gave you a marker")
        case events.Swapped(given=given, taken=taken):
            cards = {"given": names.card(given), "taken": names.card(taken)}
            return _("took your %(taken)s for the %(given)s", **cards)
    return _("took one of your coins")


def _counted(blows: Sequence[Event]) -> list[str]:
    def count(*kinds: type[Event]) -> int:
        return sum(isinstance(blow, kinds) for blow in blows)

    clashes, attacks, swaps = count(events.Clashed), count(events.Attacked), count(events.Swapped)
    thefts = count(events.Stole, events.PickedPocket)
    markers = count(events.GaveMarker, events.MetDummy)
    amounts = (
        (clashes, ngettext("%(num)d clash", "%(num)d clashes", clashes)),
        (attacks, ngettext("%(num)d attack", "%(num)d attacks", attacks)),
        (thefts, ngettext("%(num)d theft", "%(num)d thefts", thefts)),
        (markers, ngettext("%(num)d extra marker", "%(num)d extra markers", markers)),
        (swaps, ngettext("%(num)d swap", "%(num)d swaps", swaps)),
    )
    return [words for number, words in amounts if number]


# What else each seat did


def _deeds(seat: Seat, happened: Sequence[Event], voice: Voice) -> list[str]:
    """Return the seat's weightiest deeds as clauses, as many as fit on a line."""
    own = [
        event
        for event in happened
        if _doer(event) == seat and (voice.reader is None or _target(event) != voice.reader)
    ]
    # What moves the scores comes first.
    weighed = (
        *_purchases(own),
        *_meddling(own, voice),
        *_quarrels(seat, own, _all(events.Clashed, happened), voice),
        *_gains(own),
    )
    clauses = list(weighed[:1])
    for clause in weighed[1:]:
        if len(listed([*clauses, clause])) <= _LONGEST_DEEDS:
            clauses.append(clause)
    if clauses:
        return clauses
    played = [dict(reveal.cards)[seat] for reveal in _all(events.Revealed, happened)]
    if played and seat != voice.reader:
        return [_("played the %(card)s", card=names.character(played[-1]))]
    return [_("took no action")] if _all(events.Idled, own) else []


def _purchases(own: Sequence[Event]) -> list[str]:
    cards = [event.card for event in _all(events.Bought, own)]
    subjects = [names.card(card) for card in cards if card in SUBJECTS]
    buildings = [names.card(card) for card in cards if card in BUILDINGS]
    if len(subjects) > 1 or len(buildings) > 1:
        return [_("bought %(count)d cards", count=len(cards))]
    return [
        *(_("recruited the %(card)s", card=card) for card in subjects),
        *(_("built the %(card)s", card=card) for card in buildings),
    ]


def _quarrels(
    seat: Seat, own: Sequence[Event], clashes: Sequence[events.Clashed], voice: Voice
) -> list[str]:
    robbed = [event.victim for event in _all(events.Stole, own) if event.action]
    attacked = [event.victim for event in _all(events.Attacked, own) if event.victim not in robbed]
    rivals = [
        other
        for clash in clashes
        if seat == clash.seats[0] and voice.reader not in clash.seats
        for other in clash.seats
        if other != seat
    ]
    clauses = (
        (robbed, _("stole from %(players)s", players=_players(robbed, voice))),
        (attacked, _("attacked %(players)s", players=_players(attacked, voice))),
        (rivals, _("clashed with %(players)s", players=_players(rivals, voice))),
    )
    return [clause for seats, clause in clauses if seats]


def _gains(own: Sequence[Event]) -> list[str]:
    coins = sum(e.coins for e in own if isinstance(e, events.TookPile | events.Earned))
    coins += len(_all(events.PickedPocket, own))
    markers = sum(event.count for event in _all(events.ReturnedMarkers, own))
    clauses = (
        (coins, _("took %(coins)s", coins=names.coins(coins))),
        (markers, _("dropped %(markers)s", markers=names.markers(markers))),
    )
    return [clause for amount, clause in clauses if amount]


def _meddling(own: Sequence[Event], voice: Voice) -> list[str]:
    marked = [event.receiver for event in _all(events.GaveMarker, own)]
    traded = [event.other for event in _all(events.Swapped, own)]
    gift = {"players": _players(marked, voice), "markers": names.markers(len(marked))}
    clauses = (
        (marked, _("gave %(markers)s to %(players)s", **gift)),
        (traded, _("swapped buildings with %(players)s", players=_players(traded, voice))),
    )
    return [clause for seats, clause in clauses if seats]


def _players(seats: Sequence[Seat], voice: Voice) -> str:
    return listed(map(voice.name, dict.fromkeys(seats)))


# Why a plan stopped


def obstacle(view: View, planned: Move, happened: Sequence[Event], voice: Voice) -> str:
    if planned.verb == "use" and not view.court.servant:
        return ""
    deed = deed_of(view, planned)
    others = [event for event in happened if _doer(event) != view.me]
    return (
        _action_stolen(view, planned, others, voice)
        or (deed and _table_changed(view, deed, others, voice))
        or _one_action_only(view, planned, voice)
    )


def _action_stolen(view: View, planned: Move, others: Sequence[Event], voice: Voice) -> str:
    is_theft = planned.verb == "steal"
    owner, action = (view.victim, planned.args[0]) if is_theft else (view.me, planned.verb)
    if owner and owner in view.roles and action in view.roles[owner].covered:
        for theft in reversed(_all(events.Stole, others)):
            if (theft.victim, theft.action) == (owner, action):
                return _("%(name)s had stolen that action.", name=voice.name(theft.seat))
    return ""


def _table_changed(view: View, deed: Deed, others: Sequence[Event], voice: Voice) -> str:
    stack = next((argument for argument in deed.args if argument in STACKS), None)
    if stack and deed.kind == "coins":
        takers = [e.seat for e in _all(events.TookPile, others) if e.stack == stack]
        if takers and not view.stacks[stack].has_coins:
            return _("%(name)s had taken those coins.", name=voice.name(takers[-1]))
        return ""
    # The first card to leave the stack is the one that the plan was for.
    for event in others:
        match event:
            case events.Bought(seat, card, stack=source) if source == stack:
                deal = {"name": voice.name(seat), "card": names.card(card)}
                if card in SUBJECTS:
                    return _("%(name)s had recruited the %(card)s.", **deal)
                return _("%(name)s had built the %(card)s.", **deal)
            case events.Buried(seat, card, source) if source == stack:
                deal = {"name": voice.name(seat), "card": names.card(card)}
                return _("%(name)s had put the %(card)s under its stack.", **deal)
            case events.Swapped(seat, given, _other, taken) if {given, taken} & {*deed.args}:
                return _("%(name)s had swapped that building.", name=voice.name(seat))
    if stack and stack in SHOPS.get(deed.kind, ()) and (card_on_top := view.stacks[stack].top):
        thieves = [e.seat for e in _all(events.PickedPocket, others) if e.victim == view.me]
        if 0 < view.court.price(card_on_top) - view.court.coins <= len(thieves):
            return _("%(name)s had taken a coin that you needed.", name=voice.name(thieves[-1]))
    return ""


def _one_action_only(view: View, planned: Move, voice: Voice) -> str:
    role = view.roles.get(view.me)
    if not (role and role.clashing and planned.verb in role.uncovered):
        return ""
    rival = next(s for s, other in view.roles.items() if other.rank == role.rank and s != view.me)
    return _("You had clashed with %(name)s, which left you one action.", name=voice.name(rival))
