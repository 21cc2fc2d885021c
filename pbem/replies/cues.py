"""Which of a reply's words can stand for one move: its verb, its names, and its button's label."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import chain, pairwise

from pbem.display.perspective import Perspective
from pbem.gamekit.moves import Move, UnreadableMoveError
from pbem.replies.words import (
    PLAIN,
    Phrase,
    Word,
    clauses,
    listed,
    phrase,
    phrases,
    standard,
    within,
)


@dataclass(frozen=True, eq=False)
class Term:
    """A word, as this game reads it."""

    word: Word
    text: str
    is_filler: bool
    is_respelled: bool
    preposition: Phrase
    """The one that it follows, if any."""
    worth: int
    """Up to 100 for a word of the game, and the less the more unknown ones its clause has."""


@dataclass(frozen=True)
class Cues:
    """The words for one legal move: the names of each argument, its label, and all together."""

    move: Move
    names: list[list[Phrase]]
    label: Phrase
    every: set[str]
    needs_verb: bool


@dataclass(frozen=True)
class Fit:
    """The terms that stand for a move. Of two fits of the same terms, the less loose one wins."""

    used: list[Term]
    is_guess: bool = False
    looseness: int = 0


class Lexicon:
    """A game's words in one position, in the reader's language."""

    def __init__(self, seen: Perspective) -> None:
        self._game, verbs = seen.game, seen.vocabulary
        self._small = {*chain(*phrases("article", "preposition"))}
        said = {key: [key, *verb.sayings.split("|")] for key, verb in verbs.items()}
        names = {
            key: {m: m for m in v.names.values() if m} | {**v.names} for key, v in verbs.items()
        }
        self._people = {*chain(*map(phrase, seen.voice.names))}
        self._known = {*chain(*map(phrase, chain(*said.values(), *names.values())))} - self._small
        stems = sorted(word for word in self._known if len(word) > 2)
        inflected = {stem + ending: stem for stem in stems for ending in listed("endings")}
        self._standard = inflected | {word: word for word in self._known} | standard()
        self._sayings = {key: _longest_first(map(self.bare, own)) for key, own in said.items()}
        self._verb_words = {*chain(*chain(*self._sayings.values()))}
        self._meanings = {
            k: {self.bare(n): own[n].lower() for n in own} for k, own in names.items()
        }
        self._labels = {*chain(*(self.bare(seen.explain(move)) for move in seen.legal))}

    def bare(self, text: str) -> Phrase:
        """Return the text's words in their standard form, without the small ones."""
        return tuple(self._standard.get(w, w) for w in phrase(text) if w not in self._small)

    def terms(self, words: Sequence[Word]) -> list[Term]:
        verbs, terms = {*chain(*self._sayings.values())}, []
        own = verbs | {name for one in self._meanings.values() for name in one if one[name]}
        plain = phrases(*PLAIN, "doing", "it", "one")
        for clause in clauses(words):
            filler = {word for word in within(clause, plain) if (word.text,) not in own}
            if (clause[0].text,) in verbs | phrases("doing"):
                # A verb before its subject asks: "Spiele ich den Regenten".
                filler -= within(clause[1:2], phrases("i"))
            texts = {word: self._respelled(word.text, word in filler) for word in clause}
            # Before another number it counts too: "one second, please".
            filler -= {
                a for a, b in pairwise(clause) if texts[a] == "#one" and texts[b][1:].isdigit()
            }
            known = {word for word, text in texts.items() if self._is_known(text)} - filler
            worth, governing = 100 * len(known | filler) // len(clause), tuple[str, ...]()
            # What is denied is a poor suggestion. That it is not played needs no list.
            worth //= 4 if within(clause, phrases("not")) - known else 1
            prepositions = within(clause, phrases("preposition", "source"))
            prepositions -= within(clause, phrases("doing", "filler"))
            for word, text in texts.items():
                # A player's name alone asks for no move.
                its_worth = worth // (4 if text in self._people else 1) if word in known else 0
                is_respelled = text != self._standard.get(word.text, word.text)
                terms.append(Term(word, text, word in filler, is_respelled, governing, its_worth))
                governing = (word.text,) if word in prepositions else governing * (word in filler)
        return terms

    def is_named_in(self, words: Sequence[Word]) -> bool:
        """Return whether the words name a piece, a place, a kind of move or a number."""
        named = {term.text for term in self.terms(words) if not term.is_filler}
        return any(text in self._known or text[-1].isdigit() for text in named - self._people)

    def cues(self, move: Move, now: Perspective, earlier: Phrase) -> Cues:
        """Return a move's cues. `earlier` is the label of the move before, which "it" refers to."""
        meanings, names = self._meanings[move.verb], []
        needs_verb = any(other.verb != move.verb for other in now.legal)
        place = str(now.legal.index(move) + 1) if len(now.legal) <= 5 and not needs_verb else ""
        for argument in move.args:
            own = [self.bare(argument), *(n for n in meanings if meanings[n] == argument.lower())]
            also = {
                ("#it",): any({*name} <= {*earlier} for name in own),
                ("#one",): argument == "1" and len(move.args) > 1,
                ("#all",): argument == str(now.game.to_share(now.view)),
                # Past the first, the picture may count differently from the buttons.
                (f"#{place}",): len(move.args) == 1 and place in ("1", argument),
            }
            names.append(_longest_first([*own, *(name for name in also if also[name])]))
        label, idle = self.bare(now.explain(move)), (n for n in meanings if not meanings[n])
        every = {*chain(label, *self._sayings[move.verb], *idle, *chain(*names))}
        return Cues(move, names, label, every, needs_verb)

    def fit(self, cues: Cues, terms: Sequence[Term], is_first: bool) -> Fit | None:
        """Return which of the terms stand for a legal move, if any does."""
        move, rest, label = cues.move, list(terms), set(cues.label)
        if tuple(term.text for term in terms if term.word.text not in self._small) == cues.label:
            return Fit(rest, any(term.is_respelled for term in rest))
        verb, meanings = self._take_verb(move.verb, rest), self._meanings[move.verb]
        named = [[term for name in own for term in _take(name, rest)] for own in cues.names]
        said = [*chain(*named)]
        # "Without a knight" is on a label, but "knight" alone is another move.
        spare = label - {term.text for term in verb + said} - {w for w in label if w.isdigit()}
        idle = [name for name in meanings if not meanings[name]]
        # The "coins" of "build for 2 coins" belong to the price, and alone are another move too.
        spare -= self._verb_words & {*chain(*idle)} if said and verb else self._verb_words
        idle = [n for n in idle if {*n} <= label or (verb and not any(map(str.isdigit, n)))]
        names = (*idle, *zip(sorted(spare)), *zip(spare & {"#from"}))  # "von Peru aus"
        loose = [term for name in names for term in _take(name, rest)]
        used = verb + said + loose
        if all(term.is_filler or (term.text.isdigit() and not all(named)) for term in used):
            return None
        is_shown = all(term.text in label - self._people or term.text[0] == "#" for term in said)
        # "Peru" is a move, and so is "2 to Peru", but "thanks for Peru" is not.
        stands_alone = said[1:] or (said and not said[0].preposition and (is_first or all(named)))
        is_named = stands_alone and (is_shown or not cues.needs_verb)
        # In "give 2 markers" the number counts, and does not name seat 2.
        seats = (term for term in said if term.text.isdigit() and term.text in meanings.values())
        is_guess = (
            (any(seat.word < verb[-1].word for seat in seats) if verb else not is_named)
            or any(term.is_respelled for term in used)
            or self._in_notation(move.verb, move.args, named) not in (None, move)
        )
        unsaid = [own for own, terms in zip(cues.names, named, strict=True) if not terms]
        return Fit(used, is_guess, len(loose) + is_guess * sum(("#it",) not in n for n in unsaid))

    def spelled_out(self, terms: Sequence[Term]) -> dict[Move, Fit]:
        """Return the moves that the terms give by a verb and its arguments, legal or not."""
        moves = {}
        for key, meanings in self._meanings.items():
            rest, found = list(terms), dict[str, list[Term]]()
            if verb := self._take_verb(key, rest):
                for name in _longest_first(meanings):
                    found.setdefault(meanings[name], []).extend(_take(name, rest))
                others = (term for term in rest if not term.is_filler)
                found |= {t.text: [t] for t in others if _is_notation(t.text) or not meanings}
                used, named = [*chain(verb, *found.values())], [m for m in found if m and found[m]]
                used += [term for term in rest if term.text == "#from" and named[1:]]
                if move := self._in_notation(key, named, [found[meaning] for meaning in named]):
                    moves[move] = Fit(used, any(term.is_respelled for term in used))
        return moves

    def _take_verb(self, key: str, rest: list[Term]) -> list[Term]:
        return next(filter(None, (_take(saying, rest) for saying in self._sayings[key])), [])

    def _in_notation(self, verb: str, args: Sequence[str], named: list[list[Term]]) -> Move | None:
        """Return the move with what follows "from" first, then anything unsaid, then the rest."""
        sources = phrases("source")
        places = [
            (n[0].preposition not in sources, [n[0].word]) if n else (True, []) for n in named
        ]
        in_order = (argument for _place, argument in sorted(zip(places, args, strict=True)))
        with suppress(UnreadableMoveError):
            return self._game.parse(" ".join((verb, *in_order)))
        return None

    def _is_known(self, text: str) -> bool:
        return text in self._known or text in self._labels or text[0] == "#" or _is_notation(text)

    def _respelled(self, text: str, is_filler: bool) -> str:
        if is_filler or text in self._standard or self._is_known(text) or len(text) < 4:
            return self._standard.get(text, text)
        return next(iter(get_close_matches(text, sorted(self._known), 1, 0.8)), text)


def _is_notation(text: str) -> bool:
    return any(map(str.isdigit, text)) or (len(text) == 1 and text.isalpha())


def _longest_first(names: Iterable[Phrase]) -> list[Phrase]:
    return sorted({*names} - {()}, key=lambda name: (-len(name), name))


def _take(name: Phrase, terms: list[Term]) -> list[Term]:
    """Remove the name's words from the terms, if one clause has them in order. Return them."""
    for start, first in enumerate(terms):
        if name[:1] == (first.text,):
            # A "no" denies only the very next word: "no, I attack" is not "no attack".
            end = start + len(name) if name[:1] in phrases("no") else None
            later = (term for term in terms[start:end] if term.word.is_beside(first.word))
            found = [*filter(None, (next((t for t in later if t.text == w), None) for w in name))]
            if len(found) == len(name):
                terms[:] = [term for term in terms if term not in found]
                return found
    return []
