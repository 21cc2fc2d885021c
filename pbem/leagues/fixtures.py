"""Keeping a division going, and starting its matches."""

from collections import Counter

from sqlmodel import col, select

from pbem.gamekit.moves import places
from pbem.leagues import dropouts, results
from pbem.leagues.context import DivisionContext, LeagueContext
from pbem.leagues.rulebook import ruled_results
from pbem.matches.context import MatchContext
from pbem.matches.resignation import record_incident
from pbem.matches.starting import begin_as_seated, create_match
from pbem.matches.timing import retime
from pbem.store.tables import (
    ClockChangeCause,
    Fixture,
    FixtureStatus,
    IncidentKind,
    Match,
    RulingKind,
)

MOST_STARTS = 40


def advance(division: DivisionContext) -> None:
    """Copy results, drop players who forfeit too often, and start the matches that can start.

    It is safe to run at any time.
    """
    league = division.league
    results.sync_matches(division)
    dropouts.review(division)
    _sync_vacation_until(league, division)
    season = division.season
    is_open = season.ended_at is None and not (season.ends_at and season.ends_at <= league.now)
    has_more = is_open and _start_ready_fixtures(league, division)
    open_ones = (FixtureStatus.WAITING, FixtureStatus.RUNNING)
    division.row.finished = not any(fixture.status in open_ones for fixture in division.fixtures)
    division.row.due_at = (division.row.due_at or league.now) if has_more else None
    if division.row.finished and season.ended_at is None:
        season.due_at = league.now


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
    started: list[Fixture] = []
    has_more = False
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
            if has_more := len(started) == MOST_STARTS:
                break
            started.append(fixture)
            busy.update(present)
            _start(league, division, fixture, present)
    _link_successors(league, started)
    return has_more


def _link_successors(league: LeagueContext, started: list[Fixture]) -> None:
    ruled = ruled_results(league.session, started) if started else {}
    for fixture in started:
        if fixture.id in ruled and ruled[fixture.id].kind == RulingKind.REPLAY:
            ruled[fixture.id].successor_id = fixture.match_id


def _start(
    league: LeagueContext, division: DivisionContext, fixture: Fixture, present: list[int]
) -> None:
    players = [division.players[entry] if entry in present else None for entry in fixture.entries]
    match = create_match(
        league.site, league.session, division.terms.match_terms, players, host=None
    )
    match.row.league_id, match.row.vacation_until = league.id, division.vacation_until
    match.row.places_absent_last = division.season.places_absent_last
    fixture.status, fixture.match_id = FixtureStatus.RUNNING, match.id
    for entry, seat in zip(fixture.entries, match.seats, strict=True):
        if entry not in present:
            seat.leave_order = 1
            record_incident(match, seat, IncidentKind.WITHDRAWN)
            fixture.gone = {**fixture.gone, str(entry): IncidentKind.WITHDRAWN}
    begin_as_seated(match)
