"""The mail about new open tables, and those to a host who has no seat or whose table has lapsed."""

from pbem.display.open_tables import table_facts, table_title
from pbem.display.perspective import match_title
from pbem.display.scoreboard import scoreboard, verdict
from pbem.language import _
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.letter import Block, Buttons, Letter, Link, Links, Results, Text
from pbem.matches.context import MatchContext
from pbem.matches.open_tables import open_tables
from pbem.store.tables import MatchStatus
from pbem.store.tokens import Purpose

_MOST_TABLES = 12


def tables(context: LetterContext) -> Letter | None:
    def button(match: MatchContext) -> Link:
        token = context.site.signer.sign(Purpose.TABLE, context.player, text=match.id)
        note = " ".join(table_facts(match)[:-1])
        return Link(table_title(match), context.url(Purpose.TABLE, token), note)

    found = open_tables(context.session, context.player.id, context.now)
    if not (found and context.player.tables_told_at):
        return None
    blocks: list[Block] = [
        Text(_("These tables are looking for players. Tap one to take a seat.")),
        Buttons(list(map(button, found[:_MOST_TABLES]))),
        Links([Link(_("All open tables"), context.public_url("tables"))]),
    ]
    stop = Links([Link(_("No more mail about open tables"), context.unsubscribe_url("tables"))])
    warning = Text(_("Please don’t forward this mail: its links let anyone play in your seat."))
    return Letter(
        _("Who wants to play?"), _("Open tables"), _("Who wants to play?"), blocks, [warning, stop]
    )


def hosted(context: LetterContext) -> Letter | None:
    match = MatchContext.load(context.session, context.notice.details["match"], context.now)
    if match.row.status != context.notice.details["status"]:
        return None
    if match.row.status == MatchStatus.CANCELLED:
        title, heading = match.game.title, _("Too few took a seat")
        blocks: list[Block] = [
            Text(_("Your table was not full after a week, so we have closed it.")),
            Buttons([Link(_("Start a match"), context.public_url("matches", "new"))]),
        ]
    else:
        title = match_title(match, None)
        heading = (
            _("The match that you arranged has begun") if match.running else verdict(match, None)
        )
        blocks = [
            *([] if match.running else [Results(scoreboard(match, None), _("Score"))]),
            Buttons(
                [Link(_("See the match"), context.members_url("watch", match.row.spectator_key))]
            ),
        ]
    return Letter(f"{title}: {heading}", title, heading, blocks, match_id=match.id)
