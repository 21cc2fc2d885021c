"""What a format must say about a competition. Its methods are pure, and players are entries."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, ClassVar, NamedTuple

from pbem.db.tables import Entry, Fixture, FixtureStatus
from pbem.drawing.scene import Scene
from pbem.leagues.standings import Line
from pbem.leagues.terms import SeasonTerms

OPEN = (FixtureStatus.WAITING, FixtureStatus.RUNNING)


@dataclass(frozen=True)
class Field:
    """All that a format may know of one division."""

    terms: SeasonTerms
    entries: Sequence[Entry]
    """By seed, and then those who came later."""
    fixtures: Sequence[Fixture]
    now: datetime
    away: Collection[int] = ()
    volunteers: Collection[int] = ()
    """Those who have asked to be paired automatically."""
    is_closed: bool = False
    names: Mapping[int, str] = field(default_factory=dict)
    seated: Mapping[int, list[str]] = field(default_factory=dict)
    """The names in each fixture, by its id. They stay when a substitute takes over an entry."""
    rulings: Mapping[int, dict[str, Any]] = field(default_factory=dict)
    """For `as_json`: the ruling on each fixture that has one, by its id."""

    @property
    def open_fixtures(self) -> list[Fixture]:
        return [fixture for fixture in self.fixtures if fixture.status in OPEN]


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


class Format(ABC):
    """A way to run a competition. Its standings are shown by `leagues/formats/KEY.html`."""

    key: ClassVar[str]
    title: ClassVar[str]
    gist: ClassVar[str]
    """One sentence for whoever chooses a format."""
    invitation: ClassVar[str]
    """Its invitation's heading, with `name` and `game`. These three texts are marked with `N_`."""

    is_tiered: ClassVar = False
    """Whether players are split into divisions, and go up and down between them."""
    strikes_dropouts: ClassVar = False
    """Whether the results of someone who drops out early are struck."""
    takes_latecomers: ClassVar = False
    """Whether people join a running season. Such a season has no end of its own."""
    can_be_cut_short: ClassVar = True
    default_seasons: ClassVar[int | None] = None
    most_players: ClassVar[int | None] = None
    review_every: ClassVar[timedelta | None] = None
    """How often its divisions are advanced even if nothing has happened."""

    # Running it

    @abstractmethod
    def next_fixtures(self, field: Field) -> list[Pairing]:
        """Return whom to seat next. It is asked again until it has no more."""

    @abstractmethod
    def standings(self, field: Field) -> list[Line]:
        """Return how things stand, the best first."""

    def is_over(self, field: Field) -> bool:
        return not field.open_fixtures

    def champions(self, field: Field) -> list[Entry]:
        """Return who has won, once it is over."""
        return [line.entry for line in self.standings(field)[:1]]

    def is_eliminated(self, field: Field, entry_id: int) -> bool:
        """Return whether the entry is knocked out, and gets no further match."""
        return False

    def seeding(self, by_rating: list[int], last_season: list[int]) -> list[int]:
        """Return the players' ids in their order for a new season."""
        return by_rating

    def depends_on(self, field: Field, fixture: Fixture) -> list[Fixture]:
        """Return the fixtures whose players follow from this one's result."""
        return []

    def outdated(self, field: Field) -> list[Fixture]:
        """Return the fixtures that a ruling has made needless."""
        return []

    def upkeep(self, field: Field) -> dict[int, dict[str, Any]]:
        """Return the entries' new `notes`, where the passing of time changes them."""
        return {}

    def challenges(self, field: Field, entry_id: int) -> dict[int, Pairing]:
        """Return the matches that an entry may start now, by whom they challenge."""
        return {}

    # Describing it

    @abstractmethod
    def outlook(self, terms: SeasonTerms, players: int) -> Outlook | None:
        """Return None if a division of that size has no end."""

    def waves_ahead(self, field: Field) -> int:
        """Return how many matches will follow one another, after those that are scheduled."""
        return 0

    @abstractmethod
    def rules(self, terms: SeasonTerms) -> list[str]:
        """Return its own terms, a sentence or two each."""

    def news(self, field: Field) -> dict[int, str]:
        """Return a key for each player's status. A change triggers a mail."""
        return {}

    def progress(self, field: Field, entry_id: int) -> tuple[str, str]:
        """Return a player's status in words, as a heading and a text."""
        return "", ""

    def picture(self, field: Field, entry_id: int | None) -> tuple[Scene, list[str]] | None:
        """Return the standings as a picture and in words, if a table would not do."""
        return None

    def as_json(self, field: Field) -> dict[str, Any]:
        """Return what it adds to `pbem league show`."""
        return {}
