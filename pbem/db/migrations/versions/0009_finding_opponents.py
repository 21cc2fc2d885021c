"""Open tables, keeping out of lists, and forgetting those who never accepted"""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    for table, name in (("player", "unlisted"), ("seat", "was_free")):
        op.add_column(
            table, sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
        )
    for table, name in (
        ("player", "tables_told_at"),
        ("player", "forget_at"),
        ("match", "lapses_at"),
    ):
        op.add_column(table, sa.Column(name, sa.DateTime(timezone=True)))
        op.create_index(op.f(f"ix_{table}_{name}"), table, [name])
    op.create_index(op.f("ix_match_host_id"), "match", ["host_id"])
    op.create_table("refused_address", sa.Column("key", sa.String(), primary_key=True))
