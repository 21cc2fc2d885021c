"""A nonce for each row that tokens name"""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    for table in ("player", "seat", "log_entry", "member", "notice", "api_token"):
        op.add_column(table, sa.Column("nonce", sa.String(), nullable=False, server_default=""))
