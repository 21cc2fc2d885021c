"""Comparing a refusal or a bounce with what became of other people's mail."""

from datetime import datetime, timedelta

from sqlmodel import Session, and_, col, func, or_, select

from pbem.db.tables import Notice, NoticeStatus
from pbem.mail.refusals.server_words import Sign, are_alike

COMPARED_FOR = timedelta(days=2)
_FEWEST_ALIKE = {Sign.NO_RELAY: 1, Sign.NONE: 2, Sign.SOUNDS_LIKE_BAD_ADDRESS: 3}
"""How many people must get the same words before those point to us."""
_MOST_COMPARED = 200


def points_to_us(
    session: Session, now: datetime, words: str, sign: Sign, refused_at: dict[int, datetime]
) -> bool:
    """Return whether words that these players have just got are our fault.

    They are if they say so, or if enough people get them. A club can have a few dead addresses,
    so that no longer holds once more people than those have had mail since.
    """
    if sign not in _FEWEST_ALIKE:
        return sign is Sign.OUR_FAULT
    refused_at = refused_at | _refused_alike(session, now, words)
    if sign is Sign.NONE and len(refused_at) > _FEWEST_ALIKE[sign]:
        return True
    reached = select(func.count(col(Notice.player_id).distinct())).where(
        Notice.status == NoticeStatus.SENT,
        col(Notice.settled_at) > min(refused_at.values()),
        col(Notice.player_id).not_in(refused_at),
    )
    enough = len(refused_at) >= _FEWEST_ALIKE[sign]
    return enough and session.exec(reached).one() <= len(refused_at)


def _refused_alike(session: Session, now: datetime, words: str) -> dict[int, datetime]:
    """Return when each player was first refused like this, if it has lately happened."""
    has_not_arrived = or_(Notice.status != NoticeStatus.SENT, col(Notice.bounced_at).is_not(None))
    lately = col(Notice.settled_at) > now - COMPARED_FOR
    refused = select(Notice).where(
        col(Notice.error).is_not(None),
        or_(
            col(Notice.due_at).is_not(None),
            and_(col(Notice.blame).is_not(None), has_not_arrived, lately),
        ),
    )
    newest_first = session.exec(refused.order_by(col(Notice.id).desc()).limit(_MOST_COMPARED))
    return {
        notice.player_id: notice.first_refused_at
        for notice in newest_first
        if notice.first_refused_at and are_alike(notice.error or "", words)
    }
