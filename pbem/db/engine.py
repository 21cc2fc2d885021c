"""The engine, for SQLite or PostgreSQL, and its transactions.

SQLite has one writer at a time. PostgreSQL has two locks, which are taken here and nowhere else,
before a transaction's first read: the site's, and a match's row. Both end with the transaction.
"""

import os
import sqlite3
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Engine, event, make_url, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError, InterfaceError, OperationalError, PendingRollbackError
from sqlmodel import Session, create_engine

from pbem.db.tables import Row
from pbem.errors import RefusedError, SettingError
from pbem.language import _

_BUSY_SECONDS = 30
_OLDEST_SQLITE = (3, 34)
_READ_ONLY = "25006"
_UNTRANSLATABLE = "22P05"
_DAMAGED = ("42P01", "XX001", "XX002", "SQLITE_CORRUPT", "SQLITE_NOTADB")
_IS_POOLED = "is_pooled"
PASSING_FAULTS = (OperationalError, InterfaceError)
"""The errors of a full, lost or busy database. Nothing was changed, and a retry may work."""
ABOUT = "about"
"""The key under which a writing session's `info` holds its `About`."""

# A process that freezes must not make the others wait for ever.
_LIMIT_WAITS = f"SELECT set_config('lock_timeout', '{_BUSY_SECONDS}s', true)"
_LOCK_SITE = f"{_LIMIT_WAITS}, pg_advisory_xact_lock(0)"
_SHARE_SITE = f"{_LIMIT_WAITS}, pg_advisory_xact_lock_shared(0)"
_LOCK_MATCH = text(
    "SELECT 1 FROM match WHERE id = coalesce(:match, (SELECT match_id FROM seat WHERE id = :seat)) "
    "FOR NO KEY UPDATE"
)


class About(NamedTuple):
    """The match that a writing session is about, or one of its seats. Neither means the site."""

    match_id: str | None = None
    seat_id: int | None = None


class DamagedError(OperationalError):
    """The error for a database whose file is corrupt, or whose tables are gone."""


class Database:
    def __init__(self, url: str) -> None:
        self._file, self._inode = sqlite_file(url), 0
        self.is_sqlite = self._file is not None
        self._write_lock: Callable[[], AbstractContextManager[None]] = nullcontext
        if self.is_sqlite:
            self.engine = self._writer = _sqlite_engine(url)
            self._write_lock = _FairLock().held
        else:
            self._writer = _postgresql_engine(url)
            self.engine = self._writer.execution_options(isolation_level="REPEATABLE READ")
        self.has_shown_damage = False
        """Whether a query has met damage in SQLite's file, which does not mend itself."""
        event.listen(self._writer, "handle_error", self._translate_error)

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """Yield a session that reads a consistent snapshot, and keeps nobody waiting."""
        with Session(self.engine, autoflush=False) as session:
            if self.is_sqlite:
                session.connection().exec_driver_sql("BEGIN")
                self._require_same_file()
            yield session
            # A rollback would make psycopg forget its prepared statements.
            session.expunge_all()
            with suppress(PendingRollbackError):  # The reader has met a lost connection already.
                session.commit()

    @contextmanager
    def writing(self, match_id: str | None = None, seat_id: int | None = None) -> Iterator[Session]:
        """Yield a session that commits at the end of the block, or not at all.

        Given a match or one of its seats, it may change only that match, and queue mail. Otherwise
        it may change anything. All other writers then wait for it, so keep it short.
        """
        is_one_match = match_id is not None or seat_id is not None
        with self._transaction(_SHARE_SITE if is_one_match else _LOCK_SITE) as session:
            session.info[ABOUT] = About(match_id, seat_id)
            if is_one_match and not self.is_sqlite:
                session.connection().execute(_LOCK_MATCH, {"match": match_id, "seat": seat_id})
            yield session

    def bookkeeping(self) -> AbstractContextManager[Session]:
        """Like `writing`, but with no lock: for claims, leases, heartbeats and rate limits."""
        return self._transaction(_LIMIT_WAITS)

    @contextmanager
    def _transaction(self, begin_on_postgresql: str) -> Iterator[Session]:
        with self._write_lock(), Session(self._writer, expire_on_commit=False) as session:
            # SQLite locks before reading, or two writers could both act on the same old row.
            begin = "BEGIN IMMEDIATE" if self.is_sqlite else begin_on_postgresql
            session.connection().exec_driver_sql(begin)
            self._require_same_file()
            yield session
            session.commit()

    def close(self) -> None:
        self._writer.dispose()

    def damage(self) -> str | None:
        """Return the first fault in SQLite's file. It reads all of it."""
        if not self.is_sqlite:
            return None
        try:
            with self.reading() as session:
                verdict = str(session.scalar(text("PRAGMA quick_check(1)")))
        except DamagedError as error:
            return str(error.orig)
        return None if verdict == "ok" else verdict

    def _translate_error(self, context: ExceptionContext) -> Exception | None:
        """Return an error to raise in place of the driver's, so that no match or mail is blamed."""
        cause = context.original_exception
        code = getattr(cause, "sqlstate", None) or getattr(cause, "sqlite_errorname", None) or ""
        if code.startswith(_DAMAGED):
            self.has_shown_damage = self.is_sqlite
            return DamagedError(None, None, cause)
        if code == _UNTRANSLATABLE:
            return RefusedError(
                _("The database cannot store one of these characters, as it is not in UTF8.")
            )
        if code == _READ_ONLY:
            context.is_disconnect = True  # These connections may never be able to write again.
            return OperationalError(None, None, cause)
        return None

    def _require_same_file(self) -> None:
        """Fail if SQLite's file was moved or deleted, as all further writes would be lost."""
        if self._file:
            inode = self._file.stat().st_ino if self._file.exists() else -1
            self._inode = self._inode or inode
            if inode != self._inode:
                cause = OSError(f"{self._file} was moved or replaced: restart pbem")
                raise OperationalError(None, None, cause)


