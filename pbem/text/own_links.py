"""Keeping our links and tokens out of the log, and out of what one person writes for another."""

import re

_SECRETS = (
    r"1(?:-\d{1,10}){2,7}(?:\.[\w.-]{1,200})?-[a-z2-7]{16}",  # A signed token.
    r"(?:watch|join|mailbox)/[a-z0-9]{20}",  # A link with a random key.
    r"[0-9a-f]{32}@",  # A Message-ID, which lets a reply in.
)
_SECRET = re.compile("|".join(_SECRETS), re.ASCII | re.IGNORECASE)
_WORD = re.compile(r"\S+")
# Mail programs break only a word that is about as long as a line.
_BROKEN_WORD = re.compile(r"(?<!\S)(?:\S{50,}\s+)+\S+")


def without_own_links(text: str, base_url: str | None = None) -> str:
    """Replace each word that holds a secret of ours by "…", even if it is broken across lines.

    Given the site's address, also replace the links to it that hold no secret.
    """
    for pattern in (_WORD, _BROKEN_WORD):
        text = pattern.sub(lambda word: "…" if _holds_a_secret(word[0]) else word[0], text)
    if base_url:
        text = _WORD.sub(lambda word: "…" if base_url in word[0] else word[0], text)
    return text


def _holds_a_secret(text: str) -> bool:
    word = re.sub("[^!-~]", "", text)
    # Mail filters wrap a link in one of their own, with `/` as `%2F` or `_`, and `-` as `-2D`.
    unwrapped = re.sub("%(?:25)*2F|_", "/", word.replace("-2D", "-"))
    return bool(_SECRET.search(word) or _SECRET.search(unwrapped))
