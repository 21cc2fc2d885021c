"""Telling a person's reply from what machines send."""

import re
from email.message import Message
from enum import Enum, auto

from pbem.mail.incoming.message import header, own_texts, text_of


class Kind(Enum):
    REPLY = auto()
    AUTOMATIC = auto()
    BAD_ADDRESS = auto()
    FAILURE = auto()
    PASSING_FAILURE = auto()
    """A delay, a full mailbox, or a fault on our side."""
    COMPLAINT = auto()
    UNKNOWN = auto()

    @property
    def public_name(self) -> str:
        soft = (Kind.FAILURE, Kind.PASSING_FAILURE)
        return (
            "hard-bounce"
            if self is Kind.BAD_ADDRESS
            else "soft-bounce"
            if self in soft
            else self.name.lower()
        )


def _pattern(*choices: str) -> re.Pattern[str]:
    return re.compile("|".join(choices), re.I)


_DAEMON = _pattern(r"\b(mailer.?daemon|postmaster|mail.?delivery|mdaemon)\b")
_BOUNCE_SUBJECT = _pattern(
    "undeliver|unzustellbar|nicht zustellbar|non remis|no se puede entregar|returned mail",
    "failure notice",
    "(mail |message )?delivery (status|fail|has fail|delay|notif|problem|incomplete)",
    "warning: (message|could not send)|delayed mail|message not delivered",
)
_AWAY = (
    r"out.of.(the.)?office|auto(matic|mated|matische)?[ -]?(reply|response|antwort)|abwesen",
    "nicht im büro|außer haus|réponse automatique|respuesta automática|risposta automatica",
    "automatisch antwoord|autosvar|automaattinen vastaus|resposta automática|автоматический ответ",
    "自動応答|自动回复|自动答复|자동 회신|автоответ|odpowiedź automatyczna|automatická odpověď",
    "automatiskt? svar|fuera de la oficina|fuori sede|afwezig|otomatik yanıt",
)
# Only the start counts: further on, a subject is ours, and holds players' names.
_ROBOT_SUBJECT = _pattern(
    *_AWAY,
    r"(auto|ooo|away|on (vacation|holiday|leave)|vacation|urlaub|im urlaub|absen(ce|t|te))\b",
    r"(read|not read|delivered|gelesen|nicht gelesen|zugestellt|lu|leído|letto|gelezen|lida) ?:",
    r"[^:]{1,60} (is|ist) (out of (the )?office|außer haus)|re: out of (the )?office$",
    r"(return|read|delivery) receipt|(lese|empfangs|eingangs)bestätigung",
)
_AWAY_AT_THE_END = re.compile(rf"[(\[]({'|'.join(_AWAY)})[\w ]*[)\]]$", re.I)
ROBOT_TEXT = _pattern(
    r"this is an? auto(mat(ic|ed|ically generated))?[ -]?(reply|response|message)",
    "(diese?|dies ist eine) .{0,30}automatisch",
)
AWAY_TEXT = _pattern(
    r"\bi(.m| am| will be) (currently |now )?(out of|away|on (annual )?(vacation|holiday|leave))",
    r"\bbin .{0,60}(nicht im büro|außer haus|abwesend|im urlaub|nicht erreichbar)",
    "suis .{0,20}absent",
)
_ABOUT_US = _pattern(r"sender (address|verif|domain)|domain of sender|at a rate|rate limit")
_NO_SUCH_ADDRESS = _pattern(
    "(user|recipient|mailbox|address|account|domain|host)( is| was)? (unknown|not found|disabled)",
    "(unknown|invalid|no such) (local )?(user|recipient|mailbox|address|domain|account)",
    "(does not|doesn.t) exist|doesn.t have an? \\S+ account|unrouteable address|no mailbox here",
    "address.{0,20}couldn.t be found|wasn.t found at|mailbox unavailable",
    "recipient address rejected: access denied",
    "unbekannter? (empfänger|benutzer)|empfänger unbekannt|existiert nicht",
)
FULL_MAILBOX = _pattern(
    r"\b[45]\.2\.2\b|quota|(mail|in)box (is )?full|storage|postfach (ist )?voll|pleine"
)
_DELAY = _pattern(
    r"\bdelay|still (being |queued|trying)|will (keep|continue|be retried|retry)|verzöger"
)
_STATUS = re.compile(r"(?<![\d.])([245]\.\d{1,3}\.\d{1,3})(?!\.?\d)")
# 5.1.7 and 5.1.8 are about the sender, who is us.
_BAD_ADDRESS_STATUS = re.compile(r"5\.(1\.(1|2|3|6|10)|2\.1|4\.4)")
_VAGUE_STATUS = re.compile(r"5\.([015]\.0|4\.1)|")
_RETURNED_MAIL = re.compile(r"(?im)^(received|return-path|message-id|reply-to|dkim-signature):")


