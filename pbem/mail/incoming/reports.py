"""Reading bounces and complaints: what went wrong, and at which address."""

import re
from dataclasses import dataclass, field
from email.message import Message
from enum import StrEnum
from itertools import islice

from pbem.db.tokens import REPLY_TOKEN
from pbem.mail.failures import says_no_such_address
from pbem.mail.incoming.robots import any_of, has_robot_headers, plain_subject
from pbem.text.addresses import addresses_in
from pbem.text.own_links import without_own_links
from pbem.text.plain import one_line
from pbem.text.raw_mail import MOST_TEXTS, header, header_names, own_texts, text_of

_DAEMON = any_of(r"\b(mailer.?daemon|mail.?delivery|mdaemon)\b")
_POSTMASTER = any_of(r"\b(post.?master|mail.?system)\b")
_BOUNCE_SUBJECT = any_of(
    "undeliver|unzustellbar|nicht zustellbar|non remis|no se puede entregar|returned mail",
    "failure notice|non.?delivery|(mail )?system error|mail failure",
    "(mail |message )?delivery (status|fail|has fail|delay|notif|problem|incomplete|report|error)",
    "warning: (message|could not send)|delayed mail|message not delivered",
)
_DELAY_SUBJECT = any_of(r"\bdelay|verzöger|^warning")
_STILL_TRYING = any_of(r"still (being |queued|trying)|will (keep|continue|be retried|retry)")
_RETURNED_MAIL = re.compile(
    r"(?im)^(received|return-path|message-id|reply-to|dkim-signature|x-pbem-\w+):"
    r"|^-+ ?(this is a copy|below this line|a copy of|original message|the header of)"
)
_SENDER_LINE = re.compile(r"(?im)^(from|sender|von):.*")
_SMTP_REPLY = re.compile(r"(?<![\w.:\[-])[45]\d\d[ -].*")
_FIELD = re.compile(r"(?im)^([\w-]+): *(.*(?:\n[ \t].*)*)")
_FAILURE_STATUS = re.compile(r"\b[45]\d\d[ -][45]\.\d+\.\d+")
# A recipient is listed on a line of its own, or named in the first sentence.
_PLACES_OF_RECIPIENTS = re.compile(r"(?m)^[ \t]*[!-?A-~]+@\S+|\A(?s:.)*?(?=\.\s|。|\n\s*\n|\Z)")


class Kind(StrEnum):
    """What an incoming mail is. Each value is what `pbem receive` calls it."""

    REPLY = "reply"
    AUTOMATIC = "automatic"
    HARD_BOUNCE = "hard-bounce"
    SOFT_BOUNCE = "soft-bounce"
    COMPLAINT = "complaint"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Report:
    """A bounce or a complaint."""

    kind: Kind
    failure: str = ""
    """What the refusing server said. It is empty if nothing has failed, as with a delay."""
    addresses: set[str] = field(default_factory=set)
    """Those that it names as having failed, in lower case."""

    def is_a_failure_of(self, address: str, our_addresses: set[str]) -> bool:
        """Return whether it tells of a failure, and does not name only someone else."""
        others = self.addresses - our_addresses
        return bool(self.failure) and (address.lower() in self.addresses or not others)


def read_report(message: Message) -> Report | None:
    """Return None for a mail that is neither a bounce nor a complaint."""
    enclosed = (part for part in message.walk() if part.get_content_maintype() == "message")
    parts = {part.get_content_subtype().removeprefix("global-"): part for part in enclosed}
    if "feedback-report" in parts:
        feedback = " ".join(header(p, "Feedback-Type") for p in parts["feedback-report"].walk())
        is_harmless = re.search("not-spam|auth-failure", feedback)
        return Report(Kind.AUTOMATIC if is_harmless else Kind.COMPLAINT)
    is_complaint = header(message, "Subject").startswith("complaint about")
    if is_complaint or "x-hmxmroriginalrecipient" in message:
        return Report(Kind.COMPLAINT)
    status_part = parts.get("delivery-status")
    if status_part is not None and (fields := _fields(status_part)).get("action"):
        return _from_fields(message, fields)
    return _from_text(message) if status_part is not None or _is_bounce(message) else None


