"""A mail, however malformed, as headers and text."""

import codecs
from collections.abc import Iterator
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from itertools import islice

from pbem.text.plain import decoded

LARGEST_MAIL = 10 * 2**20
LONGEST_HEADER = 5000
LONGEST_TEXT = 300_000
"""How much of a mail's text or HTML is looked at, with its quotes."""
MOST_TEXTS = 20
# Python knows these, but they are no character sets, and the first two are quadratic.
_NO_CHARSETS = {"punycode", "idna", "unicode-escape", "raw-unicode-escape"}


def header(message: Message, *names: str) -> str:
    """Return all the headers of these names, decoded, on one line."""
    values = (" ".join(map(str, message.get_all(name, [])))[:LONGEST_HEADER] for name in names)
    return " ".join(" ".join(map(_decoded_header, values)).split())


def text_of(part: Message) -> str:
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
