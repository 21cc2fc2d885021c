"""Nobody is blamed for a failed mail, and its week of tries begins with the upgrade"""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"

_NOTICES = sa.table("notice", sa.column("kind"), sa.column("details", sa.JSON))


def upgrade() -> None:
    op.drop_index(op.f("ix_notice_blame"), "notice")
    with op.batch_alter_table("notice") as batch:
        batch.drop_column("blame")
    op.create_index(op.f("ix_notice_first_refused_at"), "notice", ["first_refused_at"])
    op.add_column("turn", sa.Column("first_failed_at", sa.DateTime(timezone=True), nullable=True))
    op.execute("UPDATE notice SET first_refused_at = NULL WHERE status != 'failed'")
    op.execute("DELETE FROM mail_fault WHERE kind = 'bouncing'")
    is_about_blame = _NOTICES.c.details["topic"].as_string().in_(["stuck", "bouncing"])
    op.execute(_NOTICES.delete().where(_NOTICES.c.kind == "trouble", is_about_blame))
