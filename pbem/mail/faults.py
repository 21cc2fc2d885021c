"""Remembering that our own mail fails, so that every process backs off and the pages can say so."""

from datetime import datetime, timedelta

from sqlmodel import Session, col, delete, select

from pbem.db.tables import FaultKind, MailFault
from pbem.site import Site

SERVER_FAULTS = (FaultKind.SENDING, FaultKind.REFUSING)
_FIRST_WAIT = timedelta(seconds=30)
USUAL_WAIT = timedelta(minutes=1)
_LONGEST_WAIT = timedelta(minutes=15)


def doubling_wait(site: Site, tries: int, longest: timedelta) -> timedelta:
    """Return the wait after so many failed tries. The first is three ticks, or 30 seconds."""
    first = min(_FIRST_WAIT, 3 * site.settings.tick)
    doublings = min(max(tries - 1, 0), 16)  # Many more would overflow a timedelta.
    return min(longest, first * (1 << doublings))


def record_fault(site: Site, kind: FaultKind, words: str, is_refusal: bool) -> MailFault:
    """Record a failed try. Those that fail during one wait count as one."""
    now = site.now()
    with site.db.writing() as session:
        fault = session.get(MailFault, kind) or MailFault(
            kind=kind, since=now, words=words, is_refusal=is_refusal, tries=0, retry_at=now
        )
        fault.words, fault.is_refusal = words, is_refusal
        if not _is_waiting(fault, now):
            fault.tries += 1
            # At most a minute at first, and longer as the fault ages.
            longest = min(max(USUAL_WAIT, (now - fault.since) / 15), _LONGEST_WAIT)
            fault.retry_at = now + doubling_wait(site, fault.tries, longest)
        session.add(fault)
    return fault


def clear_fault(site: Site, *kinds: FaultKind) -> None:
    is_one = col(MailFault.kind).in_(kinds)
    # There is seldom one, so look before taking the lock.
    with site.db.reading() as session:
        if session.exec(select(MailFault).where(is_one)).first() is None:
            return
    with site.db.writing() as session:
        session.exec(delete(MailFault).where(is_one))


def is_backing_off(session: Session, kind: FaultKind, now: datetime) -> bool:
    fault = session.get(MailFault, kind)
    return fault is not None and _is_waiting(fault, now)


def end_back_off(session: Session, now: datetime) -> None:
    for fault in session.exec(select(MailFault)):
        fault.retry_at = now


def _is_waiting(fault: MailFault, now: datetime) -> bool:
    # A wait beyond the longest was written while the system's clock was wrong.
    return now < fault.retry_at <= now + _LONGEST_WAIT
