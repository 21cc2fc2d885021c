"""No stored watcher of a match"""

from alembic import op

revision = "0022"
down_revision = "0021"


def upgrade() -> None:
    op.drop_column("match", "watcher")
    op.drop_column("match", "watched_at")
