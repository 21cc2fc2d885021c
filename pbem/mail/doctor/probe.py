"""The test mail that we send to our own address, and know again when it comes back."""

import re
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid

from pbem.mail.letters.composing import Mail
from pbem.mail.letters.headers import MAIL_POLICY
from pbem.mail.letters.letter import Letter
from pbem.site import Site

_SUBJECT = re.compile(r"pbem test (\w{12})-(\w{24})")


def probe_mail(site: Site, recipient: str, key: str) -> Mail:
    sender, subject = site.settings.mail_from, _subject(site, key)
    message = EmailMessage(MAIL_POLICY)
    message["From"], message["To"], message["Subject"] = sender, recipient, subject
    message["Date"] = format_datetime(site.now())
    message["Message-ID"] = make_msgid(domain=sender.domain)
    message["Auto-Submitted"], message["X-PBEM-Kind"] = "auto-generated", "test"
    message.set_content("pbem sent this to see whether its mail gets through. You can delete it.")
    return Mail(Letter(subject, "", subject, []), recipient, message.as_bytes())


def probe_key(site: Site, subject: str) -> str | None:
    """Return the key of the test mail with this subject, or None if it is not one of ours."""
    found = _SUBJECT.match(subject)
    return found[1] if found and found[0] == _subject(site, found[1]) else None


def _subject(site: Site, key: str) -> str:
    return f"pbem test {key}-{site.signer.derive(f'probe/{key}')}"
