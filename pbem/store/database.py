"""The engine, and its two kinds of transaction."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection, event
from sqlmodel import Session, create_engine

from pbem.store.errors import SettingError

_BUSY_SECONDS = 30
_MIGRATIONS = Path(__file__).parent / "migrations"


class Database:
    def __init__(self, url: str) -> None:
        if not url.startswith("sqlite:///"):
            raise SettingError("PBEM_DATABASE_URL: write sqlite:/// and then the file's path")
        # Parameters hold addresses and hidden cards, so they stay out of error messages.
        self.engine = create_engine(
            url, hide_parameters=True, connect_args={"timeout": _BUSY_SECONDS}, max_overflow=-1
        )
        event.listen(self.engine, "connect", _prepare_sqlite)
        event.listen(self.engine, "begin", _begin_sqlite)
        self._writer = self.engine.execution_options(writing=True)
        # SQLite's own wait for a lock polls, and is unfair to some writers. A queue is not.
        self._writers = threading.Lock()

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """A consistent snapshot, which keeps nobody waiting."""
        with Session(self.engine, autoflush=False) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """Commits at the end of the block, or not at all."""
        with self._writers, Session(self._writer, expire_on_commit=False) as session:
            yield session
            session.commit()

    def migrate(self) -> None:
        with self.writing() as session:
            command.upgrade(alembic_config(session.connection()), "head")

    def close(self) -> None:
        self.engine.dispose()


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    return config


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # We send BEGIN ourselves.
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    # A writer takes the lock before it reads, or two could both act on the same old row.
    writing = connection.get_execution_options().get("writing")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
