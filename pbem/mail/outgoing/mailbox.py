"""The built-in mailbox, which takes all mail while no SMTP server is set."""

from dataclasses import dataclass
from email import message_from_bytes, policy
from email.message import EmailMessage

from sqlmodel import Session, col, delete, select

from pbem.db.tables import MailboxMessage
from pbem.mail.letters.composing import Mail
from pbem.site import Site

_KEPT_MESSAGES = 500


class MailboxTransport:
    """Stands in for `SmtpTransport`, and keeps the newest mails in the database."""

    def __init__(self, site: Site) -> None:
        self._site = site

    def send(self, mail: Mail) -> None:
        message = MailboxMessage(
            recipient=mail.recipient, subject=mail.letter.subject, raw=mail.raw, at=self._site.now()
        )
        with self._site.db.bookkeeping() as session:
            session.add(message)
            session.flush()
            too_old = col(MailboxMessage.id) <= message.id - _KEPT_MESSAGES
            session.exec(delete(MailboxMessage).where(too_old))

    def close(self) -> None:
        pass


@dataclass(frozen=True)
class OpenedMessage:
    """A mail's parts, for the mailbox's page."""

    text: str
    html: str
    pictures: dict[str, bytes]
    """By Content-ID."""
    takes_replies: bool

    @classmethod
    def of(cls, raw: bytes) -> "OpenedMessage":
        parts = list(message_from_bytes(raw, policy=policy.default).walk())
        texts = {p.get_content_subtype(): p for p in parts if p.get_content_maintype() == "text"}
        pictures = {p["Content-ID"].strip("<>"): p.get_content() for p in parts if p["Content-ID"]}
        text, html = texts["plain"].get_content(), texts["html"].get_content()
        return cls(text, html, pictures, takes_replies="Reply-To" in parts[0])


def reply_to(stored: MailboxMessage, text: str, reply_id: str) -> bytes:
    """Return the text as a mail program would send it in reply."""
    ours, reply = message_from_bytes(stored.raw, policy=policy.default), EmailMessage()
    reply["From"], reply["To"] = stored.recipient, ours["Reply-To"]
    reply["Subject"], reply["In-Reply-To"] = f"Re: {ours['Subject']}", ours["Message-ID"]
    reply["Message-ID"] = f"<{reply_id}@localhost>"
    reply.set_content(text)
    return reply.as_bytes()


def mailbox_key(site: Site) -> str:
    """Return the secret in the address of the mailbox's page."""
    return site.signer.derive("mailbox")


def newest_messages(session: Session) -> list[tuple[int, str, str]]:
    """Return the id, the recipient and the subject of each."""
    headings = select(MailboxMessage.id, MailboxMessage.recipient, MailboxMessage.subject)
    return list(session.exec(headings.order_by(col(MailboxMessage.id).desc())))
