"""Whether the sweep and the outbox are doing their work."""

from datetime import datetime

from sqlmodel import Session, col, func, select

from pbem.store.site import Site, set_site_value, site_value
from pbem.store.tables import Notice

_TICKS_TO_A_STALL = 10


def note_work(site: Site, job: str) -> None:
    """`job` is `sweep` or `outbox`."""
    with site.db.writing() as session:
        set_site_value(session, f"{job}_at", site.now().isoformat())


def note_mail_server(site: Site, fault: str | None) -> None:
    with site.db.reading() as session:
        since, _space, _why = (site_value(session, "mail_fault") or "").partition(" ")
    if fault or since:
        with site.db.writing() as session:
            set_site_value(
                session, "mail_fault", f"{since or site.now().isoformat()} {fault}" if fault else ""
            )


def mail_fault(session: Session) -> tuple[datetime, str] | None:
    """Since when the mail server has been failing, and how."""
    since, _space, why = (site_value(session, "mail_fault") or "").partition(" ")
    return (datetime.fromisoformat(since), why) if since else None


def sweep_stall(site: Site, session: Session, watching_since: datetime) -> str | None:
    """A server that has only just started gives the worker time to do so too."""
    last = max(watching_since, _noted(session, "sweep") or watching_since)
    return "the sweep has stalled: no worker is running it" if last < _long_ago(site) else None


def outbox_stall(site: Site, session: Session, watching_since: datetime) -> str | None:
    long_ago, oldest = _long_ago(site), oldest_due(session)
    if oldest is None:
        return None
    if (fault := mail_fault(session)) and fault[0] < long_ago:
        return "the outbox has stalled: the mail server cannot be used"
    # A long backlog is no stall while it moves, and nor is mail that waits for a cap.
    moved = session.exec(select(func.max(Notice.settled_at))).one() if oldest < long_ago else None
    last = max(filter(None, (oldest, moved, watching_since, _noted(session, "outbox"))))
    return "the outbox has stalled: no worker is sending" if last < long_ago else None


def oldest_due(session: Session) -> datetime | None:
    firsts = (select(func.min(Notice.due_at)).where(col(Notice.urgent) == u) for u in (True, False))
    return min(filter(None, (session.exec(first).one() for first in firsts)), default=None)


def _long_ago(site: Site) -> datetime:
    return site.now() - _TICKS_TO_A_STALL * site.settings.tick


def _noted(session: Session, job: str) -> datetime | None:
    return datetime.fromisoformat(noted) if (noted := site_value(session, f"{job}_at")) else None
