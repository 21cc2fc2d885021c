"""How a running season is getting on, and how long a season is likely to take."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta

from sqlmodel import col, func, select

from pbem.db.tables import (
    Division,
    Entry,
    Fixture,
    FixtureStatus,
    Match,
    MatchStatus,
    Member,
    Player,
    Season,
    Seat,
    Turn,
    Vacation,
)
from pbem.leagues.context import LeagueContext
from pbem.leagues.formats import format_of
from pbem.leagues.terms import SeasonTerms
from pbem.players.pauses import PauseSchedule, Span
from pbem.players.time_off import back_at
from pbem.times import parse_day

_WAITS_OF_A_BROKEN_GAME = 30
_FEWEST_WAITS_FOR_PACE = 5
_SLOW = timedelta(days=2)


@dataclass(frozen=True)
class Wait:
    """The oldest turn that the league waits for from one player."""

    player: Player
    fixture_id: int
    length: timedelta
    misses: int
    """The deadlines that they have missed in that match."""
    is_slow: bool
    """Whether they have kept it waiting for two days or missed the last, and are not away."""


def waits(league: LeagueContext) -> dict[int, Wait]:
    """Return the players that the league waits for, by id, the longest wait first."""
    awaited = (
        select(Player, Seat, Turn.opened_at, Fixture.id)
        .select_from(Turn)
        .join(Seat)
        .join(Player)
        .join(Match, col(Match.id) == Turn.match_id)
        .join(Fixture)
        .where(Match.league_id == league.id, col(Seat.leave_order).is_(None))
        .where(col(Turn.ended_at).is_(None), col(Turn.stopped_at).is_(None))
        .order_by(col(Turn.opened_at), col(Turn.id))
    )
    oldest: dict[int, Wait] = {}
    for player, seat, opened_at, fixture_id in league.session.exec(awaited).all():
        if player.id not in oldest:
            length = league.now - opened_at
            is_late = length >= _SLOW or seat.misses_in_a_row > 0
            is_slow = is_late and not back_at(league.session, player, league.now)
            oldest[player.id] = Wait(player, fixture_id, length, seat.misses, is_slow)
    return oldest


def booked_vacations(league: LeagueContext) -> dict[int, list[Span]]:
    """Return the members' vacations that are not over, by the player's id."""
    booked = select(Vacation).join(Member, col(Member.player_id) == Vacation.player_id)
    spans = defaultdict(list)
    for vacation in league.session.exec(
        booked.where(Member.league_id == league.id, Vacation.ends_at > league.now)
    ):
        spans[vacation.player_id].append((vacation.starts_at, vacation.ends_at))
    return spans


def next_start(league: LeagueContext) -> datetime | None:
    """Return when the next season starts, or probably will. None if no day is in sight."""
    if league.running_season and league.has_next_season:
        end = likely_end(league, league.running_season)
        return end and end + timedelta(days=league.terms.break_days)
    return league.row.starts_at


def likely_end(league: LeagueContext, season: Season) -> datetime | None:
    """Return when the season will probably end, or None if it goes on until it is closed.

    Running matches are assumed to keep their pace so far, and the others to make one move a day.
    Each rests while one of its players has booked a vacation.
    """
    terms, now = SeasonTerms(**season.terms), league.now
    if league.format.takes_latecomers and not league.row.closed:
        return season.ends_at
    time_left, away = _time_left(league, terms), _vacations_by_entry(league, season, terms)
    open_ones = col(Fixture.status).in_([FixtureStatus.WAITING, FixtureStatus.RUNNING])
    fixtures = select(Fixture.entries, Fixture.match_id).join(Division)
    free_at, to_come = defaultdict[int, datetime](lambda: now), Counter[int]()
    breaks = defaultdict[int, set[tuple[Span, ...]]](lambda: {()})
    for entries, match_id in league.session.exec(
        fixtures.where(Division.season_id == season.id, open_ones)
    ):
        spans = tuple(span for entry in entries for span in away.get(entry, ()))
        for entry in entries:
            if match_id:
                end = _end_of_play(now, time_left.get(match_id, timedelta()), spans)
                free_at[entry] = max(free_at[entry], end)
            else:
                to_come[entry] += 1
                breaks[entry].add(spans)
    ends = [
        _end_of_play(free_at[entry], _waves(terms, count) * _match_length(terms), spans)
        for entry, count in to_come.items()
        for spans in breaks[entry]
    ]
    end = max([now, *free_at.values(), *ends])
    if not league.format.is_tiered:
        for division in league.divisions(season):
            end += division.format.waves_ahead(division.field()) * _match_length(terms)
    return min(end, season.ends_at or end)


@dataclass(frozen=True)
class Forecast:
    """What a season that has not begun will be like for its players."""

    sizes: list[int]
    fewest_matches: int
    most_matches: int
    turns_a_day: float
    end: datetime | None
    """None if it goes on until it is closed."""
    weeks: int
    """Of the season, or of one match if there is no end."""
    most_weeks: int
    """The same, if everyone takes all the time that the clock gives."""

    @classmethod
    def of(
        cls, terms: SeasonTerms, sizes: list[int], start: datetime, away: Iterable[list[Span]] = ()
    ) -> "Forecast | None":
        """Return the forecast for divisions of these sizes. `away` has each player's vacations."""
        if not sizes:
            return None
        each = [one for size in set(sizes) if (one := format_of(terms).outlook(terms, size))]
        count, limit = max((one.waves for one in each), default=1), _fixed_end(terms, start)
        spans = ([], *(away if terms.vacation else ()))
        end = max(_end_of_play(start, count * _match_length(terms), own) for own in spans)
        slowest = start + count * _waits_per_match(terms) * terms.match_terms.clock.increment
        if limit:
            end, slowest = (min(one, limit) if each else limit for one in (end, slowest))
        most = max((one.most_matches for one in each), default=0)
        return cls(
            sizes,
            min((one.fewest_matches for one in each), default=0),
            most,
            (min(most, terms.at_once) if most > count else 1) / terms.seats_per_match,
            end if each or limit else None,
            *(
                max(1, round((one - start) / timedelta(weeks=1)))
                for one in (end, max(end, slowest))
            ),
        )