def sqlite_file(url: str) -> Path | None:
    return Path(make_url(url).database or "") if url.startswith("sqlite:///") else None


def is_in_use(url: str) -> bool:
    """Return whether any pbem process has the database open. Call it before opening it yourself."""
    if file := sqlite_file(url):
        with closing(sqlite3.connect(file, timeout=0)) as connection:
            try:
                connection.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE")
            except sqlite3.Error as error:
                return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
            return False
    others = text(
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
        "AND application_name = 'pbem' AND pid <> pg_backend_pid()"
    )
    with closing(Database(url)) as db, db.reading() as session:
        # A pooler keeps its connections, and our name on them, after we have gone.
        return not session.connection().info[_IS_POOLED] and bool(session.scalar(others))


def is_writing(session: Session) -> bool:
    return ABOUT in session.info


def is_about_the_site(session: Session) -> bool:
    return bool(session.info.get(ABOUT) == About())


def insert_into(session: Session, model: type[Row]) -> sqlite.Insert | postgresql.Insert:
    """Return an INSERT that can say what happens on a conflict, for the session's database."""
    return inserts_into(model)[session.get_bind().dialect.name]


def inserts_into(model: type[Row]) -> dict[str, sqlite.Insert | postgresql.Insert]:
    """Like `insert_into`, for each database by its dialect's name."""
    return {"sqlite": sqlite.insert(model), "postgresql": postgresql.insert(model)}


class _FairLock:
    """A first-come, first-served lock. SQLite's own wait polls, and a plain lock is not fair."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._waiting: deque[threading.Lock] = deque()

    @contextmanager
    def held(self) -> Iterator[None]:
        own = threading.Lock()
        with self._guard:
            if self._waiting:
                own.acquire()
            self._waiting.append(own)
        try:
            own.acquire()
            yield
        finally:
            with self._guard:
                was_first = self._waiting[0] is own
                self._waiting.remove(own)
                if was_first and self._waiting:
                    self._waiting[0].release()


def _sqlite_engine(url: str) -> Engine:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise SettingError(
            f"this Python has SQLite {sqlite3.sqlite_version}, and pbem needs 3.34 or newer: "
            "use a newer Python, or PostgreSQL"
        )
    # Parameters hold addresses and hidden cards, so they stay out of error messages.
    engine = create_engine(
        url,
        hide_parameters=True,
        connect_args={"timeout": _BUSY_SECONDS},
        max_overflow=-1,
        pool_use_lifo=True,
    )
    event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # We send BEGIN ourselves.
    # Switching a new file to WAL does not wait for others who are doing the same.
    for tries_left in reversed(range(100)):
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            break
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or not tries_left:
                raise
            time.sleep(0.05)
    for pragma in ("synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _postgresql_engine(url: str) -> Engine:
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        parsed = None
    if parsed is None or parsed.get_backend_name() not in ("postgresql", "postgres"):
        raise SettingError(
            "PBEM_DATABASE_URL: write sqlite:///PATH or postgresql://user:password@host/database"
        )
    arguments = {
        "application_name": "pbem",
        "client_encoding": "utf8",
        "connect_timeout": 5,
        "keepalives_idle": 30,
        "tcp_user_timeout": 60_000,
    }
    # libpq gives up if it may not even look for a client's certificate in the home folder.
    own_files = os.path.expanduser("~/.postgresql")  # noqa: PTH111, as Path fails without a home.
    is_chosen = "sslcert" in parsed.query or "PGSSLCERT" in os.environ
    if not (is_chosen or os.access(own_files, os.X_OK)):
        arguments["sslcert"] = f"{os.devnull}/none"
    engine = create_engine(
        parsed.set(drivername="postgresql+psycopg"),
        hide_parameters=True,
        pool_pre_ping=True,
        pool_size=8,  # Any beyond these is closed after each use, with its prepared statements.
        max_overflow=17,
        pool_use_lifo=True,
        connect_args=arguments,
    )
    event.listen(engine, "connect", _prepare_postgresql, insert=True)
    return engine


def _prepare_postgresql(connection: Any, record: Any) -> None:
    """Prepare no statements behind a pooler, which gives each transaction another backend."""
    (backend,) = connection.execute("SELECT pg_backend_pid()").fetchone()
    record.info[_IS_POOLED] = backend != connection.info.backend_pid
    if record.info[_IS_POOLED]:
        connection.prepare_threshold = None
    connection.rollback()
