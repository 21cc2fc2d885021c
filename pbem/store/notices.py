"""Queueing notices, in the same transaction as whatever they tell of."""

import secrets
from datetime import datetime, timedelta
from typing import Any

from sqlmodel import Session, col, delete, select

from pbem.store.tables import Notice, NoticeKind, NoticeStatus

KEPT_FOR = timedelta(days=30)
ASKED_FOR = (NoticeKind.SIGN_IN, NoticeKind.NEW_ADDRESS, NoticeKind.TROUBLE)
"""Someone is waiting for these, so they go first, and even where other mail has been stopped."""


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
    if session.exec(select(Notice.id).where(Notice.key == key)).first() is None:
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


def drop_calls(session: Session, turn_id: int, now: datetime) -> None:
    """Withdraws the calls to a turn that have not left yet."""
    waiting = select(Notice).where(
        Notice.turn_id == turn_id,
        Notice.kind == NoticeKind.TURN,
        Notice.status == NoticeStatus.QUEUED,
    )
    for notice in session.exec(waiting):
        settle(notice, NoticeStatus.DROPPED, now)


def prune_notices(session: Session, now: datetime) -> int:
    """A batch of those that are long settled. Until then, a reply or bounce can refer to one."""
    old = select(Notice.id).where(col(Notice.settled_at) < now - KEPT_FOR).limit(2000)
    return session.exec(delete(Notice).where(col(Notice.id).in_(old))).rowcount
