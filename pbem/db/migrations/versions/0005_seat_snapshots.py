"""A snapshot for each seat, from which its news is told"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("seat", sa.Column("snapshot", sa.LargeBinary(), nullable=True))
