"""Acting on who is out of a season: taking their seats away, and giving them back.

`DivisionContext.out` follows from the facts alone. So a ruling only changes a fact, and undoing it
changes that back.
"""

from datetime import datetime

from sqlmodel import select

from pbem.db import mails
from pbem.db.tables import Entry, IncidentKind, Membership, RuledResult, Ruling, RulingKind
from pbem.leagues import rescheduling
from pbem.leagues.division import FORFEITS_TO_DROP, DivisionContext
from pbem.leagues.results import Result
from pbem.matches.incidents import leave, restore


def review(division: DivisionContext, ruling: Ruling | None) -> list[mails.EntryNews]:
    """Act on whoever has gone out or come back since the last review. Return the news of it.

    `ruling` is the one that has changed the facts, if any.
    """
    news: dict[int, type[mails.EntryNews] | None] = {}
    for entry in division.entries.values():
        was_out, is_out = entry.told.get("out", False), entry.id in division.out
        if is_out and not was_out:
            _drop(division, entry, ruling)
            # Whoever made them leave tells of it, and knows why.
            news[entry.id] = None if entry.left_as else mails.Forfeited
        elif was_out and not is_out:
            reinstate(division, entry, ruling)
            news[entry.id] = mails.BackInTheSeason
    for entry in division.entries.values():
        if entry.told.get("struck", False) != (is_struck := entry.id in division.struck):
            entry.told = entry.told | {"struck": is_struck}
            news.setdefault(entry.id, mails.Recounted)
    return [
        kind(league=division.league.id, about=division.entries[number].player_id, entry=number)
        for number, kind in news.items()
        if kind
    ]


def readmit(division: DivisionContext, entry: Entry) -> None:
    """Excuse all that would keep the entry out. One more forfeit then puts it out again."""
    too_many = division.forfeits[entry.id][FORFEITS_TO_DROP - 1 :]
    entry.left_as, entry.excused = None, [*entry.excused, *(one.match_id for one in too_many)]
    division.reload()


def reinstate(division: DivisionContext, entry: Entry, ruling: Ruling | None) -> None:
    """Give an entry that is in again its seats, and the matches that were given away."""
    entry.told = entry.told | {"out": False}
    entry.returned_by = ruling.id if ruling and ruling.kind == RulingKind.SET_RESULT else None
    member = division.league.member(entry.player_id)
    if member and member.state == Membership.DROPPED:
        member.state = Membership.ACTIVE
    for match, seat in rescheduling.running_seats_of(division, entry):
        departure = match.departures().get(seat.number)
        if departure and departure.kind == IncidentKind.WITHDRAWN:
            seat.player_id = entry.player_id
            restore(match, seat)
    for fixture in walkovers_of(division, entry):
        rescheduling.reschedule(division, fixture, ruling)


def walkovers_of(division: DivisionContext, entry: Entry) -> list[Result]:
    """Return the matches that were given away because the entry was out, since it last joined."""
    joined = [datetime.fromisoformat(at) for at in entry.joined_at[-1:]]
    return [
        fixture
        for fixture in division.fixtures_of(entry.id)
        if entry.id in fixture.withdrawn
        and fixture.is_walkover
        and fixture.places
        and not fixture.is_set
        and not any(fixture.decided_at and fixture.decided_at <= at for at in joined)
        and not rescheduling.is_settled(division, fixture)
    ]


def can_be_resumed(division: DivisionContext, entry: Entry) -> bool:
    """Return whether the entry is worth returning to or taking over, with matches still to play."""
    if entry.id in division.out and division.format.takes_latecomers:
        return False  # Whoever comes back starts afresh.
    is_eliminated = division.format.is_eliminated(division, entry.id)
    return not is_eliminated or bool(walkovers_of(division, entry))


def _drop(division: DivisionContext, entry: Entry, ruling: Ruling | None) -> None:
    league = division.league
    entry.told = entry.told | {"out": True}
    if ruling and entry.returned_by and not entry.left_as:
        _undo_return(division, entry, ruling)
    entry.returned_by = None
    for match, seat in rescheduling.running_seats_of(division, entry):
        if not seat.leave_order:
            leave(match, seat, IncidentKind.WITHDRAWN)
    if entry.left_as or (member := league.member(entry.player_id)) is None:
        return
    # Whoever has asked to come back since their forfeits need not ask again after a ruling.
    asked_at = member.answered_at if ruling else None
    has_asked = asked_at and all(one.at <= asked_at for one in division.forfeits[entry.id])
    if member.state == Membership.ACTIVE and not has_asked:
        member.state = Membership.DROPPED
    league.notify(mails.Out(league=league.id), [entry.player_id], league.site.random_id(12))


def _undo_return(division: DivisionContext, entry: Entry, ruling: Ruling) -> None:
    """Put back the walkovers that the entry's return had struck. Their matches still hold them."""
    struck = select(RuledResult.fixture_id, RuledResult.match_id).where(
        RuledResult.ruling_id == entry.returned_by, RuledResult.kind == RulingKind.REPLAY
    )
    old_matches = dict(division.league.session.exec(struck).all())
    given = [
        fixture
        for fixture in division.fixtures_of(entry.id)
        if fixture.id in old_matches
        and not (fixture.is_set or rescheduling.is_settled(division, fixture))
    ]
    # Someone who is out only by a forfeit in one of those matches was rightly in for them.
    since = {forfeit for fixture in given for forfeit in fixture.forfeits}
    if len({*division.forfeits[entry.id]} - since) < FORFEITS_TO_DROP:
        return
    for fixture in given:
        rescheduling.call_off(division, fixture, ruling)
        rescheduling.put_match(division, fixture, old_matches[fixture.id])
        # Nobody who is in again may lose by an old walkover.
        if not division.out.issuperset(division.results[fixture.id].withdrawn):
            rescheduling.put_match(division, fixture, None)
        if division.results[fixture.id].match_id or rescheduling.give_away(division, fixture):
            rescheduling.record_ruled_result(division, fixture, RulingKind.UNDO, ruling)
        else:
            rescheduling.reschedule(division, fixture, ruling)
