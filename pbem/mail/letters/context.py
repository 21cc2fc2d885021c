"""All that is at hand while one notice is written."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from urllib.parse import urlencode

from sqlmodel import Session

from pbem.language import DEFAULT_LANGUAGE
from pbem.leagues.context import LeagueContext
from pbem.matches.access import seat_token
from pbem.matches.context import MatchContext
from pbem.store.club import Club, Visibility
from pbem.store.site import Site
from pbem.store.tables import Notice, Player, Seat, Turn
from pbem.store.tokens import Purpose


@dataclass
class LetterContext:
    site: Site
    session: Session
    notice: Notice
    base_url: str
    now: datetime

    @cached_property
    def player(self) -> Player:
        return self.session.get_one(Player, self.notice.player_id)

    @cached_property
    def place(self) -> tuple[MatchContext, Seat]:
        assert self.notice.seat_id is not None
        return MatchContext.at_seat(self.session, self.notice.seat_id, self.now)

    @property
    def match(self) -> MatchContext:
        return self.place[0]

    @property
    def seat(self) -> Seat:
        return self.place[1]

    @cached_property
    def turn(self) -> Turn:
        return self.session.get_one(Turn, self.notice.turn_id)

    def at(self, match: MatchContext, seat: Seat) -> "LetterContext":
        """For one of the matches in a digest."""
        context = replace(self)
        context.place = match, seat
        return context

    @cached_property
    def league(self) -> LeagueContext:
        return LeagueContext(self.site, self.session, self.notice.details["league"])

    @cached_property
    def club(self) -> Club:
        return Club.load(self.session)

    def url(self, *path: str) -> str:
        return "/".join((self.base_url, *path))

    def public_url(self, *path: str, **query: object) -> str:
        """A page that does not know its reader is told their language."""
        if self.player.language != DEFAULT_LANGUAGE:
            query = {"lang": self.player.language, **query}
        return self.url(*path) + (f"?{urlencode(query)}" if query else "")

    def members_url(self, *path: str, **query: object) -> str:
        """Like `public_url`, for a page that the site may keep from strangers."""
        if self.club.visibility is Visibility.MEMBERS:
            query["reader"] = self.site.signer.sign(Purpose.READER, self.player)
        return self.public_url(*path, **query)

    def seat_url(self, purpose: Purpose = Purpose.SEAT) -> str:
        return self.url(purpose, seat_token(self.site, self.player, self.seat, purpose))

    def unsubscribe_url(self, stream: str) -> str:
        token = self.site.signer.sign(Purpose.UNSUBSCRIBE, self.player, text=stream)
        return self.url(Purpose.UNSUBSCRIBE, token)
