"""Drafts the Alembic script that takes the newest schema to the present tables."""

import sys
import tempfile

from alembic import command
from alembic.script import ScriptDirectory

from pbem.db.engine import Database
from pbem.db.schema import alembic_config, upgrade


def main(message: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        db = Database(f"sqlite:///{folder}/draft.sqlite3")
        with db.writing() as session:
            upgrade(session.connection())
            config = alembic_config(session.connection())
            newest = int(ScriptDirectory.from_config(config).get_current_head() or 0)
            command.revision(config, message, autogenerate=True, rev_id=f"{newest + 1:04}")
        db.close()


if __name__ == "__main__":
    main(sys.argv[1])
