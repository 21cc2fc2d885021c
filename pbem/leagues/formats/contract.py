"""What a format must say about a competition. Players are named by the ids of their entries."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from pbem.db import mails
from pbem.db.tables import Entry, Member
from pbem.drawing.scene import Scene
from pbem.language import N_, _, ngettext
from pbem.leagues.division import DivisionContext
from pbem.leagues.results import Result
from pbem.leagues.standings import Line
from pbem.leagues.terms import SeasonTerms
from pbem.matches.exports import ruling_data
from pbem.players.contacts import Contact

if TYPE_CHECKING:
    from pbem.leagues.context import LeagueContext

Change = tuple[mails.Progress, datetime]
"""The mail that tells a player of a change, with the time of that."""


@dataclass
class DrawnDivision:
    """A division of a season that has not begun."""

    name: str
    players: dict[int, str | None]
    """Why each is in it, by the player's id, in the order of their seeds."""


class Pairing(NamedTuple):
    entries: list[int]
    """By seat."""
    slot: str = ""
    """The format's own label, by which it knows the fixture again."""


class Outlook(NamedTuple):
    """What a season will be like for a player."""

    fewest_matches: int
    most_matches: int
    waves: int
    """How many matches follow one another, until the end."""


class Mark(NamedTuple):
    """What a place in a table means, as a style's name and in words."""

    name: str = ""
    text: str = ""


class Progress(NamedTuple):
    """How things stand for one player, in words."""

    heading: str
    text: str = ""
    action: str = ""
    """The label of a button to their own page, if they can do something there."""


