"""Queueing notices, in the same transaction as whatever they tell of."""

import secrets
from datetime import datetime, timedelta
from typing import Any, TypeVar

from sqlalchemy import ColumnElement
from sqlalchemy.dialects import postgresql, sqlite
from sqlmodel import Session, col, delete, select, update
from sqlmodel.sql.expression import SelectOfScalar

from pbem.store.tables import Notice, NoticeKind, NoticeStatus

T = TypeVar("T")
KEPT_FOR = timedelta(days=30)
ASKED_FOR = (NoticeKind.SIGN_IN, NoticeKind.NEW_ADDRESS, NoticeKind.TROUBLE)
"""Someone is waiting for these, so they go first, and even where other mail has been stopped."""
# Every move runs this, so it is built once.
_INSERTS = {
    dialect.dialect.name: dialect.insert(Notice).on_conflict_do_nothing(index_elements=["key"])
    for dialect in (sqlite, postgresql)
}


def notify(
    session: Session,
    now: datetime,
    kind: NoticeKind,
    player_id: int,
    occasion: object = None,
    **more: Any,
) -> None:
    """Queue a notice. There is only ever one of a kind for a player, seat, turn and occasion."""
    notice = new_notice(now, kind, player_id, occasion, **more)
    session.flush()  # It may refer to new rows.
    connection = session.connection()
    connection.execute(_INSERTS[connection.dialect.name], notice.model_dump(exclude={"id"}))


def new_notice(
    now: datetime,
    kind: NoticeKind,
    player_id: int,
    occasion: object,
    *,
    seat_id: int | None = None,
    turn_id: int | None = None,
    due_at: datetime | None = None,
    **details: Any,
) -> Notice:
    return Notice(
        key=":".join(str(part) for part in (kind, player_id, seat_id, turn_id, occasion)),
        kind=kind,
        player_id=player_id,
        seat_id=seat_id,
        turn_id=turn_id,
        details=details,
        urgent=kind in ASKED_FOR,
        message_key=new_message_key(),
        created_at=now,
        due_at=due_at or now,
    )


def new_message_key() -> str:
    return secrets.token_hex(16)


def notices_to_change(session: Session, *which: ColumnElement[bool] | bool) -> list[Notice]:
    """Load notices, and keep senders off them until the commit. A sender's claim takes no lock."""
    query = select(Notice).where(*which).order_by(col(Notice.id)).with_for_update(key_share=True)
    return list(session.exec(query.execution_options(populate_existing=True)))


def notice_to_change(session: Session, notice_id: int | None) -> Notice | None:
    return next(iter(notices_to_change(session, Notice.id == notice_id)), None)


def skipping_busy(query: SelectOfScalar[T]) -> SelectOfScalar[T]:
    """Like `notices_to_change`, for a query that leaves out those that others are changing."""
    return query.with_for_update(key_share=True, skip_locked=True)


def settle(notice: Notice, status: NoticeStatus, now: datetime) -> None:
    notice.status, notice.due_at, notice.settled_at = status, None, now


def requeue(notice: Notice, due_at: datetime) -> None:
    notice.status, notice.due_at, notice.settled_at = NoticeStatus.QUEUED, due_at, None


def drop_turn_mails(session: Session, turn_id: int, now: datetime) -> None:
    """Drop the mails that ask for a turn and have not left yet."""
    unsent = Notice.kind == NoticeKind.TURN, Notice.status == NoticeStatus.QUEUED
    for notice in notices_to_change(session, Notice.turn_id == turn_id, *unsent):
        settle(notice, NoticeStatus.DROPPED, now)


def make_due(session: Session, which: ColumnElement[bool], at: datetime) -> None:
    """Set when these queued notices are due, but for those that someone else holds just now."""
    queued = select(Notice.id).where(which, col(Notice.due_at).is_not(None))
    free = col(Notice.id).in_(skipping_busy(queued))
    session.exec(update(Notice).where(free).values(due_at=at))


def prune_notices(session: Session, now: datetime) -> int:
    """Delete a batch of notices too old for a reply or bounce to refer to. Return how many."""
    old = select(Notice.id).where(col(Notice.settled_at) < now - KEPT_FOR).limit(2000)
    return session.exec(delete(Notice).where(col(Notice.id).in_(skipping_busy(old)))).rowcount
