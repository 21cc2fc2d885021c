"""Questions about a game's terms, such as "What's a barony?"."""

from collections.abc import Iterable

from pbem.gamekit.contract import Term
from pbem.language import _
from pbem.replies.words import PLAIN, Word, clauses, phrase, phrases, within

_MOST_ANSWERS = 4


def read_questions(words: list[Word], glossary: Iterable[Term]) -> tuple[list[str], set[Word]]:
    """Return the meanings that are asked for, and the words of the clauses that ask nothing else.

    A clause asks if it has words such as "what is", or is only a term with a question mark.
    """
    names = {term.meaning: {*map(phrase, _(term.words).split("|"))} for term in glossary}
    meanings, used = list[str](), set[Word]()
    for clause in clauses(words):
        named = {meaning: within(clause, own) for meaning, own in names.items()}
        # "Small barony" does not ask about a barony too.
        found = [m for m, own in named.items() if own and not any(own < o for o in named.values())]
        known = within(clause, phrases("asking", "of a question", *PLAIN)).union(*named.values())
        is_whole = all(word in known or word.text == "?" for word in clause)
        is_asking = within(clause, phrases("asking")) or (is_whole and clause[-1].text == "?")
        if found and is_asking:
            meanings += found
            used.update(clause if is_whole else ())
    return [_(meaning) for meaning in dict.fromkeys(meanings)][:_MOST_ANSWERS], used
