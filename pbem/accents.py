"""Unicode normalisation, in a time that grows only with the length of the text."""

import re
import unicodedata
from typing import Literal

# Thirty accents or symbols in a row. The two half-width marks count as letters until normalised.
_LONG_RUN = re.compile(r"((?:[^\w\x00-\x7f]|[\uff9e\uff9f]){30})")


def normalised(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """Like `unicodedata.normalize`, which is quadratic in a run of accents and holds the GIL.

    No language puts thirty accents on a letter (UAX 15), so longer runs are taken in pieces.
    """
    if text.isascii():
        return text
    return "".join(unicodedata.normalize(form, piece) for piece in _LONG_RUN.split(text))
