"""How a running season is getting on."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import col, func, select

from pbem.games import all_games
from pbem.leagues.context import DivisionContext, LeagueContext
from pbem.leagues.forecast import match_length, waves
from pbem.store.tables import Fixture, FixtureStatus, Match, MatchStatus, Player, Seat, Turn

_FEWEST_WAITS_FOR_PACE = 5


@dataclass(frozen=True)
class Wait:
    player: Player
    seat: Seat
    turn: Turn
    fixture_id: int


def waits(league: LeagueContext) -> list[Wait]:
    """Return the oldest turn of each player that the league waits for, oldest first."""
    awaited = (
        select(Player, Seat, Turn, Fixture.id)
        .select_from(Turn)
        .join(Seat)
        .join(Player)
        .join(Match, col(Match.id) == Turn.match_id)
        .join(Fixture)
        .where(Match.league_id == league.id, col(Turn.stopped_at).is_(None))
        .order_by(col(Turn.opened_at), col(Turn.id))
    )
    oldest: dict[int, Wait] = {}
    for row in league.session.exec(awaited):
        oldest.setdefault(row[0].id, Wait(*row))
    return list(oldest.values())


def likely_end(league: LeagueContext, divisions: list[DivisionContext]) -> datetime:
    """Return when the season will probably end.

    Running matches are assumed to keep their pace so far, and the others to make one move a day.
    """
    terms, season = divisions[0].terms, divisions[0].season
    so_far = (
        select(Match.id, Match.started_at, func.count(func.distinct(Turn.first_step)))
        .join(Turn)
        .where(Match.league_id == league.id, Match.status == MatchStatus.RUNNING)
        .group_by(col(Match.id))
    )
    time_left: dict[str | None, timedelta] = {}
    for match_id, started_at, done in league.session.exec(so_far):
        known = started_at and done >= _FEWEST_WAITS_FOR_PACE
        pace = (league.now - started_at) / done if started_at and known else timedelta(days=1)
        time_left[match_id] = pace * max(
            1, all_games()[terms.game].waits[terms.seats_per_match] - done
        )
    schedules = defaultdict(list)
    for fixture in (fixture for division in divisions for fixture in division.fixtures):
        for entry in fixture.entries:
            schedules[entry].append(fixture)
    longest = timedelta()
    for own in schedules.values():
        to_come = sum(fixture.status == FixtureStatus.WAITING for fixture in own)
        running = max(time_left.get(fixture.match_id, timedelta()) for fixture in own)
        longest = max(longest, running + waves(terms, to_come) * match_length(terms))
    return min(league.now + longest, season.ends_at or league.now + longest)
