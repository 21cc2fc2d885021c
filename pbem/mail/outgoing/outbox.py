"""Sending the notices that are due: claim one, write it, send it, and only then mark it."""

import logging
from collections.abc import Callable
from contextlib import closing

from pbem.mail.outgoing import queue
from pbem.mail.outgoing.blame import Refused
from pbem.mail.outgoing.inquiry import inquire
from pbem.mail.outgoing.sender import Sender
from pbem.mail.outgoing.smtp import ServerError
from pbem.store.mail_faults import is_backing_off, note_fault
from pbem.store.site import Site
from pbem.store.tables import FaultKind

log = logging.getLogger(__name__)


def send_due(site: Site, stopping: Callable[[], bool] = lambda: False) -> None:
    """Send until nothing is due, or the server fails. After that, leave it alone for a while."""
    base_url = site.base_url()
    if base_url is None or is_backing_off(site, FaultKind.SENDING, FaultKind.BOUNCING):
        return
    try:
        with closing(Sender(site, base_url)) as sender:
            while not stopping() and (claimed := queue.claim(site)):
                if isinstance(outcome := sender.send(claimed), Refused):
                    inquire(sender, outcome)
    except ServerError as error:
        log.error("mail stays queued, as the mail server cannot be used: %s", error)
        note_fault(site, FaultKind.SENDING, str(error), error.is_refusal)
    finally:
        site.leases.clear()  # After a fault of the database, they must run out.
