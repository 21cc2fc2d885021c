"""A reply's words, and the phrases that we know. Whatever is not listed here or by a game is asked
about, so a missing phrase costs a mail, and never a move."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby

from pbem.gamekit.phrasing import folded
from pbem.language import LANGUAGES, current_language, pgettext, speaking

Phrase = tuple[str, ...]
_CLAUSE_END = re.compile(r"(?<=[,;:!?])\s|(?<=\D\.)\s|\s(?=[-–—]\s)")
# These count as words too: "?", an emoji, the mark before our buttons, and those in "+2" and "2.".
_WORD = re.compile(
    r"\b[A-HJ-Z][ -]\d\d?\b|[^\W_]+(?:['’]\w+)?|\B[-+−](?=\d)|(?<=^\d)[.)](?= \w)"
    r"|[?»\u2300-\u2bff\U0001f400-\U0001faff\U0001f000-\U0001f3fa]"
)
_NUMBERING = re.compile(r"^(\d\d?)[.)]\s(?=\w)")
_VALUE = re.compile(r"\((?:[-+−]\d|0)\)")
_LONGEST_PHRASE = 8
PLAIN = ("polite", "article", "preposition", "and", "i", "filler")


@dataclass(frozen=True, order=True)
class Word:
    line: int
    clause: int
    start: int
    text: str
    """Folded, and without an apostrophe."""
    typed: str
    """Its whole clause, as it was typed."""

    def is_beside(self, other: "Word") -> bool:
        return (self.line, self.clause) == (other.line, other.clause)


def _lists() -> dict[str, str]:
    # Translators: each of these is a list of what people write, and needs no word for each of ours.
    return {
        "courtesy": pgettext(
            "reply",
            "hi|hello|hey|dear|good morning|good evening|morning|evening|thanks|thank you"
            "|many thanks|cheers|regards|best regards|kind regards|best wishes|best|all the best"
            "|love|yours|bye|see you|see you soon",
        ),
        "everyone": pgettext("reply", "all|everyone|there|folks|guys"),
        "polite": pgettext(
            "reply",
            "please|pls|thanks|thank you|very much|a lot|hi|hello|🙂|😊|for the hint|for the tip",
        ),
        "article": pgettext("reply", "the|an|my"),
        "preposition": pgettext("reply", "at|in|into|on|onto|to|for|of|with"),
        "source": pgettext("reply", "from|with"),
        "and": pgettext("reply", "and|then|and then"),
        "i": pgettext("reply", "i|we|i'll|i will|we'll|let's"),
        "i am": pgettext("reply", "i'm|i am|we're|we are"),
        "filler": pgettext(
            "reply",
            "i'd like|i would like|i want|i'll have|i will have|i think i'll|first i|my move"
            "|my move is|my card is|for me|this time|this turn|this round|now|ok|okay|yes|number"
            "|card|tile|stack|of them|over to you",
        ),
        "doing": pgettext(
            "reply",
            "take|choose|pick|play|go with|go for|goes|get|gets|grab|put|try|collect|i'm playing"
            "|i'm taking|i'm going with|i'm going for",
        ),
        "it": pgettext("reply", "it|there"),
        "all": pgettext("reply", "all|everything|rest|remaining"),
        "one": pgettext("reply", "one|an|single"),
        "numbers": pgettext("reply", "1|two|three|four|five|six|seven|eight|nine"),
        "ordinals": pgettext("reply", "first 1st|second 2nd|third 3rd|fourth 4th|fifth 5th"),
        "endings": pgettext("reply", "s"),
        "say": pgettext("reply", "say"),
        "next": pgettext("reply", "next"),
        "nothing": pgettext("reply", "nothing"),
        "not": pgettext("reply", "not|never|don't|won't"),
        "yes": pgettext("reply", "yes|y|yeah|yep|yup|confirm|confirmed|i confirm"),
        "yes, that": pgettext(
            "reply",
            "ok|okay|sure|correct|exactly|right|that's right|that's it|that one|perfect|go ahead"
            "|that's correct|that's what i meant|do it|do that|please do|play it|book it"
            "|sounds good|gladly|👍",
        ),
        "yes, i'm in": pgettext(
            "reply",
            "sure|of course|gladly|absolutely|definitely|i'm in|i am in|count me in"
            "|i accept|accepted|i'd love to|love to|i'll play|let's play|happy to|sounds good",
        ),
        "no": pgettext(
            "reply",
            "no|nope|nah|not this time|not for me|not now|i can't|i cannot|count me out"
            "|i decline|rather not|i'd rather not|not interested|maybe next time|another time"
            "|sorry no|sorry not this time|sorry i can't|no sorry",
        ),
        "pleasure": pgettext(
            "reply",
            "great|lovely|sounds fun|sounds great|can't wait|looking forward to it|to play|to join"
            "|for the invitation|for the invite|for inviting me|for asking|and|rematch",
        ),
        "away": pgettext(
            "reply", "away|be away|on holiday|on vacation|travelling|out of town|off to"
        ),
        "digest": pgettext(
            "reply",
            "fewer mails|fewer emails|less mail|less email|too many mails|too many emails"
            "|one mail a day|one email a day|digest",
        ),
        "unsubscribe": pgettext(
            "reply",
            "unsubscribe|unsubscribe me|remove me|remove me from the list|take me off the list"
            "|no more mail|no more mails|no more emails|stop mailing me|stop emailing me"
            "|stop the mails|stop the emails|stop sending me mails|stop sending me emails",
        ),
        "delete": pgettext("reply", "delete my account|delete my data|close my account"),
        "resign": pgettext("reply", "resign|give up|i concede|i quit|i surrender"),
        "rematch": pgettext("reply", "rematch|play again|another game|another one"),
        "help": pgettext(
            "reply", "help|rules|what are the rules|how does this work|how does it work"
        ),
        "hint": pgettext(
            "reply",
            "hint|hints|tip|tips|advice|suggestion|suggestions|suggest|recommend|best move"
            "|should i|shall i|what would you|what would the bot|what do i do",
        ),
        "asking": pgettext(
            "reply", "what|what's|how|why|when|who|who's|explain|define|meaning|tell me"
        ),
        "of a question": pgettext(
            "reply",
            "is|are|do|does|mean|means|work|works|worth|exactly|again|actually|anyway|this|that|me"
            "|you|by|about|can|could|need|have|get|give|any|some|play|move|here|next|sorry|so|but"
            "|don't know|remind",
        ),
        "board": pgettext("reply", "board|show me the board"),
    }


def standard() -> dict[str, str]:
    """Return a digit for each number's word, and a mark for "it", "all", "from" and their like."""
    words = {word: f"#{name}" for name in ("it", "all", "one") for (word,) in phrases(name)}
    words |= {word: "#from" for (word,) in phrases("source") - phrases("preposition")}
    for name, mark in (("numbers", ""), ("ordinals", "#")):
        words |= {w: f"{mark}{n}" for n, own in enumerate(listed(name), 1) for w in phrase(own)}
    return words


