"""Text files as editors and shells really save them."""

import codecs
import re

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Windows, older Macs, and Excel's "CSV (MS-DOS)".
_CODE_PAGES = ("cp1252", "mac_roman", "cp850")
_USUAL_LETTERS = re.compile("[äöüßéèêëáàâãåíïóôõøúñçæ]|\\b[ÄÖÜÉØÅ][a-z]|[a-zA-Z]’[a-zA-Z]")


def decoded(content: bytes) -> str:
    """The text, whatever its usual encoding, with plain line feeds."""
    try:
        text = content.decode(_encoding(content))
    except UnicodeDecodeError:
        text = max((content.decode(page, "replace") for page in _CODE_PAGES), key=_likelihood)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _encoding(content: bytes) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    # Without a mark, UTF-16 gives itself away by a zero beside each Latin letter.
    start = content[:200]
    if start.count(0) > len(start) / 4:
        return "utf-16-be" if start[::2].count(0) > start[1::2].count(0) else "utf-16-le"
    return "utf-8-sig"


def _likelihood(text: str) -> int:
    return len(_USUAL_LETTERS.findall(text))
