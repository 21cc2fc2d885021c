"""What a reply asks about its game: "What's a barony?", or "What should I play?".

An answer plays nothing, so a few words anywhere in a clause are enough. But only a clause that says
nothing else counts as understood.
"""

from collections.abc import Iterable

from pbem.gamekit.contract import Term
from pbem.language import _
from pbem.replies.words import PLAIN, Word, clauses, in_any_language, phrase, phrases, within

_MOST_ANSWERS = 4


def read_questions(words: list[Word], glossary: Iterable[Term]) -> tuple[list[str], set[Word]]:
    """Return the meanings of the terms that are asked about, and the words that are understood."""
    names = {term.meaning: {*map(phrase, _(term.words).split("|"))} for term in glossary}
    meanings, used = list[str](), set[Word]()
    for clause in clauses(words):
        named = {meaning: within(clause, own) for meaning, own in names.items()}
        # "Small barony" does not ask about a barony too.
        found = [m for m, own in named.items() if own and not any(own < o for o in named.values())]
        is_whole = _says_only(clause, set[Word]().union(*named.values()))
        if found and _is_a_question(clause, is_whole):
            meanings += found
            used.update(clause if is_whole else ())
    return [_(meaning) for meaning in dict.fromkeys(meanings)][:_MOST_ANSWERS], used


def read_wish_for_a_hint(words: list[Word]) -> tuple[bool, set[Word]]:
    """Return whether a hint is asked for, and the words that are understood."""
    # "Thanks for the hint" is polite, and asks for none.
    asking = within(words, in_any_language("hint")) - within(words, in_any_language("polite"))
    whole = (one for one in clauses(words) if asking & {*one} and _says_only(one, asking))
    return bool(asking), {word for clause in whole for word in clause}


def _is_a_question(clause: list[Word], is_whole: bool) -> bool:
    asking, has_mark = within(clause, phrases("asking")), clause[-1].text == "?"
    if not asking:
        return is_whole and has_mark  # "Barony?" is one, and "attack Peru?" is not.
    is_an_outcry = clause[0].typed.endswith("!")
    return has_mark or (not is_an_outcry and (is_whole or clause[0] in asking))


def _says_only(clause: list[Word], topic: set[Word]) -> bool:
    known = topic | within(clause, in_any_language("asking", "of a question", *PLAIN))
    return all(word in known or word.text == "?" for word in clause)
