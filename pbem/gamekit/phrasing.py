"""Moves as people write them: with the names that the mail uses, in the reader's language."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from pbem.gamekit.moves import LONGEST_MOVE, Move, Parser, UnreadableMoveError
from pbem.language import DEFAULT_LANGUAGE, current_language, pgettext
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

_FROM = "\0"
"""Stands for the word "from" in any language."""
_WORD = re.compile(r"[^\W_]+")
_UMLAUT_E = re.compile(r"(?<=[aou])e")
_BRACKETED_VALUE = re.compile(r"\([-+−]?\d\)")


def folded(text: str) -> list[str]:
    """Return the text's words in lower case, without punctuation, and with ä, ae and a alike."""
    plain = normalised("NFKD", text.casefold())
    if not plain.isascii():
        plain = "".join(c for c in plain if not unicodedata.combining(c))
    return _WORD.findall(_UMLAUT_E.sub("", plain))


def telling_words(text: str) -> str:
    """Return the folded words, without fillers such as "the"."""
    fillers = _word_set(pgettext("reply", "the at in on to my your"))
    sources = _word_set(pgettext("reply", "from"))
    return " ".join(_FROM if w in sources else w for w in folded(text) if w not in fillers)


def understand(text: str, vocabulary: Vocabulary, parse: Parser) -> Move | None:
    """Return the move that the text gives, or None unless the whole text is a move."""
    if len(text) > LONGEST_MOVE:
        return None
    # Translators: the words that a move can do without, and the word for "from".
    fillers = _word_set(pgettext("reply", "the at in on to my your"))
    # The second try is without a value that was copied from a button: "the forest (+2)".
    for wording in dict.fromkeys((text, _BRACKETED_VALUE.sub("", text))):
        words = telling_words(wording).split()
        for canonical, verb in vocabulary.items():
            for saying in _sayings(canonical, verb.sayings, fillers):
                if (found := _arguments(words, saying, verb)) is not None:
                    # "a" is a filler, and also a card.
                    for arguments in (found, [word for word in found if word != "a"]):
                        with suppress(UnreadableMoveError):
                            return parse(" ".join((canonical, *arguments)))
    return None


def known_words(vocabulary: Vocabulary) -> set[str]:
    """Return the folded words of all the names in the vocabulary."""
    pairs = (pair for verb in vocabulary.values() for pair in verb.names.items())
    # Skip phrases without a meaning, such as a price: their words are not names.
    names = (
        text for name, meaning in pairs if meaning or " " not in name for text in (name, meaning)
    )
    return {word for name in names for word in folded(name)}


def spoken(move: Move, vocabulary: Vocabulary) -> str:
    """Return the move as a reply in the reader's language would give it."""
    verb = vocabulary[move.verb]
    names = {meaning: name for name, meaning in verb.names.items() if len(meaning) > 2}
    if current_language() == DEFAULT_LANGUAGE:  # So that it reads like the notation.
        names = {meaning: name.lower() for meaning, name in names.items()}
    return " ".join((verb.shown, *(names.get(argument, argument) for argument in move.args)))


@lru_cache(maxsize=32)
def _word_set(text: str) -> frozenset[str]:
    return frozenset(folded(text))


@lru_cache(maxsize=256)
def _sayings(canonical: str, sayings: str, fillers: frozenset[str]) -> list[list[str]]:
    """Return the words of each way to say a verb, longest first and without fillers."""
    every = map(folded, dict.fromkeys((canonical, *sayings.split("|"))))
    longest_first = sorted(every, key=len, reverse=True)
    return [[word for word in saying if word not in fillers] for saying in longest_first]


@lru_cache(maxsize=64)
def _meanings(
    names: tuple[tuple[str, str], ...], endings: str
) -> tuple[dict[tuple[str, ...], str], int]:
    """Return what the words of each name stand for, and the most words that a name has."""
    meanings = {
        tuple(folded(name + ending)): meaning
        for ending in (*endings.split("|"), "")
        for name, meaning in names
    }
    meanings |= {tuple(folded(meaning)): meaning for _name, meaning in names if meaning}
    return meanings, max(map(len, meanings), default=0)


def _arguments(words: list[str], saying: list[str], verb: Verb) -> list[str] | None:
    """Return the move's arguments in notation, or None if the words do not fit this saying."""
    if (saying and saying[0] not in words) or (rest := _without_verb(saying, words)) is None:
        return None
    verb_is_first = words[: len(saying)] == saying
    # Translators: the endings that a name can take.
    names, longest = _meanings(tuple(verb.names.items()), pgettext("reply", "s"))
    arguments: list[str] = []
    while rest:
        sizes = range(min(longest, len(rest)), 0, -1)
        size = next((n for n in sizes if tuple(rest[:n]) in names), 0)
        # With the verb last, as in "Herzogin spielen", an unknown word means that it is no move.
        if not (size or verb_is_first or rest[0] == _FROM or rest[0][-1].isdigit()):
            return None
        meaning = names[tuple(rest[:size])] if size else rest[0]
        # "play the Duchess (B)" names one card twice.
        if meaning and (meaning.isdigit() or arguments[-1:] != [meaning]):
            arguments.append(meaning)
        rest = rest[size or 1 :]
    # The source comes first in the notation: "attack Brazil from Peru" is "attack peru brazil".
    if _FROM in arguments[:-1]:
        arguments.insert(0, arguments.pop(arguments.index(_FROM) + 1))
    return [argument for argument in arguments if argument != _FROM]


def _without_verb(saying: list[str], words: list[str]) -> list[str] | None:
    """Return the words without the verb, or None if it is not there.

    The verb may come first, or last, or be split around the rest: "Ritter auf N13 stellen".
    """
    for before in range(len(saying), -1, -1):
        end = len(words) - len(saying) + before
        if before <= end and [*words[:before], *words[end:]] == saying:
            return words[before:end]
    return None
