"""The settings that a season is played under."""

from dataclasses import asdict, dataclass
from typing import Any

from pbem.errors import RefusedError
from pbem.gamekit.contract import AnyGame
from pbem.games import all_games
from pbem.language import _
from pbem.matches.starting import check_terms
from pbem.matches.terms import DEFAULT_CLOCK, DEFAULT_MISSES, ClockTerms, Terms
from pbem.times import parse_day

LARGEST_DIVISION = 100
SHORTEST_SEASON_DAYS = 8
"""The shortest season that leaves room for a week's warning of its end."""


@dataclass(frozen=True)
class SeasonTerms:
    game: str
    seats_per_match: int = 2
    division: int | None = None
    """The most players in one division."""
    double: bool = False
    clock: str = DEFAULT_CLOCK
    misses: int = DEFAULT_MISSES
    weekends: bool = False
    vacation: bool = True
    up_and_down: int = 2
    at_once: int = 5
    last_day: str | None = None
    """The last day of the coming season. Later seasons get the same length."""
    days: int | None = None
    break_days: int = 7
    format: str = "divisions"
    seasons: int | None = None
    """After how many the league ends by itself."""
    variant: str | None = None

    @property
    def rules(self) -> AnyGame:
        return all_games().in_variant(self.game, self.variant)

    @property
    def fewest_seats(self) -> int:
        return self.rules.player_counts[0]

    @property
    def largest_division(self) -> int:
        return self.division or (6 if self.seats_per_match == 2 else self.seats_per_match + 3)

    @property
    def match_terms(self) -> Terms:
        return Terms(
            self.game, ClockTerms.parse(self.clock), self.misses, self.weekends, self.variant
        )

    def stored(self) -> dict[str, Any]:
        """Check the terms, and return them as a dict for a JSON column."""
        check_terms(self.match_terms, self.seats_per_match)
        for what, number, least, most in (
            (_("The players in a division"), self.division, 2, LARGEST_DIVISION),
            (_("Those who go up and down"), self.up_and_down, 0, LARGEST_DIVISION // 2),
            (_("The matches at once"), self.at_once, 1, 2 * LARGEST_DIVISION),
            (_("The days of a season"), self.days, SHORTEST_SEASON_DAYS, 3650),
            (_("The days between seasons"), self.break_days, 1, 365),
            (_("The number of seasons"), self.seasons, 1, 1000),
        ):
            if number is not None and not least <= number <= most:
                limits = {"what": what, "least": least, "most": most}
                raise RefusedError(_("%(what)s must be from %(least)d to %(most)d.", **limits))
        if self.last_day:
            parse_day(self.last_day)
        return asdict(self)
