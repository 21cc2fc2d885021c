"""What the views still call. `Database.writing` takes every lock."""

from enum import Enum, auto

from sqlmodel import Session

from pbem.store.tables import Player


class Lock(Enum):
    ADDRESS_BOOK = auto()
    CLOCKS = auto()


def lock(_session: Session, _kind: Lock) -> None:
    pass


def lock_player(session: Session, player_id: int) -> Player | None:
    return session.get(Player, player_id)
