"""What a season will be like, at one move a day in each match."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta

from pbem.leagues.formats import format_of
from pbem.leagues.terms import SeasonTerms
from pbem.players.pauses import PauseSchedule, Span
from pbem.times import parse_day


@dataclass(frozen=True)
class Forecast:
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
        count, limit = max((one.waves for one in each), default=1), _limit(terms, start)
        spans = ([], *(away if terms.vacation else ()))
        end = max(after(start, count * match_length(terms), own) for own in spans)
        slowest = start + count * _waits(terms) * terms.match_terms.clock.increment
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


def _limit(terms: SeasonTerms, start: datetime) -> datetime | None:
    if terms.last_day:
        return datetime.combine(parse_day(terms.last_day), time(12), UTC)
    return start + timedelta(days=terms.days) if terms.days else None


def _waits(terms: SeasonTerms) -> int:
    return terms.rules.waits[terms.seats_per_match]


def after(start: datetime, play: timedelta, vacations: Iterable[Span]) -> datetime:
    """Return when that much play is over, if it rests during the vacations."""
    return PauseSchedule(spans=tuple(vacations)).after(start, play) or start + play


def match_length(terms: SeasonTerms) -> timedelta:
    return _waits(terms) * min(timedelta(days=1), terms.match_terms.clock.increment)


def waves(terms: SeasonTerms, matches: int) -> int:
    """Return how many batches a player needs for these matches, playing `at_once` at a time."""
    return -(-matches // terms.at_once)
