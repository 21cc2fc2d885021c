"""Telling a misspelt move from ordinary talk."""

import re
from difflib import get_close_matches

from pbem.display.perspective import Perspective
from pbem.gamekit.phrasing import folded, known_words

_MOST_WORDS = 12


class NearMoves:
    """The words of one seat's moves, in the reader's language."""

    def __init__(self, perspective: Perspective) -> None:
        vocabulary = perspective.vocabulary
        sayings = (
            saying for key, verb in vocabulary.items() for saying in (key, *verb.sayings.split("|"))
        )
        said = [folded(saying) for saying in sayings]
        self._verbs = {saying[0] for saying in said}
        self._last_verbs = {saying[-1] for saying in said}
        self._people = {word for name in perspective.voice.names for word in folded(name)}
        self._names = known_words(vocabulary) - self._people

    def looks_like_move(self, text: str) -> bool:
        """Return whether the text looks like an attempt at a move."""
        words, names = folded(text), self._names
        if not 1 <= len(words) <= _MOST_WORDS or "@" in text or "://" in text:
            return False
        # German puts its verb last: "Markt bauen", "Abt nutzen: 2 Marker ablegen".
        for *before, last in filter(None, map(folded, text.split(":"))):
            if last in self._last_verbs and any(word in names and len(word) > 1 for word in before):
                return True
        if get_close_matches(words[0], self._verbs, 1, 0.74) and words[0] not in self._people:
            return len(words) == 1 or any(map(self._is_name, words[1:5])) or len(words[-1]) == 1
        if len(words) == 1:
            return words[0] in names and not words[0].isdigit()
        return all(map(self._is_name, words)) and not all(map(str.isdigit, words))

    def tells_of_the_game(self, text: str) -> bool:
        """Return whether the text names a card, a tile or a place, or has a move's verb."""
        words = (word for word in folded(text)[:60] if len(word) > 2 or not word.isalpha())
        return any(self._is_name(word) or word in self._verbs for word in words)

    def _is_name(self, word: str) -> bool:
        return bool(
            word in self._names
            or re.fullmatch(r"[a-z]?\d{1,2}", word)
            or get_close_matches(word, self._names, 1, 0.8)
        )
