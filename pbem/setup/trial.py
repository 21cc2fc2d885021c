"""Trying a mailbox for real, before its settings are written."""

import secrets
import time
from contextlib import closing, suppress
from datetime import timedelta

from imapclient import SEEN

from pbem.errors import RefusedError
from pbem.mail.doctor.connections import probe_mail
from pbem.mail.incoming.connection import MailboxConnection, MailboxError
from pbem.mail.letters.headers import reply_address
from pbem.mail.outgoing.smtp import RefusalError, ServerError, SmtpTransport
from pbem.settings import Settings
from pbem.settings.formats import MailServer
from pbem.setup.questions import say

_SECONDS_BEHIND = 10
"""How long after the plain one we wait for the mail to a plus address."""


class TrialError(RefusedError):
    """The mail does not work. The message says what to do."""

    def __init__(self, advice: str, refuser: MailServer | None = None) -> None:
        super().__init__(advice)
        self.refuser = refuser
        """The server that has turned our login down."""


def try_mail(settings: Settings, wait: timedelta) -> bool:
    """Mail the operator and the mailbox, and return whether a reply's token must go in the subject.

    Nothing else in the mailbox is touched, since a running site may be reading it.
    """
    assert settings.operator
    say(f"Sending a test mail to {settings.operator}…")
    _send(settings, settings.operator)
    if not (settings.imap and settings.reply_to):
        return settings.token_in_subject
    say(f"Sending one to {settings.reply_to}, and waiting for it to come back…")
    try:
        with closing(MailboxConnection(settings.imap)) as mailbox:
            mailbox.check()
            return not _comes_back_to_plus_address(settings, settings.reply_to, mailbox, wait)
    except MailboxError as error:
        raise _login_error(settings.imap, error) from None


def _comes_back_to_plus_address(
    settings: Settings, address: str, mailbox: MailboxConnection, wait: timedelta
) -> bool:
    """Both mails leave at once, so that a mailbox without plus addresses costs no second wait."""
    plain, plus = _send(settings, address), None
    if not settings.token_in_subject:
        with suppress(TrialError):
            plus = _send(settings, reply_address(settings, "test"))
    if not _arrives(mailbox, plain, wait.total_seconds()):
        raise TrialError(
            f"the mail to {address} has not come back in {wait.total_seconds():.0f} seconds. "
            "Check that this is the mailbox of that address, and that no filter moves its mail "
            "away. If mail is only slow, give --wait 10m"
        )
    return bool(plus and _arrives(mailbox, plus, min(_SECONDS_BEHIND, wait.total_seconds())))


def _send(settings: Settings, recipient: str) -> str:
    """Send a test mail, and return the word by which it is known."""
    assert settings.smtp
    key = secrets.token_hex(8)
    try:
        with closing(SmtpTransport(settings, settings.base_url)) as transport:
            transport.send(probe_mail(settings.mail_from, recipient, f"pbem test {key}"))
    except ServerError as error:
        raise _login_error(settings.smtp, error) from None
    except RefusalError as error:
        raise TrialError(
            f"{settings.smtp.host} refuses mail to {recipient} ({error}). Check that address, "
            f"and that this login may send from {settings.mail_from.addr_spec}"
        ) from None
    return key


def _arrives(mailbox: MailboxConnection, key: str, seconds: float) -> bool:
    with mailbox.as_mailbox_errors():
        client = mailbox.client()
        for _pause in range(int(seconds) + 1):
            for folder in (mailbox.folder, *mailbox.junk_folders()):
                client.select_folder(folder)
                if found := client.search(["SUBJECT", key]):
                    client.add_flags(found, [SEEN], silent=True)
                    return True
            time.sleep(1)
    return False


def _login_error(server: MailServer, error: ServerError | MailboxError) -> TrialError:
    if error.is_refusal:
        return TrialError(
            f"{server.host} says no ({error}). Check the password, the user name and the port. "
            "Many providers want an app password, or IMAP switched on",
            server if server.user else None,
        )
    return TrialError(
        f"cannot talk to {server.place} ({error}). Check its name and port. "
        "If it never answers, ask your hoster to open that port"
    )
