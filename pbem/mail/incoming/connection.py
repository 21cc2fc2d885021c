"""A connection to the mailbox, by IMAP."""

import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from pbem.settings.formats import MailServer

_TIMEOUT_SECONDS = 30
# For servers that do not mark their junk folder as RFC 6154 says. web.de files the mail of
# strangers under "Unbekannt".
_JUNK_NAME = re.compile(
    r"(?i)(inbox.)?(junk([ -]e?-?mail)?|spam(verdacht)?|bulk( mail)?|unbekannt|unknown)"
)


class MailboxError(Exception):
    """The mailbox cannot be reached, or refuses us."""

    def __init__(self, words: str, is_refusal: bool) -> None:
        super().__init__(words)
        self.is_refusal = is_refusal


class MailboxConnection:
    """Logs in when it is first used, and again after it was closed."""

    def __init__(self, server: MailServer) -> None:
        self.folder = server.folder or "INBOX"
        self._server = server
        self._connection: IMAPClient | None = None

    @property
    def is_open(self) -> bool:
        return self._connection is not None

    def check(self) -> None:
        """Open our folder, and read nothing."""
        with self.as_mailbox_errors():
            self.client().select_folder(self.folder)

    def close(self) -> None:
        if self._connection:
            for end in (self._connection.logout, self._connection.shutdown):
                with suppress(IMAPClientError, OSError):
                    end()
        self._connection = None

    def junk_folders(self) -> list[str]:
        return [
            name
            for flags, _delimiter, name in self.client().list_folders()
            if (rb"\Junk" in flags or _JUNK_NAME.fullmatch(name))
            and rb"\Noselect" not in flags
            and name != self.folder
        ]

    @contextmanager
    def as_mailbox_errors(self) -> Iterator[None]:
        try:
            yield
        except (IMAPClientError, OSError, UnicodeError) as error:
            self.close()
            is_silent = isinstance(error, IMAPClientAbortError | OSError)
            words = re.sub(r"^b(['\"])(.*)\1$", r"\2", self._server.quote(error))
            raise MailboxError(words, is_refusal=not is_silent) from None

    def client(self) -> IMAPClient:
        if self._connection is None:
            server = self._server
            context = None if server.scheme == "imap" else ssl.create_default_context()
            self._connection = client = IMAPClient(
                server.host,
                server.port,
                ssl=server.scheme == "imaps",
                ssl_context=context,
                timeout=_TIMEOUT_SECONDS,
            )
            if server.scheme == "imap+starttls":
                client.starttls(context)
            # The LOGIN command takes only ASCII.
            is_ascii = f"{server.user}{server.password}".isascii()
            log_in = client.login if is_ascii else client.plain_login
            log_in(server.user or "", server.password)
        return self._connection
