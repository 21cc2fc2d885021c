"""The built-in mailbox, which takes all mail while no SMTP server is set."""

from dataclasses import dataclass
from email import message_from_bytes, policy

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

    def try_recipient(self, recipient: str | None) -> None:
        """Do nothing, as the mailbox takes mail for anyone."""

    def close(self) -> None:
        pass


@dataclass(frozen=True)
class OpenedMessage:
    """A mail's parts, for the mailbox's page."""

    text: str
    html: str
    pictures: dict[str, bytes]
    """By Content-ID."""

    @classmethod
    def of(cls, raw: bytes) -> "OpenedMessage":
        parts = list(message_from_bytes(raw, policy=policy.default).walk())
        texts = {p.get_content_subtype(): p for p in parts if p.get_content_maintype() == "text"}
        pictures = {p["Content-ID"].strip("<>"): p.get_content() for p in parts if p["Content-ID"]}
        return cls(texts["plain"].get_content(), texts["html"].get_content(), pictures)


def mailbox_key(site: Site) -> str:
    """Return the secret in the address of the mailbox's page."""
    return site.signer.derive("mailbox")


def newest_messages(session: Session) -> list[tuple[int, str, str]]:
    """Return the id, the recipient and the subject of each."""
    headings = select(MailboxMessage.id, MailboxMessage.recipient, MailboxMessage.subject)
    return list(session.exec(headings.order_by(col(MailboxMessage.id).desc())))
