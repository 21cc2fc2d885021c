"""`make migration` drafts a script that works, as it is, on a site that has been lived in."""

import shutil
import subprocess
import sys
from contextlib import closing

from sqlalchemy import MetaData

from pbem.db.engine import Database
from pbem.db.schema import upgrade
from pbem.settings import load_settings
from tests.released.lived_in import put_the_releases_database
from tests.support.commands import ROOT
from tests.support.databases import on_both_databases

NEW_FIELDS = """
    is_shy: bool = False
    is_keen: bool = True
    motto: str = "it's 100% luck"
    cups: int = 3
    friends: list[int] = Field(default=[], sa_type=JSON)
"""


@on_both_databases
def test_old_rows_get_the_defaults_of_new_fields(tmp_path, database_url, monkeypatch):
    checkout = tmp_path / "checkout"
    shutil.copytree(ROOT / "pbem", checkout / "pbem")
    shutil.copytree(ROOT / "scripts", checkout / "scripts")
    tables = checkout / "pbem/db/tables/players.py"
    tables.write_text(
        tables.read_text().replace("\n    name: str\n", f"\n    name: str{NEW_FIELDS}")
    )
    draft = [sys.executable, "-m", "scripts.draft_migration", "More about players"]
    subprocess.run(draft, cwd=checkout, check=True, capture_output=True)

    monkeypatch.setattr("pbem.db.schema._MIGRATIONS", checkout / "pbem/db/migrations")
    with closing(Database(load_settings().database_url)) as db, db.writing() as session:
        connection, found = session.connection(), MetaData()
        put_the_releases_database(connection)
        upgrade(connection)
        found.reflect(connection)
        players = connection.execute(found.tables["player"].select()).all()
        session.rollback()  # Other tests use the same PostgreSQL database.
    assert players
    for row in players:
        new = row.is_shy, row.is_keen, row.motto, row.cups, row.friends
        assert new == (False, True, "it's 100% luck", 3, [])
