"""Starting a season, its weekly mail, its last day and its end."""

from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import islice

from sqlmodel import col, select, update

from pbem.games.dice import Dice
from pbem.language import _
from pbem.leagues import fixtures, ratings
from pbem.leagues.club import WEEK, Club, Group, final_order
from pbem.leagues.promotion import next_divisions
from pbem.leagues.schedule import division_sizes, schedule
from pbem.leagues.terms import SHORTEST_SEASON_DAYS
from pbem.matches.halts import standing_halt
from pbem.matches.interventions import decide_on_last_day
from pbem.store.errors import RefusedError
from pbem.store.tables import (
    Division,
    Entry,
    Fixture,
    FixtureStatus,
    Halt,
    Membership,
    NoticeKind,
    Season,
)
from pbem.store.times import end_of_day, local_day, parse_day


class TooFewPlayersError(RefusedError):
    pass


def start_season(club: Club) -> None:
    """Only schedules. The sweep starts the matches, a division to a transaction."""
    if club.league.closed:
        raise RefusedError(_("This league is closed."))
    if club.running_season:
        raise RefusedError(_("A season is running. The next can start when it has ended."))
    members, terms = club.members(Membership.ACTIVE), club.terms
    divisions = _divisions(club, [member.player_id for member in members if not member.sits_out])
    season = Season(
        league_id=club.league.id,
        number=len(club.seasons) + 1,
        terms=terms.stored(),
        started_at=club.now,
        ends_at=_last_moment(club),
        standings_at=club.now + WEEK,
    )
    club.session.add(season)
    club.seasons.append(season)
    _set_alarm(season)
    club.league.starts_at = None
    for member in members:
        member.sits_out, member.offer = False, None
    club.session.flush()
    dice = Dice(club.site.entropy(16).hex(), "lot")
    for level, players in enumerate(divisions, 1):
        _schedule(club, season, level, players, dice)


def set_last_day(club: Club, season: Season, day: date | None) -> None:
    ends_at = end_of_day(day, club.league.zone) if day else None
    if ends_at and ends_at < club.now + WEEK:
        raise RefusedError(_("The last day must be at least a week away, for a fair warning."))
    if ends_at != season.ends_at:
        _move_end(club, season, ends_at)


def tend_season(club: Club, season: Season) -> None:
    """Does whatever is due."""
    if season.ends_at and standing_halt(club.session):
        season.due_at = club.now + timedelta(hours=1)
        return
    if season.ends_at:
        _credit_halts(club, season, season.ends_at)
    if season.ends_at and not season.warned and season.ends_at - WEEK <= club.now:
        season.warned = True
        _tell_players(club, season, NoticeKind.LAST_WEEK, season.ends_at)
    unfinished = select(Division.id).where(Division.season_id == season.id, ~col(Division.finished))
    next_unfinished = club.session.exec(unfinished.limit(1)).first()
    if next_unfinished is None:
        _end(club, season)
    elif season.ends_at and season.ends_at <= club.now:
        # The season stays due, so that the next transaction takes the next division.
        _cut_short(club, club.group(next_unfinished))
    else:
        if season.standings_at <= club.now:
            season.standings_at = club.now + WEEK
            _tell_players(club, season, NoticeKind.STANDINGS, club.now)
        _set_alarm(season)


def _credit_halts(club: Club, season: Season, ends_at: datetime) -> None:
    """A season is not cut short by the time in which all clocks stood."""
    since = season.credited_until or season.started_at
    halts = select(Halt).where(col(Halt.ends_at) > since, Halt.starts_at < ends_at)
    lost = ((h.ends_at or since) - max(h.starts_at, since) for h in club.session.exec(halts))
    if (total := sum(lost, timedelta())) > timedelta(hours=1):
        season.credited_until = club.now
        _move_end(club, season, ends_at + total)


def _move_end(club: Club, season: Season, ends_at: datetime | None) -> None:
    season.ends_at, season.warned = ends_at, False
    _set_alarm(season)
    own = update(Division).where(col(Division.season_id) == season.id)
    club.session.exec(own.values(due_at=club.now))