def listed(name: str) -> list[str]:
    """Return the entries of a list in the reader's language, as they are written."""
    return _entries(current_language())[name]


def phrases(*names: str) -> frozenset[Phrase]:
    """Return the phrases of these lists in the reader's language."""
    return _phrases(names, (current_language(),))


def in_any_language(*names: str) -> frozenset[Phrase]:
    return _phrases(names, tuple(LANGUAGES))


@cache
def _entries(language: str) -> dict[str, list[str]]:
    with speaking(language):
        return {name: written.split("|") for name, written in _lists().items()}


@cache
def _phrases(names: Phrase, languages: Phrase) -> frozenset[Phrase]:
    entries = (one for language in languages for name in names for one in _entries(language)[name])
    return frozenset(map(phrase, entries))


@lru_cache(maxsize=4096)
def phrase(text: str) -> Phrase:
    return tuple(word.text for word in words_of([text]))


def words_of(lines: Sequence[str]) -> list[Word]:
    words, numbers = [], [int(found[1]) for found in map(_NUMBERING.match, lines) if found]
    # Only a list's numbers mean nothing: "3. village" may name one of the tiles on offer.
    is_list = numbers == [*range(1, len(numbers) + 1)]
    for number, line in enumerate(lines):
        numbered = _NUMBERING.match(line) if is_list else None
        for clause, typed in enumerate(_CLAUSE_END.split(_VALUE.sub("", line))):
            for found in _WORD.finditer(typed, numbered.end() if numbered and not clause else 0):
                text = "".join(folded(found[0])) or found[0]
                # "a" names a card only at the end of its clause, or as a capital within it.
                goes_on = typed[found.end() : found.end() + 2].lstrip()[:1].isalnum()
                if text == "a" and goes_on and (found[0] == "a" or not found.start()):
                    text = "an"
                words.append(Word(number, clause, found.start(), text, typed))
    return words


def clauses(words: Iterable[Word]) -> list[list[Word]]:
    return [list(one) for _, one in groupby(words, lambda word: (word.line, word.clause))]


def leading(words: Sequence[Word], known: Collection[Phrase]) -> list[Phrase]:
    """Return the known phrases that follow each other from the start, each as long as it can be."""
    found: list[Phrase] = []
    start = 0
    while size := _size_at(words, start, known):
        found.append(tuple(word.text for word in words[start : start + size]))
        start += size
    return found


def after(words: Sequence[Word], begun: Iterable[Phrase]) -> list[Word]:
    """Return the words that follow those leading phrases."""
    return list(words[sum(map(len, begun)) :])


def within(words: Sequence[Word], known: Collection[Phrase]) -> set[Word]:
    """Return the words that are part of a known phrase."""
    spans = (words[start : start + _size_at(words, start, known)] for start in range(len(words)))
    return {word for span in spans for word in span}


def without_courtesies(words: Sequence[Word], names: Iterable[str], own: str) -> list[Word]:
    """Return the words without greetings and sign-offs, and without the names in those."""
    writer, kept, is_addressing = {*zip(phrase(own))}, list[Word](), False
    initial = "".join(phrase(own))[:1]
    people = writer | {(initial,)} | {(word,) for name in names for word in phrase(name)}
    for clause in clauses(words):
        greeting = leading(clause, in_any_language("courtesy"))
        known = people if greeting or is_addressing else writer if kept else ()
        named = leading(after(clause, greeting), known)
        rest = after(clause, greeting + named)
        is_to_all = greeting and not after(rest, leading(rest, in_any_language("everyone")))
        # More may follow "Hi Ben" in its clause, but "Love the Marshal" greets nobody.
        if rest and not is_to_all:
            kept += rest if greeting and named else clause
        is_addressing = not after(clause, greeting)
    return kept


def without_pleases(words: Sequence[Word]) -> list[Word]:
    """Return all the words but "please" and its like."""
    return sorted({*words} - within(words, in_any_language("polite")))


def _size_at(words: Sequence[Word], start: int, known: Collection[Phrase]) -> int:
    texts = tuple(word.text for word in words[start : start + _LONGEST_PHRASE])
    return next((size for size in range(len(texts), 0, -1) if texts[:size] in known), 0)
