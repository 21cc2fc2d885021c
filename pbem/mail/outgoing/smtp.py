"""Handing mail to an SMTP server, and telling whose fault a refusal is."""

import re
import smtplib
import ssl
from contextlib import suppress

from pbem.mail.letters.writing import Mail
from pbem.store.setting_parsers import MailServer

_TIMEOUT_SECONDS = 30
_CLOSING = 421
_ABOUT_US = re.compile(r"^53[0458]|relay|authenticat|sender (address )?(rejected|verif)", re.I)


class ServerError(Exception):
    """The server cannot be reached, or refuses us. That is never a player's fault."""


class RefusalError(Exception):
    """The server refuses this one mail."""

    def __init__(self, reply: str, for_good: bool = False) -> None:
        super().__init__(reply)
        self.for_good = for_good


class SmtpTransport:
    """Connects for the first mail, and keeps the connection for those that follow."""

    def __init__(self, server: MailServer, sender: str) -> None:
        self._server = server
        self._sender = sender
        self._connection: smtplib.SMTP | None = None

    def send(self, mail: Mail) -> None:
        if mail.recipient.endswith(".invalid"):
            raise RefusalError("this address exists only in the built-in mailbox", for_good=True)
        reused = self._connection is not None
        try:
            self._send(mail)
        except ServerError:
            self.close()
            if not reused:
                raise
            # Servers hang up after so many mails, which a new connection mends.
            self.send(mail)

    def close(self) -> None:
        if self._connection:
            with suppress(OSError):
                self._connection.quit()
            self._connection.close()
        self._connection = None

    def _send(self, mail: Mail) -> None:
        try:
            connection = self._connection or self.connect()
            connection.sendmail(self._sender, [mail.recipient], mail.raw)
        except smtplib.SMTPRecipientsRefused as error:
            raise _classified(*error.recipients[mail.recipient], of_recipient=True) from None
        except smtplib.SMTPDataError as error:
            raise _classified(error.smtp_code, error.smtp_error, of_recipient=False) from None
        except (OSError, UnicodeError) as error:  # smtplib's and ssl's errors are OSErrors.
            raise ServerError(f"{type(error).__name__}: {error}") from None

    def connect(self) -> smtplib.SMTP:
        server = self._server
        # Without a context, smtplib checks no certificate.
        if server.scheme == "smtps":
            self._connection = smtplib.SMTP_SSL(
                server.host,
                server.port,
                timeout=_TIMEOUT_SECONDS,
                context=ssl.create_default_context(),
            )
        else:
            self._connection = smtplib.SMTP(server.host, server.port, timeout=_TIMEOUT_SECONDS)
        if server.scheme == "smtp+starttls":
            self._connection.starttls(context=ssl.create_default_context())
        if server.user:
            self._connection.login(server.user, server.password)
        return self._connection


def _classified(code: int, text: bytes | str, of_recipient: bool) -> Exception:
    reply = f"{code} {text.decode(errors='replace') if isinstance(text, bytes) else text}"
    if code == _CLOSING or _ABOUT_US.search(reply):
        return ServerError(reply)
    # A full mailbox (5.2.2) or a policy block (5.7.x) may pass. A bad address will not.
    may_pass = code == 552 or re.search(r"\b5\.(2\.2|7\.\d+)\b", reply)
    return RefusalError(reply, for_good=of_recipient and code >= 500 and not may_pass)
