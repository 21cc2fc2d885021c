"""Sending over several connections at once, as long as the server is slow and does not object.

One thread claims and writes all mail. The pool's threads only deliver it.
"""

import logging
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from datetime import timedelta

from pbem.mail.outgoing import queue
from pbem.mail.outgoing.sender import Sender
from pbem.mail.outgoing.smtp import ServerError
from pbem.mail.refusals.blame import Refused
from pbem.mail.refusals.inquiry import inquire
from pbem.mail.refusals.server_words import blames_recipient
from pbem.site import Site

log = logging.getLogger(__name__)
SLOW_SECONDS = 0.1
"""Another connection is opened only when all have been waiting for this long."""
_ONE_CONNECTION_FOR = timedelta(hours=1)
_Delivery = Future[Refused | None]
_Failure = Refused | ServerError


class Connections:
    """A pool of senders, which begins with one."""

    def __init__(self, site: Site, base_url: str) -> None:
        self._site = site
        self._base_url = base_url
        self._idle = [Sender(site, base_url)]
        """The last is used next. Those that are known to work come last."""
        self._busy: dict[_Delivery, tuple[Sender, int]] = {}
        """The sender of each mail that is on its way, and the id of its player."""
        self._threads = ThreadPoolExecutor(site.settings.smtp_connections, "smtp")
        self._has_delivered = False

    @property
    def recipients(self) -> list[int]:
        """The ids of the players to whom a mail is on its way."""
        return [player_id for _sender, player_id in self._busy.values()]

    def send(self, claimed: queue.Claim) -> None:
        """Begin to send a notice, and return when a sender is free for the next."""
        # Somebody is waiting for an urgent mail, and an untried connection may hang.
        while claimed.notice.urgent and self._busy and not self._idle[-1].is_working:
            self.wait()
        if mail := self._idle[-1].write(claimed):
            sender = self._idle.pop()
            delivery = self._threads.submit(sender.deliver, claimed, mail)
            self._busy[delivery] = sender, claimed.notice.player_id
        self._free_a_sender()

    def wait(self, seconds: float | None = None) -> None:
        """Wait for a mail to leave or fail. Raise `ServerError` if the server cannot be used."""
        if failures := self._collect(wait(self._busy, seconds, FIRST_COMPLETED).done):
            # A failure is judged together with all the mails that were on their way beside it.
            failures += self._collect(wait(self._busy).done)
            self._handle_failures(failures)

    def close(self) -> None:
        self._threads.shutdown()
        for sender in (*self._idle, *(sender for sender, _id in self._busy.values())):
            sender.close()

    def _free_a_sender(self) -> None:
        """Wait until a sender is idle, or add one if that takes too long."""
        self.wait(0)
        if not self._idle:
            self.wait(SLOW_SECONDS if self._may_open_another() else None)
        if not self._idle:
            self._idle.append(Sender(self._site, self._base_url))

    def _may_open_another(self) -> bool:
        settings, until = self._site.settings, self._site.one_connection_until
        if settings.smtp is None or (until and until > self._site.now()):
            return False
        # With a wrong password, every connection would be one more failed login.
        return self._has_delivered and len(self._busy) < settings.smtp_connections

    def _collect(self, done: set[_Delivery]) -> list[tuple[Sender, _Failure]]:
        """Make the senders of these mails idle, and return the failures."""
        failures: list[tuple[Sender, _Failure]] = []
        for delivery in done:
            sender, _player_id = self._busy.pop(delivery)
            self._idle.append(sender)
            try:
                if refused := delivery.result():
                    failures.append((sender, refused))
                else:
                    self._has_delivered = True
            except ServerError as error:
                failures.append((sender, error))
        self._idle.sort(key=lambda sender: sender.is_working)
        return failures

    def _handle_failures(self, failures: list[tuple[Sender, _Failure]]) -> None:
        """Suspect the number of connections, unless one mail failed by its recipient's fault."""
        (sender, failure), *others = failures
        is_theirs = isinstance(failure, Refused) and blames_recipient(failure.error.words)
        if len(self._idle) > 1 and (others or not is_theirs):
            self._fall_back_to_one(failures)
        elif isinstance(failure, Refused):
            inquire(sender, failure)
        else:
            raise failure

    def _fall_back_to_one(self, failures: list[tuple[Sender, _Failure]]) -> None:
        """Put these mails back, to be tried again over a single connection."""
        log.warning("mail failed on one of several connections, so one must do for an hour")
        self._site.one_connection_until = self._site.now() + _ONE_CONNECTION_FOR
        for _sender, failure in failures:
            if isinstance(failure, Refused):
                queue.release(self._site, failure.claim, failure.error.words)
        *others, kept = self._idle
        for sender in others:
            sender.close()
        # One that works stays open, as the server may be slow to make room for a new one.
        if not kept.is_working:
            kept.close()
        self._idle = [kept]
