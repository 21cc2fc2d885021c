"""Whether a notice's player still wants it, and which others its mail makes needless."""

from sqlmodel import col, select

from pbem.db import mails
from pbem.db.tables import Blame, MailTrouble, Notice
from pbem.mail.letters.context import LetterContext
from pbem.mail.refusals.server_words import Sign, sign_of

_MAY_BE_OURS = (Sign.NONE, Sign.NO_RELAY, Sign.SOUNDS_LIKE_BAD_ADDRESS)


def is_wanted(context: LetterContext) -> bool:
    mail, player = context.mail, context.player
    if player.banned:
        return False
    if mail.is_urgent:
        return True
    if player.mail_trouble:
        return player.mail_trouble == MailTrouble.BAD_ADDRESS and may_disprove_blame(context.notice)
    return mail.goes_with(player.delivery)


def may_disprove_blame(notice: Notice) -> bool:
    """Return whether its player was blamed for it on a guess, which its leaving would disprove."""
    is_blamed = notice.blame in (Blame.THEIRS, Blame.PRESUMED) and not notice.bounced_at
    words = notice.error or ""
    return is_blamed and words.startswith("5") and sign_of(words) in _MAY_BE_OURS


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
