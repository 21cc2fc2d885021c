"""The contents of every notice fit its kind, and each sort of league news is a kind"""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"

_NOTICES = sa.table(
    "notice",
    *map(sa.column, ("id", "key", "kind", "seat_id")),
    sa.column("details", sa.JSON),
)
_NEWS = ("organiser", "league-news")


def upgrade() -> None:
    changing = _NOTICES.c.kind.in_([*_NEWS, "answer", "message", "final-table"])
    changes = []
    for row in op.get_bind().execute(_NOTICES.select().where(changing)).all():
        kind, details = _converted(row.kind, dict(row.details), row.seat_id)
        # A key begins with its kind, and must go on stopping a repeat.
        key = kind + row.key.removeprefix(row.kind)
        changes.append({"row": row.id, "key": key, "kind": kind, "details": details})
    if changes:
        op.get_bind().execute(
            _NOTICES.update().where(_NOTICES.c.id == sa.bindparam("row")), changes
        )


def _converted(kind: str, details: dict[str, Any], seat_id: int | None) -> tuple[str, Any]:
    if kind in _NEWS:
        news = details.pop("news", None)
        if news is None:  # The first release knew only these two.
            news = "too_few" if details.pop("too_few") else "organiser_named"
        return f"news/{news.replace('_', '-')}", details | {"to_organiser": kind == "organiser"}
    if kind == "answer":
        tried = ("played", "unplayed", "why", "meant")
        details["attempt"] = {name: details.pop(name) for name in tried if name in details} or None
        details["offer"] = details.get("offer") or {}
        details["is_short"] = "is_short" in details or seat_id is None
    elif kind == "message":
        details |= details.pop("role")
    else:
        details.pop("move", None)  # The first release stored who goes up or down.
    return kind, details
