"""Watches every test for a lock out of order, and for a row that is changed without its lock."""

import logging
import traceback
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import event
from sqlmodel import Session

import pbem
from pbem.store import locks, tables
from pbem.store.locks import Lock

SOURCE = str(Path(pbem.__file__).parent)
ANY = object()
GUARDS = {
    tables.Player: (Lock.PLAYER, "id"),
    tables.Vacation: (Lock.PLAYER, "player_id"),
    tables.ApiToken: (Lock.PLAYER, "player_id"),
    tables.League: (Lock.LEAGUE, "id"),
    **dict.fromkeys(
        (tables.Member, tables.Organiser, tables.Season, tables.Ruling), (Lock.LEAGUE, "league_id")
    ),
    **dict.fromkeys(
        (tables.Division, tables.Entry, tables.Fixture, tables.RuledResult), (Lock.LEAGUE, ANY)
    ),
    tables.Rating: (Lock.RATINGS, ANY),
    tables.SitePause: (Lock.CLOCKS, None),
    tables.Match: (Lock.MATCH, "id"),
    **dict.fromkeys(
        (tables.Seat, tables.Turn, tables.LogEntry, tables.Incident, tables.ChatMessage),
        (Lock.MATCH, "match_id"),
    ),
    tables.MailFault: (Lock.OUTBOX, None),
    tables.Notice: (Lock.NOTICE, "id"),
}


@contextmanager
def audited():
    """Yields the list of breaches so far."""
    breaches = []

    class Recorder(logging.Handler):
        def emit(self, record):
            breaches.append(f"{record.getMessage()}, at {_place()}")

    def check(session, *_arguments):
        changed = [row for row in session.dirty if session.is_modified(row)]
        added = [row for row in session.new if GUARDS.get(type(row), (None, "id"))[1] != "id"]
        for row in (*changed, *added, *session.deleted):
            if not _is_guarded(session, row) and (place := _place()):
                breaches.append(f"{type(row).__name__} changed without its lock, at {place}")

    locks.log.addHandler(recorder := Recorder())
    event.listen(Session, "before_flush", check)
    try:
        yield breaches
    finally:
        event.remove(Session, "before_flush", check)
        locks.log.removeHandler(recorder)


def _is_guarded(session, row):
    if type(row) not in GUARDS:
        return True
    (kind, column), held = GUARDS[type(row)], locks.held_locks(session).keys
    if column is ANY:
        return any(own is kind for own, _key in held)
    holds_every_match = kind is Lock.MATCH and (Lock.CLOCKS, "") in held
    return holds_every_match or (kind, getattr(row, column) if column else "") in held


def _place():
    """The calls within pbem. There are none where a test itself changes a row."""
    return " > ".join(
        f"{Path(frame.filename).name}:{frame.lineno}"
        for frame in traceback.extract_stack()
        if frame.filename.startswith(SOURCE) and not frame.filename.endswith("database.py")
    )
