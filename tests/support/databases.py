from contextlib import closing

import pytest

from pbem.store.database import Database
from pbem.store.schema import upgrade

# For tests whose point is not storage. Every other test with a world runs on both.
on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
on_postgresql = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)


def migrate(url):
    with closing(Database(url)) as db, db.writing() as session:
        upgrade(session.connection())
