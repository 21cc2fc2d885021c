"""Finding a link or a button by its English words, on a page in any language."""

import re
from functools import cache

from pbem.language import CATALOGUES, DEFAULT_LANGUAGE
from scripts.messages import read

PLACEHOLDER = re.compile(r"%\((\w+)\)\w")


@cache
def translations(language):
    return [message for message in read(CATALOGUES / f"{language}.po") if message.id]


def labelled(soup, name, label):
    language = (soup.html and soup.html.get("lang", "")[:2]) or DEFAULT_LANGUAGE
    pattern = re.escape(label)
    if label and language != DEFAULT_LANGUAGE:
        own = (m.string for m in translations(language) if _has(m, label))
        shapes = (re.escape(PLACEHOLDER.sub("\0", text)).replace("\0", ".+") for text in own)
        pattern = "|".join((pattern, *shapes))
    found = [tag for tag in soup.find_all(name) if re.search(pattern, tag.get_text())]
    assert found, f"no <{name}> says “{label}”"
    return found[0]


def _has(message, label):
    if message.pluralizable:
        return False
    return label in message.id.replace("%(league)s", "league").replace("%(season)s", "season")
