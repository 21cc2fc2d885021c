"""A match's variant, a bot's level, and clocks that stand for a missing game"""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("match", sa.Column("variant", sa.String()))
    op.add_column(
        "seat", sa.Column("bot_level", sa.String(), nullable=False, server_default="normal")
    )
    op.add_column("site_pause", sa.Column("game", sa.String()))
