"""A raw mail, however malformed, as headers and text."""

import re
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message

from pbem.store.errors import RefusedError
from pbem.store.text_files import decoded

LARGEST_MAIL = 10 * 2**20
_MOST_CONTAINERS = 40
_MOST_PARTS = 2000
_LONGEST_HEADER = 5000
_CONTAINER = re.compile(rb"(?im)^content-type:\s{0,9}(?:multipart|message)/")
_BOUNDARY = re.compile(rb"(?m)^--")


def parse(raw: bytes) -> Message:
    """Parse a mail by the lenient old policy, as the new one raises on many a real header."""
    if len(raw) > LARGEST_MAIL:
        raise RefusedError("the mail is over 10 MB, and was not read")
    if len(_CONTAINER.findall(raw)) > _MOST_CONTAINERS or len(_BOUNDARY.findall(raw)) > _MOST_PARTS:
        raise RefusedError("the mail is nested too deep, or has too many parts, and was not read")
    return message_from_bytes(raw.removeprefix(b"\xef\xbb\xbf").lstrip())


def header(message: Message, *names: str) -> str:
    """Return all the headers of these names, decoded, on one line."""
    values = [str(value)[:_LONGEST_HEADER] for name in names for value in message.get_all(name, [])]
    return " ".join(" ".join(map(_decoded_header, values[:50])).split())


def text_of(part: Message) -> str:
    payload = part.get_payload(decode=True)
    return _decoded(payload, part.get_content_charset()) if isinstance(payload, bytes) else ""


def own_texts(part: Message, subtype: str) -> list[Message]:
    """Return the parts that the sender wrote: no attachments, and no mail that is enclosed."""
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        children = (child for child in part.get_payload() if isinstance(child, Message))
        return [found for child in children for found in own_texts(child, subtype)]
    is_own = part.get_content_disposition() != "attachment"
    return [part] if is_own and part.get_content_type() == f"text/{subtype}" else []


def everything_in(message: Message) -> str:
    """Return the headers and texts at every depth, in which a report may quote our mail."""
    pieces = []
    for part in message.walk():
        pieces += [f"{name}: {header(part, name)}" for name in dict.fromkeys(part.keys()[:200])]
        if part.get_content_maintype() in ("text", "message") and not part.is_multipart():
            pieces.append(text_of(part)[:100_000])
    return "\n".join(pieces)


def _decoded_header(value: str) -> str:
    try:
        pieces = decode_header(value)
    except (HeaderParseError, ValueError):
        return value
    return "".join(_decoded(p, charset) if isinstance(p, bytes) else p for p, charset in pieces)


def _decoded(content: bytes, charset: str | None) -> str:
    try:
        text = content.decode(charset) if charset and charset != "us-ascii" else decoded(content)
    except (LookupError, ValueError):
        text = decoded(content)
    return text.replace("\r\n", "\n").replace("\r", "\n")
