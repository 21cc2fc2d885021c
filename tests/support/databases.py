from contextlib import closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from pbem.db.engine import Database
from pbem.db.schema import upgrade

# A test runs on SQLite. These are for those where the database is the point.
on_both_databases = pytest.mark.parametrize("database_url", ["sqlite", "postgresql"], indirect=True)
on_postgresql = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
# Even `pytest --postgresql` leaves on SQLite a test that copies, moves or damages its file.
needs_sqlite_file = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def migrate(url):
    with closing(Database(url)) as db, db.writing() as session:
        upgrade(session.connection())


def put_migrated_sqlite(data):
    """Gives a data folder an empty database, which is quicker to copy than to migrate."""
    data.mkdir(mode=0o700, exist_ok=True)
    (data / "pbem.sqlite3").write_bytes(_migrated_sqlite())


@cache
def _migrated_sqlite():
    with TemporaryDirectory() as folder:
        file = Path(folder, "pbem.sqlite3")
        migrate(f"sqlite:///{file}")
        return file.read_bytes()
