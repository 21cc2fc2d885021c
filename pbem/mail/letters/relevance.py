"""Whether a notice's player still wants it, and which others its mail makes needless."""

from sqlmodel import col, select

from pbem.db import mails
from pbem.db.tables import Notice, Player
from pbem.mail.letters.context import LetterContext
from pbem.players.profiles import is_deleted


def is_wanted(context: LetterContext) -> bool:
    mail, player = context.mail, context.player
    if player.banned or _is_from_someone_erased(context):
        return False
    return mail.is_urgent or (not player.mail_trouble and mail.goes_with(player.delivery))


def _is_from_someone_erased(context: LetterContext) -> bool:
    mail = context.mail
    if not isinstance(mail, mails.Message | mails.Announcement):
        return False
    author = mail.sender if isinstance(mail, mails.Message) else mail.by
    return is_deleted(context.session.get_one(Player, author))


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
