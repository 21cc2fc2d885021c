"""The tables of mail: the outbox, its faults, what is kept of replies, and the built-in mailbox."""

from datetime import datetime
from enum import StrEnum, auto
from typing import Any

from sqlmodel import JSON, Field, Index

from pbem.db.tables.base import NumberedRow, Row, SignedRow


class NoticeStatus(StrEnum):
    QUEUED = "queued"
    SENT = "sent"
    DROPPED = "dropped"
    FAILED = "failed"


class Notice(NumberedRow, SignedRow, table=True):
    """Who must be told what. The mail itself is written when it is sent."""

    __table_args__ = (Index(None, "urgent", "due_at"),)

    key: str = Field(unique=True)
    kind: str
    player_id: int = Field(foreign_key="player.id", index=True)
    seat_id: int | None = Field(foreign_key="seat.id")
    turn_id: int | None = Field(foreign_key="turn.id", index=True)
    details: dict[str, Any] = Field(sa_type=JSON)
    """The fields of its kind. `pbem.db.mails.contents_of` reads them."""
    urgent: bool = False
    message_key: str = Field(index=True)
    """The unguessable part of the Message-ID, which stays the same if the mail is repeated."""
    created_at: datetime
    status: str = NoticeStatus.QUEUED
    due_at: datetime | None
    """Set only while it is queued. A sender's lease pushes it ahead."""
    link_generation: int | None = None
    shown_step: int | None = None
    """This and `link_generation` let the Message-ID serve as a reply token."""
    subject_hash: str | None = None
    """Set once it has left, so that a later mail's subject can differ."""
    held: bool = False
    """Whether it was put back untried, as for quiet hours."""
    attempts: int = 0
    first_refused_at: datetime | None = Field(default=None, index=True)
    """Since when it has been refused, or has come back."""
    error: str | None = None
    """What a server said about that. It is for the operator."""
    bounced_at: datetime | None = None
    settled_at: datetime | None = Field(default=None, index=True)


class FaultKind(StrEnum):
    SENDING = auto()
    """We cannot connect, log in or name our sender."""
    REFUSING = auto()
    """Our server has refused a mail, and has taken none since."""
    MAILBOX = auto()


class MailFault(Row, table=True):
    """A trouble with our own mail that has not passed yet."""

    __tablename__ = "mail_fault"

    kind: str = Field(primary_key=True)
    since: datetime
    words: str
    is_refusal: bool
    """Whether the server said no. One that is silent may only be restarting."""
    tries: int
    retry_at: datetime


class UnreadLine(Row, table=True):
    """The hashes of a line that we could not read, and of its reply. It may be a signature."""

    __tablename__ = "unread_line"

    player_id: int = Field(foreign_key="player.id", primary_key=True)
    line: str = Field(primary_key=True)
    reply: str = Field(primary_key=True)
    expires_at: datetime = Field(index=True)


class KeptReply(NumberedRow, table=True):
    """What a reply said for a match that is set aside, until that goes on."""

    __tablename__ = "kept_reply"

    match_id: str | None = Field(foreign_key="match.id")
    """None if it is for a league whose game is missing."""
    player_id: int = Field(foreign_key="player.id")
    notice_id: int | None
    seat_id: int | None
    step: int | None
    lines: list[str] = Field(sa_type=JSON)
    is_in_doubt: bool
    """Whether the rest of the reply had words that we did not understand."""
    key: str
    thread: str
    written_at: datetime
    received_at: datetime


class MailboxMessage(NumberedRow, table=True):
    """A mail in the built-in mailbox."""

    __tablename__ = "mailbox_message"

    recipient: str
    subject: str
    raw: bytes
    at: datetime
