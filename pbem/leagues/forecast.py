"""What a season will be like, at one move a day in each match."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta

from pbem.games import all_games
from pbem.leagues.terms import SeasonTerms
from pbem.players.pauses import PauseSchedule, Span
from pbem.store.times import parse_day


@dataclass(frozen=True)
class Forecast:
    sizes: list[int]
    fewest_matches: int
    most_matches: int
    turns_a_day: float
    end: datetime

    @classmethod
    def of(
        cls, terms: SeasonTerms, sizes: list[int], start: datetime, away: Iterable[list[Span]] = ()
    ) -> "Forecast | None":
        """Return the forecast for divisions of these sizes. `away` has each player's vacations."""
        if not sizes:
            return None
        each = [
            (size - 1 if terms.seats_per_match == 2 else terms.seats_per_match) * (1 + terms.double)
            for size in sizes
        ]
        length = waves(terms, max(each)) * match_length(terms)
        end = max(after(start, length, spans) for spans in ([], *(away if terms.vacation else ())))
        if terms.last_day:
            end = min(end, datetime.combine(parse_day(terms.last_day), time(12), UTC))
        elif terms.days:
            end = min(end, start + timedelta(days=terms.days))
        return cls(
            sizes, min(each), max(each), min(max(each), terms.at_once) / terms.seats_per_match, end
        )


def after(start: datetime, play: timedelta, vacations: Iterable[Span]) -> datetime:
    """Return when that much play is over, if it rests during the vacations."""
    return PauseSchedule(spans=tuple(vacations)).after(start, play) or start + play


def match_length(terms: SeasonTerms) -> timedelta:
    return timedelta(days=all_games()[terms.game].waits[terms.seats_per_match])


def waves(terms: SeasonTerms, matches: int) -> int:
    """Return how many batches a player needs for these matches, playing `at_once` at a time."""
    return -(-matches // terms.at_once)