class Format(ABC):
    """A way to run a competition. Its parts of pages are in `leagues/formats/KEY.html`."""

    key: ClassVar[str]
    title: ClassVar[str]
    """This and the texts below are marked with `N_`."""
    gist: ClassVar[str]
    """One sentence for whoever chooses a format."""
    invitation: ClassVar[str]
    """Its invitation's heading, with `name` and `game`."""
    noun: ClassVar[str]
    season_noun: ClassVar = N_("season")
    place_title: ClassVar = N_("Place")
    score_title: ClassVar = ""
    """These two head a mailed table's columns."""
    forfeits_rule: ClassVar = N_("Lose two that way in a %(season)s, and you are out.")
    after_a_break: ClassVar = ""
    """What becomes of someone who has sat out a season."""
    start_mail: ClassVar = "season"
    """The template of the mail with which a season begins."""

    takes_latecomers: ClassVar = False
    """Whether people join a running season. Such a season has no end of its own."""
    reads_divisions: ClassVar = False
    """Whether a roster can set the first season's divisions."""
    default_seasons: ClassVar[int | None] = None
    most_players: ClassVar[int | None] = None
    review_every: ClassVar[timedelta | None] = None
    """How often its divisions are advanced even if nothing has happened."""

    # Drawing up a season

    def take_roster(
        self, league: LeagueContext, members: Sequence[Member], roster: Sequence[Contact]
    ) -> None:
        """Keep what a roster says of its people, beside their names."""
        return

    def first_sizes(self, terms: SeasonTerms, groups: list[int], are_named: bool) -> list[int]:
        """Return the first season's sizes, for a roster with groups of these sizes."""
        return [sum(groups)] if sum(groups) >= terms.seats_per_match else []

    def draw(self, league: LeagueContext, by_rating: list[int]) -> list[DrawnDivision]:
        """Return the next season's divisions for these players, who fill at least a table."""
        return [DrawnDivision("", dict.fromkeys(by_rating))]

    def allow_last_day(self) -> None:
        """Refuse if a season cannot be cut short."""
        return

    # Running it

    def first_fixtures(self, division: DivisionContext) -> list[Pairing]:
        """Return the schedule that is fixed from the start."""
        return []

    def next_fixtures(self, division: DivisionContext) -> list[Pairing]:
        """Return whom to seat next. It is asked again until it has no more."""
        return []

    def admit(self, division: DivisionContext) -> None:
        """Enter those who have joined while it runs."""
        return

    def upkeep(self, division: DivisionContext) -> None:
        """Store what the passing of time has changed."""
        return

    def finish(self, divisions: list[DivisionContext]) -> None:
        """Store what must not change once the season has ended."""
        return

    def is_over(self, division: DivisionContext) -> bool:
        return not division.open_fixtures

    def depends_on(self, division: DivisionContext, fixture: Result) -> list[Result]:
        """Return the fixtures whose players follow from this one's result."""
        return []

    def outdated(self, division: DivisionContext) -> list[Result]:
        """Return the fixtures that a ruling has made needless."""
        return []

    # How it stands

    @abstractmethod
    def standings(self, division: DivisionContext) -> list[Line]:
        """Return how things stand, the best first."""

    @abstractmethod
    def position(self, division: DivisionContext, entry_id: int) -> str:
        """Return how someone who is not out stands, in a few words that anyone may read."""

    def told_position(self, league: LeagueContext, entry: Entry) -> str:
        """Return `position` without loading any results, or nothing if that cannot be done."""
        return ""

    def struck(self, division: DivisionContext) -> set[int]:
        """Return those who are out, and against whom no result counts."""
        return set()

    def is_eliminated(self, division: DivisionContext, entry_id: int) -> bool:
        """Return whether the entry is knocked out, and gets no further match."""
        return False

    def contenders(self, division: DivisionContext) -> list[int]:
        """Return who is in line for the title once it is over, the best first."""
        return [line.entry.id for line in self.standings(division)]

    def deciding_fixtures(self, division: DivisionContext, entry_id: int) -> list[Result]:
        """Return those of which a champion must have played at least one."""
        return [fixture for fixture in division.fixtures_of(entry_id) if fixture.places]

    def statuses(self, division: DivisionContext) -> dict[int, tuple[str, int | None]]:
        """Return a key for each player's status, and any rung. A change of either is mailed."""
        return {}

    # Describing it

    @property
    def words(self) -> dict[str, str]:
        """What to call it and one of its seasons, as the values `league` and `season`."""
        return {"league": _(self.noun), "season": _(self.season_noun)}

    @abstractmethod
    def outlook(self, terms: SeasonTerms, players: int) -> Outlook | None:
        """Return None if a division of that size has no end."""

    def size_rule(self, league: LeagueContext, terms: SeasonTerms) -> str:
        return _("A match has %(count)d players.", count=terms.seats_per_match)

    @abstractmethod
    def rules(self, terms: SeasonTerms) -> list[str]:
        """Return its own terms, a sentence or two each."""

    def end_rule(self, league: LeagueContext, terms: SeasonTerms, limit: str, left: int) -> str:
        """Return when a season ends, and what follows.

        `limit` tells of any last day. `left` is the number of seasons after it, or -1 for no end.
        """
        length = limit or _("A %(season)s lasts until all its matches are over.", **self.words)
        if not left:
            return length + " " + _("No other follows.")
        following = ngettext(
            "The next follows after %(num)d day, and you can sit it out.",
            "The next follows after %(num)d days, and you can sit it out.",
            terms.break_days,
        )
        in_all = _("There are %(count)d in all.", count=league.terms.seasons) if left > 0 else ""
        return f"{length} {following} {in_all}".strip()

    def season_title(self, league: LeagueContext, number: int) -> str:
        """Return what to call one season, or nothing if the league's own name says it all."""
        return _("Season %(number)d", number=number) if league.terms.seasons != 1 else ""

    def table_title(self, division: DivisionContext) -> str:
        return _(self.title)

    def start_heading(self, league: LeagueContext, number: int) -> str:
        if title := self.season_title(league, number):
            return _("%(title)s has begun", title=title)
        return _("The %(league)s has begun", **self.words)

    def weekly_heading(self, week: int) -> str:
        return _("How it stands after week %(week)d", week=week)

    def final_heading(self, division: DivisionContext) -> str:
        if division.league.terms.seasons == 1:
            return _("How it ended")
        return _("How season %(number)d ended", number=division.season.number)

    def fixture_title(self, division: DivisionContext, fixture: Result) -> str:
        """Return where a fixture belongs, if that needs saying."""
        return ""

    def score(self, line: Line) -> str:
        return ""

    def marks(self, division: DivisionContext, lines: list[Line]) -> dict[int, Mark]:
        return {}

    def remarks(self, division: DivisionContext, lines: list[Line]) -> list[str]:
        """Return what explains the order of a table's lines."""
        return []

    def dropout_text(self, division: DivisionContext, entry_id: int, name: str) -> str:
        """Return what becomes of the results of someone who is out."""
        return ""

    def next_season_text(self, division: DivisionContext, member: Member) -> str:
        """Return what the final table means for a member who plays on."""
        return ""

    def progress(
        self, division: DivisionContext, entry_id: int, change: Change | None = None
    ) -> Progress | None:
        """Return a player's status in words."""
        return None

    def picture(
        self, division: DivisionContext, entry_id: int | None
    ) -> tuple[Scene, list[str]] | None:
        """Return the standings as a picture and in words, if a table would not do."""
        return None

    def as_json(self, divisions: list[DivisionContext]) -> dict[str, Any]:
        """Return what it adds to `pbem league show`. Before the start there are no divisions."""
        return {}


def fixture_data(division: DivisionContext, fixture: Result) -> dict[str, Any]:
    ruling = {"ruling": ruling_data(fixture.ruled)} if fixture.ruled else {}
    seats = division.names(fixture)
    return {"id": fixture.match_id, "seats": seats, "places": fixture.places, **ruling}


def standings_data(division: DivisionContext) -> list[dict[str, Any]]:
    return [
        {"name": division.name(line.entry.id), "points": line.points, "place": line.place}
        for line in division.standings()
    ]
