"""Typed questions in answers, hashes of signatures and subjects, and when a card was chosen"""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"

_NOTICES = sa.table(
    "notice", *map(sa.column, ("id", "kind", "seat_id")), sa.column("details", sa.JSON)
)


def upgrade() -> None:
    op.add_column("notice", sa.Column("subject_hash", sa.String(), nullable=True))
    op.add_column("turn", sa.Column("chosen_at", sa.DateTime(timezone=True), nullable=True))
    op.create_table(
        "unread_line",
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("line", sa.String(), nullable=False),
        sa.Column("reply", sa.String(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"], op.f("fk_unread_line_player_id")),
        sa.PrimaryKeyConstraint("player_id", "line", "reply", name=op.f("pk_unread_line")),
    )
    op.create_index(op.f("ix_unread_line_expires_at"), "unread_line", ["expires_at"])
    rows = op.get_bind().execute(_NOTICES.select().where(_NOTICES.c.kind == "answer")).all()
    if changes := [{"row": r.id, "details": _converted(dict(r.details), r.seat_id)} for r in rows]:
        change = _NOTICES.update().where(_NOTICES.c.id == sa.bindparam("row"))
        op.get_bind().execute(change, changes)


def _converted(details: dict[str, Any], seat_id: int | None) -> dict[str, Any]:
    question = details.pop("offer")
    if question.get("what") in ("moves", "resign", "rematch"):
        question = {"seat": seat_id, "step": details.get("since")} | question
    # We no longer offer to pass stray words on to the table.
    return details | {"question": question if question.get("what", "talk") != "talk" else None}
