"""How a running season is getting on, and how long a season is likely to take."""

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta

from sqlmodel import col, func, select

from pbem.db.tables import (
    Division,
    Entry,
    Fixture,
    Match,
    Player,
    Season,
    Seat,
    Turn,
)
from pbem.leagues.context import LeagueContext
from pbem.leagues.division import WEEK
from pbem.leagues.formats import format_of
from pbem.leagues.terms import SeasonTerms
from pbem.players.time_off import back_at
from pbem.times import parse_day

_WAITS_OF_A_BROKEN_GAME = 30
SLOW = timedelta(days=2)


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


def waits(league: LeagueContext, only: int | None = None) -> dict[int, Wait]:
    """Return the players that the league waits for, or only that one, by id, the longest first."""
    awaited = (
        select(Seat.player_id, Seat.misses, Seat.misses_in_a_row)
        .add_columns(col(Turn.opened_at), col(Fixture.id))
        .select_from(Turn)
        .join(Seat)
        .join(Match, col(Match.id) == Turn.match_id)
        .join(Fixture)
        .where(col(Match.league_id) == league.id, col(Seat.leave_order).is_(None))
        .where(col(Seat.player_id) == only if only else col(Seat.player_id).is_not(None))
        .where(col(Turn.ended_at).is_(None), col(Turn.stopped_at).is_(None))
        .order_by(col(Turn.opened_at), col(Turn.id))
    )
    rows = league.session.connection().execute(awaited).all()
    players = league.players(row.player_id for row in rows)
    oldest: dict[int, Wait] = {}
    for player_id, misses, in_a_row, opened_at, fixture_id in rows:
        if player_id not in oldest:
            player, length = players[player_id], league.now - opened_at
            is_late = length >= SLOW or in_a_row > 0
            is_slow = is_late and not back_at(league.session, player, league.now)
            oldest[player_id] = Wait(player, fixture_id, length, misses, is_slow)
    return oldest


def next_start(league: LeagueContext) -> datetime | None:
    """Return when the next season starts, or probably will. None if no day is in sight."""
    if league.running_season and league.has_next_season:
        end = likely_end(league, league.running_season)
        return end and end + timedelta(days=league.terms.break_days)
    return league.row.starts_at


def likely_end(league: LeagueContext, season: Season) -> datetime | None:
    """Return when the season will probably end, or None if it goes on until it is closed."""
    own = select(func.count()).select_from(Entry).join(Division).group_by(col(Entry.division_id))
    sizes = list(league.session.exec(own.where(Division.season_id == season.id)))
    forecast = Forecast.of(SeasonTerms(**season.terms), sizes, season.started_at)
    if forecast is None or not (forecast.most_matches or league.row.closed):
        return season.ends_at
    end = max(forecast.end or league.now, league.now + WEEK)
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
    def of(cls, terms: SeasonTerms, sizes: list[int], start: datetime) -> "Forecast | None":
        """Return the forecast for divisions of these sizes, at one move a day in each match."""
        if not sizes:
            return None
        each = [one for size in set(sizes) if (one := format_of(terms).outlook(terms, size))]
        count, limit = max((one.waves for one in each), default=1), _fixed_end(terms, start)
        moves, increment = count * _waits_per_match(terms), terms.match_terms.clock.increment
        end, slowest = start + moves * min(timedelta(days=1), increment), start + moves * increment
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


def _fixed_end(terms: SeasonTerms, start: datetime) -> datetime | None:
    if terms.last_day:
        return datetime.combine(parse_day(terms.last_day), time(12), UTC)
    return start + timedelta(days=terms.days) if terms.days else None


def _waits_per_match(terms: SeasonTerms) -> int:
    try:
        return terms.rules.waits[terms.seats_per_match]
    except Exception:  # It is only for an estimate, and an organiser needs the pages all the more.
        return _WAITS_OF_A_BROKEN_GAME
