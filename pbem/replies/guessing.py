"""What ordinary words probably mean as moves. A guess is confirmed before it is played.

Each legal move scores for the words that name its parts, its verb or its label. The best ones are
drafted, and the words that are left score for the moves that could follow.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import groupby
from string import ascii_lowercase

from pbem.display.perspective import Perspective
from pbem.gamekit.contract import Sketch
from pbem.gamekit.drafts import Draft
from pbem.gamekit.moves import Move
from pbem.gamekit.phrasing import folded, known_words, telling_words
from pbem.replies.everyday_words import Words, find, number_in, phrases

_MOST_GUESSES = 8
_MOST_WORDS = 60
_MOST_MOVES = 6
_MOST_FOLLOWED = 6
_NAME, _VERB, _NUMBER, _LABEL = 3.0, 2.0, 1.5, 1.25
"""What a move scores for each kind of word that points to it."""
_UNSAID = 0.75
"""What a move loses for each part that the words leave open."""
_A_MOVE = 1.0
"""What each move costs a reading, so that the shorter one wins."""
_CLOSE = 0.3
"""Readings whose scores are nearer than this fit equally well."""
_SENTENCE = re.compile(r"[^.!?\n]+[.!?]*")
_SPACED_NAME = re.compile(r"\b([A-HJ-Z])[ -](\d\d?)\b")
_CLAUSE = re.compile(r"[,;]| [-–—] ")


@dataclass(frozen=True)
class _Word:
    text: str
    clause: int
    is_denied: bool
    is_capital: bool


@dataclass(frozen=True)
class _Cues:
    """The words that point to one move."""

    move: Move
    parts: list[set[Words]]
    verbs: set[Words]
    label: set[str]
    is_enough: bool
    """Whether it is the move that does nothing more."""


@dataclass(frozen=True)
class _Reading:
    draft: Draft
    used: frozenset[int] = frozenset()
    score: float = 0
    ends_unsaid: bool = False


def guess_moves(lines: Sequence[str], perspective: Perspective) -> list[tuple[Move, ...]]:
    """Return the readings that fit best, or none if nothing or too much does."""
    words = _words(lines)
    if not (words and perspective.legal):
        return []
    labelled = {perspective.labelled.get(telling_words(line)) for line in lines[:5]} - {None}
    if len(labelled) == 1:
        return [(move,) for move in labelled if move]
    start = Draft(perspective.game, Sketch(perspective.view, perspective.legal))
    followed, found = [_Reading(start)], []
    for _move in range(_MOST_MOVES):
        longer = [one for before in followed for one in _next_moves(before, words, perspective)]
        longer.sort(key=lambda one: -one[0])
        # A move without parts scores little, but may be what opens the way to the rest.
        tried = (one for n, one in enumerate(longer) if n <= _MOST_GUESSES or not one[2].args)
        readings = [_drafted(*one) for one in tried]
        found += [one for one in readings if not one.ends_unsaid]
        followed = [one for one in readings if one.draft.now.legal][:_MOST_FOLLOWED]
    best = max((one.score for one in found), default=0)
    fitting = sorted((one for one in found if one.score > best - _CLOSE), key=lambda r: -r.score)
    by_moves = {frozenset(one.draft.moves): one.draft.moves for one in reversed(fitting)}
    guesses = sorted(by_moves.values(), key=lambda moves: list(map(str, moves)))
    is_enough = best > 0.5 or (best > 0 and (len(words) <= 4 or len(guesses) == 1))
    return guesses if is_enough and len(guesses) <= _MOST_GUESSES else []


def _words(lines: Sequence[str]) -> list[_Word]:
    """Return the words that may ask for a move: none of a question or a story."""
    sentences = _SENTENCE.findall(_SPACED_NAME.sub(r"\1\2", "\n".join(lines)[:1000]))
    found: list[_Word] = []
    for clause in (clause for sentence in sentences for clause in _statements(sentence)):
        written = [(word, raw) for raw in re.findall(r"[^\W_]+", clause) for word in folded(raw)]
        texts = [word for word, _raw in written]
        if find(texts, phrases("request")) or not find(texts, phrases("story")):
            for _is_and, part in groupby(written, lambda one: one[:1] in phrases("and")):
                found += _clause_words(list(part), number=len(found))
    return found[:_MOST_WORDS]


def _statements(sentence: str) -> list[str]:
    """Return the clauses that ask nothing. A question may be only the last: "…, how are you?"."""
    clauses = _CLAUSE.split(sentence)
    if "?" not in sentence:
        return clauses
    return clauses[:-1] if find(folded(clauses[-1]), phrases("story")) else []


def _clause_words(written: list[tuple[str, str]], number: int) -> list[_Word]:
    texts = [word for word, _raw in written]
    denied = range(0)
    if denial := find(texts, phrases("denial")):
        # "Take the forest without a knight" denies the knight, and "not" all of its clause.
        is_narrow = tuple(texts[denial.start : denial.stop]) in phrases("lack")
        denied = range(denial.start, denial.stop + 2) if is_narrow else range(len(texts))
    return [
        _Word(word, number, at in denied, raw.isupper()) for at, (word, raw) in enumerate(written)
    ]


def _drafted(score: float, before: _Reading, move: Move, used: set[int]) -> _Reading:
    draft = before.draft.with_moves([move])[0]
    return _Reading(draft, before.used | used, score, ends_unsaid=not used)


def _next_moves(
    before: _Reading, words: list[_Word], first: Perspective
) -> Iterator[tuple[float, _Reading, Move, set[int]]]:
    """Yield each move that could come next, with the score so far and the words that it uses."""
    now = before.draft.now
    every = _cues(replace(first, view=now.view, legal=tuple(now.legal)))
    words = _respelled(words, every)
    declined = _declining_words(words, every)
    for cues in every:
        score, used = _score(cues, words, before.used, declined)
        # "All to Texas" says nothing of ending the attacks first.
        is_passed_over = not (used or cues.move.args or before.ends_unsaid)
        was_open = before.ends_unsaid and cues.move in before.draft.drafted[-1].before.legal
        is_bare_number = before.used and all(number_in(words[at].text) for at in used)
        if (used and not (was_open or is_bare_number)) or is_passed_over:
            is_out_of_order = used and before.used and min(used) < min(before.used)
            cost = (_A_MOVE if used else 0.5) + (0.01 if is_out_of_order else 0)
            yield before.score + score - cost, before, cues.move, used


def _cues(seen: Perspective) -> list[_Cues]:
    """Return the cues of each legal move."""
    labels = {move: set(telling_words(seen.explain(move)).split()) for move in seen.legal}
    shared = set.intersection(*labels.values())
    names: dict[tuple[str, str], set[Words]] = {}
    for key, verb in seen.vocabulary.items():
        for name, meaning in verb.names.items():
            names.setdefault((key, meaning.lower()), set()).add(tuple(folded(name)))
    every, named = [], known_words(seen.vocabulary) - {*ascii_lowercase}
    closing = [move for move in seen.legal if seen.game.ends_turn(move)]
    for move in seen.legal:
        parts = [{tuple(folded(a))} | names.get((move.verb, a.lower()), set()) for a in move.args]
        sayings = (move.verb, *seen.vocabulary[move.verb].sayings.split("|"))
        verbs = {tuple(telling_words(saying).split()) for saying in sayings}
        # Other words may stand between those of "place a knight".
        verbs |= {(word,) for verb in verbs for word in verb if len(word) > 3}
        label = {
            word
            for word in labels[move] - shared
            if len(word) > 3 or (word in named and word.isalpha())
        }
        ends = move in closing if closing else not move.args
        every.append(_Cues(move, [part - {()} for part in parts], verbs - {()}, label, ends))
    # "End your turn without a knight" is not what "knight" asks for.
    doing = {verb for cues in every if cues.parts for verb in cues.verbs}
    return [
        replace(cues, verbs=cues.verbs - doing, label={w for w in cues.label if (w,) not in doing})
        if cues.is_enough
        else cues
        for cues in every
    ]


def _respelled(words: list[_Word], every: list[_Cues]) -> list[_Word]:
    """Return the words with typing slips and endings mended, as far as they resemble a cue."""
    names = {w for cues in every for part in cues.parts for one in part for w in one}
    verbs = {word for cues in every for verb in cues.verbs for word in verb}
    labels = {word for cues in every for word in cues.label}

    def mended(text: str) -> str:
        if text in names or text in verbs or len(text) < 4 or not text.isalpha():
            return text
        # A label has a name in some case, which must not hide the name itself.
        for known in (names, verbs | labels):
            spelled = sorted(one for one in known if one.isalpha() and len(one) > 2)
            if close := get_close_matches(text, spelled, 1, 0.78):
                return close[0]
        return text

    return [replace(word, text=mended(word.text)) for word in words]


def _declining_words(words: list[_Word], every: list[_Cues]) -> set[int]:
    """Return the words of a "no attack", which asks for a move that does without."""
    denied = {at: word.text for at, word in enumerate(words) if word.is_denied}
    verbs = {word for cues in every if cues.parts for verb in cues.verbs for word in verb}
    names = {one[0] for cues in every for part in cues.parts for one in part if len(one[0]) > 1}
    is_general = verbs & {*denied.values()} and not (names - verbs) & {*denied.values()}
    return set(denied) if is_general else set()


def _score(
    cues: _Cues, words: list[_Word], taken: frozenset[int], declined: set[int]
) -> tuple[float, set[int]]:
    """Return how well the words that are not yet taken fit a move, and which of them it uses."""
    texts = ["" if word.is_denied or at in taken else word.text for at, word in enumerate(words)]
    # "a" is a card only if it is written like one.
    small = {(w.text,) for w in words if len(w.text) == 1 and len(words) > 2}
    small -= {(word.text,) for word in words if word.is_capital}
    score, used = 0.0, set[int]()

    def take(wanted: set[Words] | frozenset[Words], worth: float) -> bool:
        nonlocal score
        found = _nearest(texts, wanted, used)
        for at in found:
            texts[at] = ""
        used.update(found)
        score += worth * bool(found) + 0.5 * len(found[1:])
        return bool(found)

    earlier = [word.text if at in taken else "" for at, word in enumerate(words)]
    for part in sorted(cues.parts, key=_is_count):
        number = next((int(one[0]) for one in part if one[0].isdigit()), 0)
        if take({one for one in part - small if not one[0].isdigit()}, _NAME):
            continue
        spelled: set[Words] = {(text,) for text in texts if text and number_in(text) == number}
        if not (take(spelled, _NUMBER) or find(earlier, part)):
            said = [word.text for word in words]
            is_all = (
                _is_count(part) and find(said, phrases("all")) and not any(map(str.isdigit, texts))
            )
            score += 0.4 * number if is_all else -_UNSAID
    take(cues.verbs, _VERB)
    if cues.is_enough:
        take(phrases("enough"), _VERB)
    for telling in sorted(cues.label):
        take({(telling,)}, _LABEL)
    if cues.is_enough and declined - taken:
        score, used = score + _VERB, used | declined
    clauses = {words[at].clause for at in used}
    spread = max(used, default=0) - min(used, default=0)
    return score - 0.4 * len(list(clauses)[1:]) - 0.04 * spread, used


def _nearest(texts: list[str], wanted: set[Words] | frozenset[Words], near: set[int]) -> range:
    """Return where one of the phrases stands: the longest, and then the nearest to those words."""
    places = [
        range(start, start + len(phrase))
        for phrase in wanted
        for start, text in enumerate(texts)
        if text == phrase[0] and tuple(texts[start : start + len(phrase)]) == phrase
    ]

    def rank(place: range) -> tuple[int, int, int]:
        return -len(place), min((abs(place.start - at) for at in near), default=0), place.start

    return min(places, key=rank, default=range(0))


def _is_count(part: set[Words]) -> bool:
    return all(one[0].isdigit() for one in part)
