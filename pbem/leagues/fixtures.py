"""Keeping a division going, and starting its matches."""

from collections import Counter
from collections.abc import Sequence

from sqlmodel import col, insert, select, update

from pbem.db import mails
from pbem.db.tables import (
    ClockChangeCause,
    Fixture,
    IncidentKind,
    Match,
    RuledResult,
    Ruling,
    RulingKind,
)
from pbem.leagues import dropouts, ratings, rescheduling, standing_news
from pbem.leagues.division import DivisionContext
from pbem.leagues.formats.contract import Pairing
from pbem.leagues.results import Result, Status
from pbem.matches.clocks import retime
from pbem.matches.context import MatchContext
from pbem.matches.incidents import record_incident
from pbem.matches.starting import begin_as_seated, create_match

MOST_STARTS = 40


def advance(
    division: DivisionContext, ruling: Ruling | None = None, news: Sequence[mails.EntryNews] = ()
) -> None:
    """Act on who is out, start what can start, rate the results, and tell of what has changed.

    It is safe to run at any time. `ruling` is the one that has changed the facts, and `news` is
    what the division must hear of someone who has gone.
    """
    season, format_, now = division.season, division.format, division.now
    news = [*news, *dropouts.review(division, ruling)]
    _sync_vacation_until(division)
    for fixture in format_.outdated(division):
        rescheduling.call_off(division, fixture, ruling)
    is_open = season.ended_at is None and not division.is_past_last_day
    has_more = is_open and _start_matches(division)
    division.row.finished = format_.is_over(division)
    if has_more:
        division.row.due_at = min(division.row.due_at or now, now)
    elif is_open and format_.review_every:
        division.row.due_at = now + format_.review_every
    else:
        division.row.due_at = None
    if division.row.finished and season.ended_at is None:
        season.due_at = now
    ratings.update(division)
    standing_news.tell_of_changes(division, ruling, news)
    own = col(Match.id).in_(select(Fixture.match_id).where(Fixture.division_id == division.row.id))
    due = update(Match).where(own, col(Match.league_sync_due_at).is_not(None))
    division.league.session.exec(due.values(league_sync_due_at=None))


def insert_fixtures(division: DivisionContext, pairings: Sequence[Pairing]) -> None:
    """Store new fixtures, without loading them into the division."""
    # A large division has thousands, and making an object of each would hold up the whole site.
    blank = Fixture(division_id=division.row.id, entries=[]).model_dump(exclude={"id"})
    rows = [blank | pairing._asdict() for pairing in pairings]
    if rows:
        division.league.session.connection().execute(insert(Fixture), rows)


def add_fixtures(division: DivisionContext, pairings: Sequence[Pairing]) -> None:
    """Store new fixtures, and load them too."""
    insert_fixtures(division, pairings)
    new = Fixture.division_id == division.row.id, Fixture.id > max(division.results, default=0)
    division.reload(*division.league.session.exec(select(Fixture.id).where(*new)))


def _start_matches(division: DivisionContext) -> bool:
    """Start what can start. Return whether more are ready than one transaction should start."""
    division.format.admit(division)
    started: list[Result] = []
    # A walkover is a result at once, and may settle who meets next.
    while not (has_more := _start_ready_fixtures(division, started)):
        if not (pairings := division.format.next_fixtures(division)):
            break
        add_fixtures(division, pairings)
    division.format.upkeep(division)
    return has_more


def _start_ready_fixtures(division: DivisionContext, started: list[Result]) -> bool:
    """Start those whose players have room, and add them to `started`. Return whether more wait."""
    running = (fixture for fixture in division.fixtures if fixture.status == Status.RUNNING)
    busy = Counter(entry for one in running for entry in one.entries if entry not in one.gone)
    changed, has_more = [], False
    for fixture in (one for one in division.fixtures if one.status == Status.WAITING):
        present = [entry for entry in fixture.entries if entry not in division.out]
        if rescheduling.give_away(division, fixture):
            changed.append(fixture.id)
        elif all(busy[entry] < division.terms.at_once for entry in present):
            if has_more := len(started) == MOST_STARTS:
                break
            started.append(fixture)
            changed.append(fixture.id)
            busy.update(present)
            _start(division, fixture, present)
    division.reload(*changed)
    return has_more


def _start(division: DivisionContext, fixture: Result, present: list[int]) -> None:
    league, row = division.league, rescheduling.row_of(division, fixture)
    players = [division.player(entry) if entry in present else None for entry in fixture.entries]
    match = create_match(
        league.site, league.session, division.terms.match_terms, players, host=None
    )
    match.row.league_id, match.row.vacation_until = league.id, division.vacation_until
    match.row.places_absent_last = division.season.places_absent_last
    row.match_id = match.id
    for entry, seat in zip(fixture.entries, match.seats, strict=True):
        if entry not in present:
            seat.leave_order = 1
            record_incident(match, seat, IncidentKind.WITHDRAWN)
    match.state = match.first_state()  # It has no log to read.
    begin_as_seated(match)
    if fixture.ruled:
        replays = update(RuledResult).filter_by(
            fixture_id=fixture.id, kind=RulingKind.REPLAY, successor_id=None
        )
        league.session.exec(replays.values(successor_id=match.id))


def _sync_vacation_until(division: DivisionContext) -> None:
    """Copy the time at which vacations stop counting to the running matches.

    Each match stores its own copy, which goes stale when the season's last day changes.
    """
    league = division.league
    running = [one.match_id for one in division.fixtures if one.status == Status.RUNNING]
    outdated = col(Match.vacation_until).is_distinct_from(division.vacation_until)
    for match_id in league.session.exec(
        select(Match.id).where(col(Match.id).in_(running), outdated)
    ).all():
        match = MatchContext.load(league.session, match_id, league.now)
        match.row.vacation_until = division.vacation_until
        retime(match, ClockChangeCause.VACATION)
