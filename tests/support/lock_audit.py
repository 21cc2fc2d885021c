"""Watches every test for a transaction that changes more than it said it was about."""

import traceback
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import event
from sqlmodel import Session, select

import pbem
from pbem.db import tables
from pbem.db.engine import ABOUT, About

SOURCE = str(Path(pbem.__file__).parent)
NEED_NO_LOCK = (
    tables.Notice,
    tables.RateLimitHit,
    tables.SpentToken,
    tables.FormReceipt,
    tables.SiteValue,
    tables.MailboxMessage,
    tables.UnreadLine,
)


@contextmanager
def audited():
    """Yields the list of breaches so far."""
    breaches = []

    def note(model):
        if place := _place():
            breaches.append(f"{model.__name__} changed without its lock, at {place}")

    def check_rows(session, *_arguments):
        changed = [row for row in session.dirty if session.is_modified(row)]
        for row in (*changed, *session.new, *session.deleted):
            if not _may_change(session, row):
                note(type(row))

    def check_statement(state):
        if not state.is_select and state.session.info.get(ABOUT) != About():
            for mapper in state.all_mappers:
                if mapper.class_ not in NEED_NO_LOCK:
                    note(mapper.class_)

    event.listen(Session, "before_flush", check_rows)
    event.listen(Session, "do_orm_execute", check_statement)
    try:
        yield breaches
    finally:
        event.remove(Session, "before_flush", check_rows)
        event.remove(Session, "do_orm_execute", check_statement)


def _may_change(session, row):
    about = session.info.get(ABOUT)
    if about == About() or isinstance(row, NEED_NO_LOCK):
        return True
    return about is not None and _match_of(session, row) == _own_match(session, about)


def _own_match(session, about):
    if "audited match" not in session.info:
        of_seat = select(tables.Seat.match_id).where(tables.Seat.id == about.seat_id)
        session.info["audited match"] = about.match_id or session.connection().scalar(of_seat)
    return session.info["audited match"]


def _match_of(session, row):
    if isinstance(row, tables.ClockChange):
        row = session.get(tables.Turn, row.turn_id)
    if isinstance(row, tables.Match):
        return row.id
    of_a_match = (
        tables.Seat,
        tables.Turn,
        tables.LogEntry,
        tables.Incident,
        tables.ChatMessage,
        tables.KeptReply,
    )
    return row.match_id if isinstance(row, of_a_match) else None


def _place():
    """The calls within pbem. There are none where a test itself changes a row."""
    return " > ".join(
        f"{Path(frame.filename).name}:{frame.lineno}"
        for frame in traceback.extract_stack()
        if frame.filename.startswith(SOURCE) and not frame.filename.endswith("engine.py")
    )
