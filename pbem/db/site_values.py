"""Single values that the site keeps, such as when each job last did its work."""

from datetime import datetime
from enum import StrEnum, auto

from sqlmodel import Session, select

from pbem.db.engine import insert_into
from pbem.db.tables import SiteValue

RESTORED_TO = "restored_to"
"""Names the time of the backup that was last restored."""


class Job(StrEnum):
    SWEEP = auto()
    OUTBOX = auto()
    MAILBOX = auto()
    BACKUP = auto()


def site_value(session: Session, name: str) -> str | None:
    return session.exec(select(SiteValue.value).where(SiteValue.name == name)).first()


def set_site_value(session: Session, name: str, value: str) -> None:
    insert = insert_into(session, SiteValue).values(name=name, value=value)
    session.exec(insert.on_conflict_do_update(index_elements=["name"], set_={"value": value}))


def last_run(session: Session, job: Job) -> datetime | None:
    at = site_value(session, f"{job}_at")
    return datetime.fromisoformat(at) if at else None


def set_last_run(session: Session, job: Job, at: datetime) -> None:
    set_site_value(session, f"{job}_at", at.isoformat())
