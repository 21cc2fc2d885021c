"""Sending over several connections at once, as long as the server is slow and does not object.

One thread claims and writes all mail. The pool's threads only deliver it.
"""

import logging
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from datetime import timedelta

from pbem.mail.failures import says_no_such_address
from pbem.mail.outgoing import queue
from pbem.mail.outgoing.sender import Sender
from pbem.mail.outgoing.smtp import RefusalError, ServerError
from pbem.site import Site

log = logging.getLogger(__name__)
SLOW_SECONDS = 0.1
"""Another connection is opened only when all have been waiting for this long."""
_ONE_CONNECTION_FOR = timedelta(hours=1)
_Failure = tuple[queue.Claim, RefusalError | ServerError]


class Connections:
    """A pool of senders, which begins with one."""

    def __init__(self, site: Site, base_url: str) -> None:
        self._site = site
        self._base_url = base_url
        self._idle = [Sender(site, base_url)]
        """The last is used next. Those that are known to work come last."""
        self._busy: dict[Future[None], tuple[Sender, queue.Claim]] = {}
        """The sender and the claim of each mail that is on its way."""
        self._threads = ThreadPoolExecutor(site.settings.smtp_connections, "smtp")
        self._has_delivered = False

    @property
    def recipients(self) -> list[int]:
        """The ids of the players to whom a mail is on its way."""
        return [claimed.notice.player_id for _sender, claimed in self._busy.values()]

    def send(self, claimed: queue.Claim) -> None:
        """Begin to send a notice, and return when a sender is free for the next."""
        # Somebody is waiting for an urgent mail, and an untried connection may hang.
        while claimed.notice.urgent and self._busy and not self._idle[-1].is_working:
            self.wait()
        if mail := self._idle[-1].write(claimed):
            sender = self._idle.pop()
            delivery = self._threads.submit(sender.deliver, claimed, mail)
            self._busy[delivery] = sender, claimed
        self._free_a_sender()

    def wait(self, seconds: float | None = None) -> None:
        """Wait for a mail to leave or fail. Raise `ServerError` if the server cannot be used."""
        if failures := self._collect(wait(self._busy, seconds, FIRST_COMPLETED).done):
            # A failure is judged together with all the mails that were on their way beside it.
            failures += self._collect(wait(self._busy).done)
            self._handle_failures(failures)

    def close(self) -> None:
        self._threads.shutdown()
        for sender in (*self._idle, *(sender for sender, _claim in self._busy.values())):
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

    def _collect(self, done: set[Future[None]]) -> list[_Failure]:
        """Make the senders of these mails idle, and return the failures."""
        failures: list[_Failure] = []
        for delivery in done:
            sender, claimed = self._busy.pop(delivery)
            self._idle.append(sender)
            try:
                delivery.result()
                self._has_delivered = True
            except (RefusalError, ServerError) as error:
                failures.append((claimed, error))
        self._idle.sort(key=lambda sender: sender.is_working)
        return failures

    def _handle_failures(self, failures: list[_Failure]) -> None:
        """End their claims. What is new on one of several connections is tried again on one."""
        has_several, objects = len(self._idle) > 1, False
        for claimed, error in failures:
            is_known = claimed.notice.first_refused_at or says_no_such_address(str(error))
            if isinstance(error, RefusalError) and (is_known or not has_several):
                log.warning("the mail server refused mail %d: %s", claimed.notice.id, error)
                queue.mark_refused(self._site, claimed, str(error))
                continue
            queue.release(self._site, claimed)
            if not has_several:
                raise error
            objects = True
        if objects:
            self._fall_back_to_one()

    def _fall_back_to_one(self) -> None:
        log.warning("mail failed on one of several connections, so one must do for an hour")
        self._site.one_connection_until = self._site.now() + _ONE_CONNECTION_FOR
        *others, kept = self._idle
        for sender in others:
            sender.close()
        # One that works stays open, as the server may be slow to make room for a new one.
        if not kept.is_working:
            kept.close()
        self._idle = [kept]
