"""Finding the lines that the player wrote, above, below or between the quotes.

Reply libraries cut at "… wrote:", and so lose what is typed below it.
"""

import re
from email.message import Message
from itertools import pairwise, takewhile

from pbem.replies.html_text import html_lines
from pbem.replies.typed_moves import WRAP, OwnText
from pbem.text.plain import normalised
from pbem.text.raw_mail import LONGEST_TEXT, own_texts, text_of

PREVIEW = "▸"
"""It begins each mail's preview, so that a reply which quotes that without marks is cut there."""
LONGEST_REPLY = 20_000
"""How many characters of the player's own are read."""
_MOST_LINES = 2000
_LONGEST_LINE = 1000
_NARROWEST, _WIDEST = 70, 78
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff\ufffc]")
_QUOTED = re.compile(r"[>|»]")
# Our own first line, or a program's. Some put it straight after the player's last word.
_DIVIDER = re.compile(
    r"(?i)=== \S.*===|--[^-]*"
    r"(?:original|ursprüng|forward|weitergeleit|origine|mensaje|messaggio|bericht|原始)[^-]*--"
)
_SIGNATURE = re.compile(r"--$|_{8,}$|-----BEGIN PGP SIGNATURE")
_HEADER = re.compile(
    r"(?i)\*?(from|sent|date|to|reply-to|subject|von|gesendet|datum|an|betreff|de|envoyé|à|objet"
    r"|enviado( el)?|para|asunto|da|inviato|oggetto|van|verzonden|aan|onderwerp|från|fra|od|от"
    r"|кому|отправлено|дата|тема"
    r"|发件人|差出人)\*? ?:"
)
_GLUED_SIGNATURE = re.compile(r"(Sent (from|with) |Von meinem |Gesendet (von|mit) |Get Outlook ).*")
_GLUED_ATTRIBUTION = re.compile(r"(On|Am) (Mon?|Tue|Wed|Thu|Fri?|Sat?|Sun|Di|Mi|Do|So|\d)")
_ANY_HEADER = re.compile(r"[^\s:]{1,15}( \w+)? ?:\s*\S")
# Each `(?>.*?…)` settles on the first place that fits. Trying every later one would be cubic.
_ATTRIBUTION = re.compile(
    r"(?i)(?=.*:$)(?:quoting .|(?>.*?\b20\d\d\b).*\d[:.]\d\d|.*?(?:@|\d[./ -](19|20)\d\d\b"
    r"|\b(schrieb|écrit|escribió|scritto|schreef|skrev)\b))"
    r"|.*?\b(wrote|writes) ?(:|\.\.\.|-{2,})$"
    r"|(?=.*?\d:\d\d).*?\b(wrote|schrieb)\b"
    r"|(?=(?:on|am) .*?\d|.*?@).*?\b(wrote|writes|schrieb)\b"
    r"|(?!(?:i|you|we)\b)(?:\S+ ){1,3}(wrote|schrieb)$"
)
_ATTRIBUTION_BEGINS = re.compile(r"(On|Am|Le|El|Il|Op) .{0,30}?\d")
_PASTED = re.compile(r"» ?(\w.*)")


def typed_texts(message: Message) -> list[OwnText]:
    """Return the player's lines from the plain text, and then from the HTML."""
    plain: list[str] = []
    room = LONGEST_TEXT
    for part in own_texts(message, "plain"):
        text = text_of(part)[:room]
        plain += _plain_lines(part, text.split("\n"))
        room -= len(text)
    html = "<br>".join(text_of(part) for part in own_texts(message, "html")[:5])
    return [_own_text(plain), _own_text(html_lines(html))]


def _plain_lines(part: Message, lines: list[str]) -> list[str]:
    if str(part.get_param("format")).lower() != "flowed":
        return _unwrapped(lines)
    # RFC 3676: a line that ends in a space goes on in the next, at the same depth of quotes.
    joined: list[str] = []
    deletes_space = str(part.get_param("delsp")).lower() == "yes"
    open_depth = None
    for line in lines:
        text = line.lstrip(">")
        depth = len(line) - len(text)
        if depth == open_depth and text != "-- ":
            if len(joined[-1]) <= _LONGEST_LINE:
                start = joined[-1][:-1] if deletes_space else joined[-1]
                joined[-1] = start + text.removeprefix(" ")
        else:
            joined.append(line)
        open_depth = depth if text.strip() and text.endswith(" ") and text != "-- " else None
    return joined


