"""All that is at hand while one notice is written."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from urllib.parse import urlencode

from sqlmodel import Session

from pbem.club import Club, Visibility
from pbem.db import mails
from pbem.db.tables import Member, Notice, Player, Seat, Turn
from pbem.db.tokens import Purpose
from pbem.language import DEFAULT_LANGUAGE
from pbem.leagues.context import LeagueContext
from pbem.matches.context import MatchContext
from pbem.matches.listing import seats_by_urgency
from pbem.matches.seat_links import seat_token
from pbem.players.signing_in import language_of_mail
from pbem.site import Site


@dataclass
class LetterContext:
    site: Site
    session: Session
    notice: Notice
    base_url: str
    now: datetime

    @cached_property
    def mail(self) -> mails.Contents:
        return mails.contents_of(self.notice)

    @cached_property
    def player(self) -> Player:
        return self.session.get_one(Player, self.notice.player_id)

    @cached_property
    def language(self) -> str:
        return language_of_mail(self.player, self.notice)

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

    @property
    def holds_seat(self) -> bool:
        """Whether the seat is still the reader's."""
        return self.seat.player_id == self.player.id

    @cached_property
    def turn(self) -> Turn:
        return self.session.get_one(Turn, self.notice.turn_id)

    def at(self, match: MatchContext, seat: Seat) -> "LetterContext":
        """Return the same context for another seat."""
        context = replace(self)
        context.place = match, seat
        return context

    def waiting_matches(self) -> list["LetterContext"]:
        """Return a context for each seat at which it is the reader's turn."""
        seats = seats_by_urgency(self.session, self.player.id, self.now)
        return [self.at(match, seat) for match, seat in seats if match.pending_turn(seat)]

    @cached_property
    def league(self) -> LeagueContext:
        league_id = mails.league_of(self.mail)
        assert league_id is not None
        return LeagueContext(self.site, self.session, league_id)

    @cached_property
    def member(self) -> Member | None:
        return self.league.member(self.player.id)

    @cached_property
    def club(self) -> Club:
        return Club.load(self.session)

    @property
    def is_for_members(self) -> bool:
        """Whether the site keeps its matches and leagues from strangers."""
        return self.club.visibility is Visibility.MEMBERS

    def url(self, *path: str) -> str:
        return "/".join((self.base_url, *path))

    def public_url(self, *path: str, **query: object) -> str:
        """A page that does not know its reader is told their language."""
        if self.language != DEFAULT_LANGUAGE:
            query = {"lang": self.language, **query}
        return self.url(*path) + (f"?{urlencode(query)}" if query else "")

    def members_url(self, *path: str, **query: object) -> str:
        """Like `public_url`, for a page that the site may keep from strangers."""
        if self.is_for_members:
            query["reader"] = self.site.signer.sign(Purpose.READER, self.player)
        return self.public_url(*path, **query)

    def seat_url(self, purpose: Purpose = Purpose.SEAT) -> str:
        return self.url(purpose, seat_token(self.site, self.player, self.seat, purpose))

    def away_url(self) -> str:
        return self.url(Purpose.AWAY, self.site.signer.sign(Purpose.AWAY, self.player))

    def unsubscribe_url(self, stream: mails.Stream = mails.Stream.ALL) -> str:
        token = self.site.signer.sign(Purpose.UNSUBSCRIBE, self.player, text=stream)
        return self.url(Purpose.UNSUBSCRIBE, token)
