"""Copying what has happened in a division's matches to its fixtures."""

from collections.abc import Iterator

from sqlmodel import col, select

from pbem.db.tables import (
    Entry,
    Fixture,
    FixtureStatus,
    IncidentKind,
    LogEntry,
    Match,
    RulingKind,
    Seat,
    Turn,
    Via,
)
from pbem.leagues.context import DivisionContext, LeagueContext
from pbem.leagues.ratings import rate
from pbem.leagues.ruling_log import record_ruled_result
from pbem.matches.context import MatchContext
from pbem.matches.incidents import decide_by_ruling

_NOBODYS_MOVES = (Via.CHANCE, Via.FORCED, Via.BOT)


def sync_matches(division: DivisionContext) -> None:
    """Copy the news of each match that has some."""
    league = division.league
    by_match = {fixture.match_id: fixture for fixture in division.fixtures if fixture.match_id}
    to_sync = select(Match.id).where(
        col(Match.id).in_(by_match), col(Match.league_sync_due_at).is_not(None)
    )
    for match_id in league.session.exec(
        to_sync.order_by(col(Match.league_sync_due_at), col(Match.id))
    ).all():
        sync_match(division, by_match[match_id], load_match(league, by_match[match_id]))


def sync_match(division: DivisionContext, fixture: Fixture, match: MatchContext) -> None:
    """Copy what the standings need from the match to its fixture."""
    match.row.league_sync_due_at = None
    fixture.gone = {str(fixture.entries[n - 1]): how.kind for n, how in match.departures().items()}
    if not match.running:
        fixture.status, fixture.decided_at = FixtureStatus.DONE, match.row.ended_at
        fixture.misses = [seat.misses for seat in match.seats]
        ruled = any(incident.kind == IncidentKind.RULED for incident in match.incidents())
        fixture.places = None if ruled else [seat.place or 0 for seat in match.seats]
        rate(match.session, division.terms.game, fixture)


def reschedule(division: DivisionContext, fixture: Fixture, reason: str) -> None:
    """Strike the fixture's result, so that a new match starts for it."""
    session = division.league.session
    record_ruled_result(session, fixture, RulingKind.REPLAY, reason)
    fixture.status, fixture.gone, fixture.played_by = FixtureStatus.WAITING, {}, {}
    fixture.decided_at = None
    fixture.match_id = fixture.places = fixture.set_places = fixture.misses = None
    rate(session, division.terms.game, fixture)


def call_off(division: DivisionContext, fixture: Fixture, reason: str = "") -> None:
    """End the fixture's match, and let it count for nobody."""
    session = division.league.session
    if fixture.status == FixtureStatus.RUNNING:
        match = load_match(division.league, fixture)
        decide_by_ruling(match, [1] * len(fixture.entries))
        match.row.league_sync_due_at = None
    record_ruled_result(session, fixture, RulingKind.VOID, reason)
    fixture.status, fixture.places, fixture.set_places = FixtureStatus.VOID, None, None
    rate(session, division.terms.game, fixture)


def is_settled(division: DivisionContext, fixture: Fixture) -> bool:
    """Return whether someone has moved in, or lost, a match that follows from this result."""
    following = division.format.depends_on(division.field(), fixture)
    # An undo could not bring such a loss back, as it can a walkover.
    if any(how != IncidentKind.WITHDRAWN for one in following for how in one.gone.values()):
        return True
    later = [one.match_id for one in following]
    moves = select(LogEntry.step).where(col(LogEntry.match_id).in_(later))
    moves = moves.where(col(LogEntry.via).not_in(_NOBODYS_MOVES))
    sealed = select(Turn.id).where(col(Turn.match_id).in_(later))
    sealed = sealed.where(col(Turn.sealed_via).not_in(_NOBODYS_MOVES))
    session = division.league.session
    return bool(later) and any(
        session.exec(found.limit(1)).first() is not None for found in (moves, sealed)
    )


def load_match(league: LeagueContext, fixture: Fixture) -> MatchContext:
    assert fixture.match_id is not None
    return MatchContext.load(league.session, fixture.match_id, league.now)


def running_seats_of(
    division: DivisionContext, entry: Entry
) -> Iterator[tuple[Fixture, MatchContext, Seat]]:
    """Yield the fixture, the match and the seat for each of the entry's running matches."""
    for fixture in division.fixtures_of(entry):
        if (
            fixture.status == FixtureStatus.RUNNING
            and (match := load_match(division.league, fixture)).running
        ):
            yield fixture, match, match.seat(fixture.entries.index(entry.id) + 1)
