"""A league as one transaction sees it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from typing import Any

from sqlmodel import Session, col, func, select, update

from pbem.db import mails
from pbem.db.notices import notify
from pbem.db.tables import (
    Division,
    Entry,
    Fixture,
    League,
    Match,
    Member,
    Membership,
    Organiser,
    Player,
    Season,
)
from pbem.errors import NotFoundError, RefusedError
from pbem.language import _
from pbem.leagues.division import DivisionContext
from pbem.leagues.formats import format_of
from pbem.leagues.formats.contract import Format
from pbem.leagues.results import load_results
from pbem.leagues.terms import SeasonTerms
from pbem.matches.transaction import transaction
from pbem.players.namesakes import names_in_league
from pbem.site import Site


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

    @cached_property
    def format(self) -> Format:
        return format_of(self.terms)

    @property
    def words(self) -> dict[str, str]:
        """What to call it and one of its seasons, as the values `league` and `season`."""
        return self.format.words

    @property
    def has_next_season(self) -> bool:
        most = self.terms.seasons
        is_last = most and len(self.seasons) >= most
        return not (self.row.closed or is_last)

    @property
    def can_be_sat_out(self) -> bool:
        """Whether a next season is coming that is not the only one, and can't be joined late."""
        is_one_of_many = self.has_next_season and self.terms.seasons != 1
        return is_one_of_many and not self.format.takes_latecomers

    @property
    def can_be_joined(self) -> bool:
        return self.has_next_season or (self.format.takes_latecomers and not self.row.closed)

    @property
    def can_be_joined_after_the_start(self) -> bool:
        """Whether someone who misses the start of the coming season can still get to play."""
        return self.format.takes_latecomers or self.terms.seasons != len(self.seasons) + 1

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

    def silent_members(self, season_number: int) -> list[Member]:
        """Return those who were invited in time for that season, and have not answered."""
        since = self.seasons[season_number - 2].started_at if season_number > 1 else None
        invited = self.members(Membership.INVITED)
        return [one for one in invited if not (since and one.invited_at and one.invited_at < since)]

    def member(self, player_id: int) -> Member | None:
        one = select(Member).where(Member.league_id == self.row.id)
        return self.session.exec(one.where(Member.player_id == player_id)).first()

    def players(self, player_ids: Iterable[int]) -> dict[int, Player]:
        wanted = select(Player).where(col(Player.id).in_({*player_ids}))
        return {player.id: player for player in self.session.exec(wanted)}

    def names(self, player_ids: Iterable[int]) -> dict[int, str]:
        """Return the players' names by id, with a number for namesakes."""
        return names_in_league(self.session, self.row.id, self.players(player_ids).values())

    def name(self, player_id: int) -> str:
        return self.names([player_id])[player_id]

    def require_open(self) -> None:
        if self.row.closed:
            raise RefusedError(_("This %(league)s is closed.", **self.words))

    def require_room(self) -> None:
        """Refuse if someone who joined now would never get to play."""
        self.require_open()
        if not self.can_be_joined:
            raise RefusedError(
                _("This has already begun, and no other %(season)s follows.", **self.words)
            )

    def review_soon(self) -> None:
        """Have the sweep ask the format again, for a change that no match has made."""
        if season := self.running_season:
            own = update(Division).where(col(Division.season_id) == season.id)
            self.session.exec(own.values(due_at=self.now))

    def has_unswept_match(self) -> bool:
        """Return whether a match has ended or lost a player, and the sweep has yet to see it."""
        since = col(Match.league_sync_due_at)
        # In this order, SQLite takes the few that are due from their index, and reads no others.
        due = select(Match.league_id).where(since.is_not(None)).order_by(since)
        return self.id in self.session.exec(due).all()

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
        wanted, session = (Division.season_id == season.id, *narrowed), self.session
        rows = session.exec(select(Division).where(*wanted).order_by(col(Division.id)))
        found = {row.id: DivisionContext(self, season, row) for row in rows}
        placed = select(Entry).join(Division).where(*wanted)
        for entry in session.exec(placed.order_by(col(Entry.id))):
            found[entry.division_id].entries[entry.id] = entry
        own = col(Fixture.division_id).in_(select(Division.id).where(*wanted))
        for result in load_results(session, own):
            found[result.division_id].results[result.id] = result
        return list(found.values())

    def division(self, division_id: int) -> DivisionContext:
        row = self.session.get(Division, division_id)
        season = next((s for s in self.seasons if row and s.id == row.season_id), None)
        if season is None:
            raise NotFoundError(_("That is not part of this %(league)s.", **self.words))
        return self.divisions(season, Division.id == division_id)[0]

    def entry(self, season: Season | None, player_id: int) -> Entry | None:
        if season is None:
            return None
        own = select(Entry).join(Division).where(Entry.player_id == player_id)
        return self.session.exec(own.where(Division.season_id == season.id)).first()

    def is_playing(self, player_id: int) -> bool:
        """Return whether the player is in the running season, and not out."""
        entry = self.entry(self.running_season, player_id)
        return entry is not None and entry.id not in self.division(entry.division_id).out

    def top_division(self, season: Season) -> DivisionContext:
        return self.divisions(season, Division.level == 1)[0]

    def champion(self, season: Season) -> int | None:
        """Return the id of the player who has won an ended season, if anyone has."""
        champion = self.top_division(season).champion()
        return champion.player_id if champion else None

    def lowest_level(self, season: Season) -> int:
        levels = select(func.max(Division.level)).where(Division.season_id == season.id)
        return self.session.exec(levels).one()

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
