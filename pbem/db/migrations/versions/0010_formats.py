"""What cups and ladders keep. A league whose terms name no format has divisions"""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    columns: list[tuple[str, str, Any, Any]] = [
        ("member", "wants_pairing", sa.Boolean(), sa.false()),
        ("entry", "joined_at", sa.JSON(), "[]"),
        ("entry", "notes", sa.JSON(), "{}"),
        ("entry", "told", sa.String(), None),
        ("fixture", "slot", sa.String(), ""),
        ("fixture", "decided_at", sa.DateTime(timezone=True), None),
    ]
    for table, name, kind, default in columns:
        op.add_column(
            table, sa.Column(name, kind, nullable=default is None, server_default=default)
        )
