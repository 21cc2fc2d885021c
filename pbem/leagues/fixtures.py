"""Keeping a division going: copying results, dropping players, and starting matches."""

from collections import Counter
from collections.abc import Iterator

from sqlmodel import col, select

from pbem.gamekit.moves import places
from pbem.leagues.context import DivisionContext, LeagueContext
from pbem.leagues.ratings import rate
from pbem.matches.context import MatchContext
from pbem.matches.resignation import leave, record_incident
from pbem.matches.starting import begin_as_seated, create_match
from pbem.matches.timing import retime
from pbem.store.tables import (
    ClockChangeCause,
    Entry,
    Fixture,
    FixtureStatus,
    IncidentKind,
    Match,
    Membership,
    NoticeKind,
    Seat,
)

FORFEITS_TO_DROP = 2
MOST_STARTS = 40
_NOT_PLAYED_OUT = (IncidentKind.FORFEITED, IncidentKind.WITHDRAWN)


def advance(league: LeagueContext, division: DivisionContext) -> None:
    """Copy results, drop players who forfeit too often, and start the matches that can start.

    It is safe to run at any time.
    """
    sync_matches(league, division)
    for entry in division.entries.values():
        if not entry.out and len(entry.forfeits) >= FORFEITS_TO_DROP:
            if member := league.member(entry.player_id):
                member.state = Membership.DROPPED
            league.notify(entry.player_id, NoticeKind.OUT, (entry.id, league.now))
            drop(league, division, entry)
    _sync_vacation_until(league, division)
    season = division.season
    is_open = season.ended_at is None and not (season.ends_at and season.ends_at <= league.now)
    has_more = is_open and _start_ready_fixtures(league, division)
    open_ones = (FixtureStatus.WAITING, FixtureStatus.RUNNING)
    division.row.finished = not any(fixture.status in open_ones for fixture in division.fixtures)
    division.row.due_at = (division.row.due_at or league.now) if has_more else None
    if division.row.finished and season.ended_at is None:
        season.due_at = league.now


def sync_matches(league: LeagueContext, division: DivisionContext) -> None:
    by_match = {fixture.match_id: fixture for fixture in division.fixtures if fixture.match_id}
    to_sync = select(Match.id).where(
        col(Match.id).in_(by_match), col(Match.league_sync_due_at).is_not(None)
    )
    for match_id in league.session.exec(
        to_sync.order_by(col(Match.league_sync_due_at), col(Match.id))
    ).all():
        sync_match(league, division, by_match[match_id], load_match(league, by_match[match_id]))


def sync_match(
    league: LeagueContext, division: DivisionContext, fixture: Fixture, match: MatchContext
) -> None:
    """Copy what the standings need from the match to its fixture and entries."""
    match.row.league_sync_due_at = None
    fixture.gone = {str(fixture.entries[n - 1]): how.kind for n, how in match.departures().items()}
    for entry in (division.entries[number] for number in fixture.entries):
        forfeited = fixture.gone.get(str(entry.id)) == IncidentKind.FORFEITED
        own = match.seat(fixture.entries.index(entry.id) + 1).player_id == entry.player_id
        others = [match_id for match_id in entry.forfeits if match_id != match.id]
        entry.forfeits = [*others, match.id] if forfeited and own else others
    if not match.running:
        fixture.status = FixtureStatus.DONE
        fixture.misses = [seat.misses for seat in match.seats]
        ruled = any(incident.kind == IncidentKind.RULED for incident in match.incidents())
        fixture.places = None if ruled else [seat.place or 0 for seat in match.seats]
        rate(league.session, division.terms.game, fixture)


def drop(league: LeagueContext, division: DivisionContext, entry: Entry) -> None:
    """Take the entry out of the season.

    Strike its results if it finished under half its matches.
    """
    # A win because the others left says nothing about how much this player has played.
    own = [f for f in division.fixtures_of(entry) if str(entry.id) in f.gone or not _is_walkover(f)]
    finished = [f for f in own if f.result and f.gone.get(str(entry.id)) not in _NOT_PLAYED_OUT]
    entry.out = True
    entry.struck = 2 * len(finished) < len(own)
    for fixture, match, seat in running_seats_of(league, division, entry):
        if not seat.leave_order:
            leave(match, seat, IncidentKind.WITHDRAWN)
            sync_match(league, division, fixture, match)


