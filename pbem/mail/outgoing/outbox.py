"""Sending the notices that are due: claim one, write it, send it, and only then mark it."""

import logging
from collections.abc import Callable
from contextlib import closing
from datetime import datetime

from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.writing import write
from pbem.mail.outgoing import queue
from pbem.mail.outgoing.mailbox import MailboxTransport
from pbem.mail.outgoing.smtp import RefusalError, ServerError, SmtpTransport
from pbem.matches.bots import play_bots
from pbem.players.time_off import awake_at
from pbem.store.database import PASSING_FAULTS
from pbem.store.health import note_mail_server
from pbem.store.notices import ASKED_FOR
from pbem.store.site import Site
from pbem.store.tables import Notice, NoticeKind, Seat

log = logging.getLogger(__name__)
Transport = SmtpTransport | MailboxTransport


def send_due(site: Site, stopping: Callable[[], bool] = lambda: False) -> None:
    base_url, smtp = site.base_url(), site.settings.smtp
    if base_url is None:
        return
    sender = site.settings.mail_from.addr_spec
    transport: Transport = SmtpTransport(smtp, sender) if smtp else MailboxTransport(site)
    server_works = False
    with closing(transport):
        while not stopping() and (notice := queue.claim(site)):
            site.leases.add(notice.id)
            try:
                if _send(site, transport, notice, base_url) and not server_works:
                    server_works = True
                    note_mail_server(site, fault=None)
            except ServerError as error:
                log.error("mail stays queued, as the mail server cannot be used: %s", error)
                queue.put_back(site, notice, error)
                note_mail_server(site, fault=str(error))
                return
            except RefusalError as error:
                log.warning("the mail server refused mail %d: %s", notice.id, error)
                queue.put_back(site, notice, error)
            except PASSING_FAULTS:
                raise  # The database is in trouble, and not this mail.
            except Exception as error:
                log.exception("mail %d could not be written, and is set aside", notice.id)
                queue.put_back(
                    site, notice, queue.UnwrittenError(f"not written: {type(error).__name__}")
                )
            finally:
                site.leases.discard(notice.id)


def _send(site: Site, transport: Transport, notice: Notice, base_url: str) -> bool:
    if notice.seat_id and notice.kind in (NoticeKind.TIMEOUT, NoticeKind.REVEAL, NoticeKind.ANSWER):
        # These tell what the bots did next, so they must not overtake them.
        with site.db.reading() as session:
            match_id = session.get_one(Seat, notice.seat_id).match_id
        play_bots(site, match_id)
    with site.db.reading() as session:
        context = LetterContext(site, session, notice, base_url, site.now())
        awake = _end_of_quiet_hours(context)
        mail = None if awake else write(context)
    if awake:
        queue.hold(site, notice, awake)
        return False
    if mail:
        transport.send(mail)
    queue.finish(site, notice, mail.letter if mail else None)
    return mail is not None


def _end_of_quiet_hours(context: LetterContext) -> datetime | None:
    """None, unless this mail should wait for it."""
    if context.notice.kind in (*ASKED_FOR, NoticeKind.ANSWER, NoticeKind.DIGEST):
        return None
    awake = awake_at(context.player, context.now)
    # A deadline from before these hours were set can lie inside them.
    deadline = context.turn.deadline if context.notice.turn_id else None
    return awake if awake > context.now and not (deadline and deadline <= awake) else None
