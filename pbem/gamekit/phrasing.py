"""Moves as people write them: with the names that the mail uses, in the reader's language."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from pbem.gamekit.moves import Move
from pbem.language import DEFAULT_LANGUAGE, current_language
from pbem.text.plain import normalised


@dataclass(frozen=True)
class Verb:
    """How a reply may say one kind of move."""

    sayings: str
    """The ways to say it, split by `|`. The first is the one that a mail shows."""
    names: Mapping[str, str]
    """The notation for each name that may follow it. A name that maps to "" is ignored."""

    @property
    def shown(self) -> str:
        return self.sayings.split("|")[0]


Vocabulary = Mapping[str, Verb]
"""A game's verbs, keyed by their word in the notation."""

_WORD = re.compile(r"[^\W_]+")
_UMLAUT_E = re.compile(r"(?<=[aou])e")


def folded(text: str) -> list[str]:
    """Return the text's words in lower case, without punctuation, and with ä, ae and a alike."""
    plain = normalised("NFKD", text.casefold())
    if not plain.isascii():
        plain = "".join(c for c in plain if not unicodedata.combining(c))
    return _WORD.findall(_UMLAUT_E.sub("", plain))


def spoken(move: Move, vocabulary: Vocabulary) -> str:
    """Return the move as a reply in the reader's language would give it."""
    verb = vocabulary[move.verb]
    names = {
        meaning: name
        for name, meaning in verb.names.items()
        if len(meaning) > 1 and not meaning.isdigit()
    }
    if current_language() == DEFAULT_LANGUAGE:  # So that it reads like the notation.
        names = {meaning: name.lower() for meaning, name in names.items()}
    return " ".join((verb.shown, *(names.get(argument, argument) for argument in move.args)))