def _divisions(club: Club, players: list[int]) -> list[list[int]]:
    terms = club.terms
    sizes = division_sizes(len(players), terms.seats_per_match, terms.largest_division)
    if not sizes:
        counts = {"least": terms.seats_per_match, "count": len(players)}
        raise TooFewPlayersError(
            _("A season needs at least %(least)d players, and has %(count)d so far.", **counts)
        )
    rated = {p.id: ratings.shown(r) for p, r in ratings.leaderboard(club.session, terms.game)}
    seeded = sorted(players, key=lambda player: -rated.get(player, ratings.UNRATED))
    if club.seasons:
        return next_divisions(*final_order(club.groups(club.seasons[-1])), seeded, sizes)
    waiting = iter(seeded)
    return [list(islice(waiting, size)) for size in sizes]


def _last_moment(club: Club) -> datetime | None:
    """A last day that is a date serves once, and leaves its length for the seasons to come."""
    terms, zone = club.terms, club.league.zone
    today, days = local_day(club.now, zone), terms.days
    if terms.last_day:
        days = max(SHORTEST_SEASON_DAYS, (parse_day(terms.last_day) - today).days)
        club.league.terms = replace(
            terms, last_day=None, days=terms.days or min(days, 3650)
        ).stored()
    return end_of_day(today + timedelta(days=days), zone) if days else None


def _schedule(club: Club, season: Season, level: int, players: list[int], dice: Dice) -> None:
    session, terms = club.session, club.terms
    division = Division(season_id=season.id, level=level, due_at=club.now)
    session.add(division)
    session.flush()
    lots = dice.shuffled(range(1, len(players) + 1))
    entries = [
        Entry(division_id=division.id, player_id=player, lot=lot)
        for player, lot in zip(players, lots, strict=True)
    ]
    session.add_all(entries)
    session.flush()
    for seating in schedule(len(players), terms.seats_per_match, terms.double):
        session.add(Fixture(division_id=division.id, entries=[entries[n].id for n in seating]))
    for player in players:
        club.notify(player, NoticeKind.SEASON, season.number, season=season.number)


def _set_alarm(season: Season) -> None:
    last = season.ends_at and (season.ends_at if season.warned else season.ends_at - WEEK)
    season.due_at = min(season.standings_at, last or season.standings_at)


def _cut_short(club: Club, group: Group) -> None:
    for fixture in group.fixtures:
        if fixture.status == FixtureStatus.WAITING:
            fixture.status = FixtureStatus.VOID
        elif fixture.status == FixtureStatus.RUNNING:
            match = fixtures.table_of(club, fixture)
            if match.running:
                decide_on_last_day(match)
    fixtures.advance(club, group)


def _end(club: Club, season: Season) -> None:
    season.ended_at, season.due_at = club.now, None
    if not club.league.closed:
        club.league.starts_at = club.now + timedelta(days=club.terms.break_days)
    _send_final_tables(club, season)


def review_ended(club: Club, group: Group) -> None:
    """After a ruling in the break. With a match to play, the season goes on until that is over."""
    season = group.season
    waiting = [fixture for fixture in group.fixtures if fixture.status == FixtureStatus.WAITING]
    if waiting and not (season.ends_at and season.ends_at <= club.now):
        season.ended_at = club.league.starts_at = None
        _set_alarm(season)
        return
    for fixture in waiting:
        fixture.status = FixtureStatus.VOID
    _send_final_tables(club, season, group.division.id)


def _send_final_tables(club: Club, season: Season, only: int | None = None) -> None:
    groups = club.groups(season)
    _tables, moves = final_order(groups)
    for group in (group for group in groups if only in (None, group.division.id)):
        for player in group.players.values():
            details = {"season": season.number, "move": moves.get(player.id, 0)}
            club.notify(player.id, NoticeKind.FINAL_TABLE, (season.number, club.now), **details)


def _tell_players(club: Club, season: Season, kind: NoticeKind, occasion: object) -> None:
    playing = select(Entry.player_id).join(Division).where(Division.season_id == season.id)
    for player_id in club.session.exec(playing.where(~col(Entry.out))).all():
        club.notify(player_id, kind, occasion, season=season.number)
