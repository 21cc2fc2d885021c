"""Reading bounces and complaints: what went wrong, and at which address."""

import re
from dataclasses import dataclass, field
from email.message import Message
from enum import Enum, auto
from itertools import islice

from pbem.mail.incoming.robots import has_robot_headers, plain_subject
from pbem.mail.refusals.server_words import Sign, any_of, sign_of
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
_DELAY = any_of(
    r"\bdelay|still (being |queued|trying)|will (keep|continue|be retried|retry)|verzöger"
)
_FINAL = any_of(r"permanent (error|fail)|is permanent|given up|dauerhaft")
_RETURNED_MAIL = re.compile(
    r"(?im)^(received|return-path|message-id|reply-to|dkim-signature|x-pbem-\w+):"
    r"|^-+ ?(this is a copy|below this line|a copy of|original message|the header of)"
)
_SENDER_LINE = re.compile(r"(?im)^(from|sender|von):.*")
_SMTP_REPLY = re.compile(r"(?<![\w.:\[-])[45]\d\d[ -].*")
_FIELD = re.compile(r"(?im)^([\w-]+): *(.*(?:\n[ \t].*)*)")
_LONGEST_WORDS = 300


class Kind(Enum):
    """What an incoming mail is."""

    REPLY = auto()
    AUTOMATIC = auto()
    BAD_ADDRESS = auto()
    OUR_FAULT = auto()
    FAILURE = auto()
    """A bounce that does not say whose fault it is."""
    PASSING_FAILURE = auto()
    """A delay, or a full mailbox."""
    COMPLAINT = auto()
    UNKNOWN = auto()

    @property
    def public_name(self) -> str:
        """What `pbem receive` calls it."""
        if self in (Kind.OUR_FAULT, Kind.FAILURE, Kind.PASSING_FAILURE):
            return "soft-bounce"
        return "hard-bounce" if self is Kind.BAD_ADDRESS else self.name.lower()


_KINDS = {
    Sign.BAD_ADDRESS: Kind.BAD_ADDRESS,
    Sign.SOUNDS_LIKE_BAD_ADDRESS: Kind.BAD_ADDRESS,
    Sign.BUSY_MAILBOX: Kind.PASSING_FAILURE,
    Sign.OUR_FAULT: Kind.OUR_FAULT,
    Sign.NO_RELAY: Kind.FAILURE,
    Sign.NONE: Kind.FAILURE,
}


@dataclass(frozen=True)
class Report:
    """A bounce or a complaint."""

    kind: Kind
    words: str = ""
    """What the refusing server said."""
    addresses: set[str] = field(default_factory=set)
    """Those that it names as having failed, in lower case."""
    sign: Sign = Sign.NONE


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
    if "delivery-status" in parts:
        return _from_fields(message, _fields(parts["delivery-status"]))
    return _from_text(message) if _is_bounce(message) else None


def _is_bounce(message: Message) -> bool:
    subject, sender = plain_subject(message), header(message, "From", "Return-Path")
    return bool(
        _DAEMON.search(sender)
        # A player may well be the postmaster of a domain.
        or (_POSTMASTER.search(sender) and _tells_of_a_failure(message))
        or "x-failed-recipients" in message
        or _BOUNCE_SUBJECT.match(subject)
    )


def _tells_of_a_failure(message: Message) -> bool:
    if has_robot_headers(message):
        return True
    explanation = _explanation(message)
    is_answer = re.match("(?i)(re|aw):", plain_subject(message))
    if _SMTP_REPLY.search(explanation) and sign_of(explanation) is not Sign.NONE:
        return True
    return not is_answer and bool(addresses_in(explanation) - _bystanders(message))


def _bystanders(message: Message) -> set[str]:
    """Return the addresses of the server itself, and of whoever it writes to."""
    return addresses_in(header(message, "From", "To"))


def _fields(status_part: Message) -> dict[str, str]:
    """Return the fields of RFC 3464 by name. Those of several recipients are joined."""
    fields: dict[str, str] = {}
    for part in islice(status_part.walk(), MOST_TEXTS):
        own = [(name, header(part, name)) for name in header_names(part)]
        for name, value in (*own, *_FIELD.findall(text_of(part)[:20_000])[:200]):
            fields[name.lower()] = f"{fields.get(name.lower(), '')} {value}".strip()[:5000]
    return fields


def _from_fields(message: Message, fields: dict[str, str]) -> Report:
    action, explanation = fields.get("action", "").lower(), _explanation(message)
    if "failed" not in action and re.search("delivered|relayed|expanded", action):
        return Report(Kind.AUTOMATIC)
    said, status = fields.get("diagnostic-code", "").split(";", 1)[-1], fields.get("status", "")
    words = said if status in said or status.endswith(".0.0") else f"{status} {said}"
    sign = sign_of(f"{status} {said}")
    if sign is Sign.NONE:
        sign = sign_of(f"{status} {said} {explanation}")
    named = f"{fields.get('original-recipient', '')} {fields.get('final-recipient', '')}"
    return _report(sign, "failed" not in action, words or explanation, addresses_in(named))


def _from_text(message: Message) -> Report:
    explanation = _explanation(message)
    text = f"{plain_subject(message).partition(':')[0]} {explanation}"
    is_delay = bool(_DELAY.search(text)) and not _FINAL.search(text)
    reply = _SMTP_REPLY.search(explanation)
    named = addresses_in(header(message, "X-Failed-Recipients"))
    named = named or addresses_in(explanation) - _bystanders(message)
    return _report(sign_of(text), is_delay, reply[0] if reply else explanation, named)


def _report(sign: Sign, is_delay: bool, words: str, addresses: set[str]) -> Report:
    kind = Kind.PASSING_FAILURE if is_delay and sign is not Sign.OUR_FAULT else _KINDS[sign]
    return Report(kind, without_own_links(one_line(words[:_LONGEST_WORDS])), addresses, sign)


def _explanation(message: Message) -> str:
    """Return the server's own words, without the copy of our mail."""
    parts = own_texts(message, "plain") or own_texts(message, "html")
    own = _RETURNED_MAIL.split(text_of(parts[0])[:5000])[0] if parts else ""
    return " ".join(_SENDER_LINE.sub("", own).split())
