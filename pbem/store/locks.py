"""Every lock that a transaction takes, and their order.

A lock lasts until the commit. Transactions cannot deadlock as long as each takes its locks in the
order of `Lock`, and all rows of one kind in one call. A breach is logged, which fails the tests.
In a reading session nothing is locked, and the same functions only load the rows.

SQLite has one writer at a time, so there the order is checked and nothing more is needed.
"""

import logging
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, bindparam, text
from sqlmodel import Session, col, select
from sqlmodel.sql.expression import SelectOfScalar

from pbem.store.tables import League, Match, Notice, NoticeKind, NoticeStatus, Player, Seat

log = logging.getLogger(__name__)
T = TypeVar("T")
Lockable = TypeVar("Lockable", Player, League, Match, Notice)


class Lock(IntEnum):
    """The kinds of lock, first to last."""

    SCHEMA = auto()
    FORM = auto()
    """One posted form, so that its repeat waits for it."""
    ADDRESS_BOOK = auto()
    """Who has which address, who is banned, and the rate limits on mailing an address."""
    PLAYER = auto()
    """Whoever acts. Only the holder of the address book may go on to lock other players."""
    LEAGUE = auto()
    """Also its members, seasons, divisions and fixtures."""
    RATINGS = auto()
    HEARTBEAT = auto()
    CLOCKS = auto()
    """The site's pauses. Every holder of a match shares it, so holding it alone holds them all."""
    MATCH = auto()
    """Also its seats, turns and log."""
    OUTBOX = auto()
    """The caps on sending, and the faults of our own mail."""
    NOTICE = auto()
    """These may be locked one by one: whoever waits for several holds their match."""


_KINDS: dict[type, Lock] = {
    Player: Lock.PLAYER,
    League: Lock.LEAGUE,
    Match: Lock.MATCH,
    Notice: Lock.NOTICE,
}
_EXCLUSIVE = text("SELECT pg_advisory_xact_lock(CAST(:kind AS int), CAST(:key AS int))")
_SHARED = text("SELECT pg_advisory_xact_lock_shared(CAST(:kind AS int), 0)")
_EVERYTHING = ""
_A_SHARE = "shared"


@dataclass
class HeldLocks:
    """What one writing session holds. It lives in `session.info`."""

    keys: set[tuple[Lock, object]] = field(default_factory=set)
    last: Lock | None = None

    def add(self, kind: Lock, keys: Iterable[object]) -> None:
        """Note locks that may have had to wait, and log them if they are out of order."""
        new = {(kind, key) for key in keys} - self.keys
        if not new:
            return
        may_repeat = kind is Lock.NOTICE or (
            kind is Lock.PLAYER and (Lock.ADDRESS_BOOK, _EVERYTHING) in self.keys
        )
        if self.last and (kind < self.last or (kind is self.last and not may_repeat)):
            log.error("lock out of order: %s after %s", kind.name, self.last.name, stack_info=True)
        self.keys |= new
        self.last = max(kind, self.last or kind)


def held_locks(session: Session) -> HeldLocks | None:
    """Return what the session holds, or None for a reading session."""
    return session.info.get(HeldLocks)


def lock(session: Session, kind: Lock, name: str = _EVERYTHING) -> None:
    """Lock something that has no row."""
    held = held_locks(session)
    if held and (kind, name) not in held.keys:
        held.add(kind, [name])
        key = zlib.crc32(name.encode()) >> 1
        _on_postgresql(session, _EXCLUSIVE, kind=kind.value, key=key)


def lock_player(session: Session, player_id: int) -> Player | None:
    return _lock_by_id(session, Player, player_id)


def lock_league(session: Session, league_id: str) -> League | None:
    return _lock_by_id(session, League, league_id)


def lock_leagues(session: Session, which: ColumnElement[bool]) -> list[League]:
    return _lock_rows(session, _locking(select(League).where(which).order_by(col(League.id))))


def lock_match(session: Session, match_id: str) -> Match | None:
    _share_clocks(session)
    return _lock_by_id(session, Match, match_id)


