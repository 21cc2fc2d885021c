"""A roster's divisions, languages and time zones, as people write them."""

import re
from collections.abc import Iterable
from functools import cache

from babel import Locale

from pbem.language import LANGUAGES
from pbem.players.profiles import all_zones
from pbem.text.plain import normalised

_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_GRADES = {"premier": 0, "elite": 0, "top": 0, "gold": 1, "silver": 2, "silber": 2, "bronze": 3}
_ORDINALS = {
    word: number
    for words in (
        "first second third fourth fifth sixth seventh eighth ninth tenth",
        "erste zweite dritte vierte fünfte sechste siebte achte neunte zehnte",
    )
    for number, word in enumerate(words.split(), 1)
}
_ANY_DIVISION = {"division", "div", "league", "liga", "group", "gruppe", "staffel", "klasse"}
_ORDINAL_ENDINGS = {"st", "nd", "rd", "th"}
_SHORT_LANGUAGES = {"eng": "en", "deu": "de", "ger": "de", "d": "de", "e": "en"}
_SHORT_ZONES = dict.fromkeys(("mez", "mesz", "cet", "cest"), "Europe/Berlin")


def division_key(name: str) -> tuple[str, ...]:
    """Return one key for the ways to write one division: `2`, `Liga 2`, `2. Liga`, `2nd`."""
    words = re.findall(r"[0-9]{1,9}|[^\W\d_]+", re.sub(r"(?<=\d)[.,]0$", "", name.casefold()))
    telling = [word for word in words if word not in _ANY_DIVISION | _ORDINAL_ENDINGS] or words
    key = tuple(str(int(w)) if w.isdecimal() else str(_ORDINALS.get(w, w)) for w in telling)
    return key or (name,)


def in_rank_order(names: Iterable[str]) -> list[str]:
    """Return each division once, in its first spelling, top first.

    Those with a number or a letter are sorted by it. The others stay where they first came.
    """
    first: dict[tuple[str, ...], str] = {}
    for name in names:
        first.setdefault(division_key(name), name)
    is_roman = any(word in _ROMAN[1:4] for key in first for word in key)
    ranks = {key: rank for key in first if (rank := _rank(key, is_roman))}
    # "Bundesliga" comes before "2. Bundesliga".
    stems = {tuple(word for word in key if not word.isdecimal()) for key in ranks}
    ranks |= {key: (1,) for key in first if key in stems and key not in ranks}
    ranked = iter(sorted(ranks, key=ranks.__getitem__))
    return [first[next(ranked) if key in ranks else key] for key in first]


def language_of(text: str) -> str | None:
    """Return our tag for `de`, `de-AT`, `Deutsch` or `German`, or None for any other language."""
    word = re.search(r"[^\W\d_]+", normalised("NFKC", text).casefold())
    return _languages().get(word[0]) if word else None


def zone_of(text: str) -> str | None:
    """Return the zone for `Europe/Vienna`, `Vienna` or `Wien`, or None if there is none."""
    wanted = text.casefold().replace("_", " ")
    city = wanted.rpartition("/")[2].strip()
    return (_zones().get(wanted) or _zones().get(city)) if wanted else None


def _rank(key: tuple[str, ...], is_roman: bool) -> tuple[int, ...]:
    ranks = []
    for word in key:
        if word.isdecimal():
            ranks.append(int(word))
        elif is_roman and word in _ROMAN:
            ranks.append(_ROMAN.index(word) + 1)
        elif word in _GRADES:
            ranks.append(_GRADES[word])
        elif len(word) == 1:
            ranks.append(ord(word))
    return tuple(ranks)


@cache
def _languages() -> dict[str, str]:
    names = {Locale(own).languages[tag].casefold(): tag for tag in LANGUAGES for own in LANGUAGES}
    return {**_SHORT_LANGUAGES, **names, **{tag: tag for tag in LANGUAGES}}


@cache
def _zones() -> dict[str, str]:
    zones = sorted(all_zones(), key=lambda zone: ("/" not in zone, zone), reverse=True)
    names = {zone.rpartition("/")[2]: zone for zone in zones}
    for tag in LANGUAGES:
        known = Locale(tag).time_zones
        names |= {known[zone]["city"]: zone for zone in zones if "city" in known.get(zone, ())}
    names |= {zone: zone for zone in zones}
    return {name.casefold().replace("_", " "): zone for name, zone in names.items()} | _SHORT_ZONES
