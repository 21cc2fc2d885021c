"""Copying what has happened in a division's matches to its fixtures."""

from collections.abc import Iterator

from sqlmodel import col, select

from pbem.leagues.context import DivisionContext, LeagueContext
from pbem.leagues.ratings import rate
from pbem.leagues.rulebook import note_result
from pbem.matches.context import MatchContext
from pbem.store.tables import Entry, Fixture, FixtureStatus, IncidentKind, Match, RulingKind, Seat


def sync_matches(division: DivisionContext) -> None:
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
        fixture.status = FixtureStatus.DONE
        fixture.misses = [seat.misses for seat in match.seats]
        ruled = any(incident.kind == IncidentKind.RULED for incident in match.incidents())
        fixture.places = None if ruled else [seat.place or 0 for seat in match.seats]
        rate(match.session, division.terms.game, fixture)


def reschedule(division: DivisionContext, fixture: Fixture, reason: str) -> None:
    """Strike the fixture's result, so that a new match starts for it."""
    session = division.league.session
    note_result(session, fixture, RulingKind.REPLAY, reason)
    fixture.status, fixture.gone, fixture.played_by = FixtureStatus.WAITING, {}, {}
    fixture.match_id = fixture.places = fixture.set_places = fixture.misses = None
    rate(session, division.terms.game, fixture)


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