def lock_match_of_seat(session: Session, seat_id: int) -> Match | None:
    _share_clocks(session)
    if held_locks(session) is None:
        return session.exec(_MATCH_OF_SEAT, params={"seat": seat_id}).first()
    return next(iter(_lock_rows(session, _LOCK_MATCH_OF_SEAT, seat=seat_id)), None)


def lock_matches(session: Session, which: ColumnElement[bool]) -> list[Match]:
    _share_clocks(session)
    return _lock_rows(session, _locking(select(Match).where(which).order_by(col(Match.id))))


def lock_notice(session: Session, notice_id: int) -> Notice | None:
    return _lock_by_id(session, Notice, notice_id)


def lock_notices(session: Session, which: ColumnElement[bool]) -> list[Notice]:
    return _lock_rows(session, _locking(select(Notice).where(which).order_by(col(Notice.id))))


def lock_unsent_turn_mails(session: Session, turn_id: int) -> list[Notice]:
    return _lock_rows(session, _UNSENT_TURN_MAILS, turn=turn_id)


def lock_if_free(session: Session, query: SelectOfScalar[Lockable]) -> list[Lockable]:
    """Lock the rows that nobody else holds. It never waits, so it may come at any point."""
    rows = list(session.exec(skipping_locked(query).execution_options(populate_existing=True)))
    _note_without_waiting(session, rows)
    return rows


def skipping_locked(query: SelectOfScalar[T]) -> SelectOfScalar[T]:
    """Return the query for a bulk update or delete that leaves out the rows that others hold."""
    return query.with_for_update(key_share=True, skip_locked=True)


def add_locked(session: Session, row: Lockable) -> Lockable:
    """Insert a row. Nobody else can see it before the commit, so it counts as locked."""
    if isinstance(row, Match):
        _share_clocks(session)
    session.add(row)
    session.flush()
    _note_without_waiting(session, [row])
    return row


def _locking(query: SelectOfScalar[T]) -> SelectOfScalar[T]:
    # FOR NO KEY UPDATE, which lets others go on adding rows that refer to these.
    return query.with_for_update(key_share=True).execution_options(populate_existing=True)


# Every move runs these, so they are built once.
_BY_ID: dict[type, Any] = {
    model: _locking(select(model).where(model.id == bindparam("id")))
    for model in (Player, League, Match, Notice)
}
_MATCH_OF_SEAT = select(Match).where(
    Match.id == select(Seat.match_id).where(Seat.id == bindparam("seat")).scalar_subquery()
)
_LOCK_MATCH_OF_SEAT = _locking(_MATCH_OF_SEAT)
_UNSENT_TURN_MAILS = _locking(
    select(Notice)
    .where(Notice.turn_id == bindparam("turn"), Notice.kind == NoticeKind.TURN)
    .where(Notice.status == NoticeStatus.QUEUED)
    .order_by(col(Notice.id))
)


def _lock_by_id(session: Session, model: type[Lockable], row_id: object) -> Lockable | None:
    held = held_locks(session)
    if held is None or (_KINDS[model], row_id) in held.keys:
        return session.get(model, row_id)
    rows: list[Lockable] = _lock_rows(session, _BY_ID[model], id=row_id)
    return rows[0] if rows else None


def _lock_rows(session: Session, query: SelectOfScalar[Lockable], **values: Any) -> list[Lockable]:
    held = held_locks(session)
    assert held is not None, "only a writing session locks several rows"
    rows = list(session.exec(query, params=values))
    if rows:
        held.add(_KINDS[type(rows[0])], (row.id for row in rows))
    return rows


def _note_without_waiting(session: Session, rows: Iterable[Lockable]) -> None:
    if held := held_locks(session):
        held.keys.update((_KINDS[type(row)], row.id) for row in rows)


def _share_clocks(session: Session) -> None:
    held = held_locks(session)
    if held and not held.keys & {(Lock.CLOCKS, _EVERYTHING), (Lock.CLOCKS, _A_SHARE)}:
        held.add(Lock.CLOCKS, [_A_SHARE])
        _on_postgresql(session, _SHARED, kind=Lock.CLOCKS.value)


def _on_postgresql(session: Session, statement: Any, **values: int) -> None:
    if session.get_bind().dialect.name == "postgresql":
        session.connection().execute(statement, values)
