"""Notes on invitations, and what a host has done with a seat"""

import sqlalchemy as sa
from alembic import op

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    op.add_column("match", sa.Column("note", sa.String(), server_default="", nullable=False))
    op.add_column("match", sa.Column("turned_away", sa.JSON(), server_default="[]", nullable=False))
    op.add_column("organiser", sa.Column("note", sa.String(), server_default="", nullable=False))
    op.add_column(
        "seat", sa.Column("asked_again", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
