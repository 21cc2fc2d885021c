"""Handing mail to an SMTP server."""

import smtplib
import ssl
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from urllib.parse import urlsplit

from pbem.mail.failures import says_no_such_address
from pbem.mail.letters.composing import Mail
from pbem.settings import Settings
from pbem.settings.formats import is_ip_address
from pbem.text.own_links import without_own_links

TIMEOUT_SECONDS = 30
_END_OF_DATA_SECONDS = 600  # RFC 5321, 4.5.3.2.6. Giving up sooner would deliver the mail twice.
_GO_ON = 334


class ServerError(Exception):
    """We cannot connect, log in or name our sender."""

    def __init__(self, words: str, is_refusal: bool) -> None:
        super().__init__(words)
        self.is_refusal = is_refusal
        """Whether it said no. One that is silent may only be restarting."""


class RefusalError(Exception):
    """The server has taken our sender, but not this mail."""


class SmtpTransport:
    """Connects for the first mail, and keeps the connection for those that follow."""

    def __init__(self, settings: Settings, base_url: str | None) -> None:
        assert settings.smtp
        self._server = settings.smtp
        self._sender = settings.mail_from.addr_spec
        self._helo = settings.smtp_helo or _helo_name(base_url, settings.mail_from.domain)
        self._connection: smtplib.SMTP | None = None
        self._has_delivered = False

    def send(self, mail: Mail) -> None:
        """Send a mail. If it fails on a used connection, try once more on a new one."""
        if mail.recipient.endswith(".invalid"):
            raise RefusalError("550 5.1.1 this address exists only in the built-in mailbox")
        was_open, had_delivered = self._connection is not None, self._has_delivered
        try:
            self._hand_over(self.begin_mail(), mail)
        except (ServerError, RefusalError) as error:
            # Servers take only so many mails or errors in one connection, and say so in many ways.
            may_be_spent = was_open if isinstance(error, ServerError) else had_delivered
            if not may_be_spent or says_no_such_address(str(error)):
                raise
            self.close()
            self.send(mail)

    def begin_mail(self) -> smtplib.SMTP:
        """Connect and log in if need be, and name our sender."""
        try:
            connection = self._connection or self._connect()
            _require_success(*connection.mail(self._sender))
        except (OSError, UnicodeError) as error:  # smtplib's and ssl's errors are OSErrors.
            self.close()
            is_refusal = isinstance(error, smtplib.SMTPResponseException)
            raise ServerError(self._words_of(error), is_refusal) from None
        return connection

    def close(self) -> None:
        if self._connection:
            with suppress(OSError):
                self._connection.quit()
            self._connection.close()
        self._connection, self._has_delivered = None, False

    def _hand_over(self, connection: smtplib.SMTP, mail: Mail) -> None:
        try:
            _require_success(*connection.rcpt(mail.recipient))
            _require_success(*_send_data(connection, mail.raw))
        except (OSError, UnicodeError) as error:
            try:
                connection.rset()
            except OSError:  # Some servers hang up on a refusal.
                self.close()
            # A spam filter may quote one of the mail's links, and the operator reads its words.
            raise RefusalError(without_own_links(self._words_of(error))) from None
        self._has_delivered = True

    def _words_of(self, error: Exception) -> str:
        if isinstance(error, smtplib.SMTPResponseException):
            return f"{error.smtp_code} {self._server.quote(error.smtp_error)}"
        return f"{type(error).__name__}: {self._server.quote(error)}"

    def _connect(self) -> smtplib.SMTP:
        server = self._server
        connect: Callable[..., smtplib.SMTP] = smtplib.SMTP
        if server.scheme == "smtps":
            # Without a context, smtplib checks no certificate.
            connect = partial(smtplib.SMTP_SSL, context=ssl.create_default_context())
        self._connection = connection = connect(
            server.host, server.port, self._helo, timeout=TIMEOUT_SECONDS
        )
        if server.scheme == "smtp+starttls":
            connection.starttls(context=ssl.create_default_context())
        connection.ehlo_or_helo_if_needed()
        if server.user:
            _log_in(connection, server.user, server.password)
        return connection


def _helo_name(base_url: str | None, domain: str) -> str:
    """Return the name to greet with. Some servers refuse an IP address there."""
    host = urlsplit(base_url or "").hostname or domain
    return domain if is_ip_address(host) else host


def _log_in(connection: smtplib.SMTP, user: str, password: str) -> None:
    """Log in with one try. smtplib's `login` takes only ASCII, and tries every method in turn."""

    def encoded(text: str) -> str:
        return b64encode(text.encode()).decode()

    methods = connection.esmtp_features.get("auth", "").upper().split()
    if "PLAIN" in methods:
        reply = connection.docmd("AUTH PLAIN", encoded(f"\0{user}\0{password}"))
    elif "LOGIN" in methods:
        reply = connection.docmd("AUTH LOGIN")
        for answer in (user, password):
            if reply[0] == _GO_ON:
                reply = connection.docmd(encoded(answer))
    else:
        reply = connection.login(user, password)
    _require_success(*reply)


def _send_data(connection: smtplib.SMTP, raw: bytes) -> tuple[int, bytes]:
    assert connection.sock
    connection.sock.settimeout(_END_OF_DATA_SECONDS)
    try:
        return connection.data(raw)
    finally:
        if connection.sock:
            connection.sock.settimeout(TIMEOUT_SECONDS)


def _require_success(code: int, text: bytes) -> None:
    if not 200 <= code < 300:
        raise smtplib.SMTPResponseException(code, text)
