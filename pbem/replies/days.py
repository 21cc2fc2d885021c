"""The days of an absence, as people write them: "until Monday", "vom 3. bis 9. März"."""

import re
from datetime import date, datetime, time, timedelta
from itertools import takewhile

from babel.dates import get_month_names

from pbem.language import LANGUAGES, current_language, locale, pgettext, speaking

Days = tuple[date, date]
_DAY = timedelta(days=1)
_LONGEST_DATE, _MOST_WORDS = 4, 18
_HOURS = re.compile(r"\b\d\d?(:\d\d( ?uhr)?| ?(uhr|[ap]m|o.clock))\b|,|[.!]+$")
_WITH_DOTS = re.compile(r"\b(\d\d?)\.(\d\d?)\b(?:\.(\d+)|\.)?")


def read_days(
    text: str, today: date, first: date | None, is_answer: bool = False
) -> tuple[Days | None, str]:
    """Return the first and the last day if they are clear, and the words that are about neither."""
    text, found = _HOURS.sub("", text.lower()), []
    pairs = ({int(one), int(other)} for one, other in re.findall(r"\b(\d\d?)/(\d\d?)\b", text))
    if len(text.split()) > _MOST_WORDS or any(len(pair) == 2 and max(pair) <= 12 for pair in pairs):
        return None, text  # In "1/12", either number may be the month.
    text = _WITH_DOTS.sub(lambda day: "/".join(filter(None, day.groups())), text)
    for language in LANGUAGES:
        with speaking(language):
            start, last, unread = _first_and_last(text, today, first or today, is_answer)
        is_clear = last and start <= last <= start + 100 * _DAY
        found.append(((start, last) if last and is_clear else None, unread))
    return min(found, key=lambda one: (len(one[1].split()), one[0] is None))


def _first_and_last(
    text: str, today: date, first: date, is_answer: bool
) -> tuple[date, date | None, str]:
    # Translators: these four are patterns, for the days of an absence.
    until = pgettext("reply", "until|till|til|to|through|back on|back")
    span = re.search(pgettext("reply", r"(?<!\bin )\b(\w+ (?:days?|weeks?)|a fortnight)\b"), text)
    text = re.sub(r"\b(?:" + pgettext("reply", "from|starting") + ") ", "", text)
    text = re.sub(r"(?<!\S)(\d\d?\.?) ?[-–] ?(?=\d\d?\.? )", rf"\1 {until.split('|')[0]} ", text)
    months = "|".join(get_month_names(locale=locale()).values()).lower()
    # In "3 to 9 March", the month is that of both.
    day = r"(\b\d\d?\D{0,2} )"
    text = re.sub(f"{day}({until}) {day}({months})", r"\1\4 \2 \3\4", text)
    for mark in re.finditer(rf"\b(?:{until})\b", text):
        start, unread = _day_in(text[: mark.start()], today, today)
        last, more = _day_in(text[mark.end() :], today, start or first, is_last=True)
        if last:
            return start or first, last, f"{unread} {more}"
    span = None if span and re.match(_next_week(), span[0]) else span
    start, unread = _day_in(text.replace(span[0], "") if span else text, today, today)
    if span:
        end = _parsed("in " + re.sub("^eine?n? ", "1 ", span[0]), start or first)
        return start or first, end and end - _DAY, unread
    if start and not start.weekday() and re.search(_next_week(), text):
        return start, start + 6 * _DAY, unread
    # A day alone is the last if we have asked "Until when?", and else the only one.
    return first if is_answer else start or first, start, unread


def _day_in(text: str, today: date, least: date, is_last: bool = False) -> tuple[date | None, str]:
    """Return the first day in the text, which a last day must begin, and the other words."""
    if week := re.search(rf"(\w+(?:day|tag) )?(?:{_next_week()})\b", text):
        sunday = today + (6 - today.weekday()) * _DAY
        day = _parsed(week[1], sunday) if week[1] else None if is_last else sunday + _DAY
        return day, text.replace(week[0], "")
    words, bases = text.split(), (today, least, (least.replace(day=1) + 31 * _DAY).replace(day=1))
    starts = (n for n, word in enumerate(words) if word[3:] or re.match(r"\d|in$", word))
    for start in [0] if is_last else starts:  # "so" and "sat" are days too.
        for end in range(min(len(words), start + _LONGEST_DATE), start, -1):
            days = takewhile(bool, (_parsed(" ".join(words[start:end]), base) for base in bases))
            if day := next((day for day in days if day and day >= least), None):
                return day, " ".join(words[:start] + words[end:])
    return None, text


def _parsed(text: str, base: date) -> date | None:
    from dateparser.date import DateDataParser  # It takes a tenth of a second to load.

    order = "YMD" if re.match(r"\d{4}-", text) else "DMY"
    settings = {"RELATIVE_BASE": datetime.combine(base, time()), "DATE_ORDER": order}
    settings |= {"PREFER_DATES_FROM": "future", "TIMEZONE": "UTC"}
    found = DateDataParser([current_language()], settings=settings).get_date_data(text)
    is_a_day = found.date_obj and (found.period == "day" or text.startswith("in "))
    return found.date_obj.date() if is_a_day and found.date_obj.year <= base.year + 1 else None


def _next_week() -> str:
    return pgettext("reply", "next week")
