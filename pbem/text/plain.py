"""Plain text: decoding a file, and bringing what was typed into one form."""

import codecs
import io
import re
import unicodedata
from typing import Literal

LONGEST_NAME = 60
# Thirty accents or symbols in a row. The two half-width marks count as letters until normalised.
_LONG_RUN = re.compile(r"((?:[^\w\x00-\x7f]|[\uff9e\uff9f]){30})")
_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# Western Windows, older Macs, Excel's "CSV (MS-DOS)", and Central European and Cyrillic Windows.
CODE_PAGES = ["cp1252", "mac-roman", "cp850", "cp1250", "cp1251"]
# Control characters, and those that turn the direction of the text around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")


def one_line(text: str) -> str:
    """Return the text with single spaces, and without line breaks or control characters."""
    return " ".join(_UNPRINTABLE.sub(" ", normalised("NFC", text)).split())


def decoded(content: bytes, encoding: str | None = None) -> str:
    """Return the text with plain line feeds. Without an encoding, it guesses a usual one."""
    stream = io.TextIOWrapper(io.BytesIO(content), encoding or guessed_encoding(content), "replace")
    return stream.read()


def guessed_encoding(content: bytes) -> str:
    import chardet  # Only here, as most commands read no such file.

    found = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=_UNICODE + CODE_PAGES
    )
    # A binary file has no encoding. It is decoded anyway, and the caller refuses the result.
    return codecs.lookup(found["encoding"] or "utf-8").name


def normalised(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """Like `unicodedata.normalize`, which is quadratic in a run of accents and holds the GIL.

    No language puts thirty accents on a letter (UAX 15), so longer runs are taken in pieces.
    """
    if text.isascii():
        return text
    return "".join(unicodedata.normalize(form, piece) for piece in _LONG_RUN.split(text))
