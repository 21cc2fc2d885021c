"""What a reply says that is no move: a greeting, a yes or a no, a number, or a wish."""

import re
from collections.abc import Iterable, Sequence
from enum import StrEnum, auto
from functools import cache

from pbem.gamekit.phrasing import folded
from pbem.language import LANGUAGES, current_language, pgettext, speaking

Words = tuple[str, ...]
_LONGEST_NAME = 3
_LONGEST_DOUBT = 10
_CLAUSE_ENDS = re.compile(r"(?<=[^\d][.!?])\s+|[,;]\s")
# A signature is mostly names and numbers, so it has no two small words in a row.
_SENTENCE = re.compile(r"^P\.? ?S\b|(?:^| )[a-zäöü']+ [a-zäöü']+(?:\W|$)|\?")


class Wish(StrEnum):
    """Something other than a move that a reply can ask for."""

    AWAY = auto()
    UNSUBSCRIBE = auto()
    RESIGN = auto()
    REMATCH = auto()


def _phrase_lists() -> dict[str, str]:
    # Translators: each of these is a list of what people write, and needs no word for each of ours.
    return {
        "greeting": pgettext("reply", "hi|hello|hey|dear|good morning|good evening|morning"),
        "everyone": pgettext("reply", "all|everyone|there|folks|guys"),
        "farewell": pgettext(
            "reply",
            "cheers|regards|best regards|kind regards|best wishes|best|all the best|love|yours"
            "|bye|see you|see you soon",
        ),
        "yes": pgettext(
            "reply",
            "yes|yeah|yep|yup|sure|ok|okay|of course|gladly|absolutely|definitely|correct|exactly"
            "|i'm in|i am in|count me in|i accept|accepted|i'd love to|love to|i'll play|happy to"
            "|go ahead|do it|do that|please do|that's right|that's it|confirm|sounds good|why not",
        ),
        "no": pgettext(
            "reply",
            "no|nope|nah|not this time|not for me|not now|i can't|i cannot|count me out|i decline"
            "|rather not|i'd rather not|not interested|wrong|maybe next time|another time",
        ),
        "padding": pgettext(
            "reply",
            "please|thanks|thank you|many thanks|very much|a lot|great|lovely|rematch"
            "|perfect|and|oh|for the invitation|for the invite|for inviting me|for asking"
            "|looking forward to it|i'm looking forward to it|can't wait|sounds fun|let's play"
            "|play|join|to play|to join|that one|that's what i meant|this time"
            "|have fun|book it|pass it on|send it",
        ),
        "regret": pgettext("reply", "sorry|i'm afraid|unfortunately"),
        "nod": pgettext("reply", "ok|okay"),
        "retraction": pgettext(
            "reply", "no wait|wait no|actually no|i meant|scratch that|on second thought"
        ),
        "doubt": pgettext(
            "reply",
            "should i|shall i|can i|could i|do i|what if|what about|not sure|thinking of"
            "|thinking about|i tried|last time|last turn|last round|would have|should have|i mean"
            "|instead|don't want|do not want|i won't|i will not|not going to|rather not|don't play"
            "|do not play|ignore that",
        ),
        "condition": pgettext(
            "reply",
            "or|either|but|unless|if|only|actually|oops|wait|from|after|not before|not until",
        ),
        "past": pgettext("reply", "was|were|been|back from"),
        "self": pgettext("reply", "i|we"),
        "number": pgettext("reply", "number|option|the|the one|i mean|i meant"),
        "both": pgettext("reply", "both"),
        "denial": pgettext("reply", "no|not|don't|won't|never|can't|cannot|without|shouldn't"),
        "lack": pgettext("reply", "no|without"),
        "story": pgettext(
            "reply",
            "you|they|was|were|had|did|took|played|attacked|chose|would have|should have"
            "|yesterday|last time|last round|last turn|last game|if|whether|wonder|why|how|what",
        ),
        "request": pgettext("reply", "i'd like|would like|thank you"),
        "and": pgettext("reply", "and|then"),
        "all": pgettext("reply", "all|everything|rest"),
        "enough": pgettext(
            "reply", "done|finished|finish|end|enough|nothing|skip|that's all|that's it|over to"
        ),
        "1": pgettext("reply", "one|first|single"),
        "2": pgettext("reply", "two|second|both"),
        "3": pgettext("reply", "three|third"),
        "4": pgettext("reply", "four|fourth"),
        "5": pgettext("reply", "five|fifth"),
        "6": pgettext("reply", "six|sixth"),
        "7": pgettext("reply", "seven|seventh"),
        Wish.AWAY: pgettext(
            "reply",
            "i'm away|i am away|be away|we're away|we are away|away until|away till|away for"
            "|away from|on holiday|on vacation|travelling|out of town",
        ),
        Wish.UNSUBSCRIBE: pgettext(
            "reply",
            "unsubscribe|no more mail|no more mails|no more emails|no more e-mails|stop mailing"
            "|stop emailing|stop sending|stop the mails|stop the emails"
            "|off the list|don't want these mails|don't want these emails",
        ),
        Wish.RESIGN: pgettext("reply", "i give up|i resign|i concede|i quit|i surrender"),
        Wish.REMATCH: pgettext("reply", "rematch|play again|another game|another one"),
    }


def phrases(name: str) -> frozenset[Words]:
    """Return a list's phrases in the reader's language."""
    return _phrases(name, current_language())


def in_any_language(*names: str) -> frozenset[Words]:
    return frozenset(one for n in names for language in LANGUAGES for one in _phrases(n, language))


