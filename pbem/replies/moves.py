"""Reading words as moves.

A reading takes the words from first to last, and gives each run of them to a move that could come
next. The best readings leave the least of the game's words over, in the fewest moves.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from heapq import heappop, heappush

from pbem.display.perspective import Perspective
from pbem.gamekit.contract import Sketch
from pbem.gamekit.drafts import Draft
from pbem.gamekit.moves import MOST_MOVES, Move
from pbem.language import LANGUAGES, current_language, speaking
from pbem.replies.cues import Cues, Fit, Lexicon, Term
from pbem.replies.words import Word, phrase, without_pleases, words_of

Moves = tuple[Move, ...]
MOST_WORDS = 120
_MOST_OPTIONS = 8
_MOST_POSITIONS = 60
_MOST_STEPS = 1500
_LONGEST_MOVE = 20
_A_MOVE, _AN_UNLIKELY_MOVE = 30, 70
"""What a move costs a reading. Leaving a word over costs its `worth`."""


@dataclass(frozen=True)
class Readings:
    """The best readings of some words."""

    options: list[Moves] = field(default_factory=list)
    left_over: list[Word] = field(default_factory=list)
    is_guess: bool = False
    is_legal: bool = True
    """As far as can be told before dice are rolled or cards are turned up."""

    @property
    def is_sure(self) -> bool:
        return len(self.options) == 1 and not (self.left_over or self.is_guess)


def read_moves(
    words: Sequence[Word], seen: Perspective, begun: Moves = (), most: int = MOST_MOVES
) -> Readings:
    """Read the words as moves that follow those `begun`, of which the turn has room for `most`."""
    found = []
    # A player may write in another language, or have changed theirs since the mail.
    for language in dict.fromkeys((current_language(), *LANGUAGES)):
        with speaking(language):
            found.append(_Search(words, replace(seen), most).best(begun))
        if not found[-1].left_over:
            return found[-1]
    return min(found, key=lambda one: (len(one.left_over), not one.options))


def parse_moves(text: str, seen: Perspective) -> list[Move]:
    """Return the moves in a form's field. Raise an error if any part of it is not a move."""
    pieces = [one for one in re.split(r"[,;\n]", text) if one.strip()][: MOST_MOVES + 1]
    moves: list[Move] = []
    for piece in pieces or text.split()[:1]:
        read = read_moves(words_of([piece[:200]]), replace(seen, legal=()))
        moves += read.options[0] if read.is_sure else [seen.game.parse(piece)]
    return moves


@dataclass(frozen=True, order=True)
class _Path:
    """A reading so far. Its cost is: worth, words left over, guesses, looseness."""

    cost: tuple[int, ...]
    at: int
    moves: Moves = field(compare=False)
    left_over: tuple[Word, ...] = field(default=(), compare=False)
    owes_a_move: bool = field(default=False, compare=False)
    """Its last move had no words, and only leads up to the next."""

    def on(self, terms: Sequence[Term], move: Move | None, fit: Fit, price: int) -> "_Path":
        unused = [term for term in terms if term not in fit.used]
        left = [term.word for term in unused if not term.is_filler]
        lost = sum(term.worth for term in unused) + price
        more = lost, len(left), fit.is_guess, fit.looseness + len(unused)
        return _Path(
            tuple(map(sum, zip(self.cost, more, strict=True))),
            self.at + len(terms),
            (*self.moves, move) if move else self.moves,
            (*self.left_over, *left),
            not fit.used if move else self.owes_a_move,
        )


