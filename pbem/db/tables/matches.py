"""The tables of matches: their seats, logs, turns and table talk."""

from datetime import datetime
from enum import StrEnum, auto
from typing import Any

from sqlmodel import JSON, Field, Index, UniqueConstraint

from pbem.db.tables.base import NumberedRow, Row, SignedRow


class MatchStatus(StrEnum):
    OPEN = auto()
    RUNNING = auto()
    OVER = auto()
    CANCELLED = auto()


class Match(Row, table=True):
    id: str = Field(primary_key=True)
    game: str
    variant: str | None = None
    edition: int
    clock: str
    misses_allowed: int
    weekends: bool = False
    """Whether clocks stand on Saturdays and Sundays."""
    vacation_until: datetime | None = None
    """From then on, a vacation stops no clock here."""
    places_absent_last: bool = False
    """Whether a player who leaves many turns to the bot is placed below those who played."""
    seed: str
    spectator_key: str = Field(unique=True)
    host_id: int | None = Field(foreign_key="player.id", index=True)
    """The host need not have a seat."""
    note: str = ""
    """The host's own words on the invitation."""
    turned_away: list[int] = Field(default=[], sa_type=JSON)
    """The players whose seats the host has freed, and who may take no other."""
    lapses_at: datetime | None = Field(default=None, index=True)
    """Set while it is an open table, whose free seats any member may take."""
    status: str = MatchStatus.OPEN
    step: int = 0
    """The length of the log."""
    chance_entries: int = 0
    created_at: datetime
    started_at: datetime | None = None
    ended_at: datetime | None = None
    rematch_id: str | None = None
    fault: str | None = None
    """Set while it is set aside: the package and the error, for the operator."""
    check_at: datetime | None = Field(default=None, index=True)
    """When to see whether it works: after a fault, or an upgrade of its game."""
    snapshot: bytes | None = None
    """The state, as a cache. It can be thrown away."""
    league_id: str | None = Field(default=None, foreign_key="league.id", index=True)
    league_sync_due_at: datetime | None = Field(default=None, index=True)
    """Set when a seat leaves a league's match, or it ends, until the league has swept that up."""


class InvitationAnswer(StrEnum):
    INVITED = auto()
    ACCEPTED = auto()
    DECLINED = auto()
    FREE = auto()
    """The seat waits for any member to take it."""


class Seat(NumberedRow, SignedRow, table=True):
    match_id: str = Field(foreign_key="match.id", index=True)
    number: int
    player_id: int | None = Field(foreign_key="player.id", index=True)
    """None for a bot, and while it is free."""
    bot_level: str = "normal"
    """For a bot's own seat. A bot that stands in for a person always plays at normal."""
    was_free: bool = False
    """Whether its player took it at an open table. If they give it up, it is free again."""
    generation: int = 0
    """Raised when someone else takes the seat, which voids the links to it."""
    answer: str = InvitationAnswer.ACCEPTED
    typed_name: str | None = None
    typed_address: str | None = None
    """As the host typed it. It is the only address that the host is ever shown."""
    reminded: bool = False
    asked_again: bool = False
    """Whether the host has invited its guest once more after a no."""
    greeted: bool = False
    """Whether the mail that explains the game has left."""
    bank: float
    """Seconds for the next turn."""
    turns: int = 0
    first_own_turn: int = 1
    """Its present player's first turn. Above 1 for a substitute, or someone who came back."""
    misses: int = 0
    misses_in_a_row: int = 0
    seen_step: int = 0
    """The news for this seat begins here."""
    snapshot: bytes | None = None
    """The state before its player's latest turn, as a cache for telling that news."""
    leave_order: int | None = None
    """1 for the first seat to resign or forfeit, 2 for the next."""
    score: int = 0
    place: int | None = None
    plan: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    notes: str | None = None
    """What its player has written down for themselves."""
    heard: int = 0
    """The id of the last `ChatMessage` that was mailed to this seat."""


class Via(StrEnum):
    LINK = auto()
    FORM = auto()
    REPLY = auto()
    PLAN = auto()
    API = auto()
    BOT = auto()
    TIMEOUT = auto()
    FORCED = auto()
    CHANCE = auto()


class LogEntry(SignedRow, table=True):
    __tablename__ = "log_entry"

    match_id: str = Field(foreign_key="match.id", primary_key=True)
    step: int = Field(primary_key=True)
    body: dict[str, Any] = Field(sa_type=JSON)
    """As it stands in a record."""
    at: datetime
    via: str


class IncidentKind(StrEnum):
    MISSED = auto()
    RESIGNED = auto()
    FORFEITED = auto()
    WITHDRAWN = auto()
    RESTORED = auto()
    REPLACED = auto()
    LAST_DAY = auto()
    RULED = auto()


class Incident(NumberedRow, table=True):
    """What happened in a match outside its rules."""

    match_id: str = Field(foreign_key="match.id", index=True)
    step: int
    seat: int
    """0 for the whole table."""
    kind: str
    at: datetime


class TurnOutcome(StrEnum):
    PLAYED = auto()
    MISSED = auto()
    LEFT = auto()
    CUT_SHORT = auto()


class Turn(NumberedRow, table=True):
    """The moves that a seat makes in a row, and their clock."""

    __table_args__ = (UniqueConstraint("seat_id", "number"), Index(None, "match_id", "ended_at"))

    match_id: str = Field(foreign_key="match.id")
    seat_id: int = Field(foreign_key="seat.id")
    number: int
    first_step: int
    opened_at: datetime
    allowance: float
    """Seconds on the clock when the turn opened."""
    extra: float = 0
    """Seconds that were given on top."""
    quiet_hours: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    """The player's zone and quiet hours when the clock started. It keeps those."""
    told_by: int | None = None
    """The notice whose mail first told the player of this turn."""
    waits_for_mail_since: datetime | None = None
    """Set while a clock that had started stands again, until our mail has left."""
    mail_delays: list[list[str]] | None = Field(default=None, sa_type=JSON)
    """The start and end of each such wait that is over."""
    first_failed_at: datetime | None = None
    """When a mail that it relied on first failed. Its clock waits a week at most from then."""
    told_deadline: datetime | None = None
    started_at: datetime | None = None
    stopped_at: datetime | None = None
    deadline: datetime | None = Field(default=None, index=True)
    """Set only while the clock runs."""
    remind_at: datetime | None = Field(default=None, index=True)
    bot_due: datetime | None = Field(default=None, index=True)
    """Set while a bot owes a move in this turn."""
    begun: bool = False
    """Whether the player has made a move in it."""
    sealed_move: str | None = None
    sealed_via: str | None = None
    chosen_at: datetime | None = None
    """When its player chose the sealed move. A reply that was written earlier changes nothing."""
    ended_at: datetime | None = None
    outcome: str | None = None


class ChatMessage(NumberedRow, table=True):
    """Table talk."""

    __tablename__ = "chat_message"

    match_id: str = Field(foreign_key="match.id", index=True)
    player_id: int = Field(foreign_key="player.id", index=True)
    text: str
    at: datetime
