"""A league, and one of its divisions, as one transaction sees them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select

from pbem.language import _
from pbem.leagues.promotion import movers
from pbem.leagues.standings import Line, Result, standings
from pbem.leagues.terms import SeasonTerms
from pbem.matches.transaction import transaction
from pbem.store.errors import NotFoundError
from pbem.store.locks import Lock, held_locks, lock, lock_league, lock_matches
from pbem.store.notices import notify
from pbem.store.site import Site
from pbem.store.tables import (
    Division,
    Entry,
    Fixture,
    FixtureStatus,
    Match,
    Member,
    Membership,
    NoticeKind,
    Organiser,
    Player,
    Season,
)

WEEK = timedelta(days=7)


@dataclass
class DivisionPlayers:
    """A division with its people."""

    season: Season
    row: Division
    entries: dict[int, Entry]
    players: dict[int, Player]
    """The players, by the id of their entry."""

    @cached_property
    def terms(self) -> SeasonTerms:
        return SeasonTerms(**self.season.terms)

    def names(self, fixture: Fixture) -> list[str]:
        return [self.players[entry].name for entry in fixture.entries]


@dataclass
class DivisionResults(DivisionPlayers):
    """A division with its people and their results, which is all that a table needs."""

    results: list[Result]

    def standings(self) -> list[Line]:
        return standings(list(self.entries.values()), self.results)


@dataclass
class DivisionContext(DivisionPlayers):
    """A division with its people and its schedule."""

    fixtures: list[Fixture]

    @property
    def vacation_until(self) -> datetime | None:
        """The time from which a vacation stops no clock, or None if there is no such time."""
        if not self.terms.vacation:
            return self.season.started_at
        return self.season.ends_at and self.season.ends_at - WEEK

    def standings(self) -> list[Line]:
        return standings(list(self.entries.values()), self.fixtures)

    def fixtures_of(self, entry: Entry) -> list[Fixture]:
        return [fixture for fixture in self.fixtures if entry.id in fixture.entries]


class LeagueContext:
    def __init__(self, site: Site, session: Session, league_id: str) -> None:
        """Load a league. A writing session locks it."""
        row = lock_league(session, league_id)
        if row is None:
            raise NotFoundError(
                _("There is no league “%(id)s”. Please check the id.", id=league_id[:40])
            )
        self.site = site
        self.session = session
        self.row = row
        self.now: datetime = site.now()

    @property
    def id(self) -> str:
        return self.row.id

    @property
    def terms(self) -> SeasonTerms:
        """The terms for the next season."""
        return SeasonTerms(**self.row.terms)

    @cached_property
    def seasons(self) -> list[Season]:
        mine = select(Season).where(Season.league_id == self.row.id)
        return list(self.session.exec(mine.order_by(col(Season.number))))

    @property
    def running_season(self) -> Season | None:
        return next((season for season in self.seasons[-1:] if season.ended_at is None), None)

    def members(self, *states: Membership) -> list[Member]:
        mine = select(Member).where(Member.league_id == self.row.id).order_by(col(Member.id))
        return [m for m in self.session.exec(mine) if not states or m.state in states]

    def member(self, player_id: int) -> Member | None:
        one = select(Member).where(Member.league_id == self.row.id)
        return self.session.exec(one.where(Member.player_id == player_id)).first()

    def organisers(self) -> list[Player]:
        mine = select(Player).join(Organiser).where(Organiser.league_id == self.row.id)
        return list(self.session.exec(mine.order_by(col(Player.id))))

    def is_run_by(self, player: Player) -> bool:
        """Return whether the player is an organiser, or the operator if the league has none."""
        if organisers := self.organisers():
            return any(organiser.id == player.id for organiser in organisers)
        return self.site.settings.is_operator(player.address)

    def divisions(self, season: Season, *narrowed: Any) -> list[DivisionContext]:
        """Return the season's divisions, top first. `narrowed` are SQL conditions on them."""
        wanted, fixtures = (Division.season_id == season.id, *narrowed), defaultdict(list)
        scheduled = select(Fixture).join(Division).where(*wanted).order_by(col(Fixture.id))
        for fixture in self.session.exec(scheduled):
            fixtures[fixture.division_id].append(fixture)
        return [
            DivisionContext(season, row, entries, players, fixtures[row.id])
            for row, entries, players in self._people(*wanted)
        ]

    def results(self, season: Season, *narrowed: Any) -> list[DivisionResults]:
        """Like `divisions`, but with only the results in place of the whole schedule."""
        wanted, results = (Division.season_id == season.id, *narrowed), defaultdict(list)
        done = select(Fixture.division_id, Fixture.entries, Fixture.places, Fixture.set_places)
        done = done.join(Division).where(*wanted, Fixture.status == FixtureStatus.DONE)
        rows = self.session.execute(done.add_columns(col(Fixture.misses)))
        for division_id, seated, places, set_places, misses in rows:
            results[division_id].append(Result(seated, set_places or places, misses))
        return [
            DivisionResults(season, row, entries, players, results[row.id])
            for row, entries, players in self._people(*wanted)
        ]

    def _people(
        self, *wanted: Any
    ) -> Iterator[tuple[Division, dict[int, Entry], dict[int, Player]]]:
        people = defaultdict(list)
        placed = select(Entry, Player).join(Player).join(Division).where(*wanted)
        for entry, player in self.session.exec(placed.order_by(col(Entry.id))):
            people[entry.division_id].append((entry, player))
        for row in self.session.exec(select(Division).where(*wanted).order_by(col(Division.id))):
            entries = {entry.id: entry for entry, _player in people[row.id]}
            yield row, entries, {entry.id: player for entry, player in people[row.id]}

    def division(self, division_id: int) -> DivisionContext:
        """Load a division. A writing session locks the ratings and its running matches."""
        row = self.session.get(Division, division_id)
        season = next((s for s in self.seasons if row and s.id == row.season_id), None)
        if season is None:
            raise NotFoundError(_("That is not part of this league."))
        if held_locks(self.session):
            lock(self.session, Lock.RATINGS)
            lock_matches(self.session, is_running_in([division_id]))
        return self.divisions(season, Division.id == division_id)[0]

    def entry(self, season: Season | None, player_id: int) -> Entry | None:
        own = select(Entry).join(Division).where(Entry.player_id == player_id)
        return (
            self.session.exec(own.where(Division.season_id == season.id)).first()
            if season
            else None
        )

    def notify(self, player_id: int, kind: NoticeKind, occasion: object, **details: Any) -> None:
        details["league"] = self.row.id
        notify(self.session, self.now, kind, player_id, (self.row.id, occasion), **details)


def is_running_in(division_ids: Iterable[int]) -> ColumnElement[bool]:
    """Return the condition on a match that it is a running fixture of one of these divisions."""
    running = select(Fixture.match_id).where(
        col(Fixture.division_id).in_(division_ids), Fixture.status == FixtureStatus.RUNNING
    )
    return col(Match.id).in_(running)


def final_order(divisions: list[DivisionResults]) -> tuple[list[list[int]], dict[int, int]]:
    """Return each division's player ids by place, and who goes up or down as things stand."""
    tables = [[line.entry.player_id for line in division.standings()] for division in divisions]
    out = {
        entry.player_id
        for division in divisions
        for entry in division.entries.values()
        if entry.out
    }
    return tables, movers(tables, out, divisions[0].terms.up_and_down)


@contextmanager
def read_league(site: Site, league_id: str) -> Iterator[LeagueContext]:
    with site.db.reading() as session:
        yield LeagueContext(site, session, league_id)


@contextmanager
def edit_league(site: Site, league_id: str) -> Iterator[LeagueContext]:
    """Yield the league in one writing transaction. It is locked before any of its matches."""
    with transaction(site) as session:
        yield LeagueContext(site, session, league_id)