def reinstate_entry(league: LeagueContext, division: DivisionContext, entry: Entry) -> None:
    """Put a dropped entry back in, and reschedule the walkovers that its absence caused."""
    entry.out = entry.struck = False
    for fixture in division.fixtures_of(entry):
        withdrawn = fixture.gone.get(str(entry.id)) == IncidentKind.WITHDRAWN
        if withdrawn and _is_walkover(fixture) and not fixture.set_places:
            reschedule(fixture)
            rate(league.session, division.terms.game, fixture)


def _is_walkover(fixture: Fixture) -> bool:
    """Return whether the fixture was a walkover: at most one of its entries did not withdraw."""
    return (
        sum(how == IncidentKind.WITHDRAWN for how in fixture.gone.values())
        >= len(fixture.entries) - 1
    )


def reschedule(fixture: Fixture) -> None:
    fixture.status, fixture.gone = FixtureStatus.WAITING, {}
    fixture.match_id = fixture.places = fixture.set_places = fixture.misses = None


def load_match(league: LeagueContext, fixture: Fixture) -> MatchContext:
    assert fixture.match_id is not None
    return MatchContext.load(league.session, fixture.match_id, league.now)


def running_seats_of(
    league: LeagueContext, division: DivisionContext, entry: Entry
) -> Iterator[tuple[Fixture, MatchContext, Seat]]:
    """Yield the fixture, the match and the seat for each of the entry's running matches."""
    for fixture in division.fixtures_of(entry):
        if (
            fixture.status == FixtureStatus.RUNNING
            and (match := load_match(league, fixture)).running
        ):
            yield fixture, match, match.seat(fixture.entries.index(entry.id) + 1)


def _sync_vacation_until(league: LeagueContext, division: DivisionContext) -> None:
    """Copy the time at which vacations stop counting to the running matches.

    Each match stores its own copy, which goes stale when the season's last day changes.
    """
    running = [f.match_id for f in division.fixtures if f.status == FixtureStatus.RUNNING]
    outdated = col(Match.vacation_until).is_distinct_from(division.vacation_until)
    for match_id in league.session.exec(
        select(Match.id).where(col(Match.id).in_(running), outdated)
    ).all():
        match = MatchContext.load(league.session, match_id, league.now)
        match.row.vacation_until = division.vacation_until
        retime(match, ClockChangeCause.VACATION)


def _start_ready_fixtures(league: LeagueContext, division: DivisionContext) -> bool:
    """Return whether more are ready than one transaction should start."""
    started = 0
    busy = Counter(
        entry
        for fixture in division.fixtures
        if fixture.status == FixtureStatus.RUNNING
        for entry in fixture.entries
        if str(entry) not in fixture.gone
    )
    for fixture in division.fixtures:
        if fixture.status != FixtureStatus.WAITING:
            continue
        present = [entry for entry in fixture.entries if not division.entries[entry].out]
        if len(present) < 2:
            fixture.status = FixtureStatus.DONE
            fixture.places = list(places([entry in present for entry in fixture.entries]))
            absent = (entry for entry in fixture.entries if entry not in present)
            fixture.gone = dict.fromkeys(map(str, absent), IncidentKind.WITHDRAWN)
        elif all(busy[entry] < division.terms.at_once for entry in present):
            if (started := started + 1) > MOST_STARTS:
                return True
            busy.update(present)
            _start(league, division, fixture, present)
    return False


def _start(
    league: LeagueContext, division: DivisionContext, fixture: Fixture, present: list[int]
) -> None:
    players = [division.players[entry] if entry in present else None for entry in fixture.entries]
    match = create_match(
        league.site, league.session, division.terms.match_terms, players, host=None
    )
    match.row.league_id, match.row.vacation_until = league.id, division.vacation_until
    fixture.status, fixture.match_id = FixtureStatus.RUNNING, match.id
    for entry, seat in zip(fixture.entries, match.seats, strict=True):
        if entry not in present:
            seat.leave_order = 1
            record_incident(match, seat, IncidentKind.WITHDRAWN)
            fixture.gone = {**fixture.gone, str(entry): IncidentKind.WITHDRAWN}
    begin_as_seated(match)
