"""Reading an answer to "Did you mean…?" together with the moves that we suggested."""

import re
from dataclasses import replace
from itertools import takewhile

from pbem.db.mails import Question
from pbem.display.perspective import Perspective
from pbem.replies.moves import Readings, read_moves
from pbem.replies.words import Word, in_any_language, leading, standard, within


def choose(
    words: list[Word], seen: Perspective, question: Question, answer: bool | None, most: int
) -> Readings:
    """Return what the words mean, after the yes or no that came before them, if any."""
    options = [tuple(map(seen.game.parse, one)) for one in question.options]
    if (
        question.is_numbered
        and answer is not False
        and 0 < (number := _number(words)) <= len(options)
    ):
        options, answer = [options[number - 1]], True
        words = [word for word in words if not word.is_beside(words[0])]
    afresh = read_moves(words, seen, most=most)
    if answer is False:
        return replace(afresh, is_guess=afresh.is_guess or afresh.options == options)
    shared = tuple(takewhile(lambda move: all(move in one for one in options), options[0]))
    going_on = read_moves(words, seen, shared, most)
    if len(options) > 1:
        # "From Peru" is enough if only one of them fits it.
        fitting = [one for one in options if any(one[: len(m)] == m for m in going_on.options)]
        if len(fitting) == 1 and not going_on.left_over:
            return Readings(fitting)
    elif answer and not (going_on.options or going_on.left_over):
        return Readings(options)
    is_new = afresh.options and afresh.is_legal and not (afresh.is_guess and afresh.left_over)
    is_next = leading(words, in_any_language("and")) or (going_on.is_sure and afresh.is_guess)
    if is_new and not is_next:
        # "OK, attack Peru" may add to the move, or take its place.
        is_unclear = answer and len(options) == 1 and afresh.options[0][: len(shared)] != shared
        others = going_on.options or options if is_unclear else []
        return replace(afresh, options=others + afresh.options)
    if len(options) == 1 and going_on.options and going_on.is_legal:
        return replace(going_on, is_guess=going_on.is_guess or not answer)
    return Readings(options, going_on.left_over or words, is_guess=True)


def _number(words: list[Word]) -> int:
    """Return the number that is all of the first clause, as in "the second one", or else 0."""
    first = [word for word in words if word.is_beside(words[0])]
    plain = within(first, in_any_language("polite", "article", "filler"))
    texts = [standard().get(word.text, word.text) for word in first if word not in plain]
    number = re.fullmatch(r"#?(\d)(?: #one)?|#one", " ".join(texts))
    return int(number[1] or 1) if number else 0
