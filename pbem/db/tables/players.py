"""The tables of players."""

from datetime import datetime
from enum import StrEnum, auto

from sqlmodel import JSON, Field, Index, text

from pbem.db.tables.base import NumberedRow, Row, SignedRow
from pbem.language import DEFAULT_LANGUAGE


class Delivery(StrEnum):
    EACH_TURN = auto()
    DIGEST = auto()
    NONE = auto()


class MailTrouble(StrEnum):
    BAD_ADDRESS = auto()
    FAILURES = auto()
    COMPLAINT = auto()


class Player(NumberedRow, SignedRow, table=True):
    """Anyone that we may write to, including people who were only invited."""

    # PostgreSQL takes a wholly unique column for a key. Changing one waits for all who have just
    # referred to the row, and so deadlocks with moves. A partial index makes no key.
    __table_args__ = (
        Index(
            "uq_player_address_key",
            "address_key",
            unique=True,
            postgresql_where=text("address_key IS NOT NULL"),
        ),
    )

    address: str
    address_key: str
    """The address in lower case."""
    name: str
    zone: str = "UTC"
    language: str = DEFAULT_LANGUAGE
    introduced: bool = False
    """Whether the name and the zone are the player's own choice, and not our guess."""
    member: bool = False
    """Has signed in, accepted an invitation, or been seated by the operator.

    That alone opens no page: see `players.membership`.
    """
    banned: bool = False
    refuses_invitations: bool = False
    link_generation: int = 0
    mail_trouble: str | None = None
    """Why we have stopped mailing this player."""
    delivery: str = Delivery.EACH_TURN
    quiet_from: int | None = None
    quiet_until: int | None = None
    away_until: datetime | None = None
    """The end of the last vacation that is booked, which saves looking for any."""
    muted: list[int] = Field(default=[], sa_type=JSON)
    digest_hour: int = 8
    digest_at: datetime | None = Field(default=None, index=True)
    unlisted: bool = False
    """Whether they keep out of the lists in which others look for opponents."""
    tables_told_at: datetime | None = Field(default=None, index=True)
    """When they last heard of new open tables. None unless they have asked to."""
    forget_at: datetime | None = Field(default=None, index=True)
    """Set while someone who has never accepted anything gets no mail."""


class RefusedAddress(Row, table=True):
    """All that is left of someone who was erased, and wants no invitations: a salted hash."""

    __tablename__ = "refused_address"

    key: str = Field(primary_key=True)


class ApiToken(NumberedRow, SignedRow, table=True):
    __tablename__ = "api_token"

    player_id: int = Field(foreign_key="player.id", index=True)
    label: str
    link_generation: int | None
    """None once it is revoked. The row stays, so that its number is never used again."""
    created_at: datetime
