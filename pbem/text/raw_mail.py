"""A raw mail, however malformed, as headers and text, within limits that no real mail nears."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from itertools import islice

from pbem.errors import RefusedError
from pbem.text.plain import decoded

LARGEST_MAIL = 10 * 2**20
_LONGEST_HEADER = 5000
LONGEST_TEXT = 300_000
"""How much of a mail's text or HTML is looked at, with its quotes."""
MOST_TEXTS = 20
# Python knows these, but they are no character sets, and the first two are quadratic.
_NO_CHARSETS = {"punycode", "idna", "unicode-escape", "raw-unicode-escape"}
MOST_LINES = 200_000  # The largest mail has 146,000 lines of base64.
MOST_DIVIDERS = 20_000
MOST_CONTAINERS = 30
MOST_PARTS = 500
MOST_HEADERS = 5000
MOST_HEADER_TEXT = 500_000
MOST_ENCODED_WORDS = 2000
# Python's reader of parameters is quadratic. What we need of them comes before any long file name.
_LONGEST_TYPE = 600
# To the parser, a lone carriage return ends a line too.
_LINE_START, _LINE_END = rb"(?<![^\r\n])", rb"(?:\r\n|\r|\n)"
_DIVIDER = re.compile(rb"[\r\n](?=--)|\n(?=[\r\n])|\r(?=\r)")
_CONTAINER = re.compile(rb"(?i)%bcontent-type:\W*(?:multipart|message)/" % _LINE_START)
_TYPE = re.compile(rb"(?i)%bcontent-type:[^\r\n]*(?:%b[ \t][^\r\n]*)*" % (_LINE_START, _LINE_END))


def parse(raw: bytes) -> Message:
    """Parse a mail by the lenient old policy, as the new one raises on many a real header."""
    if len(raw) > LARGEST_MAIL:
        raise RefusedError("the mail is over 10 MB, and was not read")
    raw = raw.removeprefix(b"\xef\xbb\xbf").lstrip()

    # These bound the parser's work: a part begins at a divider, and nests only in a container.
    _require_at_most(raw.count(b"\n") + raw.count(b"\r") - raw.count(b"\r\n"), MOST_LINES, "lines")
    _require_at_most(
        len(_DIVIDER.findall(raw)), MOST_DIVIDERS, "lines that are empty or begin with --"
    )
    _require_at_most(len(_CONTAINER.findall(raw)), MOST_CONTAINERS, "parts that hold other parts")
    message = message_from_bytes(_TYPE.sub(_shortened, raw))

    # And these bound ours.
    parts = list(message.walk())  # The first is the mail itself.
    _require_at_most(len(parts) - 1, MOST_PARTS, "parts")
    _require_at_most(sum(len(part.keys()) for part in parts), MOST_HEADERS, "headers")
    headers = "".join(f"{name}{value}" for part in parts for name, value in part.items())
    _require_at_most(len(headers), MOST_HEADER_TEXT, "characters in its headers")
    _require_at_most(headers.count("=?"), MOST_ENCODED_WORDS, "encoded words in its headers")
    return message


def header(message: Message, *names: str) -> str:
    """Return all the headers of these names, decoded, on one line."""
    values = (" ".join(map(str, message.get_all(name, [])))[:_LONGEST_HEADER] for name in names)
    return " ".join(" ".join(map(_decoded_header, values)).split())


def text_of(part: Message) -> str:
    """Return a part's text, with its character set guessed if the declared one is wrong."""
    payload = part.get_payload(decode=True)
    if not isinstance(payload, bytes):
        return ""
    text = _as_declared(payload, part.get_content_charset())
    return decoded(payload) if text is None else text.replace("\r\n", "\n").replace("\r", "\n")


def own_texts(message: Message, subtype: str) -> list[Message]:
    """Return the parts that the sender wrote: no attachments, and no mail that is enclosed."""
    own = (part for part in _own_parts(message) if part.get_content_type() == f"text/{subtype}")
    return list(islice(own, MOST_TEXTS))


def everything_in(message: Message) -> str:
    """Return the headers and texts at every depth, in which a report may quote our mail."""
    pieces = []
    for part in islice(message.walk(), 2 * MOST_TEXTS):
        pieces += [f"{name}: {header(part, name)}" for name in header_names(part)]
        if part.get_content_maintype() in ("text", "message") and not part.is_multipart():
            pieces.append(text_of(part)[:100_000])
    return "\n".join(pieces)


def header_names(part: Message) -> list[str]:
    """Return the names of the first 200 headers, in lower case and each once."""
    return list(dict.fromkeys(map(str.lower, part.keys()[:200])))


def _own_parts(part: Message) -> Iterator[Message]:
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        for child in part.get_payload():
            if isinstance(child, Message):
                yield from _own_parts(child)
    elif part.get_content_disposition() != "attachment":
        yield part


def _decoded_header(value: str) -> str:
    try:
        pieces = decode_header(value)
    except (HeaderParseError, ValueError):
        return value
    # A few letters are too little to guess a character set from.
    return "".join(
        _as_declared(piece, charset) or piece.decode(errors="replace")
        if isinstance(piece, bytes)
        else piece
        for piece, charset in pieces
    )


def _as_declared(content: bytes, charset: str | None) -> str | None:
    """Return the text, or None if its character set has to be guessed."""
    if charset in (None, "", "us-ascii"):
        return content.decode() if content.isascii() and b"\0" not in content else None
    with suppress(LookupError, ValueError):
        if (codec := codecs.lookup(str(charset)).name) not in _NO_CHARSETS:
            return content.decode(codec)
    return None


def _shortened(content_type: re.Match[bytes]) -> bytes:
    return content_type[0][:_LONGEST_TYPE].rstrip(b"\r\n")


def _require_at_most(count: int, most: int, what: str) -> None:
    if count > most:
        raise RefusedError(f"the mail has more than {most:,} {what}, and was not read")
