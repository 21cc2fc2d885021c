"""The tables. Alembic owns the schema: after a change here, `make migration` drafts its script."""

from pbem.store.tables.base import Row
from pbem.store.tables.mail import MailboxMessage, Notice, NoticeKind, NoticeStatus
from pbem.store.tables.matches import (
    Answer,
    Incident,
    IncidentKind,
    LogEntry,
    Match,
    Outcome,
    Seat,
    Status,
    Turn,
    Via,
)
from pbem.store.tables.site import Player, SiteFact, SpentToken, Tally

__all__ = [
    "Answer",
    "Incident",
    "IncidentKind",
    "LogEntry",
    "MailboxMessage",
    "Match",
    "Notice",
    "NoticeKind",
    "NoticeStatus",
    "Outcome",
    "Player",
    "Row",
    "Seat",
    "SiteFact",
    "SpentToken",
    "Status",
    "Tally",
    "Turn",
    "Via",
]
