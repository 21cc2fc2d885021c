"""Sending the notices that are due: claim one, write it, send it, and only then mark it."""

import logging
from collections.abc import Callable
from contextlib import closing

from pbem.db.tables import FaultKind
from pbem.mail.faults import record_fault
from pbem.mail.outgoing import queue
from pbem.mail.outgoing.connections import Connections
from pbem.mail.outgoing.smtp import ServerError
from pbem.mail.outgoing.throttling import retry_a_few
from pbem.site import Site

log = logging.getLogger(__name__)
_LOOK_AGAIN_SECONDS = 0.5


def send_due(site: Site, stopping: Callable[[], bool] = lambda: False) -> None:
    """Send until nothing is due. If the server fails, leave it alone for a while."""
    base_url = site.read_base_url()
    if not base_url:
        return
    try:
        with closing(Connections(site, base_url)) as connections:
            _empty_queue(site, connections, stopping)
    except ServerError as error:
        log.error("mail stays queued, as the mail server cannot be used: %s", error)
        record_fault(site, FaultKind.SENDING, str(error), error.is_refusal)
    finally:
        site.leases.clear()  # A fault of the database can leave some, which must not be renewed.


def _empty_queue(site: Site, connections: Connections, stopping: Callable[[], bool]) -> None:
    is_in_trouble = False
    while True:
        # One mail at a time to each player keeps theirs in order.
        claimed = None if stopping() else queue.claim(site, but_for=connections.recipients)
        if claimed:
            is_in_trouble = claimed.follows_a_fault
            connections.send(claimed)
        elif connections.recipients:
            connections.wait(_LOOK_AGAIN_SECONDS)
        elif stopping() or not (is_in_trouble and retry_a_few(site)):
            return
