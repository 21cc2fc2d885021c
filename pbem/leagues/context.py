"""A league, and one of its divisions, as one transaction sees them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from sqlmodel import Session, col, select, update

from pbem.db import mails
from pbem.db.notices import notify
from pbem.db.tables import (
    Division,
    Entry,
    Fixture,
    FixtureStatus,
    League,
    Member,
    Membership,
    Organiser,
    Player,
    Season,
)
from pbem.errors import NotFoundError, RefusedError
from pbem.language import _
from pbem.leagues.formats import format_of
from pbem.leagues.formats.contract import Field, Format
from pbem.leagues.standings import Line, Result, standings
from pbem.leagues.terms import SeasonTerms
from pbem.matches.transaction import transaction
from pbem.players.namesakes import names_in_league
from pbem.players.time_off import back_at
from pbem.site import Site

WEEK = timedelta(days=7)


@dataclass
class DivisionPlayers:
    """A division with its people."""

    league: "LeagueContext"
    season: Season
    row: Division
    entries: dict[int, Entry]
    players: dict[int, Player]
    """The players, by the id of their entry."""

    @cached_property
    def terms(self) -> SeasonTerms:
        return SeasonTerms(**self.season.terms)

    @cached_property
    def format(self) -> Format:
        return format_of(self.terms)

    def name(self, entry: Entry) -> str:
        return self._names[entry.player_id]

    def names(self, fixture: Fixture) -> list[str]:
        return [self._names[player_id] for player_id in self.seated(fixture)]

    def seated(self, fixture: Fixture) -> list[int]:
        """Return the id of whoever plays each seat, or played it before a substitute came."""
        return [fixture.played_by.get(str(e), self.entries[e].player_id) for e in fixture.entries]

    def earlier_names(self, entry: Entry) -> list[str]:
        return [self._names[player_id] for player_id in entry.earlier_players]

    @cached_property
    def _names(self) -> dict[int, str]:
        return self.league.names(
            player_id
            for entry in self.entries.values()
            for player_id in (entry.player_id, *entry.earlier_players)
        )


@dataclass
class DivisionResults(DivisionPlayers):
    """One of several divisions with only its results, which is all that its table needs."""

    results: list[Result]

    def standings(self) -> list[Line]:
        return standings(list(self.entries.values()), self.results)

    def champions(self) -> list[Entry]:
        return [line.entry for line in self.standings()[:1]]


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

    def field(self, with_names: bool = False) -> Field:
        """Return what its format may know, as things now stand."""
        league, entries = self.league, list(self.entries.values())
        known = Field(self.terms, entries, self.fixtures, league.now, is_closed=league.row.closed)
        if with_names:
            seated = {fixture.id: self.names(fixture) for fixture in self.fixtures}
            known = replace(known, names={e.id: self.name(e) for e in entries}, seated=seated)
        if not self.format.takes_latecomers:
            return known
        willing = {member.player_id for member in league.members() if member.wants_pairing}
        return replace(
            known,
            away={n for n, one in self.players.items() if back_at(league.session, one, league.now)},
            volunteers={entry.id for entry in entries if entry.player_id in willing},
            is_closed=known.is_closed or self.is_past_last_day,
        )

    @property
    def is_past_last_day(self) -> bool:
        return self.season.ends_at is not None and self.season.ends_at <= self.league.now

    def standings(self) -> list[Line]:
        return self.format.standings(self.field())

    def champions(self) -> list[Entry]:
        return self.format.champions(self.field())

    def fixtures_of(self, entry: Entry) -> list[Fixture]:
        return [fixture for fixture in self.fixtures if entry.id in fixture.entries]


Ranked = DivisionResults | DivisionContext
"""A division that can give its standings."""


class LeagueContext:
    """A league, with the session and the time of the transaction that has loaded it."""

    def __init__(self, site: Site, session: Session, league_id: str) -> None:
        row = session.get(League, league_id)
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

    @property
    def format(self) -> Format:
        return format_of(self.terms)

    @property
    def has_next_season(self) -> bool:
        most = self.terms.seasons
        is_last = most and len(self.seasons) >= most
        return not (self.row.closed or is_last)

    @property
    def can_be_sat_out(self) -> bool:
        """Whether a next season is coming that is not the only one."""
        return self.has_next_season and self.terms.seasons != 1

    @property
    def can_be_joined(self) -> bool:
        return self.has_next_season or (self.format.takes_latecomers and not self.row.closed)

    @property
    def is_open_to_latecomers(self) -> bool:
        """Whether someone who joins now plays in the running season."""
        return bool(self.running_season and self.format.takes_latecomers and not self.row.closed)

    @cached_property
    def seasons(self) -> list[Season]:
        mine = select(Season).where(Season.league_id == self.row.id)
        return list(self.session.exec(mine.order_by(col(Season.number))))

    @property
    def running_season(self) -> Season | None:
        if self.seasons and self.seasons[-1].ended_at is None:
            return self.seasons[-1]
        return None

    def members(self, *states: Membership) -> list[Member]:
        mine = select(Member).where(Member.league_id == self.row.id).order_by(col(Member.id))
        return [m for m in self.session.exec(mine) if not states or m.state in states]

    def coming_members(self) -> list[Member]:
        """Return those who will play the next season, as things stand."""
        return [member for member in self.members(Membership.ACTIVE) if not member.sits_out]

    def member(self, player_id: int) -> Member | None:
        one = select(Member).where(Member.league_id == self.row.id)
        return self.session.exec(one.where(Member.player_id == player_id)).first()

    def names(self, player_ids: Iterable[int]) -> dict[int, str]:
        """Return the players' names by id, with a number for namesakes."""
        players = self.session.exec(select(Player).where(col(Player.id).in_({*player_ids}))).all()
        return names_in_league(self.session, self.row.id, players)

    def name(self, player_id: int) -> str:
        return self.names([player_id])[player_id]

    def require_open(self) -> None:
        if self.row.closed:
            raise RefusedError(_("This league is closed."))

    def require_room(self) -> None:
        """Refuse if someone who joined now would never get to play."""
        self.require_open()
        if not self.can_be_joined:
            raise RefusedError(_("This has already begun, and no other season follows."))

    def review_soon(self) -> None:
        """Have the sweep ask the format again, for a change that no match has made."""
        if season := self.running_season:
            own = update(Division).where(col(Division.season_id) == season.id)
            self.session.exec(own.values(due_at=self.now))

    def organisers(self) -> list[Player]:
        """Return those who have accepted to organise it."""
        mine = select(Player).join(Organiser).where(Organiser.league_id == self.row.id)
        return list(self.session.exec(mine.where(col(Organiser.accepted)).order_by(col(Player.id))))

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
            DivisionContext(self, season, row, entries, players, fixtures[row.id])
            for row, entries, players in self._people(*wanted)
        ]

    def results(self, season: Season, *narrowed: Any) -> Sequence[Ranked]:
        """Like `divisions`, but with only the results, where the standings need no more."""
        if not self.format.is_tiered:
            return self.divisions(season, *narrowed)
        wanted, results = (Division.season_id == season.id, *narrowed), defaultdict(list)
        done = select(Fixture.division_id, Fixture.entries, Fixture.places, Fixture.set_places)
        done = done.join(Division).where(*wanted, Fixture.status == FixtureStatus.DONE)
        rows = self.session.execute(done.add_columns(col(Fixture.misses)))
        for division_id, seated, places, set_places, misses in rows:
            results[division_id].append(Result(seated, set_places or places, misses))
        return [
            DivisionResults(self, season, row, entries, players, results[row.id])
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
        row = self.session.get(Division, division_id)
        season = next((s for s in self.seasons if row and s.id == row.season_id), None)
        if season is None:
            raise NotFoundError(_("That is not part of this league."))
        return self.divisions(season, Division.id == division_id)[0]

    def entry(self, season: Season | None, player_id: int) -> Entry | None:
        if season is None:
            return None
        own = select(Entry).join(Division).where(Entry.player_id == player_id)
        return self.session.exec(own.where(Division.season_id == season.id)).first()

    def notify(
        self,
        mail: mails.LeagueMail,
        player_ids: Iterable[int],
        occasion: object,
        due_at: datetime | None = None,
    ) -> None:
        notify(self.session, self.now, mail, player_ids, (self.row.id, occasion), due_at=due_at)


@contextmanager
def read_league(site: Site, league_id: str) -> Iterator[LeagueContext]:
    with site.db.reading() as session:
        yield LeagueContext(site, session, league_id)


@contextmanager
def edit_league(site: Site, league_id: str) -> Iterator[LeagueContext]:
    """Yield the league in a transaction that holds the site's lock."""
    with transaction(site) as session:
        yield LeagueContext(site, session, league_id)
