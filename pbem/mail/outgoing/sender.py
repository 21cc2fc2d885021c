"""Writing the mail for one claimed notice, and delivering it."""

import logging
from datetime import datetime

from pbem.db import mails
from pbem.db.engine import PASSING_FAULTS
from pbem.db.limits import HOUR
from pbem.db.notices import notify
from pbem.db.tables import Notice, Player, Seat
from pbem.gamekit.registry import MissingGameError
from pbem.language import N_, _, speaking
from pbem.mail.letters.composing import Mail, write
from pbem.mail.letters.context import LetterContext
from pbem.mail.outgoing import queue
from pbem.mail.outgoing.mailbox import MailboxTransport
from pbem.mail.outgoing.smtp import SmtpTransport
from pbem.mail.outgoing.throttling import is_refusing_everyone, record_server_took_a_mail
from pbem.matches.bots import play_bots
from pbem.matches.context import BrokenMatchError
from pbem.matches.faults import blaming, kind_and_place, set_aside
from pbem.matches.outages import unapplied_pauses
from pbem.players.operator_alerts import alert_operator
from pbem.players.time_off import after_quiet_hours
from pbem.site import Site

log = logging.getLogger(__name__)
_ANSWER_WAITS = N_(
    "We have your reply. Our answer has to wait, as the game doesn’t work just now. "
    "Its clocks stand."
)


class Sender:
    """One connection to the mail server, or to the built-in mailbox."""

    def __init__(self, site: Site, base_url: str) -> None:
        smtp = site.settings.smtp
        self.site = site
        self.transport = SmtpTransport(site.settings, base_url) if smtp else MailboxTransport(site)
        self.is_working = False
        """Whether its last mail got through."""
        self._base_url = base_url

    def write(self, claimed: queue.Claim) -> Mail | None:
        """Return the mail. If there is none to send now, end the claim and return None."""
        site = self.site
        try:
            return self._write(claimed)
        except PASSING_FAULTS:
            raise  # The database is in trouble, and not this mail.
        except BrokenMatchError as error:
            set_aside(site, error.match_id, error)
            _say_why_the_answer_waits(site, claimed.notice)
            # A digest can now leave without that match.
            is_digest = claimed.notice.kind == mails.Digest.kind
            queue.postpone(site, claimed, site.now() if is_digest else site.now() + HOUR)
        except Exception as error:
            log.exception("mail %d could not be written, and waits an hour", claimed.notice.id)
            queue.postpone(site, claimed, site.now() + HOUR)
            if not isinstance(error, MissingGameError):  # The operator knows of that.
                alert_operator(site, "mail", claimed.notice.kind, kind_and_place(error))
        return None

    def deliver(self, claimed: queue.Claim, mail: Mail) -> None:
        """Send a mail, and mark it as sent.

        If that raises `RefusalError` or `ServerError`, the caller must end the claim.
        """
        self.is_working = False
        self.transport.send(mail)
        self.is_working = True
        # Ask first, as this mail's reader may be one of those who were refused.
        was_refusing_everyone = claimed.follows_a_fault and is_refusing_everyone(self.site)
        queue.mark_sent(self.site, claimed, mail)
        if claimed.follows_a_fault:
            record_server_took_a_mail(self.site, was_refusing_everyone)

    def close(self) -> None:
        self.transport.close()

    def _write(self, claimed: queue.Claim) -> Mail | None:
        site, notice = self.site, claimed.notice
        if notice.seat_id and mails.KINDS[notice.kind].waits_for_bots:
            _let_bots_finish(site, notice.seat_id)
        with site.db.reading() as session:
            context = LetterContext(site, session, notice, self._base_url, site.now())
            match_id = context.match.id if notice.seat_id else None
            later = _end_of_quiet_hours(context) or _once_all_deadlines_have_moved(context)
            with blaming(match_id):
                mail = None if later else write(context)
        if later:
            queue.postpone(site, claimed, later)
        elif mail is None:
            queue.drop(site, claimed)
        return mail


def _let_bots_finish(site: Site, seat_id: int) -> None:
    with site.db.reading() as session:
        match_id = session.get_one(Seat, seat_id).match_id
    with blaming(match_id):
        play_bots(site, match_id)


def _say_why_the_answer_waits(site: Site, notice: Notice) -> None:
    """Tell someone who has replied that we have it, as our answer must wait for the match."""
    answer = mails.contents_of(notice)
    if not (isinstance(answer, mails.Answer) and notice.seat_id):
        return
    with site.db.bookkeeping() as session:
        with speaking(session.get_one(Player, notice.player_id).language):
            notes = [_(_ANSWER_WAITS)]
        steps = [] if answer.since is None else [(notice.seat_id, answer.since)]
        receipt = mails.Answer(thread=answer.thread, notes=notes, is_short=True, steps=steps)
        notify(session, site.now(), receipt, [notice.player_id], notice.key)


def _end_of_quiet_hours(context: LetterContext) -> datetime | None:
    """Return when the player's quiet hours end, if this mail should wait for that."""
    mail = context.mail
    if not mail.keeps_quiet_hours or (isinstance(mail, mails.Digest) and mail.asked_for):
        return None
    awake = after_quiet_hours(context.player, context.now)
    if awake <= context.now:
        return None
    # A deadline from before these hours were set can lie inside them.
    deadline = context.turn.deadline if context.notice.turn_id else None
    return None if deadline and deadline <= awake else awake


def _once_all_deadlines_have_moved(context: LetterContext) -> datetime | None:
    """Return the next tick if this is a new deadline, and a pause is still moving others."""
    is_early = isinstance(context.mail, mails.Deadline) and unapplied_pauses(context.session)
    return context.now + context.site.settings.tick if is_early else None
