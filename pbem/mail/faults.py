"""Remembering that our own mail fails, so that every process backs off and the pages can say so."""

from datetime import datetime, timedelta

from sqlmodel import Session, select

from pbem.db.tables import FaultKind, MailFault
from pbem.site import Site

_FIRST_WAIT = timedelta(seconds=30)
_USUAL_WAIT = timedelta(minutes=1)
_LONGEST_WAIT = timedelta(minutes=15)


def doubling_wait(site: Site, tries: int, longest: timedelta) -> timedelta:
    """Return the wait after so many failed tries. The first is three ticks, or 30 seconds."""
    first = min(_FIRST_WAIT, 3 * site.settings.tick)
    doublings = min(max(tries - 1, 0), 16)  # Many more would overflow a timedelta.
    return min(longest, first * (1 << doublings))


def back_off_wait(site: Site, tries: int, since: datetime) -> timedelta:
    """Return the wait during a fault of ours: at most a minute at first, and longer as it ages."""
    age = site.now() - since
    longest = min(max(_USUAL_WAIT, age / 15), _LONGEST_WAIT)
    return doubling_wait(site, tries, longest)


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
            # Bounces may come from one domain alone, so they hold up other mail only briefly.
            since = now if kind is FaultKind.BOUNCING else fault.since
            fault.retry_at = now + back_off_wait(site, fault.tries, since)
        session.add(fault)
    return fault


def clear_fault(site: Site, kind: FaultKind) -> None:
    # There is seldom one, so look before taking the lock.
    with site.db.reading() as session:
        if session.get(MailFault, kind) is None:
            return
    with site.db.writing() as session:
        if fault := session.get(MailFault, kind):
            session.delete(fault)


def is_backing_off(site: Site, *kinds: FaultKind) -> bool:
    with site.db.reading() as session:
        faults = session.exec(select(MailFault))
        return any(fault.kind in kinds and _is_waiting(fault, site.now()) for fault in faults)


def end_back_off(session: Session, now: datetime) -> None:
    for fault in session.exec(select(MailFault)):
        fault.retry_at = now


def _is_waiting(fault: MailFault, now: datetime) -> bool:
    # A wait beyond the longest was written while the system's clock was wrong.
    return now < fault.retry_at <= now + _LONGEST_WAIT
