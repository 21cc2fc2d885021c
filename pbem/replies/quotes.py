"""Finding the lines that the player wrote, above, below or between the quotes.

Reply libraries cut at "… wrote:", and so lose what is typed below it.
"""

import re
from email.message import Message
from itertools import islice, pairwise, takewhile

from pbem.replies.html_text import html_lines
from pbem.text.plain import normalised
from pbem.text.raw_mail import LONGEST_TEXT, own_texts, text_of

MARK = "▸"
"""It begins each of our mails, so that one which is quoted without `>` is still known."""
QUOTE = "> "
LONGEST_REPLY = 20_000
"""How many characters of the player's own are read."""
_MOST_LINES = 2000
_LONGEST_LINE = 1000
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff\ufffc]")
_QUOTED = re.compile(r"[>|]")
# Our mark, the line that mails up to 0.2.0 began with, or a program's own.
# Some put it straight after the player's last word.
_DIVIDER = re.compile(
    rf"(?i){MARK}|=== \S.*===|--[^-]*"
    r"(?:original|ursprüng|forward|weitergeleit|origine|mensaje|messaggio|bericht|原始)[^-]*--"
)
_SIGNATURE = re.compile(r"--$|Links:$|-----BEGIN PGP SIGNATURE")
_HEADER = re.compile(
    r"(?i)\*?(from|sent|date|to|reply-to|subject|von|gesendet|datum|an|betreff|de|envoyé|à|objet"
    r"|enviado( el)?|para|asunto|da|inviato|oggetto|van|verzonden|aan|onderwerp|från|fra|od|от"
    r"|кому|отправлено|дата|тема|发件人|差出人)\*? ?:"
)
_APP = (
    r"(?: (?:[A-Z]\S*|i[A-Z]\w+|my|the|for|on|app|phone|mobile|smartphone|device|secure|email"
    r"|meine[mr](?:/meiner)?|de[mr]|mit|für|von)){1,8}"
)
_SENT_FROM = re.compile(
    rf"(?:(?:Sent (?:from|with|via|using)|Gesendet (?:von|mit)){_APP}"
    rf"|(?:Get|Holen Sie sich) Outlook{_APP}"
    rf"|(?:Von|Mit|Diese Nachricht wurde){_APP} gesendet)\.?(?: ?<\S+>)?$"
)
_GLUED_ATTRIBUTION = re.compile(r"(On|Am) (Mon?|Tue|Wed|Thu|Fri?|Sat?|Sun|Di|Mi|Do|So|\d)")
_ANY_HEADER = re.compile(r"[^\s:]{1,15}( \w+)? ?:\s*\S")
_WROTE = r"\b(?:wrote|writes|quoting|schrieb|écrit|escribió|scritto|schreef|skrev)\b"
_SIGNS_OF_ATTRIBUTION = (f"(?i){_WROTE}", r"\b(?:19|20)\d\d\b", r"\d[:.]\d\d\b", "@")
_ATTRIBUTION_BEGINS = re.compile(r"(On|Am|Le|El|Il|Op) .{0,30}?\d")


def typed_lines(message: Message) -> tuple[list[str], bool]:
    """Return the lines, each quoted one after `QUOTE`, and whether there were more than we read.

    HTML is what its writer saw, and marks its quotes best, so the plain text is the second choice.
    """
    lines = html_lines("<br>".join(text_of(part) for part in own_texts(message, "html")[:5]))
    if not any(lines):
        lines = "\n".join(map(text_of, own_texts(message, "plain")))[:LONGEST_TEXT].split("\n")
    plain = (_INVISIBLE.sub("", normalised("NFKC", line[:_LONGEST_LINE])) for line in lines)
    tidy = [" ".join(line[:_LONGEST_LINE].split()) for line in islice(plain, _MOST_LINES)]
    after_a_gap = {line for before, line in pairwise(tidy) if not before}
    lines = _with_whole_attributions(list(filter(None, tidy)))
    kept: list[str] = []
    room = LONGEST_REPLY
    for number, line in enumerate(lines):
        following = lines[number + 1 : number + 9]
        if _QUOTED.match(line):
            kept.append(QUOTE + line.lstrip(">| "))
        elif _SIGNATURE.match(line) or (room := room - len(line)) < 0:
            break
        else:
            start = _quote_begins(line, following)
            if own := _SENT_FROM.sub("", line[:start].rstrip()):
                is_gap = line in after_a_gap and kept and not kept[-1].startswith(QUOTE)
                kept += ["", own] if is_gap else [own]
            # A quote without marks has no end that we could find.
            if start is not None and not _leads_to_marks(following):
                break
    return kept, room < 0


def _with_whole_attributions(lines: list[str]) -> list[str]:
    """Join an "On Monday, … wrote:" that a program has broken across up to three lines."""
    joined, rest = [], lines[::-1]
    while rest:
        joined.append(line := rest.pop())
        if _ATTRIBUTION_BEGINS.match(line) and not line.endswith(":"):
            below = list(takewhile(lambda later: not _QUOTED.match(later), rest[:-3:-1]))
            for count in range(1, len(below) + 1):
                whole = " ".join([line, *below[:count]])
                if _is_attribution(whole):
                    joined[-1], rest = whole, rest[:-count]
                    break
    return joined


def _quote_begins(line: str, following: list[str]) -> int | None:
    """Return the index in the line at which a quote without marks begins, if one does."""
    if divider := _DIVIDER.search(line):
        return divider.start()
    if _begins_headers(line, following[:3]):
        return 0
    is_quoted = bool(following and re.match(f"[>|{MARK}]|=== ", following[0]))
    glued = _GLUED_ATTRIBUTION.search(line)
    # With no quote in sight, it may be the player's own: "No wait, Ben wrote at 18:30:".
    is_formal = glued or _ATTRIBUTION_BEGINS.match(line) or "@" in line
    if not _is_attribution(line, signs=1 if is_quoted else 2 if is_formal else 3):
        return None
    return glued.start() if glued else 0


def _is_attribution(line: str, signs: int = 2) -> bool:
    """Return whether the line announces a quote, with that many of: "wrote", a year, a time, @."""
    found = sum(bool(re.search(sign, line)) for sign in _SIGNS_OF_ATTRIBUTION)
    return found >= signs and bool(re.search(r"(?::|wrote|schrieb|\.\.\.|--)$", line))


def _leads_to_marks(following: list[str]) -> bool:
    """Return whether the quote that follows has `>` before its lines, and so a clear end."""
    rest = (line for line in following if not (_HEADER.match(line) or _is_attribution(line)))
    return next(rest, "").startswith((">", "|"))


def _begins_headers(line: str, following: list[str]) -> bool:
    if _HEADER.match(line):
        return "@" in line or any(map(_HEADER.match, following)) or _leads_to_marks(following)
    block = [line, *following[:2]]
    return len(block) == 3 and all(map(_ANY_HEADER.match, block)) and "@" in "".join(block)
