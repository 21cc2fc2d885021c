"""A pause for each match that is set aside, in place of one for its game, and kept replies"""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"

_TIME = sa.DateTime(timezone=True)
_NOTICES = sa.table("notice", sa.column("kind"), sa.column("details", sa.JSON))


def upgrade() -> None:
    op.drop_index(op.f("ix_match_set_aside_until"), "match")
    op.alter_column("match", "set_aside_until", new_column_name="check_at")
    op.create_index(op.f("ix_match_check_at"), "match", ["check_at"])
    op.add_column("match", sa.Column("fault", sa.String(), nullable=True))
    op.add_column("site_pause", sa.Column("match_id", sa.String(), nullable=True))
    op.execute(
        "INSERT INTO site_pause (starts_at, ends_at, for_mailbox, extra, applied, match_id) "
        "SELECT p.starts_at, p.ends_at, p.for_mailbox, p.extra, p.applied, m.id "
        "FROM site_pause p JOIN match m ON m.game = p.game WHERE m.started_at IS NOT NULL "
        "AND (m.ended_at IS NULL OR m.ended_at > p.starts_at) "
        "AND (p.ends_at IS NULL OR m.started_at < p.ends_at) ORDER BY p.id"
    )
    op.execute("DELETE FROM site_pause WHERE game IS NOT NULL")
    op.execute(
        "UPDATE match SET fault = 'its package is not installed', check_at = created_at "
        "WHERE id IN (SELECT match_id FROM site_pause WHERE ends_at IS NULL)"
    )
    with op.batch_alter_table("site_pause") as batch:
        batch.drop_column("game")
        batch.create_foreign_key(op.f("fk_site_pause_match_id"), "match", ["match_id"], ["id"])
    op.create_index(op.f("ix_site_pause_match_id"), "site_pause", ["match_id"])
    # The match is checked again, and the operator is then told which package fails.
    is_about_a_match = _NOTICES.c.details["topic"].as_string() == "match"
    op.execute(_NOTICES.delete().where(_NOTICES.c.kind == "trouble", is_about_a_match))
    op.create_table(
        "kept_reply",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("match_id", sa.String(), nullable=True),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("notice_id", sa.Integer(), nullable=True),
        sa.Column("seat_id", sa.Integer(), nullable=True),
        sa.Column("step", sa.Integer(), nullable=True),
        sa.Column("lines", sa.JSON(), nullable=False),
        sa.Column("is_in_doubt", sa.Boolean(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("thread", sa.String(), nullable=False),
        sa.Column("written_at", _TIME, nullable=False),
        sa.Column("received_at", _TIME, nullable=False),
        sa.ForeignKeyConstraint(["match_id"], ["match.id"], op.f("fk_kept_reply_match_id")),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"], op.f("fk_kept_reply_player_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_kept_reply")),
    )
