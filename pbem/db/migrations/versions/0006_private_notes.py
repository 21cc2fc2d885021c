"""A player's private notes on a match"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("seat", sa.Column("notes", sa.String(), nullable=True))
