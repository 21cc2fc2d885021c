"""Telling a signature without `-- ` by its lines, which come again under a different reply."""

import hashlib
from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from pbem.db.engine import insert_into
from pbem.db.tables import Player, UnreadLine

MOST_LINES = 30
_KEPT_FOR = timedelta(days=365)


def seen_before(
    session: Session, player: Player, lines: Sequence[str], in_any_reply: bool = False
) -> set[str]:
    """Return the lines that were left over in an earlier reply, which had other words too."""
    by_hash = {_hash(player, line): line for line in lines[-MOST_LINES:]}
    earlier = select(UnreadLine).where(
        UnreadLine.player_id == player.id, col(UnreadLine.line).in_(by_hash)
    )
    own = None if in_any_reply else _hash(player, *lines)
    return {by_hash[row.line] for row in session.exec(earlier) if row.reply != own}


def remember(
    session: Session, player: Player, lines: Sequence[str], unread: Sequence[str], now: datetime
) -> None:
    """Keep hashes of those of a reply's lines that were left over."""
    shared = {"player_id": player.id, "reply": _hash(player, *lines), "expires_at": now + _KEPT_FOR}
    if rows := [{"line": _hash(player, line), **shared} for line in unread[-MOST_LINES:]]:
        session.connection().execute(
            insert_into(session, UnreadLine).on_conflict_do_nothing(), rows
        )


def _hash(player: Player, *lines: str) -> str:
    return hashlib.sha256(ascii((player.nonce, lines)).encode()).hexdigest()[:24]