def _is_bounce(message: Message) -> bool:
    subject, sender = plain_subject(message), header(message, "From", "Return-Path")
    return bool(
        _DAEMON.search(sender)
        or (_POSTMASTER.search(sender) and not _is_from_a_player(message))
        or "x-failed-recipients" in message
        or _BOUNCE_SUBJECT.match(subject)
        or (has_robot_headers(message) and _FAILURE_STATUS.search(_explanation(message)))
    )


def _is_from_a_player(message: Message) -> bool:
    """Return whether a postmaster writes to our reply address, as a person, of no failure."""
    is_answer = re.match("(?i)(re|aw):", plain_subject(message))
    addressed = header(message, "To", "Cc", *(["Subject"] if is_answer else []))
    if has_robot_headers(message) or not REPLY_TOKEN.search(addressed.lower()):
        return False
    return bool(is_answer) or not (_SMTP_REPLY.search(_explanation(message)) or _named_in(message))


def _named_in(message: Message) -> set[str]:
    """Return the addresses in a report in plain text, if it names any as having failed."""
    if failed := addresses_in(header(message, "X-Failed-Recipients")):
        return failed
    text, bystanders = _own_text(message), addresses_in(header(message, "From", "To"))
    is_named = addresses_in(" ".join(_PLACES_OF_RECIPIENTS.findall(text))) - bystanders
    return addresses_in(text) - bystanders if is_named else set()


def _fields(status_part: Message) -> dict[str, str]:
    """Return the fields of RFC 3464 by name. Those of several recipients are joined."""
    fields: dict[str, str] = {}
    for part in islice(status_part.walk(), MOST_TEXTS):
        own = [(name, header(part, name)) for name in header_names(part)]
        for name, value in (*own, *_FIELD.findall(text_of(part)[:20_000])[:200]):
            fields[name.lower()] = f"{fields.get(name.lower(), '')} {value}".strip()[:5000]
    return fields


def _from_fields(message: Message, fields: dict[str, str]) -> Report:
    action = fields["action"].lower()
    if "failed" not in action and re.search("delayed|delivered|relayed|expanded", action):
        return Report(Kind.SOFT_BOUNCE if "delayed" in action else Kind.AUTOMATIC)
    said, status = fields.get("diagnostic-code", "").split(";", 1)[-1], fields.get("status", "")
    named = f"{fields.get('original-recipient', '')} {fields.get('final-recipient', '')}"
    words = said if status in said[:12] else f"{status} {said}"
    return _failure(
        words if said else f"{status} {_reason(message)}", addresses_in(named) or _named_in(message)
    )


def _from_text(message: Message) -> Report:
    subject = plain_subject(message).partition(":")[0]
    is_delay = _DELAY_SUBJECT.search(subject) or _STILL_TRYING.search(_explanation(message))
    if is_delay and "x-failed-recipients" not in message:
        return Report(Kind.SOFT_BOUNCE)
    return _failure(_reason(message), _named_in(message))


def _failure(words: str, addresses: set[str]) -> Report:
    words = without_own_links(one_line(words)) or "…"
    kind = Kind.HARD_BOUNCE if says_no_such_address(words) else Kind.SOFT_BOUNCE
    return Report(kind, words, addresses)


def _reason(message: Message) -> str:
    """Return the explanation, from the refusing server's reply on if it quotes one."""
    explanation = _explanation(message)
    reply = _SMTP_REPLY.search(explanation)
    return reply[0] if reply else explanation


def _explanation(message: Message) -> str:
    return " ".join(_own_text(message).split())


def _own_text(message: Message) -> str:
    """Return the server's own words, without the copy of our mail."""
    parts = own_texts(message, "plain") or own_texts(message, "html")
    own = _RETURNED_MAIL.split(text_of(parts[0])[:5000])[0] if parts else ""
    return _SENDER_LINE.sub("", own).strip()
