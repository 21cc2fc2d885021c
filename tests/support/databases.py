from contextlib import closing

import pytest

from pbem.store.database import Database
from pbem.store.schema import upgrade

# A test runs on SQLite. These are for those where the database is the point.
on_both_databases = pytest.mark.parametrize("database_url", ["sqlite", "postgresql"], indirect=True)
on_postgresql = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)


def migrate(url):
    with closing(Database(url)) as db, db.writing() as session:
        upgrade(session.connection())
