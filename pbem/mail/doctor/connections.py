"""Trying the base URL and the mail servers, and sending a test mail to ourselves."""

import time
from collections.abc import Iterator
from contextlib import closing, suppress
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import urlopen

from pbem.db.tables import SpentToken
from pbem.mail.doctor.dns_records import Finding, Verdict
from pbem.mail.doctor.probe import probe_subject
from pbem.mail.incoming.connection import MailboxConnection, MailboxError
from pbem.mail.incoming.imap import Inbox
from pbem.mail.letters.composing import Mail
from pbem.mail.letters.headers import MAIL_POLICY, reply_address
from pbem.mail.letters.letter import Letter
from pbem.mail.outgoing.smtp import RefusalError, ServerError, SmtpTransport
from pbem.settings.formats import is_loopback
from pbem.site import Site
from pbem.times import system_time

OK, WARNING, FAILED = Verdict


def check_connections(site: Site) -> Iterator[Finding]:
    for topic, check in (
        ("base URL", _check_base_url),
        ("SMTP", _check_smtp),
        ("IMAP", _check_imap),
    ):
        verdict, text = check(site)
        yield Finding(verdict, topic, text)


def round_trip(site: Site, seconds: float) -> Finding:
    """Mail our own reply address, and wait until the handler of replies has seen that."""
    settings, key = site.settings, site.random_id(12)
    if not (settings.smtp and settings.reply_to):
        return Finding(FAILED, "test mail", "it needs PBEM_SMTP_URL and PBEM_REPLY_TO")
    recipient = reply_address(settings, key)
    try:
        with closing(SmtpTransport(settings, site.read_base_url())) as transport:
            transport.send(probe_mail(settings.mail_from, recipient, probe_subject(site, key)))
    except (ServerError, RefusalError) as error:
        return Finding(FAILED, "test mail", f"it was refused ({error}): check PBEM_REPLY_TO")
    for _pause in range(int(seconds) + 1):
        if settings.imap:
            with closing(Inbox(site, settings.imap)) as inbox, suppress(MailboxError):
                inbox.collect()
        with site.db.reading() as session:
            if session.get(SpentToken, key):
                return Finding(OK, "test mail", f"it went to {recipient}, and came back")
        time.sleep(1)
    cure = (
        "look in the spam folder. If the mailbox takes no + addresses, set PBEM_REPLY_TOKEN=subject"
    )
    return Finding(FAILED, "test mail", f"it went to {recipient}, and has not come back: {cure}")


def _check_base_url(site: Site) -> tuple[Verdict, str]:
    url, smtp = site.read_base_url(), site.settings.smtp
    if url is None:
        return FAILED, "there is none, so mail waits: set PBEM_BASE_URL, or run `pbem serve`"
    is_local = is_loopback(urlsplit(url).hostname or "")
    if is_local and smtp and not is_loopback(smtp.host):
        return FAILED, f"nobody else can open {url}: set PBEM_BASE_URL to the public address"
    try:
        with urlopen(f"{url}/healthz", timeout=10) as answer:
            if answer.read(100) != b"ok\n":
                return FAILED, f"{url} is some other site: check PBEM_BASE_URL and the proxy"
    except HTTPError as error:
        why = error.read(200).decode(errors="replace") if error.code == 503 else "check the proxy"
        return FAILED, f"{url}/healthz answers {error.code}: {why}"
    except (OSError, HTTPException) as error:
        return FAILED, f"{url} does not answer ({error}): start `pbem serve`, or mend PBEM_BASE_URL"
    if not is_local and url.startswith("http:"):
        return WARNING, f"{url} answers, but links are credentials: put HTTPS in front of it"
    return OK, f"{url} answers"


def _check_smtp(site: Site) -> tuple[Verdict, str]:
    server, sender = site.settings.smtp, site.settings.mail_from.addr_spec
    if server is None:
        return WARNING, "mail goes to the built-in mailbox: run `pbem setup`, or set PBEM_SMTP_URL"
    try:
        with closing(SmtpTransport(site.settings, site.read_base_url())) as transport:
            transport.begin_mail()
    except ServerError as error:
        cure = "check the scheme, host, port and password in PBEM_SMTP_URL, and PBEM_MAIL_FROM"
        return FAILED, f"{error}: {cure}"
    return OK, f"{server.host} takes mail from {sender}"


def _check_imap(site: Site) -> tuple[Verdict, str]:
    server, replies = site.settings.imap, site.settings.reply_to
    if server is None and replies:
        return WARNING, "PBEM_IMAP_URL is not set, so your mail server must pipe to `pbem receive`"
    if server is None:
        return (
            WARNING,
            "no moves by reply: run `pbem setup`, or set PBEM_REPLY_TO and PBEM_IMAP_URL",
        )
    try:
        with closing(MailboxConnection(server)) as mailbox:
            mailbox.check()
    except MailboxError as error:
        cure = "check the scheme, host, port, password and folder in PBEM_IMAP_URL"
        return FAILED, f"{error}: {cure}"
    if not replies:
        return WARNING, "it opens, but only bounces are read: set PBEM_REPLY_TO for moves by reply"
    return OK, f"the mailbox on {server.host} opens"


def probe_mail(sender: Address, recipient: str, subject: str) -> Mail:
    message = EmailMessage(MAIL_POLICY)
    message["From"], message["To"], message["Subject"] = sender, recipient, subject
    message["Date"] = format_datetime(system_time())
    message["Message-ID"] = make_msgid(domain=sender.domain)
    message["Auto-Submitted"], message["X-PBEM-Kind"] = "auto-generated", "test"
    message.set_content("pbem sent this to see whether its mail gets through. You can delete it.")
    return Mail(Letter(subject, "", subject, []), recipient, message.as_bytes())
