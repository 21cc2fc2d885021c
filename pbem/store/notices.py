"""Queueing notices, in the same transaction as whatever they tell of."""

import secrets
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import bindparam
from sqlmodel import Session, col, delete, select

from pbem.store.tables import Notice, NoticeKind, NoticeStatus

KEPT_FOR = timedelta(days=30)
ASKED_FOR = (NoticeKind.SIGN_IN, NoticeKind.NEW_ADDRESS, NoticeKind.TROUBLE)
"""Someone is waiting for these, so they go first, and even where other mail has been stopped."""

# Every move runs these, so they are built once.
_BY_KEY = select(Notice).where(Notice.key == bindparam("key"))
_UNSENT_TURN_MAILS = select(Notice).where(
    Notice.turn_id == bindparam("turn"),
    Notice.kind == NoticeKind.TURN,
    Notice.status == NoticeStatus.QUEUED,
)


def notify(
    session: Session,
    now: datetime,
    kind: NoticeKind,
    player_id: int,
    occasion: object = None,
    *,
    seat_id: int | None = None,
    turn_id: int | None = None,
    due_at: datetime | None = None,
    **details: Any,
) -> None:
    """Queues a notice. There is only ever one of a kind for a player, seat, turn and occasion."""
    key = ":".join(str(part) for part in (kind, player_id, seat_id, turn_id, occasion))
    if session.exec(_BY_KEY, params={"key": key}).first() is None:
        session.add(
            Notice(
                key=key,
                kind=kind,
                player_id=player_id,
                seat_id=seat_id,
                turn_id=turn_id,
                details=details,
                urgent=kind in ASKED_FOR,
                message_key=secrets.token_hex(16),
                created_at=now,
                due_at=due_at or now,
            )
        )


def settle(notice: Notice, status: NoticeStatus, now: datetime) -> None:
    notice.status, notice.due_at, notice.settled_at = status, None, now


def drop_turn_mails(session: Session, turn_id: int, now: datetime) -> None:
    """Withdraws the calls to a turn that have not left yet."""
    for notice in session.exec(_UNSENT_TURN_MAILS, params={"turn": turn_id}):
        settle(notice, NoticeStatus.DROPPED, now)


def prune_notices(session: Session, now: datetime) -> int:
    """A batch of those that are long settled. Until then, a reply or bounce can refer to one."""
    old = select(Notice.id).where(col(Notice.settled_at) < now - KEPT_FOR).limit(2000)
    return session.exec(delete(Notice).where(col(Notice.id).in_(old))).rowcount
