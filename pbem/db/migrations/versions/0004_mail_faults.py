"""Faults of our own mail, and clocks that wait for it"""

from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"
_TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "mail_fault",
        sa.Column("kind", sa.String(), primary_key=True),
        sa.Column("since", _TIME, nullable=False),
        sa.Column("words", sa.String(), nullable=False),
        sa.Column("is_refusal", sa.Boolean(), nullable=False),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("retry_at", _TIME, nullable=False),
    )
    op.add_column("notice", sa.Column("blame", sa.String()))
    op.add_column("notice", sa.Column("bounced_at", _TIME))
    op.create_index(op.f("ix_notice_blame"), "notice", ["blame"])
    op.add_column("turn", sa.Column("told_by", sa.Integer()))
    op.add_column("turn", sa.Column("waits_for_mail_since", _TIME))
    op.add_column("turn", sa.Column("mail_delays", sa.JSON()))
    op.add_column(
        "site_pause",
        sa.Column("for_mailbox", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    op.execute(
        "UPDATE turn SET told_by = (SELECT min(id) FROM notice WHERE turn_id = turn.id "
        "AND kind IN ('turn', 'reminder') AND status = 'sent') WHERE ended_at IS NULL"
    )
    op.execute("DELETE FROM site_value WHERE name IN ('mail_fault', 'imap')")
    # The fingerprints of incoming mail no longer expire.
    spent = sa.table("spent_token", sa.column("key"), sa.column("expires_at", _TIME))
    never = datetime(9000, 1, 1, tzinfo=UTC)
    op.execute(spent.update().where(spent.c.key.like("mail:%")).values(expires_at=never))