class _Search:
    """Dijkstra's search for the cheapest readings."""

    def __init__(self, words: Sequence[Word], seen: Perspective, most: int) -> None:
        self._seen, self._most, self._lexicon = seen, most, Lexicon(seen)
        self._words, self._unread = words, list(words[MOST_WORDS:])
        self._terms = self._lexicon.terms(words[:MOST_WORDS])
        self._drafts: dict[Moves, Draft | None] = {}
        self._drafts[()] = Draft(seen.game, Sketch(seen.view, seen.legal))
        self._spelled_out = cache(self._lexicon.spelled_out)
        self._cues: dict[Moves, list[Cues]] = {}

    def best(self, begun: Moves) -> Readings:
        seen, texts = self._seen, tuple(word.text for word in self._words)
        for move in () if begun else seen.legal:
            ours = map(phrase, (str(move), seen.spoken(move), seen.explain(move)))
            if texts in ours and self._words[0].line == self._words[-1].line:
                return Readings([(move,)])
        plain = self._cheapest(begun, is_strict=True)
        is_final = (plain.is_sure and plain.is_legal) or not seen.legal
        return plain if is_final else self._cheapest(begun)

    def _cheapest(self, begun: Moves, is_strict: bool = False) -> Readings:
        """Search for them. Without guesses and words left over, there is little to search."""
        start = _Path((0, 0, 0, 0), 0, begun)
        queue, visited = [start], set[tuple[int, Moves, bool]]()
        ends = [self._ended(start)]
        while queue and queue[0].cost <= ends[0].cost:
            path = heappop(queue)
            key, ahead = (path.at, path.moves, path.owes_a_move), self._terms[path.at :]
            at_least = path.cost[0] + min(_A_MOVE, sum(term.worth for term in ahead))
            if key in visited or at_least > ends[0].cost[0] or not ahead:
                continue
            if len(visited) == _MOST_STEPS or len(self._cues) >= _MOST_POSITIONS:
                return replace(self._readings(ends, begun), is_guess=True)
            visited.add(key)
            for longer in self._steps(path, is_first=path.moves == begun):
                if is_strict and (longer.left_over or longer.cost[2]):
                    continue
                heappush(queue, longer)
                if longer.moves != path.moves and not longer.owes_a_move:
                    end = self._ended(longer)
                    ends = [*ends, end] if end.cost == ends[0].cost else min([end], ends)
        return self._readings(ends, begun)

    def _ended(self, path: _Path) -> _Path:
        return path.on(self._terms[path.at :], None, Fit([]), 0)

    def _readings(self, ends: list[_Path], begun: Moves) -> Readings:
        options = sorted({end.moves for end in ends} - {begun}, key=lambda m: list(map(str, m)))
        if not 0 < len(options) <= _MOST_OPTIONS:
            return Readings([], without_pleases(self._words))  # Filler counts only beside a move.
        left_over, is_legal = [*ends[0].left_over, *self._unread], all(map(self._draft, options))
        return Readings(options, left_over, bool(ends[0].cost[2]), is_legal)

    def _steps(self, path: _Path, is_first: bool) -> Iterator[_Path]:
        ahead = self._terms[path.at : path.at + _LONGEST_MOVE]
        ahead = [term for term in ahead if term.word.line == ahead[0].word.line]
        yield path.on(ahead[:1], None, Fit([]), 0)
        if len(path.moves) == self._most:
            return
        legal, draft = self._legal_cues(path.moves), self._draft(path.moves)
        is_over = path.owes_a_move or any(map(self._seen.game.ends_turn, path.moves[-1:]))
        goes_on = not self._seen.legal or (draft and (draft.now.button or draft.forced))
        for run in (tuple(ahead[:end]) for end in range(1, len(ahead) + 1)):
            own = (cues for cues in legal if {run[0].text, run[-1].text} <= cues.every)
            fits = {c.move: fit for c in own if (fit := self._lexicon.fit(c, run, is_first))}
            for move, fit in fits.items():
                # Words that fit two moves stay a guess, even if only one suits what follows.
                is_guess = fit.is_guess or [*fits.values()].count(fit) > 1
                yield path.on(run, move, replace(fit, is_guess=is_guess), _A_MOVE)
            # A move that cannot be drafted must have its verb: it follows dice, or is illegal.
            for move, fit in () if is_over else self._spelled_out(run).items():
                if not (draft and move in draft.now.legal):
                    yield path.on(run, move, fit, _A_MOVE if goes_on else _AN_UNLIKELY_MOVE)
        # "All to Texas" says nothing of ending the attacks first.
        for cues in legal if ahead[0].worth and not path.owes_a_move else ():
            if not cues.move.args:
                yield path.on([], cues.move, Fit([], is_guess=True), _A_MOVE)

    def _draft(self, moves: Moves) -> Draft | None:
        """Return the draft of these moves, as far as it can go, or None if one is illegal."""
        if moves not in self._drafts:
            before = self._draft(moves[:-1])
            draft, rest = before.with_moves(moves[-1:]) if before else (None, [])
            self._drafts[moves] = None if rest and draft and draft.now.legal else draft
        return self._drafts[moves]

    def _legal_cues(self, moves: Moves) -> list[Cues]:
        if not (draft := self._draft(moves)) or not draft.now.legal:
            return []
        if moves not in self._cues:
            now = replace(self._seen, view=draft.now.view, legal=tuple(draft.now.legal))
            earlier = self._lexicon.bare(draft.labels(now.voice)[-1]) if draft.drafted else ()
            self._cues[moves] = [self._lexicon.cues(move, now, earlier) for move in now.legal]
        return self._cues[moves]
