"""The tables of what stops a clock or adds time to it."""

from datetime import datetime
from enum import StrEnum, auto

from sqlmodel import Field

from pbem.db.tables.base import NumberedRow


class ClockChangeCause(StrEnum):
    GIFT = auto()
    RULING = auto()
    VACATION = auto()
    SITE = auto()
    """An outage, or the operator."""


class ClockChange(NumberedRow, table=True):
    __tablename__ = "clock_change"

    turn_id: int = Field(foreign_key="turn.id", index=True)
    cause: str
    giver: int | None = None
    """A seat's number."""
    at: datetime
    deadline: datetime | None


class Vacation(NumberedRow, table=True):
    player_id: int = Field(foreign_key="player.id", index=True)
    starts_at: datetime
    ends_at: datetime


class SitePause(NumberedRow, table=True):
    """A time in which all clocks stand, or an instant at which all get extra seconds."""

    __tablename__ = "site_pause"

    starts_at: datetime
    ends_at: datetime | None = Field(index=True)
    """None while it lasts."""
    for_mailbox: bool = False
    """Whether it is for a mailbox that cannot be read, and so ends by itself."""
    match_id: str | None = Field(default=None, foreign_key="match.id", index=True)
    """Set if it holds only for one match, which is set aside. It then ends by itself."""
    extra: float = 0
    applied: bool = Field(default=False, index=True)
    """Whether every stored deadline reflects it."""
