"""The keys that the first release did not store, in plans, requests to substitutes and rulings"""

from collections.abc import Callable
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

Json = dict[str, Any]


def upgrade() -> None:
    _rewrite("seat", "plan", _with_labels)
    _rewrite("member", "offer", lambda offer: {"was_listed": False} | offer)
    undoings = sa.column("kind") == "undo"
    _rewrite("ruling", "details", lambda details: {"own_places": None} | details, undoings)


def _with_labels(plan: Json) -> Json:
    if "labels" in plan:
        return plan
    # That release stored "" where a game could not tell what a move meant. It is now None.
    return plan | {"labels": [], "meanings": [meaning or None for meaning in plan["meanings"]]}


def _rewrite(
    table: str, column: str, change: Callable[[Json], Json], *which: sa.ColumnElement[bool]
) -> None:
    rows, connection = sa.table(table, sa.column("id"), sa.column(column, sa.JSON)), op.get_bind()
    for row_id, stored in connection.execute(rows.select().where(*which)).all():
        if stored and (changed := change(stored)) != stored:
            connection.execute(rows.update().where(rows.c.id == row_id).values({column: changed}))
