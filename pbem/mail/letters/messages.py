"""The mails that carry one person's words to another."""

from pbem.language import _
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.letter import Aside, Block, Letter, Text
from pbem.mail.letters.match_parts import match_letter, page_links, table_talk


def talk(context: LetterContext) -> Letter | None:
    """What was said after the result, when no turn will come to carry it."""
    if context.seat.player_id != context.player.id or not (said := table_talk(context)):
        return None
    heading = _("A word after the match")
    return match_letter(context, heading, heading, [*said, page_links(context)])


def message(context: LetterContext) -> Letter | None:
    details = context.notice.details
    if details["sender"] in context.player.muted:
        return None
    heading = _("A message from %(name)s", name=details["name"])
    blocks: list[Block] = [
        Aside(details["text"].splitlines()),
        Text(_("You can reply to this mail. Neither of you sees the other’s address.")),
    ]
    return Letter(f"{details['title']}: {heading}", details["title"], heading, blocks)
