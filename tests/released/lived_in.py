"""A site that has been lived in, as release 8f8fafd stored it. Never make its files again.

`lived_in.pbem` is its backup. `lived_in.json` has what that release gave out, showed and sent.
"""

import json
from contextlib import closing
from datetime import datetime
from pathlib import Path

from sqlalchemy import MetaData

from pbem.db.archive import load_rows, read_archive
from pbem.db.engine import Database
from pbem.db.schema import upgrade
from pbem.settings import load_settings
from pbem.upkeep.restoring import restore

BACKUP = Path(__file__).with_suffix(".pbem")
RELEASED = json.loads(BACKUP.with_suffix(".json").read_text(encoding="utf-8"))
THEN = datetime.fromisoformat(RELEASED["now"])


def restored_world(make_world, database_url, data):
    """The site after `pbem restore`, which also tells the players and mails their turns anew."""
    settings = {"PBEM_DATA": str(data), "PBEM_DATABASE_URL": database_url}
    restore(load_settings(settings), BACKUP, lambda: THEN)
    return _opened(make_world)


def upgraded_world(make_world, database_url, data, before=lambda connection: None):
    """The site after today's code has started on the release's own database.

    `before` may change that database first.
    """
    settings = load_settings({"PBEM_DATA": str(data), "PBEM_DATABASE_URL": database_url})
    with closing(Database(settings.database_url)) as db, db.writing() as session:
        secret = put_the_releases_database(session.connection())
        before(session.connection())
    return _opened(make_world, PBEM_SECRET=secret)


def put_the_releases_database(connection):
    """Replaces all tables by those that the release had, and returns its secret."""
    heading, items = read_archive(BACKUP)
    tables = MetaData()
    tables.reflect(connection)
    tables.drop_all(connection)
    upgrade(connection, heading.revision)
    load_rows(connection, items)
    return heading.secret


def _opened(make_world, **settings):
    world = make_world(seed=2, **RELEASED["settings"], **settings)
    world.now = THEN
    return world


def as_sent(mail):
    return {"to": mail.recipient, "kind": mail.kind, "subject": mail.subject, "text": mail.text}
