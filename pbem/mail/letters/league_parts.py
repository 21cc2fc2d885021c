"""What templates know of the league that a mail is about."""

from dataclasses import dataclass

from pbem.db import mails
from pbem.db.tables import Membership
from pbem.db.tokens import Purpose
from pbem.display.league_tables import LeagueTable, points_text, ranking_title
from pbem.display.league_terms import first_match_text, rejoining_text
from pbem.display.scoreboard import ScoreboardRow
from pbem.drawing.png import to_png
from pbem.leagues.context import DivisionContext
from pbem.leagues.members.joining import member_token
from pbem.leagues.organisers import organiser_token
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.letter import Picture


@dataclass
class LeagueParts:
    """A template's `league`, as the reader sees it. Nothing is loaded until it is used."""

    context: LetterContext

    @property
    def title(self) -> str:
        return self.context.league.row.name

    @property
    def has_reader(self) -> bool:
        """Whether the reader is an active member."""
        member = self.context.member
        return member is not None and member.state == Membership.ACTIVE

    @property
    def url(self) -> str:
        """The league's page at the reader's division, though they may not be signed in."""
        context = self.context
        query = {"player": context.player.id}
        if isinstance(context.mail, mails.FinalTable):
            query["season"] = context.mail.season
        return context.members_url("leagues", context.league.id, **query)

    @property
    def member_url(self) -> str:
        """The page on which the reader joins, takes a break or leaves."""
        context = self.context
        assert context.member is not None
        token = member_token(context.site, context.player, context.member)
        return context.url(Purpose.MEMBER, token)

    @property
    def organise_url(self) -> str:
        return self.context.public_url("leagues", self.context.league.id, "organise")

    @property
    def co_organise_url(self) -> str:
        """The page on which the reader says whether they will be the second organiser."""
        context = self.context
        token = organiser_token(context.site, context.player, context.league.id)
        return context.url(Purpose.ORGANISER, token)

    def name(self, player_id: int) -> str:
        return self.context.league.name(player_id)

    def first_match_text(self, has_joined: bool = False) -> str:
        return first_match_text(self.context.league, has_joined=has_joined)

    def rejoining_text(self) -> str | None:
        return rejoining_text(self.context.league)

    def picture(self, table: LeagueTable) -> Picture | None:
        """Return the format's own picture of how things stand, such as a cup's bracket."""
        division, reader = table.division, self.context.player
        if not isinstance(division, DivisionContext):
            return None
        own = next((row.line.entry.id for row in table.rows if row.player is reader), None)
        drawn = division.format.picture(division.field(with_names=True), own)
        return Picture(to_png(drawn[0]), drawn[1], self.url) if drawn else None

    @staticmethod
    def ranking_title(table: LeagueTable) -> str:
        return ranking_title(table.division)

    def rows(self, table: LeagueTable) -> list[ScoreboardRow]:
        return [
            ScoreboardRow(
                name=row.name,
                is_reader=row.player.id == self.context.player.id,
                score=points_text(row.line.points),
                place=row.line.place,
                note=", ".join(row.notes),
            )
            for row in table.rows
        ]
