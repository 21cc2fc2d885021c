"""Whether a notice's player still wants it, and which others its mail makes needless."""

from datetime import timedelta

from sqlmodel import col, select

from pbem.mail.letters.context import LetterContext
from pbem.store.notices import ASKED_FOR
from pbem.store.tables import Delivery, Notice, NoticeKind

_LONG_DELAY = timedelta(minutes=30)
_ONE_WILL_DO = (
    NoticeKind.SIGN_IN,
    NoticeKind.STANDINGS,
    NoticeKind.INVITATION,
    NoticeKind.LEAGUE_INVITATION,
    NoticeKind.TROUBLE,
)


def is_wanted(context: LetterContext) -> bool:
    kind, player = context.notice.kind, context.player
    if player.banned:
        return False
    if kind in ASKED_FOR or player.mail_trouble:
        return kind in ASKED_FOR
    if player.delivery == Delivery.NONE:
        return kind == NoticeKind.ANSWER
    return kind != (NoticeKind.REVEAL if player.delivery == Delivery.DIGEST else NoticeKind.DIGEST)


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
