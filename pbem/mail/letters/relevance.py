"""Whether a notice's player still wants it, and which others its mail makes needless."""

from datetime import timedelta

from sqlmodel import col, select

from pbem.mail.letters.context import LetterContext
from pbem.mail.server_words import Sign, sign_of
from pbem.store.notices import ASKED_FOR
from pbem.store.tables import Blame, Delivery, MailTrouble, Notice, NoticeKind

_LONG_DELAY = timedelta(minutes=30)
_MAY_BE_OURS = (Sign.NONE, Sign.NO_RELAY, Sign.SOUNDS_LIKE_BAD_ADDRESS)
_ONE_WILL_DO = (
    NoticeKind.SIGN_IN,
    NoticeKind.STANDINGS,
    NoticeKind.INVITATION,
    NoticeKind.LEAGUE_INVITATION,
    NoticeKind.TABLES,
    NoticeKind.TROUBLE,
)


def is_wanted(context: LetterContext) -> bool:
    kind, player = context.notice.kind, context.player
    if player.banned:
        return False
    if kind in ASKED_FOR:
        return True
    if player.mail_trouble:
        return player.mail_trouble == MailTrouble.BAD_ADDRESS and tests_a_verdict(context.notice)
    if context.notice.details.get("asked_for"):
        return True
    if player.delivery == Delivery.NONE:
        return kind == NoticeKind.ANSWER
    return kind != (NoticeKind.REVEAL if player.delivery == Delivery.DIGEST else NoticeKind.DIGEST)


def tests_a_verdict(notice: Notice) -> bool:
    """Return whether its player was blamed for its refusal, with no status to go by."""
    is_blamed = notice.blame in (Blame.THEIRS, Blame.PRESUMED) and not notice.bounced_at
    words = notice.error or ""
    return is_blamed and words.startswith("5") and sign_of(words) in _MAY_BE_OURS


def repeats(context: LetterContext) -> list[int]:
    """Return the ids of the queued notices that would say the same, as after an outage."""
    notice = context.notice
    was_delayed = context.now - notice.created_at > _LONG_DELAY
    if not (notice.kind == NoticeKind.DIGEST or (was_delayed and notice.kind in _ONE_WILL_DO)):
        return []
    queued = select(Notice).where(
        Notice.player_id == notice.player_id,
        Notice.kind == notice.kind,
        Notice.seat_id == notice.seat_id,
        Notice.id != notice.id,
        col(Notice.due_at).is_not(None),
    )
    return [other.id for other in context.session.exec(queued) if other.details == notice.details]
