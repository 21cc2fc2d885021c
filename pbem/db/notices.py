"""Queueing notices, in the same transaction as whatever they tell of, and changing the queue."""

import secrets
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import TypeVar

from sqlalchemy import ColumnElement, GenerativeSelect, bindparam
from sqlmodel import Session, and_, col, delete, exists, func, select, update

from pbem.db import mails
from pbem.db.engine import inserts_into
from pbem.db.tables import KeptReply, Notice, NoticeStatus
from pbem.db.tables.base import new_nonce

Query = TypeVar("Query", bound=GenerativeSelect)
KEPT_FOR = timedelta(days=30)
IS_FAILING = and_(
    col(Notice.first_refused_at).is_not(None),
    col(Notice.due_at).is_not(None),
    Notice.kind != mails.NewAddress.kind,
)
"""The condition on a notice that it did not reach its player's address, and is tried again."""
MAIL_IS_DUE = "mail is due"
"""The key in `session.info` that is set once it has queued a mail which can leave at once."""
_TO_CHANGE = (
    select(Notice)
    .order_by(col(Notice.id))
    .with_for_update(key_share=True)
    .execution_options(populate_existing=True)
)
# Every move or mail runs these, so they are built once.
_BY_ID = _TO_CHANGE.where(Notice.id == bindparam("notice"))
_QUEUED_FOR_TURN = _TO_CHANGE.where(
    Notice.turn_id == bindparam("turn"),
    Notice.kind == mails.Turn.kind,
    Notice.status == NoticeStatus.QUEUED,
)
_FAILING_SINCE = select(func.min(Notice.first_refused_at)).where(
    Notice.player_id == bindparam("player"), IS_FAILING
)
_INSERTS = {
    name: insert.on_conflict_do_nothing(index_elements=["key"])
    for name, insert in inserts_into(Notice).items()
}


def notify(
    session: Session,
    now: datetime,
    mail: mails.Contents,
    player_ids: Iterable[int],
    occasion: object = None,
    *,
    seat_id: int | None = None,
    turn_id: int | None = None,
    due_at: datetime | None = None,
) -> None:
    """Queue a mail to each of the players, in one statement.

    There is only ever one of a kind for a player, seat, turn and occasion.
    """
    shared = {
        "kind": mail.kind,
        "details": mail.model_dump(mode="json"),
        "urgent": mail.is_urgent,
        "seat_id": seat_id,
        "turn_id": turn_id,
        "created_at": now,
        "due_at": due_at or now,
    }
    rows = [
        {
            "key": _key(mail, player_id, seat_id, turn_id, occasion),
            "player_id": player_id,
            "nonce": new_nonce(),
            "message_key": new_message_key(),
            **shared,
        }
        for player_id in player_ids
    ]
    if rows:
        session.flush()  # They may refer to new rows.
        connection = session.connection()
        connection.execute(_INSERTS[connection.dialect.name], rows)
        if due_at is None or due_at <= now:
            session.info[MAIL_IS_DUE] = True


def queued_notice(
    session: Session, now: datetime, mail: mails.Contents, player_id: int, occasion: object
) -> Notice:
    """Queue a mail to one player, and return its row."""
    notify(session, now, mail, [player_id], occasion)
    key = _key(mail, player_id, None, None, occasion)
    return session.exec(select(Notice).where(Notice.key == key)).one()


def new_message_key() -> str:
    return secrets.token_hex(16)


def notices_to_change(session: Session, *which: ColumnElement[bool] | bool) -> list[Notice]:
    """Load notices and lock their rows, since senders work without the site's lock."""
    return list(session.exec(_TO_CHANGE.where(*which)))


def notice_to_change(session: Session, notice_id: int | None) -> Notice | None:
    return session.exec(_BY_ID, params={"notice": notice_id}).first()


def skipping_locked(query: Query) -> Query:
    """Make a query lock its notices, and leave out those that someone else has locked."""
    return query.with_for_update(key_share=True, skip_locked=True, of=Notice)


def settle(notice: Notice, status: NoticeStatus, now: datetime) -> None:
    """Take a notice out of the queue."""
    notice.status, notice.due_at, notice.settled_at = status, None, now


def requeue(notice: Notice, due_at: datetime) -> None:
    notice.status, notice.due_at, notice.settled_at = NoticeStatus.QUEUED, due_at, None


def drop_turn_mails(session: Session, turn_id: int, now: datetime) -> None:
    """Drop the mails that ask for a turn and have not left yet."""
    for notice in session.exec(_QUEUED_FOR_TURN, params={"turn": turn_id}):
        settle(notice, NoticeStatus.DROPPED, now)


def make_due(session: Session, which: ColumnElement[bool], at: datetime) -> None:
    """Set when these queued notices are due. Those that someone else has locked are skipped."""
    queued = select(Notice.id).where(which, col(Notice.due_at).is_not(None))
    free = col(Notice.id).in_(skipping_locked(queued))
    session.exec(update(Notice).where(free).values(due_at=at))


def queued_of_kind(session: Session, player_id: int, kind: type[mails.Contents]) -> list[Notice]:
    return list(session.exec(select(Notice).where(Notice.player_id == player_id, *_queued(kind))))


def drop_queued(
    session: Session, kind: type[mails.Contents], which: ColumnElement[bool] | bool, now: datetime
) -> None:
    """Drop these mails of a kind, unless they have left."""
    for notice in notices_to_change(session, which, *_queued(kind)):
        settle(notice, NoticeStatus.DROPPED, now)


def failing_since(session: Session, player_id: int) -> datetime | None:
    """Return since when a mail to the player has been failing, if one is."""
    return session.exec(_FAILING_SINCE, params={"player": player_id}).one()


def prune_notices(session: Session, now: datetime) -> int:
    """Delete a batch of notices too old for a reply or bounce to refer to. Return how many."""
    is_answered = exists().where(col(KeptReply.notice_id) == Notice.id)
    old = select(Notice.id).where(col(Notice.settled_at) < now - KEPT_FOR, ~is_answered).limit(2000)
    return session.exec(delete(Notice).where(col(Notice.id).in_(skipping_locked(old)))).rowcount


def _queued(kind: type[mails.Contents]) -> tuple[bool, bool]:
    return Notice.kind == kind.kind, Notice.status == NoticeStatus.QUEUED


def _key(mail: mails.Contents, *parts: object) -> str:
    return ":".join(map(str, (mail.kind, *parts)))
