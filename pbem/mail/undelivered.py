"""The mail that has not arrived, as the operator sees it."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, and_, col, func, or_, select

from pbem.db import mails
from pbem.db.notices import IS_FAILING
from pbem.db.tables import Notice, NoticeStatus, Player
from pbem.language import _

_MOST_SHOWN = 50


@dataclass(frozen=True)
class Unreached:
    """A player whom our mail does not reach."""

    player: Player
    words: str | None
    """What a server said about the newest of their mails that failed."""
    since: datetime


@dataclass(frozen=True)
class WaitingMail:
    """The mails of one kind that are late."""

    label: str
    count: int
    oldest: datetime


def unreached(session: Session) -> list[Unreached]:
    """Return those whose mail is being tried again, or was lately stopped, newest first."""
    is_stopped = and_(Notice.status == NoticeStatus.FAILED, col(Player.mail_trouble).is_not(None))
    newest = func.max(Notice.id)
    by_player = (
        select(newest, func.min(Notice.first_refused_at))
        .join(Player)
        .where(col(Notice.first_refused_at).is_not(None), or_(IS_FAILING, is_stopped))
        .group_by(col(Notice.player_id))
    )
    rows = session.exec(by_player.order_by(newest.desc()).limit(_MOST_SHOWN)).all()
    notices = ((session.get_one(Notice, notice_id), since) for notice_id, since in rows)
    return [
        Unreached(session.get_one(Player, notice.player_id), notice.error, since)
        for notice, since in notices
        if since
    ]


def waiting_players(session: Session, now: datetime) -> list[Player]:
    """Return some of those whose mail should have left by now, and has not."""
    late = select(Notice.player_id).where(or_(col(Notice.due_at) <= now, IS_FAILING))
    waiting = select(Player).where(col(Player.id).in_(late), col(Player.mail_trouble).is_(None))
    return list(session.exec(waiting.limit(_MOST_SHOWN)))


def waiting_mail(session: Session, now: datetime) -> list[WaitingMail]:
    """Return each kind of mail that is due or has been tried."""
    is_late = or_(col(Notice.due_at) <= now, Notice.attempts > 0)
    late = select(Notice.kind, func.count(), func.min(Notice.created_at)).group_by(Notice.kind)
    kinds = defaultdict(list)
    for kind, count, since in session.exec(late.where(col(Notice.due_at).is_not(None), is_late)):
        kinds[_(mails.KINDS[kind].label)].append((count, since))
    return [
        WaitingMail(label, sum(count for count, _at in own), min(at for _count, at in own))
        for label, own in sorted(kinds.items())
    ]