def kind_of(message: Message) -> Kind:
    parts = _report_parts(message)
    if "feedback-report" in parts:
        feedback = " ".join(header(p, "Feedback-Type") for p in parts["feedback-report"].walk())
        return Kind.AUTOMATIC if re.search("not-spam|auth-failure", feedback) else Kind.COMPLAINT
    if "x-hmxmroriginalrecipient" in message or header(message, "Subject").startswith(
        "complaint about"
    ):
        return Kind.COMPLAINT
    if "delivery-status" in parts:
        return _from_report(message, parts["delivery-status"])
    subject = re.sub(r"^(\[[^\]]*\]\s*)*\W*", "", header(message, "Subject"))
    # A player may well be the postmaster of a domain.
    is_answer = re.match("(?i)(re|aw):", subject) and not _robot_headers(message)
    from_daemon = _DAEMON.search(header(message, "From", "Return-Path")) and not is_answer
    if from_daemon or "x-failed-recipients" in message or _BOUNCE_SUBJECT.match(subject):
        text = f"{subject.partition(':')[0]} {_explanation(message)}"
        status = _STATUS.search(text)
        return (
            Kind.PASSING_FAILURE
            if _DELAY.search(text)
            else _failure(status[1] if status else "", text)
        )
    is_robot = (
        message.get_content_type() == "multipart/report"
        or "disposition-notification" in parts
        or _robot_headers(message)
        or _ROBOT_SUBJECT.match(subject)
        or _ROBOT_SUBJECT.match(header(message, "Subject").lstrip("[( "))
        or _AWAY_AT_THE_END.search(subject[-80:])
    )
    return Kind.AUTOMATIC if is_robot else Kind.REPLY


def _report_parts(message: Message) -> dict[str, Message]:
    enclosed = (part for part in message.walk() if part.get_content_maintype() == "message")
    return {part.get_content_subtype().removeprefix("global-"): part for part in enclosed}


def _robot_headers(message: Message) -> bool:
    return bool(
        not re.match(r"(?i)no\b|$", header(message, "Auto-Submitted"))
        or re.search(
            "(?i)bulk|junk|list|auto.?reply", header(message, "Precedence", "X-Precedence")
        )
        or re.fullmatch(r"< ?>", header(message, "Return-Path"))
        or re.search(r"(?i)\b(no|do-?not)[-_.]?reply@", header(message, "From"))
        or any(
            name.lower().startswith(("x-autoreply", "x-autorespon", "x-vacation"))
            for name in message
        )
    )


def _from_report(message: Message, report: Message) -> Kind:
    fields = "\n".join(
        " ".join(f"{name}: {header(part, name)}" for name in part) + text_of(part)
        for part in report.walk()
    )
    if not re.search(r"(?i)action: *failed", fields):
        went_on = re.search(r"(?i)action: *(delivered|relayed|expanded)", fields)
        return Kind.AUTOMATIC if went_on else Kind.PASSING_FAILURE
    # A vague status often has a precise one in the server's own words.
    statuses = [status for status in _STATUS.findall(fields) if not _VAGUE_STATUS.fullmatch(status)]
    return _failure(statuses[0] if statuses else "", f"{fields} {_explanation(message)}")


def _failure(status: str, text: str) -> Kind:
    if FULL_MAILBOX.search(f"{status} {text}") or _ABOUT_US.search(text):
        return Kind.PASSING_FAILURE
    if _BAD_ADDRESS_STATUS.fullmatch(status):
        return Kind.BAD_ADDRESS
    bad = _VAGUE_STATUS.fullmatch(status) and _NO_SUCH_ADDRESS.search(text)
    return (
        Kind.BAD_ADDRESS
        if bad and not re.search("(?i)spam|block|policy|spf|dkim|dmarc", text)
        else Kind.FAILURE
    )


def _explanation(message: Message) -> str:
    """The server's own words, without the copy of our mail."""
    parts = own_texts(message, "plain") or own_texts(message, "html")
    return " ".join(_RETURNED_MAIL.split(text_of(parts[0])[:5000])[0].split()) if parts else ""
