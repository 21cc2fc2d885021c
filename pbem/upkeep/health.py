"""What is wrong with the site just now: its sweep, its outgoing mail, or its mailbox."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlmodel import Session, col, func, or_, select

from pbem.db.site_values import Job, last_run
from pbem.db.tables import Blame, FaultKind, MailFault, Notice
from pbem.site import Site

_TICKS_TO_A_STALL = 10


class ProblemKind(StrEnum):
    """Each value is what `/healthz` says."""

    NO_SWEEP = "the sweep has stalled: no worker is running it"
    NO_SENDER = "the outbox has stalled: no worker is sending"
    SENDING = "the outbox has stalled: the mail server cannot be used"
    BOUNCING = "our mail comes back, with the blame on us"
    STUCK = "some mail cannot leave, by our own fault"
    MAILBOX = "replies cannot be read: the mailbox cannot be used"
    NO_READER = "replies are not being read: no worker is looking in the mailbox"

    @property
    def is_about_sending(self) -> bool:
        return self not in (ProblemKind.NO_SWEEP, ProblemKind.MAILBOX, ProblemKind.NO_READER)


@dataclass(frozen=True)
class Problem:
    kind: ProblemKind
    since: datetime
    words: str = ""
    """What the server said. It may hold an address."""


def problems(site: Site, session: Session, watching_since: datetime) -> list[Problem]:
    """Return all that is wrong. Nothing counts as stalled until a while after `watching_since`."""
    checks = (_sweep_problems, _sending_problems, _mailbox_problems)
    return [problem for check in checks for problem in check(site, session, watching_since)]


def stalled_before(site: Site) -> datetime:
    """Return the time such that a job that last ran before it has stalled."""
    return site.now() - _TICKS_TO_A_STALL * site.settings.tick


def _sweep_problems(site: Site, session: Session, watching_since: datetime) -> Iterator[Problem]:
    last = last_run(session, Job.SWEEP) or watching_since
    if max(last, watching_since) < stalled_before(site):
        yield Problem(ProblemKind.NO_SWEEP, last)


def _sending_problems(site: Site, session: Session, watching_since: datetime) -> Iterator[Problem]:
    queued = select(Notice).where(col(Notice.due_at).is_not(None)).limit(1)
    tried_or_due = or_(col(Notice.error).is_not(None), col(Notice.due_at) <= site.now())
    refused = _lasting_fault(site, session, FaultKind.SENDING)
    if refused and session.exec(queued.where(tried_or_due)).first():
        yield Problem(ProblemKind.SENDING, refused.since, refused.words)
    elif stuck := session.exec(
        queued.where(Notice.blame == Blame.OURS, col(Notice.bounced_at).is_(None))
    ).first():
        since = stuck.first_refused_at or stuck.created_at
        yield Problem(ProblemKind.STUCK, since, stuck.error or "")
    if bouncing := session.get(MailFault, FaultKind.BOUNCING):
        yield Problem(ProblemKind.BOUNCING, bouncing.since, bouncing.words)
    if (oldest := _oldest_due(session)) and oldest < stalled_before(site):
        # A long backlog is no stall while it moves, and nor is mail that waits for a cap.
        moved = session.exec(select(func.max(Notice.settled_at))).one()
        last = max(filter(None, (oldest, moved, last_run(session, Job.OUTBOX))))
        if max(last, watching_since) < stalled_before(site):
            yield Problem(ProblemKind.NO_SENDER, last)


def _mailbox_problems(site: Site, session: Session, watching_since: datetime) -> Iterator[Problem]:
    if site.settings.imap is None:
        return
    last = last_run(session, Job.MAILBOX) or watching_since
    if fault := _lasting_fault(site, session, FaultKind.MAILBOX):
        yield Problem(ProblemKind.MAILBOX, fault.since, fault.words)
    elif max(last, watching_since) < stalled_before(site):
        yield Problem(ProblemKind.NO_READER, last)


def _lasting_fault(site: Site, session: Session, kind: FaultKind) -> MailFault | None:
    """Return the fault of this kind, unless it may be only a server's restart."""
    fault = session.get(MailFault, kind)
    return fault if fault and (fault.is_refusal or fault.since < stalled_before(site)) else None


def _oldest_due(session: Session) -> datetime | None:
    firsts = (select(func.min(Notice.due_at)).where(col(Notice.urgent) == u) for u in (True, False))
    return min(filter(None, (session.exec(first).one() for first in firsts)), default=None)
