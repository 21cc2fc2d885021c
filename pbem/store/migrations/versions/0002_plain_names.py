"""Plain names for tables, columns and the keys of a season's terms"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for name in ("league", "season"):
        _rename_term(name, "table", "seats_per_match")


def _rename_term(name: str, old: str, new: str) -> None:
    table = sa.table(name, sa.column("id"), sa.column("terms", sa.JSON))
    for row_id, terms in op.get_bind().execute(table.select()).all():
        terms[new] = terms.pop(old)
        op.get_bind().execute(table.update().where(table.c.id == row_id).values(terms=terms))
