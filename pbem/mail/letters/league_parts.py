"""The parts that the mails about a league share."""

from collections.abc import Sequence

from pbem.display.league_tables import LeagueTable, points_text, title_of
from pbem.display.league_terms import way_back
from pbem.display.scoreboard import ScoreboardRow
from pbem.drawing.png import to_png
from pbem.language import _
from pbem.leagues.context import DivisionContext
from pbem.leagues.membership import member_token
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.letter import (
    Aside,
    Block,
    Buttons,
    Letter,
    Link,
    Links,
    Picture,
    Results,
    Text,
)
from pbem.store.tables import Membership, NoticeKind
from pbem.store.tokens import Purpose


def league_letter(context: LetterContext, heading: str, blocks: Sequence[Block]) -> Letter:
    league, member = context.league.row, context.league.member(context.player.id)
    links = [Link(_("See the league"), _league_url(context))]
    is_in = member and member.state == Membership.ACTIVE
    if is_in and context.league.can_be_sat_out:
        links.append(Link(_("Take a break, or leave"), own_url(context)))
    elif is_in and (context.league.running_season or context.league.has_next_season):
        links.append(Link(_("Leave the league"), own_url(context)))
    return Letter(f"{league.name}: {heading}", league.name, heading, [*blocks, Links(links)])


def welcome_back(context: LetterContext) -> list[Block]:
    """Return the way back for someone who is out, if there is one."""
    text = way_back(context.league)
    return [Text(text), Buttons([Link(_("Come back"), own_url(context))])] if text else []


def own_url(context: LetterContext) -> str:
    member = context.league.member(context.player.id)
    assert member is not None
    return context.url(Purpose.MEMBER, member_token(context.site, context.player, member))


def table_blocks(context: LetterContext, table: LeagueTable) -> list[Block]:
    division = table.division
    if isinstance(division, DivisionContext):
        own = next((row.line.entry.id for row in table.rows if row.player is context.player), None)
        if drawn := division.format.picture(division.field(with_names=True), own):
            return [Picture(to_png(drawn[0]), drawn[1], _league_url(context))]
    rows = [
        ScoreboardRow(
            name=row.name,
            is_reader=row.player.id == context.player.id,
            score=points_text(row.line.points),
            place=row.line.place,
            note=", ".join(row.notes),
        )
        for row in table.rows
    ]
    title = Text(title_of(division), strong=True)
    notes = [*filter(None, [table.danger]), *table.ties]
    return [title, Results(rows, _("Points")), *([Aside(notes)] if notes else [])]


def _league_url(context: LetterContext) -> str:
    """Return the league's page at the reader's division, though they may not be signed in."""
    query = {"player": context.player.id}
    if context.notice.kind == NoticeKind.FINAL_TABLE:
        query["season"] = context.notice.details["season"]
    return context.members_url("leagues", context.league.id, **query)
