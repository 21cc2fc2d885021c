"""What a reply asks of us that is no move: help, a vacation, less mail, a resignation."""

from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise

from pbem.db.mails import Ask, Question
from pbem.replies.days import Days, read_days
from pbem.replies.words import (
    PLAIN,
    Word,
    after,
    clauses,
    in_any_language,
    leading,
    within,
    words_of,
)

_COMMANDS = ("help", "board")
ABOUT_MAIL = (Ask.DIGEST, Ask.UNSUBSCRIBE, Ask.DELETE)
_CONFIRMED_FIRST = (*ABOUT_MAIL, Ask.RESIGN, Ask.REMATCH)
_PLAIN = (*PLAIN, "i am")
_MOST_CLAUSES = 12


@dataclass
class Wishes:
    commands: list[str] = field(default_factory=list)
    asked: Ask | None = None
    days: Days | None = None
    meanings: list[str] = field(default_factory=list)
    """A sentence on each of the game's terms that it asks about."""
    wants_hint: bool = False


def read_wishes(words: list[Word], today: date, asked: Question | None) -> tuple[Wishes, set[Word]]:
    """Return the wishes, and the words that they account for. A mail can confirm only one."""
    wishes, used = Wishes(), set[Word]()
    away = asked if asked and asked.what == Ask.AWAY else None
    for clause, following in pairwise([*clauses(words)[:_MOST_CLAUSES], []]):
        wish = wish_in(clause)
        if wish in _COMMANDS:
            wishes.commands.append(wish)
        elif wish and wishes.asked in (None, wish):
            wishes.asked = Ask(wish)
        elif not wishes.asked and (away or within(clause, in_any_language("away"))):
            clause = _read_absence(wishes, clause, following, today, away)
        else:
            # These offers are harmless, so a phrase anywhere is enough.
            found = (one for one in ABOUT_MAIL if within(clause, in_any_language(one)))
            wishes.asked = wishes.asked or next(found, None)
            continue
        used.update(clause)
    return wishes, used


def wish_in(clause: list[Word]) -> str | None:
    """Return the wish that is all of the clause, if any."""
    telling = {word for word in clause if word.text != "?"} - within(
        clause, in_any_language(*_PLAIN)
    )
    found = {wish: within(clause, in_any_language(wish)) for wish in _COMMANDS + _CONFIRMED_FIRST}
    return next((wish for wish, own in found.items() if own and own >= telling), None)


def _read_absence(
    wishes: Wishes, clause: list[Word], following: list[Word], today: date, asked: Question | None
) -> list[Word]:
    """Note an absence that the clause tells of. Return its words, if that accounts for them all."""
    text, first = clause[0].typed, asked.days[0] if asked and asked.days else None
    days, unread = read_days(text, today, first, is_answer=bool(asked and not first))
    # The last day may follow in a clause of its own: "…, back on the 18th".
    longer = read_days(f"{text} {following[0].typed}", today, first) if following else (None, "")
    if longer[0] not in (None, days):
        (days, unread), clause = longer, clause + following
    rest = words_of([unread])
    said = leading(rest, in_any_language("away", *_PLAIN))
    if in_any_language("away") & {*said} or (asked and days):
        wishes.asked, wishes.days = Ask.AWAY, days
    return clause if wishes.asked and not after(rest, said) else []
