"""One division with its people and its results, and what follows: who is out, and who has won."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from sqlmodel import col

from pbem.db.tables import Division, Entry, Fixture, Membership, Player, Season
from pbem.leagues.results import Forfeit, Result, load_results
from pbem.leagues.standings import Line
from pbem.leagues.terms import SeasonTerms
from pbem.players.namesakes import names_in_league
from pbem.players.time_off import back_at

if TYPE_CHECKING:
    from pbem.leagues.context import LeagueContext
    from pbem.leagues.formats.contract import Format

WEEK = timedelta(days=7)
FORFEITS_TO_DROP = 2


@dataclass(eq=False)
class DivisionContext:
    """A division as one transaction sees it. Whoever changes its facts must call `reload`."""

    league: "LeagueContext"
    season: Season
    row: Division
    entries: dict[int, Entry] = field(default_factory=dict)
    """By id: in the order of their seeds, and then those who came later."""
    results: dict[int, Result] = field(default_factory=dict)
    """By the id of their fixture, in the schedule's order."""

    def reload(self, *fixture_ids: int) -> None:
        """Work out these fixtures' results again, and all that follows from results and entries."""
        if fixture_ids:
            changed = load_results(self.league.session, col(Fixture.id).in_(fixture_ids))
            self.results |= {result.id: result for result in changed}
        for name in (
            "fixtures",
            "_own_fixtures",
            "forfeits",
            "out",
            "struck",
            "_players",
            "_names",
        ):
            vars(self).pop(name, None)

    @cached_property
    def terms(self) -> SeasonTerms:
        return SeasonTerms(**self.season.terms)

    @property
    def format(self) -> "Format":
        return self.league.format

    @property
    def now(self) -> datetime:
        return self.league.now

    @property
    def is_past_last_day(self) -> bool:
        return self.season.ends_at is not None and self.season.ends_at <= self.now

    @property
    def vacation_until(self) -> datetime | None:
        """The time from which a vacation stops no clock, or None if there is no such time."""
        if not self.terms.vacation:
            return self.season.started_at
        return self.season.ends_at and self.season.ends_at - WEEK

    # People

    def entry_of(self, player_id: int) -> Entry | None:
        return next((one for one in self.entries.values() if one.player_id == player_id), None)

    def player(self, entry_id: int) -> Player:
        return self._players[self.entries[entry_id].player_id]

    def name(self, entry_id: int) -> str:
        return self._names[self.entries[entry_id].player_id]

    def names(self, fixture: Result) -> list[str]:
        return [self._names[player_id] for player_id in self.seated(fixture)]

    def seated(self, fixture: Result) -> list[int]:
        """Return the id of whoever plays each seat, or played it before a substitute came."""
        return [fixture.players.get(e) or self.entries[e].player_id for e in fixture.entries]

    def earlier_names(self, entry: Entry) -> list[str]:
        return [self._names[player_id] for player_id in entry.earlier_players]

    @cached_property
    def _players(self) -> dict[int, Player]:
        return self.league.players(
            player_id
            for entry in self.entries.values()
            for player_id in (entry.player_id, *entry.earlier_players)
        )

    @cached_property
    def _names(self) -> dict[int, str]:
        return names_in_league(self.league.session, self.league.id, self._players.values())

    @cached_property
    def away(self) -> dict[int, datetime]:
        """The entries whose players are on vacation, with the time at which they are back."""
        session, now = self.league.session, self.now
        return {one: at for one in self.entries if (at := back_at(session, self.player(one), now))}

    # Results, and what follows from them

    @cached_property
    def fixtures(self) -> list[Result]:
        return list(self.results.values())

    @property
    def open_fixtures(self) -> list[Result]:
        return [fixture for fixture in self.fixtures if fixture.is_open]

    def fixtures_of(self, entry_id: int) -> list[Result]:
        return self._own_fixtures[entry_id]

    @cached_property
    def _own_fixtures(self) -> dict[int, list[Result]]:
        own = defaultdict(list)
        for fixture in self.fixtures:
            for entry_id in fixture.entries:
                own[entry_id].append(fixture)
        return own

    @cached_property
    def forfeits(self) -> dict[int, list[Forfeit]]:
        """The forfeits that count against each entry. A substitute inherits none."""
        every = [forfeit for fixture in self.fixtures for forfeit in fixture.forfeits]
        return {
            entry.id: [
                forfeit
                for forfeit in every
                if forfeit.player_id == entry.player_id and forfeit.match_id not in entry.excused
            ]
            for entry in self.entries.values()
        }

    @cached_property
    def out(self) -> set[int]:
        """The entries whose players have left, been removed, or forfeited too often."""
        if self.row.ended_under_old_rules:
            return self._told("out")
        return {
            entry.id
            for entry in self.entries.values()
            if entry.left_as or len(self.forfeits[entry.id]) >= FORFEITS_TO_DROP
        }

    @cached_property
    def struck(self) -> set[int]:
        """The entries against which no result counts."""
        return self._told("struck") if self.row.ended_under_old_rules else self.format.struck(self)

    def standings(self) -> list[Line]:
        return self.format.standings(self)

    def champion(self) -> Entry | None:
        """Return the best of the format's contenders who may have a title, if any may."""
        contenders = (self.entries[entry_id] for entry_id in self.format.contenders(self))
        return next(filter(self._may_have_a_title, contenders), None)

    def _may_have_a_title(self, entry: Entry) -> bool:
        if self.row.ended_under_old_rules:
            return True
        has_unplayed = any(one.is_given_up_by(entry.id) for one in self.fixtures_of(entry.id))
        deciding = self.format.deciding_fixtures(self, entry.id)
        own = [one for one in deciding if entry.player_id in self.seated(one)]
        return not (
            entry.left_as == Membership.REMOVED
            or (entry.id in self.out and has_unplayed)
            or all(one.is_missed_by(entry.id) for one in own)
        )

    def _told(self, what: str) -> set[int]:
        return {entry.id for entry in self.entries.values() if entry.told.get(what)}
