"""Whether a notice's player still wants it, and which others its mail makes needless."""

from sqlmodel import col, select

from pbem.db import mails
from pbem.db.tables import Notice
from pbem.mail.letters.context import LetterContext


def is_wanted(context: LetterContext) -> bool:
    mail, player = context.mail, context.player
    if player.banned:
        return False
    return mail.is_urgent or (not player.mail_trouble and mail.goes_with(player.delivery))


def repeats(context: LetterContext) -> list[int]:
    """Return the ids of the queued notices that would say the same, as after an outage."""
    notice = context.notice
    if context.now - notice.created_at <= context.mail.covers_duplicates_after:
        return []
    queued = select(Notice).where(
        Notice.player_id == notice.player_id,
        Notice.kind == notice.kind,
        Notice.seat_id == notice.seat_id,
        Notice.id != notice.id,
        col(Notice.due_at).is_not(None),
    )
    others = context.session.exec(queued)
    return [other.id for other in others if mails.contents_of(other) == context.mail]
