from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text
from sqlalchemy.exc import OperationalError

from pbem.db.engine import Database
from pbem.db.tables import Row, SiteValue
from tests.support.databases import on_both_databases, on_postgresql


@on_both_databases
def test_the_migrations_make_the_schema_that_the_tables_describe(world):
    with world.site.db.reading() as session:
        assert (
            compare_metadata(MigrationContext.configure(session.connection()), Row.metadata) == []
        )


@on_both_databases
def test_writers_that_share_no_lock_in_memory_lose_no_update(world):
    with world.site.db.writing() as session:
        session.add(SiteValue(name="count", value="0"))

    def count(_worker):
        db = Database(world.site.settings.database_url)
        for _ in range(15):
            with db.writing() as session:
                row = session.get(SiteValue, "count")
                row.value = str(int(row.value) + 1)
        db.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count, range(4)))
    with world.site.db.reading() as session:
        assert session.get(SiteValue, "count").value == "60"


@on_postgresql
def test_a_reading_whose_connection_was_lost_ends_without_a_second_error(world):
    with world.site.db.reading() as session, pytest.raises(OperationalError):
        session.exec(text("SELECT pg_terminate_backend(pg_backend_pid())"))
    assert world.open("/livez").status == 200
