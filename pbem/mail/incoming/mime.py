"""Splitting a raw mail into its parts, within limits that no real mail comes near."""

from email import message_from_bytes
from email.message import Message
from email.policy import Compat32
from typing import Any

from pbem.mail.incoming.message import LARGEST_MAIL, LONGEST_HEADER
from pbem.store.errors import RefusedError

MOST_LINES = 200_000  # The largest mail has 146,000 lines of base64.
MOST_PARTS = 500
DEEPEST = 15
MOST_HEADERS = 5000
MOST_HEADER_TEXT = 500_000
MOST_ENCODED_WORDS = 2000
# Python's reader of parameters is quadratic. What we need of them comes before any long file name.
LONGEST_TYPE = 600


def parse(raw: bytes) -> Message:
    """Parse a mail by the lenient old policy, as the new one raises on many a real header."""
    if len(raw) > LARGEST_MAIL:
        raise RefusedError("the mail is over 10 MB, and was not read")
    _limit(raw.count(b"\n") + raw.count(b"\r") - raw.count(b"\r\n"), MOST_LINES, "lines")
    parts = headers = header_text = encoded_words = 0

    # Counting while the parser runs stops it early, however the mail spells its structure.
    class Part(Message):
        depth = 0

        def attach(self, payload: Any) -> None:
            nonlocal parts
            parts += 1
            payload.depth = self.depth + 1
            _limit(parts, MOST_PARTS, "parts")
            _limit(payload.depth, DEEPEST, "levels of parts")
            super().attach(payload)

    class Policy(Compat32):
        def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
            nonlocal headers, header_text, encoded_words
            name, value = super().header_source_parse(sourcelines)
            value = value[: LONGEST_TYPE if name.lower() == "content-type" else LONGEST_HEADER]
            headers += 1
            header_text += len(name) + len(value)
            encoded_words += value.count("=?")
            _limit(headers, MOST_HEADERS, "headers")
            _limit(header_text, MOST_HEADER_TEXT, "characters in its headers")
            _limit(encoded_words, MOST_ENCODED_WORDS, "encoded words in its headers")
            return name, value

    return message_from_bytes(raw.removeprefix(b"\xef\xbb\xbf").lstrip(), Part, policy=Policy())


def _limit(count: int, most: int, what: str) -> None:
    if count > most:
        raise RefusedError(f"the mail has more than {most:,} {what}, and was not read")
