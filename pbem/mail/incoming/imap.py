"""Collecting replies from a mailbox. Only a mail of ours is marked as read, after its commit."""

import imaplib
import logging
import re
import ssl
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pbem.mail.incoming.kinds import Kind
from pbem.mail.incoming.message import LARGEST_MAIL
from pbem.mail.incoming.receiving import receive
from pbem.store.setting_parsers import MailServer
from pbem.store.site import Site, set_site_value, site_value

log = logging.getLogger(__name__)
_TIMEOUT_SECONDS = 30
IMAP_FAULTS = (imaplib.IMAP4.error, OSError, UnicodeError)


class Inbox:
    """Keeps its connection from one poll to the next, as providers limit logins."""

    def __init__(self, site: Site, server: MailServer) -> None:
        self._site = site
        self._server = server
        self._connection: imaplib.IMAP4 | None = None
        self._last_fault = ""

    def poll(self, stopping: Callable[[], bool] = lambda: False) -> None:
        reused = self._connection is not None
        try:
            self.collect(stopping)
            self._last_fault = ""
        except IMAP_FAULTS as error:
            self.close()
            if reused:
                self.poll(stopping)
            elif str(error) != self._last_fault:
                self._last_fault = str(error)
                log.error("replies cannot be collected: %s", error)

    def collect(self, stopping: Callable[[], bool] = lambda: False) -> None:
        connection, mailbox = self.open()
        with self._site.db.reading() as session:
            known_mailbox, _space, number = (site_value(session, "imap") or "").rpartition(" ")
        # Numbers, and not flags, say what is new: someone may read this mailbox too.
        last = int(number) if known_mailbox == mailbox else 0
        found = _ok(connection.uid("SEARCH", f"UID {last + 1}:*"))
        for uid in sorted(map(int, (found[0] or b"").split())):
            if uid > last and not stopping():
                self._handle(connection, str(uid))
                with self._site.db.writing() as session:
                    set_site_value(session, "imap", f"{mailbox} {uid}")

    def open(self) -> tuple[imaplib.IMAP4, str]:
        """The connection, and a name for the mailbox that changes if its numbers do."""
        connection, server = self._connection or self._connect(), self._server
        _ok(connection.select(f'"{server.folder or "INBOX"}"'))
        (validity,) = connection.response("UIDVALIDITY")[1][-1:]
        return connection, f"{server.user} {server.host} {server.folder} {validity!r}"

    def close(self) -> None:
        if self._connection:
            with suppress(*IMAP_FAULTS):
                self._connection.logout()
        self._connection = None

    def _connect(self) -> imaplib.IMAP4:
        # Without a context, imaplib checks no certificate.
        server, context = self._server, ssl.create_default_context()
        if server.scheme == "imaps":
            self._connection = imaplib.IMAP4_SSL(
                server.host, server.port, ssl_context=context, timeout=_TIMEOUT_SECONDS
            )
        else:
            self._connection = imaplib.IMAP4(server.host, server.port, _TIMEOUT_SECONDS)
        if server.scheme == "imap+starttls":
            self._connection.starttls(context)
        self._connection.login(server.user or "", server.password)
        return self._connection

    def _handle(self, connection: imaplib.IMAP4, uid: str) -> None:
        size = re.search(
            r"RFC822.SIZE (\d+)", str(_ok(connection.uid("FETCH", uid, "(RFC822.SIZE)")))
        )
        if size and int(size[1]) <= LARGEST_MAIL:
            fetched = _ok(connection.uid("FETCH", uid, "(BODY.PEEK[])"))
            raw = next((item[1] for item in fetched if isinstance(item, tuple)), b"")
            if receive(self._site, raw).kind is not Kind.UNKNOWN:
                _ok(connection.uid("STORE", uid, "+FLAGS", r"(\Seen)"))


def _ok(response: tuple[str, list[Any]]) -> list[Any]:
    status, data = response
    if status != "OK":
        raise imaplib.IMAP4.error(str(data))
    return data
