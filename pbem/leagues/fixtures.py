"""Keeping a division going, and starting its matches."""

from collections import Counter
from collections.abc import Sequence

from sqlmodel import col, insert, select

from pbem.db import mails
from pbem.db.tables import (
    ClockChangeCause,
    Entry,
    Fixture,
    FixtureStatus,
    IncidentKind,
    Match,
    Membership,
    Player,
    RulingKind,
)
from pbem.gamekit.moves import places
from pbem.leagues import dropouts, results
from pbem.leagues.context import DivisionContext, LeagueContext
from pbem.leagues.formats.contract import Pairing
from pbem.leagues.ruling_log import ruled_results
from pbem.matches.clocks import retime
from pbem.matches.context import MatchContext
from pbem.matches.incidents import record_incident
from pbem.matches.starting import begin_as_seated, create_match

MOST_STARTS = 40


def advance(division: DivisionContext) -> None:
    """Copy results, drop and admit players, ask the format for more, and start what can start.

    It is safe to run at any time.
    """
    league, season, format_ = division.league, division.season, division.format
    results.sync_matches(division)
    dropouts.review(division)
    _sync_vacation_until(division)
    for fixture in format_.outdated(division.field()):
        results.call_off(division, fixture)
    is_open = season.ended_at is None and not division.is_past_last_day
    has_more = is_open and _start_matches(division)
    division.row.finished = format_.is_over(division.field())
    if has_more:
        division.row.due_at = min(division.row.due_at or league.now, league.now)
    elif is_open and format_.review_every:
        division.row.due_at = league.now + format_.review_every
    else:
        division.row.due_at = None
    if division.row.finished and season.ended_at is None:
        season.due_at = league.now
    _tell_of_progress(division)


def insert_fixtures(division: DivisionContext, pairings: Sequence[Pairing]) -> None:
    """Store new fixtures, without loading them into `division.fixtures`."""
    # A large division has thousands, and making an object of each would hold up the whole site.
    blank = Fixture(division_id=division.row.id, entries=[]).model_dump(exclude={"id"})
    rows = [blank | pairing._asdict() for pairing in pairings]
    if rows:
        division.league.session.connection().execute(insert(Fixture), rows)


def add_fixtures(division: DivisionContext, pairings: Sequence[Pairing]) -> None:
    """Store new fixtures, and load them too."""
    insert_fixtures(division, pairings)
    last = max((fixture.id for fixture in division.fixtures), default=0)
    new = select(Fixture).where(Fixture.division_id == division.row.id, Fixture.id > last)
    division.fixtures += division.league.session.exec(new.order_by(col(Fixture.id)))


def _start_matches(division: DivisionContext) -> bool:
    """Start what can start. Return whether more are ready than one transaction should start."""
    if division.format.takes_latecomers:
        _admit_latecomers(division)
    started: list[Fixture] = []
    # A walkover is a result at once, and may settle who meets next.
    while not (has_more := _start_ready_fixtures(division, started)):
        if not (pairings := division.format.next_fixtures(division.field())):
            break
        add_fixtures(division, pairings)
    _link_successors(division.league, started)
    for entry_id, notes in division.format.upkeep(division.field()).items():
        division.entries[entry_id].notes = notes
    return has_more


def _admit_latecomers(division: DivisionContext) -> None:
    """Enter every member who is not in the season. Whoever was out starts afresh."""
    league, session = division.league, division.league.session
    if league.row.closed:
        return
    entries = {entry.player_id: entry for entry in division.entries.values()}
    for member in league.members(Membership.ACTIVE):
        entry = entries.get(member.player_id)
        if entry and not entry.out:
            continue
        if entry is None:
            entry = Entry(division_id=division.row.id, player_id=member.player_id, lot=0)
            session.add(entry)
            session.flush()
            division.entries[entry.id] = entry
            division.players[entry.id] = session.get_one(Player, member.player_id)
        dropouts.start_afresh(division, entry)
        entry.joined_at, entry.told = [*entry.joined_at, league.now.isoformat()], None
        mail = mails.Progress(league=league.id, season=division.season.number)
        league.notify(mail, [entry.player_id], league.site.random_id(12))


def _start_ready_fixtures(division: DivisionContext, started: list[Fixture]) -> bool:
    """Start those whose players have room, and add them to `started`. Return whether more wait."""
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
            fixture.status, fixture.decided_at = FixtureStatus.DONE, division.league.now
            fixture.places = list(places([entry in present for entry in fixture.entries]))
            absent = (entry for entry in fixture.entries if entry not in present)
            fixture.gone = dict.fromkeys(map(str, absent), IncidentKind.WITHDRAWN)
        elif all(busy[entry] < division.terms.at_once for entry in present):
            if len(started) == MOST_STARTS:
                return True
            started.append(fixture)
            busy.update(present)
            _start(division, fixture, present)
    return False


def _link_successors(league: LeagueContext, started: list[Fixture]) -> None:
    """Point each ruling that had a match played anew to the match that has now started."""
    ruled = ruled_results(league.session, started) if started else {}
    for fixture in started:
        if fixture.id in ruled and ruled[fixture.id].kind == RulingKind.REPLAY:
            ruled[fixture.id].successor_id = fixture.match_id


def _start(division: DivisionContext, fixture: Fixture, present: list[int]) -> None:
    league = division.league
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


def _sync_vacation_until(division: DivisionContext) -> None:
    """Copy the time at which vacations stop counting to the running matches.

    Each match stores its own copy, which goes stale when the season's last day changes.
    """
    league = division.league
    running = [f.match_id for f in division.fixtures if f.status == FixtureStatus.RUNNING]
    outdated = col(Match.vacation_until).is_distinct_from(division.vacation_until)
    for match_id in league.session.exec(
        select(Match.id).where(col(Match.id).in_(running), outdated)
    ).all():
        match = MatchContext.load(league.session, match_id, league.now)
        match.row.vacation_until = division.vacation_until
        retime(match, ClockChangeCause.VACATION)


def _tell_of_progress(division: DivisionContext) -> None:
    """Mail each player whose status has changed, but for the season's start and end.

    Those have mails of their own.
    """
    league = division.league
    for entry_id, news in division.format.news(division.field()).items():
        entry = division.entries[entry_id]
        if entry.told not in (None, news) and not (entry.out or division.row.finished):
            mail = mails.Progress(league=league.id, season=division.season.number, news=news)
            league.notify(mail, [entry.player_id], league.site.random_id(12))
        entry.told = news
