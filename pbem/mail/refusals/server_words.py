"""What a mail server's refusal or bounce says by itself.

Only a status is evidence. Words are hints, since every provider has its own: where they say
nothing, comparing recipients decides.
"""

import re
from enum import Enum, auto

from pbem.text.addresses import without_addresses


class Sign(Enum):
    """What a refusal suggests about its cause."""

    BAD_ADDRESS = auto()
    """By its status."""
    SOUNDS_LIKE_BAD_ADDRESS = auto()
    BUSY_MAILBOX = auto()
    """The recipient's, and it will pass: their mailbox is full, or gets too much."""
    OUR_FAULT = auto()
    NO_RELAY = auto()
    """Our server says that of us, and a dead domain's former server says it of that domain."""
    NONE = auto()


def any_of(*choices: str) -> re.Pattern[str]:
    return re.compile("|".join(choices), re.I)


# The statuses are those of RFC 3463, RFC 7372 and RFC 7505, and Microsoft's for blocked senders.
_STATUS = re.compile(r"(?<![\d.])([245]\.\d{1,3}\.\d{1,3})(?!\.?\d)")
_VAGUE_STATUS = re.compile(r"5\.([015]\.0|4\.1)")
_BAD_ADDRESS_STATUS = re.compile(r"5\.(1\.(1|2|3|6|10)|2\.1|4\.4)|4\.1\.1")
_BUSY_STATUS = re.compile(r"[45]\.2\.2|4\.2\.1")
_OUR_STATUS = re.compile(r"[45]\.(1\.[78]|4\.5|2\.252|7\.([89]|2[0-9]|[5-7]\d\d))")
_ABOUT_THE_SENDER = any_of(r"sender (address |domain )?(rejected|verif)|domain of sender")
_ABOUT_US = any_of(
    r"^53[0458]\b|authenticat|\b(spf|dkim|dmarc)\b|(helo|ehlo) command|client host|not verified",
    r"(block|black|deny|ban)[ -]?list|spamhaus|\b(dnsbl|rbl)\b|reputation|\b(your|sending) ip\b",
    r"throttl|send(ing)? (limit|quota|rate)|limit for sending|message quota|unusual rate",
)
_NO_RELAY = any_of(
    r"relay(ing)? (access )?(denied|not|prohibited)|(unable|not (permitted|allowed)) to relay"
)
_BUSY_MAILBOX = any_of(
    "over ?quota|(mail|in)box (is )?full|out of storage|postfach (ist )?voll|pleine",
    "(mailbox|user|disk|storage) quota|quota exceeded for|receiving mail (at a rate|too)",
)
_NO_SUCH_ADDRESS = any_of(
    "(user|recipient|mailbox|address|account|domain|host)( is| was)? (unknown|not found|disabled)",
    "(unknown|invalid|no such) (local.)?(user|recipient|mailbox|address|domain|account)",
    "no such person|unknown local.part",
    r"(does not|doesn.t) exist|doesn.t have an? \S+ account|unroute?able|no mailbox here",
    "address.{0,20}couldn.t be found|wasn.t found at|mailbox unavailable",
    "recipient address rejected: access denied",
    "unbekannter? (empfänger|benutzer)|empfänger unbekannt|existiert nicht",
)
_HOST = re.compile(r"\b[\w-]{1,63}(\.[\w-]{1,63}){0,9}\.[a-zA-Z]{2,20}\b")
_MAY_PASS = any_of(r"\b5\.7\.\d|spam|block|policy|later|später|temporar")


def sign_of(words: str) -> Sign:
    """Return what the words suggest about whose fault it is."""
    text = without_addresses(words)  # An echoed address may hold any word.
    status = _status(text)
    if _OUR_STATUS.fullmatch(status) or _ABOUT_THE_SENDER.search(text):
        return Sign.OUR_FAULT
    if _BUSY_STATUS.fullmatch(status) or _BUSY_MAILBOX.search(text):
        return Sign.BUSY_MAILBOX
    if _BAD_ADDRESS_STATUS.fullmatch(status):
        return Sign.BAD_ADDRESS
    if _ABOUT_US.search(text):
        return Sign.OUR_FAULT
    if _NO_RELAY.search(text):
        return Sign.NO_RELAY
    if _NO_SUCH_ADDRESS.search(text) and not sounds_temporary(text):
        return Sign.SOUNDS_LIKE_BAD_ADDRESS
    return Sign.NONE


def blames_recipient(words: str) -> bool:
    """Return whether a status, and not only words, lays the refusal on the recipient."""
    status = _status(without_addresses(words))
    is_theirs = _BAD_ADDRESS_STATUS.fullmatch(status) or _BUSY_STATUS.fullmatch(status)
    return bool(is_theirs) and sign_of(words) is not Sign.OUR_FAULT


def sounds_temporary(words: str) -> bool:
    """Return whether the words speak of a policy, or of a later try, whatever their code."""
    return bool(_MAY_PASS.search(_HOST.sub("", without_addresses(words))))


def are_alike(one: str, other: str) -> bool:
    """Return whether two refusals say the same, but for addresses, hosts, links and ids."""
    return _wording(one) == _wording(other)


def _status(text: str) -> str:
    """Return the first precise status. A vague one is often followed by one."""
    return next((s for s in _STATUS.findall(text) if not _VAGUE_STATUS.fullmatch(s)), "")


def _wording(words: str) -> list[str]:
    parts = without_addresses(words).lower().split()
    plain = (part for part in parts if not re.search(r"\d|\w\.\w", part))
    return [*re.findall(r"^\d{3}\b", words), *_STATUS.findall(words)[:1], *plain]
