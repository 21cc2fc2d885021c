"""Runs the migrations inside the transaction of whoever calls `schema.upgrade`."""

from typing import Literal

from alembic import context

from pbem.db.tables import Row

_PLAIN_TYPES = {"AutoString": "sa.String()", "UTCDateTime": "sa.DateTime(timezone=True)"}


def _render_plainly(kind: str, item: object, _context: object) -> str | Literal[False]:
    """A script must run unchanged for years, so it names none of SQLModel's own types."""
    return _PLAIN_TYPES.get(type(item).__name__, False) if kind == "type" else False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Row.metadata,
    render_item=_render_plainly,
    transactional_ddl=True,
)
with context.begin_transaction():
    context.run_migrations()
