"""All that is at hand while one notice is written."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from sqlmodel import Session

from pbem.leagues.club import Club
from pbem.matches.access import seat_token
from pbem.matches.table import Table
from pbem.store.site import Site
from pbem.store.tables import Notice, Player, Seat, Turn
from pbem.store.tokens import Purpose


@dataclass
class Desk:
    site: Site
    session: Session
    notice: Notice
    base_url: str
    now: datetime

    @cached_property
    def player(self) -> Player:
        return self.session.get_one(Player, self.notice.player_id)

    @cached_property
    def seat(self) -> Seat:
        return self.session.get_one(Seat, self.notice.seat_id)

    @cached_property
    def turn(self) -> Turn:
        return self.session.get_one(Turn, self.notice.turn_id)

    @cached_property
    def table(self) -> Table:
        return Table.load(self.session, self.seat.match_id, self.now)

    @cached_property
    def club(self) -> Club:
        return Club(self.site, self.session, self.notice.details["league"])

    def url(self, *path: str) -> str:
        return "/".join((self.base_url, *path))

    def seat_url(self, purpose: Purpose = Purpose.SEAT) -> str:
        return self.url(purpose, seat_token(self.site, self.player, self.seat, purpose))
