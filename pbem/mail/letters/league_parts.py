"""What templates know of the league that a mail is about."""

from dataclasses import dataclass
from itertools import chain, islice, pairwise

from pbem.db import mails
from pbem.db.tables import Membership, Ruling
from pbem.db.tokens import Purpose
from pbem.display.fixtures import Schedule, fixture_notes, fixture_text, newest_results
from pbem.display.league_results import ruling_text
from pbem.display.league_tables import LeagueTable, title_remark
from pbem.display.league_terms import first_match_text, rejoining_text
from pbem.display.scoreboard import ScoreboardRow
from pbem.drawing.png import to_png
from pbem.leagues.division import DivisionContext
from pbem.leagues.formats.contract import Format
from pbem.leagues.members.joining import member_token
from pbem.leagues.members.listing import silent_names
from pbem.leagues.organisers import organiser_token
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.letter import Picture

_MOST_RESULTS, _MOST_OWN_RESULTS = 6, 3


@dataclass
class LeagueParts:
    """A template's `league`, as the reader sees it. Nothing is loaded until it is used."""

    context: LetterContext

    @property
    def title(self) -> str:
        return self.context.league.row.name

    @property
    def format(self) -> Format:
        return self.context.league.format

    @property
    def words(self) -> dict[str, str]:
        return self.format.words

    @property
    def has_reader(self) -> bool:
        """Whether the reader is an active member."""
        member = self.context.member
        return member is not None and member.state == Membership.ACTIVE

    @property
    def url(self) -> str:
        """The league's page at the reader's division, though they may not be signed in."""
        if isinstance(mail := self.context.mail, mails.FinalTable | mails.Ended):
            return self._page(season=mail.season)
        return self._page()

    @property
    def terms_url(self) -> str:
        return self._page(terms=1) + "#terms"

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
        return first_match_text(self.context.league, self.context.player, has_joined=has_joined)

    def rejoining_text(self) -> str | None:
        return rejoining_text(self.context.league)

    def ruling(self, ruling_id: int) -> tuple[str, str]:
        """Return a ruling in words, and its reason."""
        ruling = self.context.session.get_one(Ruling, ruling_id)
        return ruling_text(self.context.league, ruling), ruling.reason

    def silent_names(self, season_number: int) -> list[str]:
        return silent_names(self.context.league, season_number)

    def picture(self, division: DivisionContext) -> Picture | None:
        """Return the format's own picture of how things stand, such as a cup's bracket."""
        own = division.entry_of(self.context.player.id)
        drawn = division.format.picture(division, own.id if own else None)
        return Picture(to_png(drawn[0]), drawn[1], self.url) if drawn else None

    def schedule(self, division: DivisionContext) -> Schedule:
        own = division.entry_of(self.context.player.id)
        return Schedule(division, own.id if own else 0)

    def latest_results(self, division: DivisionContext) -> list[str]:
        """Return the reader's last few results, and then the others'."""
        own = self.schedule(division).played[:_MOST_OWN_RESULTS]
        others = (one for one in newest_results(division.fixtures) if one not in own)
        return [
            " · ".join([fixture_text(division, one), *fixture_notes(division, one)])
            for one in islice(chain(own, others), _MOST_RESULTS)
        ]

    def own_ties(self, division: DivisionContext) -> list[str]:
        """Return why the reader is placed as they are, if they are level with a neighbour."""
        lines, reader = division.standings(), self.context.player.id
        pairs = (
            pair for pair in pairwise(lines) if reader in (one.entry.player_id for one in pair)
        )
        return [remark for pair in pairs for remark in self.format.remarks(division, list(pair))]

    table = staticmethod(LeagueTable.of)
    title_remark = staticmethod(title_remark)

    def rows(self, table: LeagueTable) -> list[ScoreboardRow]:
        return [
            ScoreboardRow(
                name=row.name,
                is_reader=row.player.id == self.context.player.id,
                score=self.format.score(row.line),
                place=row.line.place,
                note=", ".join(row.notes),
            )
            for row in table.rows
        ]

    def _page(self, **query: object) -> str:
        context = self.context
        return context.members_url("leagues", context.league.id, player=context.player.id, **query)
