"""Keeping our links and tokens out of the log, and out of what one person writes for another."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate

# All of a token but its signature. A date looks much the same, but for its year.
_BODY = r"1-\d{1,10}(?!-20\d\d)(?:-\d{1,10}){1,6}(?:\.[\w.-]{1,200})?-"
_TOKEN = re.compile(rf"(?<!\d){_BODY}(?:[a-z2-7]{{16}}|[A-Z2-7]{{16}})")
# Some mail filters write `/` as `_`.
_LINKS = (
    rf"[/_]{_BODY}[a-z2-7]{{24}}",
    r"(?:watch|join)[/_][a-hjkmnp-z2-9]{20}",
    r"mailbox[/_][a-z2-7]{24}",
    rf"\+{_BODY}[a-z2-7]{{16}}@",  # A reply address.
    r"[0-9a-f]{32}@",  # A Message-ID, which lets a reply in.
)
_LINK = re.compile("|".join(_LINKS))
_WORD = re.compile(r"\S+")


def without_own_links(text: str, base_url: str | None = None) -> str:
    """Replace each word that holds a secret of ours, or a piece of a broken link, by "…".

    Given the site's address, also replace the links to it that hold no secret.
    """
    words = list(_WORD.finditer(text))
    plain = [_unwrapped(word[0]) for word in words]
    secret = _pieces_of_links(plain)
    secret |= {n for n, word in enumerate(plain) if _TOKEN.search(word)}
    secret |= {n for n, word in enumerate(plain) if base_url and base_url in word}
    kept, start = [], 0
    for n in sorted(secret):
        if n - 1 not in secret:
            kept += [text[start : words[n].start()], "…"]
        start = words[n].end()
    return "".join(kept) + text[start:]


def _pieces_of_links(words: list[str]) -> set[int]:
    """Return the indexes of the words that make up a link, since a line may break anywhere."""
    ends, pieces = list(accumulate(map(len, words))), set[int]()
    for link in _LINK.finditer("".join(words)):
        pieces.update(range(bisect_right(ends, link.start()), bisect_left(ends, link.end()) + 1))
    return pieces


def _unwrapped(word: str) -> str:
    """Undo what mail programs and filters do to a link: escapes, quote marks, other hyphens."""
    word = re.sub("%(?:25)*([0-9A-Fa-f]{2})", lambda code: chr(int(code[1], 16)), word)
    word = re.sub("-2D|[\u2010-\u2015]", "-", word)
    return re.sub("[^!-~]|>", "", word)
