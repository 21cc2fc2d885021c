"""Limits count by a hash of the inbox"""

import hashlib

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    connection = op.get_bind()
    hits = sa.table("rate_limit_hit", sa.column("key"))
    for key in connection.scalars(
        sa.select(hits.c.key).where(hits.c.key.like("%@%")).distinct()
    ).all():
        name, _colon, inbox = key.partition(":")
        hashed = f"{name}:{hashlib.sha256(inbox.encode()).hexdigest()[:32]}"
        op.execute(hits.update().where(hits.c.key == key).values(key=hashed))