def _time_left(league: LeagueContext, terms: SeasonTerms) -> dict[str, timedelta]:
    """Return how long each running match is likely to go on, by its id."""
    so_far = (
        select(Match.id, Match.started_at, func.count(func.distinct(Turn.first_step)))
        .join(Turn)
        .where(Match.league_id == league.id, Match.status == MatchStatus.RUNNING)
        .group_by(col(Match.id))
    )
    time_left, usual = {}, _waits_per_match(terms)
    for match_id, started_at, done in league.session.exec(so_far):
        known = started_at and done >= _FEWEST_WAITS_FOR_PACE
        pace = (league.now - started_at) / done if started_at and known else timedelta(days=1)
        time_left[match_id] = pace * max(1, usual - done)
    return time_left


def _vacations_by_entry(
    league: LeagueContext, season: Season, terms: SeasonTerms
) -> dict[int, list[Span]]:
    away = booked_vacations(league) if terms.vacation else {}
    entered = (
        select(Entry.id, Entry.player_id).join(Division).where(Division.season_id == season.id)
    )
    wanted = entered.where(col(Entry.player_id).in_(away), ~col(Entry.out))
    return {entry_id: away[player_id] for entry_id, player_id in league.session.exec(wanted)}


def _fixed_end(terms: SeasonTerms, start: datetime) -> datetime | None:
    if terms.last_day:
        return datetime.combine(parse_day(terms.last_day), time(12), UTC)
    return start + timedelta(days=terms.days) if terms.days else None


def _waits_per_match(terms: SeasonTerms) -> int:
    try:
        return terms.rules.waits[terms.seats_per_match]
    except Exception:  # It is only for an estimate, and an organiser needs the pages all the more.
        return _WAITS_OF_A_BROKEN_GAME


def _end_of_play(start: datetime, play: timedelta, vacations: Iterable[Span]) -> datetime:
    """Return when that much play is over, if it rests during the vacations."""
    return PauseSchedule(spans=tuple(vacations)).after(start, play) or start + play


def _match_length(terms: SeasonTerms) -> timedelta:
    return _waits_per_match(terms) * min(timedelta(days=1), terms.match_terms.clock.increment)


def _waves(terms: SeasonTerms, matches: int) -> int:
    """Return how many batches a player needs for these matches, playing `at_once` at a time."""
    return -(-matches // terms.at_once)