def _unwrapped(lines: list[str]) -> list[str]:
    """Join the lines that a program has wrapped, so that a last word does not become a move."""
    joined: list[str] = []
    for before, line in pairwise(["", *lines[:_MOST_LINES]]):
        words, width = line.split(), len(before.rstrip())
        was_full = words and width <= _WIDEST and width + len(words[0]) >= _NARROWEST
        if (
            was_full
            and " " in before
            and not re.search(r"^[>|»=_-]|[.!?:=]\s*$", before)
            and not _QUOTED.match(line)
        ):
            joined[-1] += f" {WRAP}{line}"
        else:
            joined.append(line)
    return joined


def _own_text(raw: list[str]) -> OwnText:
    """Return the lines without quotes, attributions and the signature."""
    plain = (normalised("NFKC", line[:_LONGEST_LINE])[:_LONGEST_LINE] for line in raw[:_MOST_LINES])
    lines = [line for text in plain if (line := " ".join(_INVISIBLE.sub("", text).split()))]
    lines = _with_whole_attributions(lines)
    own: list[str] = []
    pasted: list[str] = []
    room = LONGEST_REPLY
    for number, line in enumerate(lines):
        if _QUOTED.match(line):
            pasted += _PASTED.findall(line) if line.startswith("»") else []
            continue
        following = lines[number + 1 : number + 9]
        if _SIGNATURE.match(line):
            break
        if (room := room - len(line)) < 0:
            break
        start = _quote_begins(line, following)
        own.append(_GLUED_SIGNATURE.sub("", line[:start]))
        # A quote without marks has no end that we could find.
        if start is not None and not _leads_to_marks(following):
            break
    return OwnText(list(filter(None, own)), room < 0, pasted if len(pasted) <= 2 else [])


def _with_whole_attributions(lines: list[str]) -> list[str]:
    """Join an "On Monday, … wrote:" that a program has broken across up to three lines."""
    joined, rest = [], lines[::-1]
    while rest:
        joined.append(line := rest.pop())
        if _ATTRIBUTION_BEGINS.match(line) and not line.endswith(":"):
            below = list(takewhile(lambda later: not _QUOTED.match(later), rest[:-3:-1]))
            for count in range(1, len(below) + 1):
                whole = " ".join([line, *below[:count]])
                if whole.endswith((":", "wrote")) and _ATTRIBUTION.match(whole):
                    joined[-1], rest = whole, rest[:-count]
                    break
    return joined


def _quote_begins(line: str, following: list[str]) -> int | None:
    """Return the index in the line at which a quote without marks begins, if one does."""
    # Our preview stands before our first line, and may have been wrapped or joined to it.
    if PREVIEW in line:
        unmarked = takewhile(lambda later: not _QUOTED.match(later), following[:6])
        above, found, _below = " ".join([line, *unmarked]).partition("=== ")
        if found and 0 <= (start := above.rfind(PREVIEW)) < len(line):
            return start
    if divider := _DIVIDER.search(line):
        return divider.start()
    if _begins_headers(line, following[:3]):
        return 0
    if not _ATTRIBUTION.match(line) or line.lower().startswith(("say ", "sag ")):
        return None
    glued = _GLUED_ATTRIBUTION.search(line)
    return glued.start() if glued else 0


def _leads_to_marks(following: list[str]) -> bool:
    """Return whether the quote that follows has `>` before its lines, and so a clear end."""
    rest = (line for line in following if not (_HEADER.match(line) or _ATTRIBUTION.match(line)))
    return next(rest, "").startswith((">", "|"))


def _begins_headers(line: str, following: list[str]) -> bool:
    if _HEADER.match(line):
        return "@" in line or any(map(_HEADER.match, following))
    block = [line, *following[:2]]
    return len(block) == 3 and all(map(_ANY_HEADER.match, block)) and "@" in "".join(block)
