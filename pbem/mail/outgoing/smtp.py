"""Handing mail to an SMTP server."""

import smtplib
import ssl
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from ipaddress import ip_address
from urllib.parse import urlsplit

from pbem.mail.letters.composing import Mail
from pbem.mail.refusals.server_words import Sign, sign_of
from pbem.settings import MailServer
from pbem.site import Site
from pbem.text.own_links import without_own_links

TIMEOUT_SECONDS = 30
_END_OF_DATA_SECONDS = 600  # RFC 5321, 4.5.3.2.6. Giving up sooner would deliver the mail twice.
_GO_ON = 334
_CLOSING = 421


class ServerError(Exception):
    """The server cannot be reached, or refuses us. That is never a player's fault."""

    def __init__(self, words: str, is_refusal: bool = True) -> None:
        super().__init__(words)
        self.is_refusal = is_refusal
        """Whether it said no. One that is silent may only be restarting."""


class RefusalError(Exception):
    """The server refuses one mail. That does not yet say whose fault it is."""

    def __init__(self, words: str, at_recipient: bool) -> None:
        super().__init__(words)
        self.words = words
        self.at_recipient = at_recipient
        """Whether it refused the address, before it had seen the mail."""
        self.sign = sign_of(words)

    @property
    def is_permanent(self) -> bool:
        return self.words.startswith("5")


class SmtpTransport:
    """Connects for the first mail, and keeps the connection for those that follow."""

    def __init__(self, site: Site, server: MailServer) -> None:
        self._server = server
        self._sender = site.settings.mail_from.addr_spec
        self._helo = _helo_name(site)
        self._connection: smtplib.SMTP | None = None
        self._has_delivered = False

    def send(self, mail: Mail) -> None:
        if mail.recipient.endswith(".invalid"):
            raise RefusalError("550 5.1.1 this address exists only in the built-in mailbox", True)
        self._attempt(mail.recipient, mail.raw)

    def try_recipient(self, recipient: str | None) -> None:
        """Begin a mail and withdraw it. Without a recipient, only the sender is tried."""
        self._attempt(recipient, None)

    def close(self) -> None:
        if self._connection:
            with suppress(OSError):
                self._connection.quit()
            self._connection.close()
        self._connection, self._has_delivered = None, False

    def _attempt(self, recipient: str | None, raw: bytes | None) -> None:
        """Try a mail. If it fails on a used connection, try once more on a new one."""
        was_used = self._has_delivered
        try:
            with self._as_server_errors():
                self._converse(self._connection or self._connect(), recipient, raw)
        except (ServerError, RefusalError) as error:
            is_bad_address = isinstance(error, RefusalError) and error.sign is Sign.BAD_ADDRESS
            if is_bad_address or not was_used:
                raise
            # Servers take only so many mails in one connection, and say so in many ways.
            self.close()
            self._attempt(recipient, raw)

    def _converse(self, connection: smtplib.SMTP, recipient: str | None, raw: bytes | None) -> None:
        _require_success(*connection.mail(self._sender))
        if recipient:
            self._require_accepted(connection, connection.rcpt(recipient), at_recipient=True)
        if raw is None:
            connection.rset()
            return
        self._require_accepted(connection, _send_data(connection, raw), at_recipient=False)
        self._has_delivered = True

    def _require_accepted(
        self, connection: smtplib.SMTP, reply: tuple[int, bytes], at_recipient: bool
    ) -> None:
        """Raise `RefusalError` if the reply refuses this one mail, and make ready for the next."""
        code, text = reply
        if code == _CLOSING or code < 400:
            _require_success(code, text)
            return
        try:
            connection.rset()
        except OSError:  # Some servers hang up on a refusal.
            self.close()
        # A spam filter may quote one of the mail's links, and the operator reads its words.
        raise RefusalError(without_own_links(f"{code} {self._server.quote(text)}"), at_recipient)

    @contextmanager
    def _as_server_errors(self) -> Iterator[None]:
        try:
            yield
        except smtplib.SMTPResponseException as error:
            self.close()
            raise ServerError(f"{error.smtp_code} {self._server.quote(error.smtp_error)}") from None
        except (OSError, UnicodeError) as error:  # smtplib's and ssl's errors are OSErrors.
            self.close()
            words = f"{type(error).__name__}: {self._server.quote(error)}"
            raise ServerError(words, is_refusal=False) from None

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


def _helo_name(site: Site) -> str:
    """Return the name to greet with. Some servers refuse an IP address there."""
    domain = site.settings.mail_from.domain
    host = urlsplit(site.read_base_url() or "").hostname or domain
    name = domain if _is_ip_address(host) else host
    return site.settings.smtp_helo or name.encode("idna").decode()


def _is_ip_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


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
    except smtplib.SMTPDataError as error:
        return error.smtp_code, bytes(error.smtp_error)  # type: ignore[arg-type]
    finally:
        if connection.sock:
            connection.sock.settimeout(TIMEOUT_SECONDS)


def _require_success(code: int, text: bytes) -> None:
    if not 200 <= code < 300:
        raise smtplib.SMTPResponseException(code, text)
