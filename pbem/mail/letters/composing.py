"""From a notice to a finished message."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from email.message import EmailMessage

from sqlalchemy import bindparam
from sqlmodel import func, select

from pbem.db.tables import Notice
from pbem.display.club_texts import footer_links
from pbem.language import speaking
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.headers import MAIL_POLICY, add_headers
from pbem.mail.letters.layout import as_html, as_text
from pbem.mail.letters.letter import Letter, Link, Links, Picture
from pbem.mail.letters.relevance import is_wanted, repeats
from pbem.mail.letters.writers import writer

# Every mail runs this, so it is built once.
_WITH_SUBJECT = select(func.count()).where(
    Notice.player_id == bindparam("player"),
    Notice.subject_hash == bindparam("subject"),
    Notice.id != bindparam("notice"),
)


@dataclass(frozen=True)
class Mail:
    letter: Letter
    recipient: str
    raw: bytes
    subject_hash: str | None = None
    """Of the subject before any number was added to it."""
    replaces: Sequence[int] = ()
    """The ids of other notices that need no mail once this has left."""


def write(context: LetterContext) -> Mail | None:
    with speaking(context.language):
        letter = writer(context.mail, context) if is_wanted(context) else None
        if letter is None:
            return None
        subject_hash = hashlib.sha256(ascii(letter.subject).encode()).hexdigest()[:12]
        letter = _with_club_name_and_links(context, _numbered(context, letter, subject_hash))
        recipient = letter.to or context.player.address
        message = EmailMessage(MAIL_POLICY)
        add_headers(message, context, letter, recipient)
        _add_parts(message, letter, context.site.settings.mail_from.domain)
    replaces = [*letter.covers, *repeats(context)]
    return Mail(letter, recipient, message.as_bytes(), subject_hash, replaces)


def _numbered(context: LetterContext, letter: Letter, subject_hash: str) -> Letter:
    """Number a subject that the reader has had before, or Gmail folds the buttons away."""
    notice = context.notice
    values = {"player": notice.player_id, "notice": notice.id, "subject": subject_hash}
    earlier = context.session.exec(_WITH_SUBJECT, params=values).one()
    return replace(letter, subject=f"{letter.subject} #{earlier + 1}") if earlier else letter


def _with_club_name_and_links(context: LetterContext, letter: Letter) -> Letter:
    """Put the site's name above the letter, and the links to its legal pages below."""
    kicker = " · ".join(dict.fromkeys(filter(None, (context.club.own_name, letter.kicker))))
    query = context.public_url().removeprefix(context.base_url)
    links = [Link(*link) for link in footer_links(context.club, context.base_url, query)]
    small_print = [*letter.small_print, *([Links(links)] if links else [])]
    return replace(letter, kicker=kicker, small_print=small_print)


def _add_parts(message: EmailMessage, letter: Letter, domain: str) -> None:
    pictures = [block for block in letter.blocks if isinstance(block, Picture)]
    # iOS Mail caches pictures by their Content-ID, so each gets a new one.
    content_ids = {picture.png: f"{secrets.token_hex(8)}@{domain}" for picture in pictures}
    takes_replies = "Reply-To" in message
    text, html = as_text(letter, takes_replies), as_html(letter, takes_replies, content_ids)
    message.set_content(text, cte="quoted-printable")
    message.add_alternative(html, subtype="html", cte="quoted-printable")
    *_plain, html_part = message.iter_parts()
    assert isinstance(html_part, EmailMessage)
    for png, content_id in content_ids.items():
        html_part.add_related(
            png, "image", "png", cid=f"<{content_id}>", filename="table.png", disposition="inline"
        )
    # Else the whole mail is searched for a free one. No encoded part can hold `=_`.
    for part in (message, html_part):
        if part.is_multipart():
            part.set_boundary(f"=_{part.get_content_subtype()}")
