"""Changing what becomes of a fixture: giving it away, calling it off, or having it played anew."""

from collections.abc import Iterator

from sqlmodel import col, select

from pbem.db.tables import (
    Entry,
    Fixture,
    LogEntry,
    RuledResult,
    Ruling,
    RulingKind,
    Seat,
    Turn,
    Via,
)
from pbem.leagues.division import DivisionContext
from pbem.leagues.results import Result, Status
from pbem.matches.context import MatchContext
from pbem.matches.incidents import end_by_ruling

_NOBODYS_MOVES = (Via.CHANCE, Via.FORCED, Via.BOT)


def give_away(division: DivisionContext, fixture: Result) -> bool:
    """Let a fixture go unplayed if under two of its entries are left. Return whether it does."""
    out = [entry for entry in fixture.entries if entry in division.out]
    if len(fixture.entries) - len(out) >= 2:
        return False
    row = row_of(division, fixture)
    row.given_away_by, row.decided_at = out, division.now
    return True


def lapse_waiting_fixtures(division: DivisionContext) -> None:
    """Let those that have not begun count for nobody, as there is no time left for them."""
    waiting = [fixture for fixture in division.fixtures if fixture.status == Status.WAITING]
    for fixture in waiting:
        row_of(division, fixture).decided_at = division.now
    division.reload(*(fixture.id for fixture in waiting))


def reschedule(division: DivisionContext, fixture: Result, ruling: Ruling | None) -> None:
    """Strike the fixture's result, so that a new match starts for it."""
    record_ruled_result(division, fixture, RulingKind.REPLAY, ruling)
    put_match(division, fixture, None)


def call_off(division: DivisionContext, fixture: Result, ruling: Ruling | None) -> None:
    """End the fixture's match, and let it count for nobody."""
    end_match(division, fixture)
    record_ruled_result(division, fixture, RulingKind.VOID, ruling)


def end_match(division: DivisionContext, fixture: Result) -> None:
    """See that the fixture is played no further, for a ruling that decides it."""
    if fixture.status == Status.RUNNING:
        match = load_match(division, fixture)
        end_by_ruling(match)
        match.row.league_sync_due_at = None
    elif fixture.status == Status.WAITING:
        row_of(division, fixture).decided_at = division.now


def put_match(division: DivisionContext, fixture: Result, match_id: str | None) -> None:
    """Give the fixture another match, or none, and forget what became of the last."""
    row = row_of(division, fixture)
    row.match_id, row.decided_at, row.given_away_by, row.played_by = match_id, None, [], {}
    division.reload(fixture.id)


def record_ruled_result(
    division: DivisionContext, fixture: Result, kind: RulingKind, ruling: Ruling | None
) -> None:
    """Record what a ruling does to the fixture's present match."""
    match_id, ruling_id = row_of(division, fixture).match_id, ruling.id if ruling else None
    division.league.session.add(
        RuledResult(fixture_id=fixture.id, match_id=match_id, kind=kind, ruling_id=ruling_id)
    )
    division.reload(fixture.id)


def is_settled(division: DivisionContext, fixture: Result) -> bool:
    """Return whether someone has moved in, or lost, a match that follows from this result."""
    following = division.format.depends_on(division, fixture)
    # An undo could not bring such a loss back, as it can a walkover.
    if any(len(one.gone) > len(one.withdrawn) for one in following):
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


def row_of(division: DivisionContext, fixture: Result) -> Fixture:
    return division.league.session.get_one(Fixture, fixture.id)


def load_match(division: DivisionContext, fixture: Result) -> MatchContext:
    assert fixture.match_id is not None
    return MatchContext.load(division.league.session, fixture.match_id, division.now)


def running_seats_of(
    division: DivisionContext, entry: Entry
) -> Iterator[tuple[MatchContext, Seat]]:
    """Yield the match and the seat for each of the entry's running matches, and then reload it."""
    for fixture in division.fixtures_of(entry.id):
        if fixture.status == Status.RUNNING:
            match = load_match(division, fixture)
            yield match, match.seat(fixture.entries.index(entry.id) + 1)
            division.reload(fixture.id)
