"""The days of an absence, as people write them: "until Monday", "vom 3. bis 9. März"."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import takewhile

from babel.dates import get_day_names, get_month_names

from pbem.gamekit.phrasing import folded
from pbem.language import LANGUAGES, current_language, locale, pgettext, speaking
from pbem.replies.everyday_words import Words, find, number_in

_DAY = timedelta(days=1)
_NO_DAY = re.compile(r"(?i)(?<=\d)(st|nd|rd|th)\b|\b\d\d?(:\d\d| ?(uhr|[ap]m|o.clock)\b)")


def days_away(text: str, today: date) -> tuple[date, date] | None:
    """Return the first and the last day, or None unless the text tells the last."""
    for language in (current_language(), *LANGUAGES):
        with speaking(language):
            if days := _first_and_last(folded(_NO_DAY.sub("", text[:300])), today):
                return days
    return None


def _first_and_last(words: list[str], today: date) -> tuple[date, date] | None:
    since = find(words, _sayings(pgettext("reply", "from|starting")))
    until = find(words, _sayings(pgettext("reply", "until|till|til|to|through|back on")))
    starts = words[since.stop : until.start if until else None] if since else []
    if until and not since and any(_days(words[: until.start][-1:], today)):
        starts = words[: until.start][-2:]  # "10 to 15 March"
    starts = list(takewhile(lambda word: [word] != folded(pgettext("reply", "for")), starts))
    numbers = [word for word in starts if word.isdigit()]
    first = next(_days(starts, today if numbers else today + _DAY), today)
    if until and len(numbers) == 1 and not _months(starts):
        # In "from 3 to 9 March", the month is that of the last day.
        last = next(_days(words[until.stop :], today), first)
        first = max(today, next(_days(starts, last - 30 * _DAY), first))
    if until and (end := next(_days(words[until.stop :], first + _DAY), None)):
        return first, end
    length = _length_in_days(words)
    return (first, first + (length - 1) * _DAY) if length else None


def _months(words: Sequence[str]) -> list[int]:
    return [
        month
        for width in ("wide", "abbreviated")
        for month, name in get_month_names(width, locale=locale()).items()
        if folded(name)[0] in words
    ]


def _days(words: Sequence[str], earliest: date) -> Iterator[date]:
    """Yield the coming days that the first few words could name."""
    words, names = words[:5], get_day_names(locale=locale())
    numbers = [int(word[:4]) for word in words if word.isascii() and word.isdigit()]
    months = _months(words)
    weekdays = [weekday for weekday, name in names.items() if folded(name)[0] in words]
    if find(words, _sayings(pgettext("reply", "tomorrow"))) and not (numbers or weekdays):
        yield earliest
    for day in (earliest + later * _DAY for later in range(366)):
        month = (months or numbers[1:] or [day.month])[0]
        if (day.day, day.month) == (numbers[0], month) if numbers else day.weekday() in weekdays:
            yield day


def _length_in_days(words: list[str]) -> int | None:
    units = {pgettext("reply", "day|days"): 1, pgettext("reply", "week|weeks"): 7}
    for sayings, days in units.items():
        if (found := find(words, _sayings(sayings))) and found.start:
            count = words[found.start - 1]
            is_a_wait = words[: found.start - 1][-1:] == ["in"]
            if (number := number_in(count) or (count == "a")) and not is_a_wait:
                return min(999, number * days)
    return None


def _sayings(written: str) -> list[Words]:
    return [tuple(folded(one)) for one in written.split("|")]
