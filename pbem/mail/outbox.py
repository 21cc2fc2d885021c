"""Sending the notices that are due: claim one, write it, send it, and only then mark it."""

import logging
from collections.abc import Callable
from contextlib import closing
from datetime import datetime, timedelta

from sqlalchemy.exc import OperationalError
from sqlmodel import Session, col, select

from pbem.mail.desk import Desk
from pbem.mail.incoming.kinds import FULL_MAILBOX
from pbem.mail.letter import Letter, Talk
from pbem.mail.mailbox import MailboxTransport
from pbem.mail.smtp import RefusalError, ServerError, SmtpTransport
from pbem.mail.writing import write
from pbem.matches.bots import play_bots
from pbem.matches.table import Table
from pbem.matches.timing import start_clock
from pbem.players.reach import note_failure
from pbem.players.time_off import awake_at
from pbem.store.limits import Limit
from pbem.store.notices import ASKED_FOR, drop_calls, settle
from pbem.store.site import Site
from pbem.store.tables import Notice, NoticeKind, NoticeStatus, Player, Seat, Trouble, Turn

log = logging.getLogger(__name__)
LEASE = timedelta(minutes=5)
FIRST_RETRY = timedelta(seconds=30)
LONGEST_RETRY = timedelta(hours=1)
GIVE_UP_AFTER = timedelta(hours=24)
Transport = SmtpTransport | MailboxTransport


class UnwrittenError(RefusalError):
    """Our own fault, which is retried as a refusal is."""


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
                _note_failure(
                    site, notice.id, UnwrittenError(f"not written: {type(error).__name__}")
                )


def retry_wait(attempts: int) -> timedelta:
    doublings = min(attempts - 1, 10)
    return min(LONGEST_RETRY, FIRST_RETRY * (1 << doublings))


def _claim(site: Site) -> Notice | None:
    now = site.now()
    due = (
        select(Notice).where(col(Notice.due_at) <= now).order_by(col(Notice.due_at), col(Notice.id))
    )
    with site.db.writing() as session:
        for urgent in (True, False):
            first = due.where(Notice.urgent == urgent).limit(1).with_for_update(skip_locked=True)
            notice = session.exec(first).first()
            if notice and _within_caps(site, session, notice):
                notice.due_at = now + LEASE
                notice.attempts += 1
                notice.link_generation = session.get_one(Player, notice.player_id).link_generation
                return notice
    return None


def _caps(site: Site, urgent: bool = True) -> Limit:
    """A twentieth of each is kept for those who are waiting to sign in."""
    caps = site.settings.mail_caps
    return Limit(
        "sent", {span: most - (0 if urgent else most // 20) for span, most in caps.items()}
    )


def _within_caps(site: Site, session: Session, notice: Notice) -> bool:
    if not site.settings.mail_caps:
        return True
    allowed = _caps(site, notice.urgent).allows(session, "", site.now())
    _caps(site).count(session, "", site.now(), uses=allowed)
    return allowed


def _send(site: Site, transport: Transport, notice: Notice, base_url: str) -> None:
    if _held_for_quiet_hours(site, notice):
        return
    if notice.seat_id and notice.kind in (NoticeKind.TIMEOUT, NoticeKind.REVEAL, NoticeKind.ANSWER):
        # These tell what the bots did next, so they must not overtake them.
        with site.db.reading() as session:
            match_id = session.get_one(Seat, notice.seat_id).match_id
        play_bots(site, match_id)
    with site.db.reading() as session:
        mail = write(Desk(site, session, notice, base_url, site.now()))
    if mail:
        transport.send(mail)
    with site.db.writing() as session:
        if not mail and site.settings.mail_caps:
            _caps(site).refund(session, "")
        status = NoticeStatus.SENT if mail else NoticeStatus.DROPPED
        _settle(site, session, notice, status, mail.letter if mail else None)


def _held_for_quiet_hours(site: Site, notice: Notice) -> bool:
    if notice.kind in (*ASKED_FOR, NoticeKind.ANSWER, NoticeKind.DIGEST):
        return False
    with site.db.reading() as session:
        now = site.now()
        awake = awake_at(session.get_one(Player, notice.player_id), now)
        if awake == now:
            return False
        # A deadline from before these hours were set can lie inside them.
        deadline = session.get_one(Turn, notice.turn_id).deadline if notice.turn_id else None
        if deadline and deadline <= awake:
            return False
    with site.db.writing() as session:
        _caps(site).refund(session, "")
        waiting = session.get_one(Notice, notice.id)
        if waiting.status == NoticeStatus.QUEUED:
            waiting.due_at, waiting.held, waiting.attempts = awake, True, waiting.attempts - 1
    return True


def _note_failure(site: Site, notice_id: int, error: ServerError | RefusalError) -> None:
    now = site.now()
    with site.db.writing() as session:
        if site.settings.mail_caps:
            _caps(site).refund(session, "")
        notice = session.get_one(Notice, notice_id)
        if notice.status != NoticeStatus.QUEUED:
            return
        if isinstance(error, RefusalError):
            refused_at = notice.first_refused_at or now
            if error.for_good or now - refused_at >= GIVE_UP_AFTER:
                _blame_address(session, notice, error, now)
                _settle(site, session, notice, NoticeStatus.FAILED)
            notice.first_refused_at = refused_at
        notice.error = str(error)
        if notice.status == NoticeStatus.QUEUED:
            notice.due_at = now + retry_wait(notice.attempts)


def _blame_address(session: Session, notice: Notice, error: RefusalError, now: datetime) -> None:
    player = session.get_one(Player, notice.player_id, with_for_update={"key_share": True})
    if notice.kind == NoticeKind.NEW_ADDRESS or notice.link_generation != player.link_generation:
        return
    if error.for_good:
        player.mail_trouble = player.mail_trouble or Trouble.BAD_ADDRESS
    elif not isinstance(error, UnwrittenError) and not FULL_MAILBOX.search(str(error)):
        note_failure(session, player, now)


def _settle(
    site: Site, session: Session, claimed: Notice, status: NoticeStatus, sent: Letter | None = None
) -> None:
    now = site.now()
    if claimed.seat_id:
        table, _seat = Table.at_seat(session, claimed.seat_id, now, lock=True)
        called = claimed.turn_id if claimed.kind == NoticeKind.TURN else sent and sent.calls
        for turn in (turn for turn in table.turns.values() if turn.id == called):
            # A call that was withdrawn for a later one leaves the clock to that one.
            if sent or session.get_one(Notice, claimed.id).status == NoticeStatus.QUEUED:
                start_clock(table, turn)
            if sent and sent.step == table.match.step and claimed.kind == NoticeKind.ANSWER:
                drop_calls(session, turn.id, now)
    for seat_id in sent.greets if sent else ():
        session.get_one(Seat, seat_id).greeted = True
    for talk in (block for block in sent.blocks if isinstance(block, Talk)) if sent else ():
        session.get_one(Seat, talk.seat_id).heard = talk.last
    notice = session.get_one(Notice, claimed.id)
    notice.shown_step = sent.step if sent else None
    settle(notice, status, now)
