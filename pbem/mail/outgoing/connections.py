"""Sending over several connections at once, as long as the server is slow and does not object.

One thread claims and writes all mail. Others only hand it over, and wait for the server.
"""

import logging
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from datetime import timedelta

from pbem.mail.outgoing import queue
from pbem.mail.outgoing.sender import Outcome, Sender
from pbem.mail.outgoing.smtp import ServerError
from pbem.mail.refusals.blame import Refused
from pbem.mail.refusals.inquiry import inquire
from pbem.mail.refusals.server_words import blames_recipient
from pbem.site import Site

log = logging.getLogger(__name__)
SLOW_SECONDS = 0.1
"""Another connection is opened only when all have been waiting for this long."""
_ALONE_FOR = timedelta(hours=1)
_Failure = tuple[Sender, Refused | ServerError]


class Connections:
    def __init__(self, site: Site, base_url: str) -> None:
        self._site = site
        self._base_url = base_url
        self._idle = [Sender(site, base_url)]
        """Those that are known to work come last."""
        self._busy: dict[Future[Outcome | Refused], tuple[Sender, int]] = {}
        self._threads = ThreadPoolExecutor(site.settings.smtp_connections, "smtp")
        self._has_delivered = False

    @property
    def recipients(self) -> list[int]:
        """The ids of the players to whom a mail is on its way."""
        return [player_id for _sender, player_id in self._busy.values()]

    def send(self, claimed: queue.Claim) -> None:
        """Begin to send a notice, and return when there is room for another."""
        # Somebody is waiting for such a mail, and a new connection may hang.
        while claimed.notice.urgent and self._busy and not self._idle[-1].last_got_through:
            self.wait(None)
        sender = self._idle[-1]
        if mail := sender.write(claimed):
            handing_over = self._threads.submit(sender.deliver, claimed, mail)
            self._busy[handing_over] = self._idle.pop(), claimed.notice.player_id
        self.wait(0)
        if not self._idle:
            self.wait(SLOW_SECONDS if self._may_open_another() else None)
        if not self._idle:
            self._idle.append(Sender(self._site, self._base_url))

    def wait(self, seconds: float | None) -> None:
        """Wait for a mail to leave or fail. Raise `ServerError` if the server cannot be used."""
        if failures := self._ended(wait(self._busy, seconds, FIRST_COMPLETED).done):
            self._deal_with(failures + self._ended(wait(self._busy).done))

    def close(self) -> None:
        self._threads.shutdown()
        for sender in (*self._idle, *(sender for sender, _id in self._busy.values())):
            sender.close()

    def _may_open_another(self) -> bool:
        site, until = self._site, self._site.one_connection_until
        is_allowed = site.settings.smtp is not None and (until is None or until <= site.now())
        # With a wrong password, every connection would be one more failed login.
        is_working = self._has_delivered
        return is_allowed and is_working and len(self._busy) < site.settings.smtp_connections

    def _ended(self, done: set[Future[Outcome | Refused]]) -> list[_Failure]:
        """Free the connections of these mails, and return those that failed."""
        failures: list[_Failure] = []
        for handing_over in done:
            sender, _player_id = self._busy.pop(handing_over)
            self._idle.append(sender)
            try:
                outcome = handing_over.result()
            except ServerError as error:
                failures.append((sender, error))
                continue
            if isinstance(outcome, Refused):
                failures.append((sender, outcome))
            self._has_delivered |= outcome is Outcome.SENT
        self._idle.sort(key=lambda sender: sender.last_got_through)
        return failures

    def _deal_with(self, failures: list[_Failure]) -> None:
        (sender, failure), *others = failures
        is_theirs = isinstance(failure, Refused) and blames_recipient(failure.error.words)
        if len(self._idle) > 1 and (others or not is_theirs):
            self._fall_back_to_one(failures)
        elif isinstance(failure, Refused):
            inquire(sender, failure)
        else:
            raise failure

    def _fall_back_to_one(self, failures: list[_Failure]) -> None:
        """Servers object to several connections in many ways, so try these again with one."""
        log.warning("mail failed on one of several connections, so one must do for an hour")
        self._site.one_connection_until = self._site.now() + _ALONE_FOR
        for _sender, failure in failures:
            if isinstance(failure, Refused):
                queue.release(self._site, failure.claim, failure.error.words)
        # One that works stays open, as the server may be slow to make room for a new one.
        for sender in self._idle[:-1] if self._idle[-1].last_got_through else self._idle:
            sender.close()
        del self._idle[:-1]
