"""Plain names for tables, columns and the keys of a season's terms"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for name in ("league", "season"):
        _rename_term(name, "table", "seats_per_match")
    _rename_table("halt", "site_pause")
    _rename_table("tally", "rate_limit_hit")
    _rename_table("site_fact", "site_value")
    _rename_table("remark", "chat_message")
    op.alter_column("seat", "left", new_column_name="leave_order")
    op.drop_index("ix_match_news_at", "match")
    op.alter_column("match", "news_at", new_column_name="league_sync_due_at")
    op.create_index("ix_match_league_sync_due_at", "match", ["league_sync_due_at"])
    op.alter_column("turn", "habits", new_column_name="quiet_hours")


def _rename_term(name: str, old: str, new: str) -> None:
    table = sa.table(name, sa.column("id"), sa.column("terms", sa.JSON))
    for row_id, terms in op.get_bind().execute(table.select()).all():
        terms[new] = terms.pop(old)
        op.get_bind().execute(table.update().where(table.c.id == row_id).values(terms=terms))


def _rename_table(old: str, new: str) -> None:
    """Copy it, so that its keys and indexes get the new name on either database."""
    connection = op.get_bind()
    source = sa.Table(old, sa.MetaData(), autoload_with=connection)
    target = op.create_table(
        new,
        *(
            sa.Column(c.name, c.type, nullable=c.nullable, primary_key=c.primary_key)
            for c in source.c
        ),
        *(
            sa.ForeignKeyConstraint([key.parent.name], [key.target_fullname])
            for key in source.foreign_keys
        ),
    )
    connection.execute(target.insert().from_select(source.c.keys(), source.select()))
    op.drop_table(old)
    for index in source.indexes:
        op.create_index(str(index.name).replace(old, new), new, index.columns.keys())
    if connection.dialect.name == "postgresql" and "id" in target.c:
        op.execute(f"SELECT setval(pg_get_serial_sequence('{new}', 'id'), max(id)) FROM {new}")
