"""What a reply's own lines mean.

The rule: if one reading accounts for every word, we act on it. If anything is left over, or there
are two readings, we ask.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import pairwise

from pbem.db.mails import Ask, Question
from pbem.display.perspective import Perspective
from pbem.gamekit.contract import Term
from pbem.gamekit.moves import MOST_MOVES
from pbem.language import LANGUAGES, current_language, speaking
from pbem.replies.asking import read_questions, read_wish_for_a_hint
from pbem.replies.choosing import choose
from pbem.replies.cues import Lexicon
from pbem.replies.moves import Moves, Readings, read_moves
from pbem.replies.questions import yes_or_no
from pbem.replies.wishes import Wishes, read_wishes
from pbem.replies.words import (
    Word,
    clauses,
    in_any_language,
    listed,
    phrase,
    phrases,
    without_courtesies,
    without_pleases,
    words_of,
)
from pbem.text.own_links import without_own_links

_NOT_FOR_THE_TABLE = re.compile(r"[@\d?]|://|www\.")
_MOST_PLANS = 4
_WRAPPED = re.compile(r".{59,77}[^.!?]")


@dataclass
class Part:
    """What a reply says for one match, or for none. Only a reply to a digest has several parts."""

    lines: list[str]
    seat_id: int | None = None
    step: int | None = None
    answer: bool | None = None
    """The yes or no with which it begins, if its mail has asked something."""
    wishes: Wishes = field(default_factory=Wishes)
    talk: list[str] = field(default_factory=list)
    plan: Moves | None = None
    moves: Moves = ()
    suggestions: list[Moves] = field(default_factory=list)
    left_over: str = ""
    unread_lines: list[str] = field(default_factory=list)
    """The later lines that are half or more left over, and so may be a signature."""
    begins_with_yes: bool = False
    """Whether its first sentence is a plain yes."""
    is_kept: bool = False
    """Whether its game does not work just now, so that the lines are read later."""


@dataclass(frozen=True)
class Reader:
    """All that the meaning of a reply's lines depends on."""

    today: date
    own_names: str
    names: Sequence[str] = ()
    base_url: str | None = None
    question: Question | None = None
    seen: Perspective | None = None
    """The match, with no legal moves if it has moved on since the mail."""
    is_sealed: bool = False
    glossary: Sequence[Term] = ()
    is_for_a_person: bool = False
    """Whether a question goes on to a host or an organiser, even if we can answer it."""

    def read(self, lines: list[str]) -> Part:
        part, question, seen = Part(lines), self.question, self.seen
        others = _without_talk(part, lines, seen) if seen else lines
        others = [without_own_links(line, self.base_url) for line in others]
        for n in [n for n, line in enumerate(others) if _plan_mark().search(line)][:_MOST_PLANS]:
            others[n] = _without_plan(part, others[n], seen) if seen else others[n]
        every = words = without_courtesies(words_of(others), self.names, self.own_names)
        if question:
            part.answer, words = yes_or_no(words, question)
            part.begins_with_yes = yes_or_no(_first_sentence(every), question) == (True, [])
        meanings, on_terms = read_questions(words, self.glossary)
        wants_hint, on_hint = read_wish_for_a_hint(words) if seen else (False, set[Word]())
        if not self.is_for_a_person:
            words = [word for word in words if word not in on_terms and word not in on_hint]
        wishes, used = read_wishes(words, self.today, question)
        wishes.meanings, wishes.wants_hint = meanings, wants_hint
        part.wishes, words = wishes, [word for word in words if word not in used]
        if question and (wishes.asked, wishes.days) == (question.what, question.days):
            # "I resign" is a yes to "Resign?".
            part.answer = None if part.answer is False else True
            wishes.asked = wishes.days = None
        readings = self._moves_in(words, part.answer)
        left = readings.left_over
        if readings.options or part.answer is not None:
            left = left + [word for word in used if word.text == "?"]
        # "Please stop. Remove me" is no move, and in "OK, I give up" the OK is no yes.
        is_aside = wishes.asked not in (None, Ask.AWAY) or (part.answer and wishes != Wishes())
        if readings.is_sure and not (left or is_aside or meanings or wants_hint):
            part.moves = readings.options[0]
        elif seen and seen.legal and readings.is_legal:
            part.suggestions = readings.options
        elif readings.options:
            left = words
        quoted = (clause[0].typed.removeprefix("» ") for clause in clauses(sorted(left)))
        part.left_over = " ".join(quoted)
        counts, left_counts = (Counter(word.line for word in one) for one in (every, left))
        part.unread_lines = [lines[n] for n in left_counts if n and 2 * left_counts[n] >= counts[n]]
        return part

    def _moves_in(self, words: list[Word], answer: bool | None) -> Readings:
        seen, most = self.seen, 1 if self.is_sealed else MOST_MOVES
        if seen and self.question and self.question.options:
            return choose(words, seen, self.question, answer, most)
        if seen and words:
            return read_moves(words, seen, most=most)
        return Readings([], without_pleases(words))


def _without_talk(part: Part, lines: list[str], seen: Perspective) -> list[str]:
    """Take the lines for the table. Only a colon sends one that could give something away."""
    says, others = "|".join(word for (word,) in in_any_language("say")), [""]
    for before, line in pairwise(["", *lines]):
        said = re.match(rf"(?i)(?:{says})(?:\s*(:)\s*|\s+)(.+)", line)
        # What a program has wrapped may also be a line of its own, so it is never a sure move.
        goes_on = part.talk and not others[-1] and _WRAPPED.fullmatch(before)
        text = said[2] if said else line if goes_on and line[:1].islower() else ""
        if text and ((said and said[1]) or not _gives_away(text, line, seen)):
            part.talk.append(text)
            line = ""
        others.append(f"» {line}" if line and goes_on else line)
    return others[1:]


def _gives_away(text: str, line: str, seen: Perspective) -> bool:
    """Look for the game's words in the player's language, and in that of the line's "say"."""
    own = current_language()
    for language in LANGUAGES:
        with speaking(language):
            is_spoken = language == own or phrase(line)[:1] in phrases("say")
            if is_spoken and Lexicon(replace(seen)).is_named_in(words_of([text])):
                return True
    return bool(_NOT_FOR_THE_TABLE.search(text))


def _plan_mark() -> re.Pattern[str]:
    return re.compile(rf"(?i)(?:^|[,;]\s*)(?:next|{'|'.join(listed('next'))})\b[:,]?")


def _without_plan(part: Part, line: str, seen: Perspective) -> str:
    """Take what follows "next" as a plan, if all of it is moves. Else that word is left over."""
    before, *planned = _plan_mark().split(line)
    if phrase(" ".join(planned)) in in_any_language("nothing"):
        part.plan = ()
    elif (read := read_moves(words_of([",".join(planned)]), replace(seen, legal=()))).is_sure:
        part.plan = (*(part.plan or ()), *read.options[0])
    else:
        return line
    return before


def _first_sentence(words: list[Word]) -> list[Word]:
    ends = (
        n
        for n, (word, following) in enumerate(pairwise(words), 1)
        if not (word.is_beside(following) or word.typed.endswith((",", "..")))
        and (word.line != following.line or word.typed[-1] in ".!?")
    )
    return words[: next(ends, None)]