@cache
def _phrases(name: str, language: str) -> frozenset[Words]:
    with speaking(language):
        written = _phrase_lists()[name]
    every = (*written.split("|"), *written.replace("'", "").split("|"))
    return frozenset(tuple(folded(phrase)) for phrase in every)


def find(words: Sequence[str], wanted: Iterable[Words]) -> range | None:
    """Return where the first of these phrases stands. Of several there, the longest."""
    longest_first = sorted(wanted, key=len, reverse=True)
    for start in range(len(words)):
        for phrase in longest_first:
            if tuple(words[start : start + len(phrase)]) == phrase:
                return range(start, start + len(phrase))
    return None


def without_courtesies(lines: Sequence[str], names: Iterable[str]) -> list[str]:
    """Return the lines without a greeting, a farewell, a name and a signature. A PS stays."""
    people = {(word,) for name in names for word in folded(name)} | in_any_language("everyone")
    kept: list[str] = []
    has_closed = False
    for line in lines:
        words = folded(line)
        if not kept and (opening := find(words[:3], in_any_language("greeting"))):
            before, *after = re.split(r"[,!:]", line, maxsplit=1)
            if opening.start == 0 and _is_a_name(before, len(opening), people):
                line = "".join(after).strip()
        closing = find(words[:4], in_any_language("farewell"))
        is_farewell = closing and closing.start == 0 and _is_a_name(line, len(closing), people)
        is_name = words and (words[0],) in people and _is_a_name(line, 1, people)
        if kept and (is_farewell or is_name):
            has_closed = True
        elif line.strip() and (not has_closed or _SENTENCE.search(line) or casts_doubt(line)):
            kept.append(line)
    return kept


def yes_or_no(lines: Sequence[str], names: Iterable[str], is_weighty: bool = False) -> bool | None:
    """Return True for a plain yes, False for a plain no, and None for anything more.

    A yes with a "sorry" may be a polite no. In a weighty matter an "ok" is no yes either, as it may
    only acknowledge the mail.
    """
    text, people = " ".join(lines), {(word,) for name in names for word in folded(name)}
    yes, no = in_any_language("yes"), in_any_language("no")
    padding = in_any_language("padding", "regret", "greeting", "farewell", "everyone") | people
    words, said = folded(text[:1000]), set()
    while (found := find(words[:8], yes | no | padding)) and found.start == 0:
        said.add(tuple(words[: len(found)]))
        words = words[len(found) :]
    if words or "?" in text or text[1000:] or bool(said & yes) == bool(said & no):
        return None
    if not said & yes:
        return False
    is_a_nod = is_weighty and said & yes <= in_any_language("nod")
    return None if is_a_nod or said & in_any_language("regret") else True


def casts_doubt(line: str) -> bool:
    """Return whether a short line may deny, question or restrict the line next to it."""
    words = folded(line[:300])
    condition = find(words, in_any_language("condition"))
    return len(words) <= _LONGEST_DOUBT and (
        (condition is not None and condition.start == 0)
        or find(words, in_any_language("doubt", "retraction")) is not None
        or yes_or_no([line], ()) is False
    )


def has_any(text: str, name: str) -> bool:
    """Return whether the text holds a phrase of the list with that name, in any language."""
    return find(folded(text[:300]), in_any_language(name)) is not None


def clauses(line: str) -> list[str]:
    return [one.strip() for one in _CLAUSE_ENDS.split(line) if folded(one)]


def without_clause(lines: Sequence[str], clause: str) -> list[str]:
    """Return what the lines say other than that clause."""
    rest = (line.replace(clause, "").strip(" ,;") if clause else line for line in lines)
    return [line for line in rest if folded(line)]


def chosen_number(lines: Sequence[str]) -> int | None:
    """Return the number that is all of the reply, as in "2" or "the second one"."""
    text = " ".join(lines)
    if re.search(r"[?+]", text) or has_any(text, "both"):
        return None
    words = _without_phrases(folded(text[:100]), in_any_language("padding", "regret", "yes"))
    words = _without_phrases(words, in_any_language("number")) or words
    return number_in(words[0]) if words and words[1:] in ([], ["one"]) else None


def number_in(word: str) -> int | None:
    """Return the number that a word stands for, in digits or spelled out."""
    if word.isascii() and word.isdigit():
        return int(word[:4])
    return next((number for number in range(1, 8) if (word,) in phrases(str(number))), None)


def wish_in(lines: Sequence[str]) -> tuple[Wish, str] | None:
    """Return the first thing that the writer wishes for themselves, and the clause that says so."""
    for clause in (clause for line in lines[:20] for clause in clauses(line)[:10]):
        words = folded(clause)[:40]
        for wish in Wish:
            if found := find(words, in_any_language(wish)):
                others = words[: found.start] + words[found.stop :]
                is_own = wish is not Wish.AWAY or not found.start or has_any(clause, "self")
                is_past = wish is Wish.AWAY and find(words[: found.start], in_any_language("past"))
                if is_own and not is_past and not find(others, in_any_language("denial")):
                    return wish, clause
    return None


def _without_phrases(words: Sequence[str], unwanted: Iterable[Words]) -> list[str]:
    rest = list(words)
    while found := find(rest, unwanted):
        del rest[found.start : found.stop]
    return rest


def _is_a_name(text: str, after: int, people: set[Words]) -> bool:
    """Return whether no more than a name follows the first words."""
    rest = re.findall(r"[^\W_]+", text)[after:]
    return len(rest) <= _LONGEST_NAME and all(
        (word.istitle() and len(rest) == 1) or tuple(folded(word)) in people for word in rest
    )
