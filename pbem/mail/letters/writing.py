"""From a notice to a finished message."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from email.headerregistry import BaseHeader, HeaderRegistry
from email.message import EmailMessage
from email.policy import EmailPolicy
from functools import lru_cache
from typing import Any

from pbem.display.club_texts import footer_links
from pbem.language import _, speaking
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.headers import add_headers
from pbem.mail.letters.layout import as_html, as_text
from pbem.mail.letters.letter import Letter, Link, Links, Picture
from pbem.mail.letters.relevance import is_wanted, repeats
from pbem.mail.letters.writers import writer


class _LongHeaders(EmailPolicy):
    """Folding at 78 mangles long addresses and ids. Encoded words must still be that short."""

    def fold_binary(self, name: str, value: str) -> bytes:
        return EmailPolicy.fold_binary(
            self.clone(max_line_length=998) if value.isascii() else self, name, value
        )


class _CachedHeaders(HeaderRegistry):
    """Parsing a header is slow, and most are the same in every mail."""

    def __init__(self) -> None:
        super().__init__()
        self._parse_text = lru_cache(maxsize=256)(super().__call__)

    def __call__(self, name: str, value: Any) -> BaseHeader:
        return (self._parse_text if isinstance(value, str) else super().__call__)(name, value)


MAIL_POLICY = _LongHeaders(linesep="\r\n", cte_type="7bit", header_factory=_CachedHeaders())


@dataclass(frozen=True)
class Mail:
    letter: Letter
    recipient: str
    raw: bytes
    replaces: Sequence[int] = ()
    """The ids of other notices that need no mail once this has left."""


def write(context: LetterContext) -> Mail | None:
    with speaking(context.player.language):
        letter = writer(context.mail, context) if is_wanted(context) else None
        if letter is None:
            return None
        letter = _from_the_club(context, letter)
        recipient = letter.to or context.player.address
        message = EmailMessage(MAIL_POLICY)
        add_headers(message, context, letter, recipient)
        # Some programs quote our mail without any mark. The reader of replies cuts at this line.
        where = (
            _("Write your move above this line")
            if letter.asks_for_turns
            else _("Reply above this line")
        )
        first_line = f"=== {where} ===" if "Reply-To" in message else ""
        _fill(message, letter, first_line, context.site.settings.mail_from.domain)
    return Mail(letter, recipient, message.as_bytes(), repeats(context))


def _from_the_club(context: LetterContext, letter: Letter) -> Letter:
    """Put the site's name above the letter, and the links to its legal pages below."""
    kicker = " · ".join(dict.fromkeys(filter(None, (context.club.own_name, letter.kicker))))
    query = context.public_url().removeprefix(context.base_url)
    links = [Link(*link) for link in footer_links(context.club, context.base_url, query)]
    small_print = [*letter.small_print, *([Links(links)] if links else [])]
    return replace(letter, kicker=kicker, small_print=small_print)


def _fill(message: EmailMessage, letter: Letter, first_line: str, domain: str) -> None:
    pictures = [block for block in letter.blocks if isinstance(block, Picture)]
    # iOS Mail caches pictures by their Content-ID, so each gets a new one.
    content_ids = {picture.png: f"{secrets.token_hex(8)}@{domain}" for picture in pictures}
    text, html = as_text(letter, first_line), as_html(letter, first_line, content_ids)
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
