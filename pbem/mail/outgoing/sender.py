"""Writing and sending one claimed notice."""

import logging
from datetime import datetime, timedelta
from enum import Enum, auto
from pathlib import Path
from traceback import extract_tb

from pbem.db import mails
from pbem.db.engine import PASSING_FAULTS
from pbem.db.tables import FaultKind, Notice, Seat
from pbem.gamekit.registry import MissingGameError
from pbem.mail.faults import clear_fault
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.relevance import tests_a_verdict
from pbem.mail.letters.writing import Mail, write
from pbem.mail.outgoing import queue
from pbem.mail.outgoing.mailbox import MailboxTransport
from pbem.mail.outgoing.smtp import RefusalError, ServerError, SmtpTransport
from pbem.mail.refusals.blame import Refused, blame_us, clear_recipient, confirm_presumed
from pbem.matches.bots import play_bots
from pbem.players.time_off import after_quiet_hours
from pbem.site import Site

log = logging.getLogger(__name__)
_WAIT_FOR_A_GAME = timedelta(minutes=30)


class Outcome(Enum):
    SENT = auto()
    NOT_TRIED = auto()


class Sender:
    """One connection to the mail server, or to the built-in mailbox."""

    def __init__(self, site: Site, base_url: str) -> None:
        self.site = site
        smtp = site.settings.smtp
        self.transport = SmtpTransport(site, smtp) if smtp else MailboxTransport(site)
        self._base_url = base_url
        self.last_got_through = False

    def send(self, claimed: queue.Claim) -> Outcome | Refused:
        """Write and send a notice. A refused one stays claimed, for the caller to judge."""
        mail = self.write(claimed)
        return self.deliver(claimed, mail) if mail else Outcome.NOT_TRIED

    def write(self, claimed: queue.Claim) -> Mail | None:
        """Return the mail, or else hold, drop or set aside its notice."""
        try:
            return self._write(claimed)
        except PASSING_FAULTS:
            raise  # The database is in trouble, and not this mail.
        except MissingGameError:
            queue.hold(self.site, claimed, self.site.now() + _WAIT_FOR_A_GAME)
            return None
        except Exception as error:
            log.exception("mail %d could not be written, and is set aside", claimed.notice.id)
            where = Path(extract_tb(error.__traceback__)[-1].filename).parts[-2:]
            blame_us(
                self.site, claimed, f"not written: {type(error).__name__} in {'/'.join(where)}"
            )
            return None

    def deliver(self, claimed: queue.Claim, mail: Mail) -> Outcome | Refused:
        """Send a mail that is written. If the server fails, put it back and raise that."""
        try:
            self.transport.send(mail)
        except ServerError as error:
            self.last_got_through = False
            queue.release(self.site, claimed, str(error))
            raise
        except RefusalError as error:
            log.warning("the mail server refused mail %d: %s", claimed.notice.id, error)
            self.last_got_through = False
            return Refused(claimed, mail, error)
        if tests_a_verdict(claimed.notice) and not mail.letter.to:
            clear_recipient(self.site, claimed)
        queue.finish(self.site, claimed, mail)
        if not self.last_got_through:
            self.last_got_through = True
            clear_fault(self.site, FaultKind.SENDING)
            confirm_presumed(self.site)
        return Outcome.SENT

    def close(self) -> None:
        self.transport.close()

    def _write(self, claimed: queue.Claim) -> Mail | None:
        site, notice = self.site, claimed.notice
        _let_bots_finish(site, notice)
        with site.db.reading() as session:
            context = LetterContext(site, session, notice, self._base_url, site.now())
            awake = _end_of_quiet_hours(context)
            mail = None if awake else write(context)
        if awake:
            queue.hold(site, claimed, awake)
        elif mail is None:
            queue.drop(site, claimed)
        return mail


def _let_bots_finish(site: Site, notice: Notice) -> None:
    if notice.seat_id and mails.KINDS[notice.kind].waits_for_bots:
        with site.db.reading() as session:
            match_id = session.get_one(Seat, notice.seat_id).match_id
        play_bots(site, match_id)


def _end_of_quiet_hours(context: LetterContext) -> datetime | None:
    """Return when the player's quiet hours end, if this mail should wait for that."""
    if not context.mail.keeps_quiet_hours:
        return None
    awake = after_quiet_hours(context.player, context.now)
    # A deadline from before these hours were set can lie inside them.
    deadline = context.turn.deadline if context.notice.turn_id else None
    return awake if awake > context.now and not (deadline and deadline <= awake) else None
