"""Splitting a raw mail into its parts, within limits that no real mail comes near."""

import re
from email import message_from_bytes
from email.message import Message

from pbem.errors import RefusedError
from pbem.mail.incoming.message import LARGEST_MAIL

MOST_LINES = 200_000  # The largest mail has 146,000 lines of base64.
MOST_DIVIDERS = 20_000
MOST_CONTAINERS = 30
MOST_PARTS = 500
MOST_HEADERS = 5000
MOST_HEADER_TEXT = 500_000
MOST_ENCODED_WORDS = 2000
# Python's reader of parameters is quadratic. What we need of them comes before any long file name.
LONGEST_TYPE = 600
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
    _limit(raw.count(b"\n") + raw.count(b"\r") - raw.count(b"\r\n"), MOST_LINES, "lines")
    _limit(len(_DIVIDER.findall(raw)), MOST_DIVIDERS, "lines that are empty or begin with --")
    _limit(len(_CONTAINER.findall(raw)), MOST_CONTAINERS, "parts that hold other parts")
    message = message_from_bytes(_TYPE.sub(_shortened, raw))

    # And these bound ours.
    parts = list(message.walk())  # The first is the mail itself.
    _limit(len(parts) - 1, MOST_PARTS, "parts")
    _limit(sum(len(part.keys()) for part in parts), MOST_HEADERS, "headers")
    headers = "".join(f"{name}{value}" for part in parts for name, value in part.items())
    _limit(len(headers), MOST_HEADER_TEXT, "characters in its headers")
    _limit(headers.count("=?"), MOST_ENCODED_WORDS, "encoded words in its headers")
    return message


def _shortened(content_type: re.Match[bytes]) -> bytes:
    return content_type[0][:LONGEST_TYPE].rstrip(b"\r\n")


def _limit(count: int, most: int, what: str) -> None:
    if count > most:
        raise RefusedError(f"the mail has more than {most:,} {what}, and was not read")
