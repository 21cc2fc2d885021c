"""From a notice to a finished message."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import EmailPolicy
from email.utils import format_datetime
from functools import cache

from jinja2 import Environment, StrictUndefined, select_autoescape

from pbem.display.templating import prepare, template_loader
from pbem.language import speaking
from pbem.mail import account_letters, invitation_letters, league_letters, match_letters
from pbem.mail.desk import Desk
from pbem.mail.letter import Letter, Picture
from pbem.players.people import one_line
from pbem.store.tables import NoticeKind


class _LongHeaders(EmailPolicy):
    """Folding at 78 mangles long addresses and ids. Encoded words must still be that short."""

    def fold_binary(self, name: str, value: str) -> bytes:
        return EmailPolicy.fold_binary(
            self.clone(max_line_length=998) if value.isascii() else self, name, value
        )


_POLICY = _LongHeaders(linesep="\r\n", cte_type="7bit")
_WRITERS: dict[str, Callable[[Desk], Letter | None]] = {
    NoticeKind.TURN: match_letters.turn,
    NoticeKind.REVEAL: match_letters.reveal,
    NoticeKind.REMINDER: match_letters.reminder,
    NoticeKind.TIMEOUT: match_letters.timeout,
    NoticeKind.RESULT: match_letters.result,
    NoticeKind.INVITATION: invitation_letters.invitation,
    NoticeKind.DECLINED: invitation_letters.declined,
    NoticeKind.CANCELLED: invitation_letters.cancelled,
    NoticeKind.LEAGUE_INVITATION: league_letters.invitation,
    NoticeKind.SEASON: league_letters.season,
    NoticeKind.STANDINGS: league_letters.standings,
    NoticeKind.LAST_WEEK: league_letters.last_week,
    NoticeKind.FINAL_TABLE: league_letters.final_table,
    NoticeKind.ANNOUNCEMENT: league_letters.announcement,
    NoticeKind.RULING: league_letters.ruling,
    NoticeKind.OUT: league_letters.out,
    NoticeKind.ORGANISER: league_letters.organiser,
    NoticeKind.SIGN_IN: account_letters.sign_in,
    NoticeKind.NEW_ADDRESS: account_letters.new_address,
}


@dataclass(frozen=True)
class Mail:
    letter: Letter
    recipient: str
    raw: bytes


def write(desk: Desk) -> Mail | None:
    with speaking(desk.player.language):
        letter = _WRITERS[desk.notice.kind](desk)
        if letter is None:
            return None
        recipient = letter.to or desk.player.address
        message = EmailMessage(_POLICY)
        _address(message, desk, letter, recipient)
        _fill(message, letter, desk.site.settings.mail_from.domain)
    return Mail(letter, recipient, message.as_bytes())


def _address(message: EmailMessage, desk: Desk, letter: Letter, recipient: str) -> None:
    sender = desk.site.settings.mail_from
    message["From"] = sender
    # Until a player is a member, the name is only what some host typed.
    name = _header_text(desk.player.name) if desk.player.member and not letter.to else ""
    message["To"] = Address(name, addr_spec=recipient)
    message["Subject"] = _header_text(letter.subject)
    message["Date"] = format_datetime(desk.now)
    message["Message-ID"] = f"<{desk.notice.message_key}@{sender.domain}>"
    message["Auto-Submitted"] = "auto-generated"
    message["X-PBEM-Kind"] = str(desk.notice.kind)
    if letter.match_id:
        message["X-PBEM-Match"] = letter.match_id


def _header_text(text: str) -> str:
    # `=?…?=` would be decoded, and can hide a line break. A word joiner keeps it plain text.
    return one_line(text).replace("=?", "=\u2060?")


def _fill(message: EmailMessage, letter: Letter, domain: str) -> None:
    pictures = [block for block in letter.blocks if isinstance(block, Picture)]
    # iOS Mail caches pictures by their Content-ID, so each gets a new one.
    content_ids = {picture.png: f"{secrets.token_hex(8)}@{domain}" for picture in pictures}
    text = _templates().get_template("mail/letter.txt").render(letter=letter)
    html = _templates().get_template("mail/letter.html").render(letter=letter, cids=content_ids)
    message.set_content(text, cte="quoted-printable")
    message.add_alternative(html, subtype="html", cte="quoted-printable")
    *_plain, html_part = message.iter_parts()
    assert isinstance(html_part, EmailMessage)
    for png, content_id in content_ids.items():
        html_part.add_related(
            png, "image", "png", cid=f"<{content_id}>", filename="table.png", disposition="inline"
        )


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=template_loader(), autoescape=select_autoescape(), undefined=StrictUndefined
    )
    prepare(environment)
    return environment
