"""Sending the notices that are due: claim one, write it, send it, and only then mark it."""

import logging
from collections.abc import Callable
from contextlib import closing
from datetime import timedelta

from sqlalchemy.exc import OperationalError
from sqlmodel import Session, col, select

from pbem.mail.desk import Desk
from pbem.mail.mailbox import MailboxTransport
from pbem.mail.smtp import RefusalError, ServerError, SmtpTransport
from pbem.mail.writing import Mail, write
from pbem.matches.bots import play_bots
from pbem.matches.table import Table
from pbem.matches.turns import start_clock
from pbem.store.notices import settle
from pbem.store.site import Site
from pbem.store.tables import Notice, NoticeKind, NoticeStatus, Player, Seat, Turn

log = logging.getLogger(__name__)
LEASE = timedelta(minutes=5)
FIRST_RETRY = timedelta(seconds=30)
LONGEST_RETRY = timedelta(hours=1)
GIVE_UP_AFTER = timedelta(hours=24)
Transport = SmtpTransport | MailboxTransport


def send_due(site: Site, stopping: Callable[[], bool] = lambda: False) -> None:
    base_url, smtp = site.base_url(), site.settings.smtp
    if base_url is None:
        return
    sender = site.settings.mail_from.addr_spec
    transport: Transport = SmtpTransport(smtp, sender) if smtp else MailboxTransport(site)
    with closing(transport):
        while not stopping() and (notice := _claim(site)):
            try:
                _send(site, transport, notice, base_url)
            except ServerError as error:
                log.error("mail stays queued, as the mail server cannot be used: %s", error)
                _note_failure(site, notice.id, error)
                return
            except RefusalError as error:
                log.warning("the mail server refused mail %d: %s", notice.id, error)
                _note_failure(site, notice.id, error)
            except OperationalError:
                raise  # The database is in trouble, and not this mail.
            except Exception as error:
                log.exception("mail %d could not be written, and is set aside", notice.id)
                _note_failure(site, notice.id, RefusalError(f"not written: {type(error).__name__}"))


def retry_wait(attempts: int) -> timedelta:
    doublings = min(attempts - 1, 10)
    return min(LONGEST_RETRY, FIRST_RETRY * (1 << doublings))


def _claim(site: Site) -> Notice | None:
    now = site.now()
    due = (
        select(Notice).where(col(Notice.due_at) <= now).order_by(col(Notice.due_at), col(Notice.id))
    )
    with site.db.writing() as session:
        notice = session.exec(due.limit(1).with_for_update(skip_locked=True)).first()
        if notice:
            notice.due_at = now + LEASE
            notice.attempts += 1
    return notice


def _send(site: Site, transport: Transport, notice: Notice, base_url: str) -> None:
    if notice.kind in (NoticeKind.TIMEOUT, NoticeKind.REVEAL):
        # These tell what the bots did next, so they must not overtake them.
        with site.db.reading() as session:
            match_id = session.get_one(Seat, notice.seat_id).match_id
        play_bots(site, match_id)
    with site.db.reading() as session:
        mail = write(Desk(site, session, notice, base_url, site.now()))
    if mail:
        transport.send(mail)
    with site.db.writing() as session:
        status = NoticeStatus.SENT if mail else NoticeStatus.DROPPED
        _settle(site, session, session.get_one(Notice, notice.id), status, mail)


def _note_failure(site: Site, notice_id: int, error: ServerError | RefusalError) -> None:
    now = site.now()
    with site.db.writing() as session:
        notice = session.get_one(Notice, notice_id)
        if notice.status != NoticeStatus.QUEUED:
            return
        notice.error, notice.due_at = str(error), now + retry_wait(notice.attempts)
        if isinstance(error, RefusalError):
            notice.first_refused_at = notice.first_refused_at or now
            if error.for_good or now - notice.first_refused_at >= GIVE_UP_AFTER:
                _settle(site, session, notice, NoticeStatus.FAILED)


def _settle(
    site: Site, session: Session, notice: Notice, status: NoticeStatus, sent: Mail | None = None
) -> None:
    now = site.now()
    if notice.seat_id and status != NoticeStatus.DROPPED:
        seat = session.get_one(Seat, notice.seat_id)
        Table.load(session, seat.match_id, now, lock=True)
        if sent and sent.letter.greets:
            seat.greeted = True
        if notice.kind == NoticeKind.TURN:
            start_clock(session.get_one(Turn, notice.turn_id), now)
    if status != NoticeStatus.DROPPED and notice.kind != NoticeKind.NEW_ADDRESS:
        session.get_one(Player, notice.player_id).mail_trouble = None if sent else "refused"
    settle(notice, status, now)
