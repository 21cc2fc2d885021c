"""What is wrong with the site just now: its sweep, its outgoing mail, or its mailbox."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlmodel import Session, col, func, select

from pbem.db.notices import IS_FAILING
from pbem.db.site_values import Job, last_run
from pbem.db.tables import FaultKind, MailFault, Notice
from pbem.site import Site

_TICKS_TO_A_STALL = 10
_AS_GOOD_AS_EVERYONE = 3


class ProblemKind(StrEnum):
    """Each value is what `/healthz` says."""

    NO_SWEEP = "the sweep has stalled: no worker is running it"
    NO_SENDER = "the outbox has stalled: no worker is sending"
    SENDING = "the outbox has stalled: the mail server cannot be used"
    REFUSING = "the outbox has stalled: the mail server refuses our mail"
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
    """What the server said. It is for the operator alone."""


def problems(site: Site, session: Session, watching_since: datetime) -> list[Problem]:
    """Return all that is wrong. Nothing counts as stalled until a while after `watching_since`."""
    checks = (_sweep_problems, _sending_problems, _mailbox_problems)
    return [problem for check in checks for problem in check(site, session, watching_since)]


def stalled_before(site: Site) -> datetime:
    """Return the time such that a job that last ran before it has stalled."""
    return site.now() - _TICKS_TO_A_STALL * site.settings.tick


def is_lasting(site: Site, fault: MailFault) -> bool:
    """Return False while the fault may be only a server's restart."""
    return fault.is_refusal or fault.since < stalled_before(site)


def refusal_of_everyone(session: Session) -> MailFault | None:
    """Return the fault if our server has begun to refuse three people since it last took a mail."""
    if (fault := session.get(MailFault, FaultKind.REFUSING)) is None:
        return None
    refused = (
        select(Notice.player_id)
        .where(IS_FAILING, col(Notice.bounced_at).is_(None))
        .group_by(col(Notice.player_id))
        .having(func.min(Notice.first_refused_at) >= fault.since)
    )
    people = session.exec(refused.limit(_AS_GOOD_AS_EVERYONE)).all()
    return fault if len(people) == _AS_GOOD_AS_EVERYONE else None


def _sweep_problems(site: Site, session: Session, watching_since: datetime) -> Iterator[Problem]:
    last = last_run(session, Job.SWEEP) or watching_since
    if max(last, watching_since) < stalled_before(site):
        yield Problem(ProblemKind.NO_SWEEP, last)


def _sending_problems(site: Site, session: Session, watching_since: datetime) -> Iterator[Problem]:
    oldest = _oldest_due(session)
    fault = _lasting_fault(site, session, FaultKind.SENDING)
    if fault and oldest and oldest <= site.now():
        yield Problem(ProblemKind.SENDING, fault.since, fault.words)
    elif fault := refusal_of_everyone(session):
        yield Problem(ProblemKind.REFUSING, fault.since, fault.words)
    if oldest and oldest < stalled_before(site):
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
    fault = session.get(MailFault, kind)
    return fault if fault and is_lasting(site, fault) else None


def _oldest_due(session: Session) -> datetime | None:
    firsts = (select(func.min(Notice.due_at)).where(col(Notice.urgent) == u) for u in (True, False))
    return min(filter(None, (session.exec(first).one() for first in firsts)), default=None)
