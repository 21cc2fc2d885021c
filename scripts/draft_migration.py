"""Drafts the Alembic script that takes the newest schema to the present tables."""

import json
import sys
import tempfile

from alembic import command
from alembic.autogenerate.rewriter import Rewriter
from alembic.operations.ops import AddColumnOp
from alembic.script import ScriptDirectory
from sqlalchemy import DefaultClause

from pbem.db.engine import Database
from pbem.db.schema import alembic_config, upgrade

rewriter = Rewriter()


def main(message: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        db = Database(f"sqlite:///{folder}/draft.sqlite3")
        with db.writing() as session:
            upgrade(session.connection())
            config = alembic_config(session.connection())
            newest = int(ScriptDirectory.from_config(config).get_current_head() or 0)
            command.revision(
                config,
                message,
                autogenerate=True,
                rev_id=f"{newest + 1:04}",
                process_revision_directives=rewriter,
            )
        db.close()


@rewriter.rewrites(AddColumnOp)
def _give_old_rows_the_default(_context: object, _revision: object, op: AddColumnOp) -> AddColumnOp:
    default = op.column.default
    if default is not None and default.is_scalar:
        # Both databases read '0' as false, but SQLite would read 'false' as true.
        value = int(default.arg) if isinstance(default.arg, bool) else default.arg
        text = str(value) if isinstance(value, str) else json.dumps(value)
        op.column.server_default = DefaultClause(text)
    return op


if __name__ == "__main__":
    main(sys.argv[1])
