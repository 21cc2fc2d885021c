"""Muting a player, which keeps their words and their approaches away. They are not told."""

from sqlalchemy import ColumnElement, String, cast

from pbem.db.tables import Player


def set_muted(reader: Player, other: Player, muted: bool) -> None:
    rest = [player_id for player_id in reader.muted if player_id != other.id]
    reader.muted = [*rest, other.id] if muted and other.id != reader.id else rest


def has_muted(player_id: int) -> ColumnElement[bool]:
    """Return the condition on a player that they have muted this one."""
    # Our two databases share no way to search a JSON list.
    return cast(Player.muted, String).regexp_match(f"[^0-9]{player_id}[^0-9]")
