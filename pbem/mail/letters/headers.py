"""The headers of a mail."""

from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP, EmailPolicy
from email.utils import format_datetime
from functools import cache, lru_cache
from typing import Any

from pbem.db import mails
from pbem.db.tokens import Purpose
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.letter import Letter
from pbem.matches.seat_links import position_token, positions_check
from pbem.settings import Settings
from pbem.text.plain import one_line

# `email` is slow with headers, and most of ours are the same in every mail.
_max_count = cache(SMTP.header_max_count)
_parsed = lru_cache(maxsize=256)(SMTP.header_store_parse)
_on_one_line = lru_cache(maxsize=256)(SMTP.clone(cte_type="7bit", max_line_length=998).fold_binary)


class _Policy(EmailPolicy):
    def header_max_count(self, name: str) -> int | None:
        return _max_count(name)

    def header_store_parse(self, name: str, value: Any) -> tuple[str, Any]:
        is_text = isinstance(value, str)
        return _parsed(name, value) if is_text else super().header_store_parse(name, value)

    def fold_binary(self, name: str, value: str) -> bytes:
        """Folding at 78 mangles long addresses and ids. Encoded words must still be that short."""
        return _on_one_line(name, value) if value.isascii() else super().fold_binary(name, value)


MAIL_POLICY = _Policy(linesep="\r\n", cte_type="7bit")


def add_headers(
    message: EmailMessage, context: LetterContext, letter: Letter, recipient: str
) -> None:
    settings, notice, subject = context.site.settings, context.notice, _header_text(letter.subject)
    mail, sender = context.mail, settings.mail_from
    if sender.display_name == "pbem":
        sender = Address(_header_text(context.club.name), addr_spec=sender.addr_spec)
    message["From"] = sender
    # Until a player is a member, the name is only what some host typed.
    name = _header_text(context.player.name) if context.player.member and not letter.to else ""
    message["To"] = Address(name, addr_spec=recipient)
    if settings.reply_to and mail.takes_replies:
        token = _reply_token(context, letter)
        message["Reply-To"] = Address(sender.display_name, addr_spec=reply_address(settings, token))
        subject += f" [{token}]" if settings.token_in_subject else ""
    message["Subject"] = subject
    message["Date"] = format_datetime(context.now)
    message["Message-ID"] = f"<{notice.message_key}@{sender.domain}>"
    # Some relays replace the Message-ID, and a bounce must still lead back to this notice.
    message["X-PBEM-Key"] = f"{notice.message_key}@{sender.domain}"
    is_answer = isinstance(mail, mails.Answer)
    thread = [f"<match-{letter.match_id}@{sender.domain}>"] if letter.match_id else []
    if isinstance(mail, mails.Answer) and mail.thread:
        thread.append(mail.thread.replace("=?", ""))
        message["In-Reply-To"] = thread[-1]
    if thread:
        message["References"] = " ".join(thread)
    message["Auto-Submitted"] = "auto-replied" if is_answer else "auto-generated"
    message["X-Auto-Response-Suppress"] = "OOF, AutoReply"
    message["List-Id"] = f"pbem <{_list_name(mail.stream)}.{sender.domain}>"
    if mail.stream:
        message["List-Unsubscribe"] = f"<{context.unsubscribe_url(mail.stream)}>"
        message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    message["X-PBEM-Kind"] = letter.kind or mail.public_kind
    if letter.match_id:
        message["X-PBEM-Match"] = letter.match_id


def reply_address(settings: Settings, token: str) -> str:
    assert settings.reply_to is not None
    return (
        settings.reply_to
        if settings.token_in_subject
        else settings.reply_to.replace("@", f"+{token}@")
    )


def _list_name(stream: mails.Stream | None) -> str:
    """Mail programs take an unsubscribe to hold for all mail of one `List-Id`."""
    return "pbem" if stream is mails.Stream.ALL else f"{stream or 'account'}.pbem"


def _reply_token(context: LetterContext, letter: Letter) -> str:
    """Name the position, which outlasts the notice, unless a reply needs what the notice holds."""
    site, notice, mail = context.site, context.notice, context.mail
    needs_notice = isinstance(mail, mails.Answer) and (mail.is_short or mail.question)
    if letter.step is None or needs_notice:
        # The same notice may be written again, and then show other positions.
        shown = [] if letter.step is None else [(notice.seat_id, letter.step)]
        check = positions_check(context.session, shown or letter.steps or mails.steps_of(mail))
        numbers = notice.id, check
        return site.signer.sign(Purpose.ANSWER, context.player, *numbers, nonces=[notice.nonce])
    return position_token(site, context.player, *context.place)


def _header_text(text: str) -> str:
    # `=?…?=` would be decoded, and can hide a line break. A word joiner keeps it plain text.
    return one_line(text).replace("=?", "=\u2060?")
