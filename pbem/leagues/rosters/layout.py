"""Which columns and rows of a list hold the people. The preview shows it, and can change it."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum, auto
from statistics import median_high

from pbem.leagues.rosters.sheets import ROOM_FOR_TITLES, Rows


class Role(StrEnum):
    """What a column holds. The parts of a name are joined in this order."""

    ADDRESS = auto()
    FIRST_NAME = auto()
    NAME = auto()
    LAST_NAME = auto()
    DIVISION = auto()
    LANGUAGE = auto()
    ZONE = auto()


# Each is matched against a heading's letters, in lower case. A role's surest comes first.
_HEADINGS = {
    Role.ADDRESS: (
        r"(your|deine|ihre)?e?mail(add?ress?e?)?",
        r"\w*(email|mailadd?ress)\w*|\w*privat\w*mail|mail(privat|work|home)\w*",
    ),
    Role.FIRST_NAME: (r"(first|given|fore|christian)names?|first|(vor|ruf)namen?",),
    Role.NAME: (
        r"(your|dein|ihr|full|display|players?|members?|voller|vollständiger|anzeige|spieler"
        r"|mitglieds?)?name|(vorund|vorname(und)?)nachname|name(und)?vorname|vorname(und)?name",
        r"nick(name)?|spitzname",
    ),
    Role.LAST_NAME: (r"(last|sur|family)name|last|(nach|familien|zu)name",),
    Role.DIVISION: ("div(ision)?|staffel", "liga|league|spielklasse", "gruppe|group"),
    Role.LANGUAGE: ("(preferred|mail)?lang(uage)?|locale|sprache",),
    Role.ZONE: ("(time|zeit)zone|tz", "zone"),
}
_NAME_PARTS = (Role.FIRST_NAME, Role.NAME, Role.LAST_NAME)
_PERSON = r"(player|member|participant)s?|(spieler|teilnehmer)(in(nen)?)?|mitglied(er)?"
"""Such a column may also hold numbers, or yes and no."""
_KNOWN = "|".join(
    (
        *(pattern for role in (*_NAME_PARTS, Role.LANGUAGE) for pattern in _HEADINGS[role]),
        *(
            _HEADINGS[Role.ADDRESS][0],
            r"(email|mailadd?ress)\w*",
            _PERSON,
            _HEADINGS[Role.DIVISION][0],
        ),
        "add?ress?e?|[ck]onta[ck]t|notes?|notiz(en)?|comments?|bemerkung(en)?|(tele)?(phone|fon)",
    )
)
"""A row with one of these and no address is a header."""
_LIKE_AN_ADDRESS = re.compile(r"(?i)@|^\S{1,64}(\.[a-z]|\Wat\W)\S{0,254}+$")
_LIKE_A_NAME = re.compile(
    r"(?i)(?!(herr|frau|mr?s?|dr|yes|no|ja|nein|true|false|[fwdx])\.?$)[^\W\d_][^\d@:]*"
)
_TITLE = re.compile(
    r"(?i)(liste?|liga)\b|member|mitglied|player|spieler|teilnehm|roster|club|verein|league|s[ea].son"
)
_FOOTNOTE = re.compile(
    r"(?i)[:#*]|^\d|\d{4}|^(?>.*?\w \w).*@|^(total|sum|summe|gesamt|anzahl|ende?)\b"
)
_LONGEST_HEADING = 200


@dataclass(frozen=True)
class Layout:
    first_row: int
    header: list[str] | None
    roles: dict[int, Role]
    """By column. The others are passed over."""

    def columns(self, *roles: Role) -> list[int]:
        return [n for role in roles for n, own in sorted(self.roles.items()) if own is role]

    def cell(self, row: list[str], role: Role) -> str:
        return next((cell_of(row, column) for column in self.columns(role)), "")

    def name_parts(self, row: list[str]) -> list[str]:
        return [cell_of(row, column) for column in self.columns(*_NAME_PARTS)]


def layout_of(rows: Rows) -> Layout:
    number = _header_number(rows)
    return _with_header(rows, number) if number else _without_header(rows)


def people_rows(rows: Rows, layout: Layout) -> Rows:
    """Return the rows that stand for a person, with or without a usable address."""
    addresses = {number: layout.cell(row, Role.ADDRESS) for number, row in rows.items()}
    last, people = max((n for n, cell in addresses.items() if "@" in cell), default=0), {}
    for number, row in rows.items():
        address, name = addresses[number], " ".join(layout.name_parts(row)).strip()
        is_blank = not (name or address) and "@" not in "".join(row)
        words = (name or " ".join(row).strip())[:_LONGEST_HEADING].partition(" (")[0]
        is_below = number > last and not _LIKE_AN_ADDRESS.search(address)
        is_footnote = is_below and _FOOTNOTE.search(words)
        if number >= layout.first_row and row != layout.header and not (is_blank or is_footnote):
            people[number] = row
    return people


def cell_of(row: list[str], column: int) -> str:
    return row[column] if column < len(row) else ""


def _columns(row: list[str], heading: str) -> list[int]:
    words = (re.sub(r"[\W\d_]+", "", cell[:_LONGEST_HEADING].lower()) for cell in row)
    return [column for column, word in enumerate(words) if re.fullmatch(heading, word)]


def _header_number(rows: Rows) -> int | None:
    """Return the row with the most headings, from before the people begin."""
    headings, addresses, is_wide = {}, 0, max(map(len, rows.values())) > 1
    for number, row in list(rows.items())[:ROOM_FOR_TITLES]:
        if "@" in "".join(row):
            addresses += 1
        # A title above the header may hold one address, and "Players" alone is a title.
        elif addresses <= ((count := len(_columns(row, _KNOWN))) > 1):
            is_a_title = is_wide and len([*filter(None, row)]) == 1 and _columns(row, _PERSON)
            headings[number] = 0 if is_a_title else count
    best = max(reversed(headings), key=headings.__getitem__, default=None)
    return best if best and headings[best] else None


def _addresses_by_column(rows: Rows) -> Counter[int]:
    return Counter(n for row in rows.values() for n, cell in enumerate(row) if "@" in cell)


def _with_header(rows: Rows, number: int) -> Layout:
    header, below = rows[number], {n: row for n, row in rows.items() if n > number}
    counts = _addresses_by_column(below)
    found = {
        role: [column for heading in headings for column in _columns(header, heading)]
        for role, headings in _HEADINGS.items()
    }
    labelled = [column for column in found.pop(Role.ADDRESS) if counts[column]]
    address = labelled[0] if labelled else max(counts, key=counts.__getitem__, default=0)
    if found[Role.FIRST_NAME] and found[Role.LAST_NAME]:
        found[Role.NAME] = []
    elif not any(found[part] for part in _NAME_PARTS):
        found[Role.NAME] = [n for n in _columns(header, _PERSON)[:5] if _names(below, n, address)]
    roles = {columns[0]: role for role, columns in found.items() if columns}
    return Layout(number + 1, header, roles | {address: Role.ADDRESS})


def _without_header(rows: Rows) -> Layout:
    counts = _addresses_by_column(rows)
    address = max(sorted(counts), key=counts.__getitem__)
    first = next(n for n, row in rows.items() if _LIKE_AN_ADDRESS.search(cell_of(row, address)))
    roles = _name_columns(rows, address)
    number = max((n for n in rows if n < first), default=0)
    if cell_of(above := rows.get(number, []), address) and len([*filter(None, above)]) > 1:
        # It may be a header that we can't read, so we trust no column to hold names.
        return Layout(first - 1, None, {address: Role.ADDRESS})
    # A name just above the first address is someone without one, and not a title.
    while name := " ".join(cell_of(rows.get(first - 1, []), n) for n in roles or [address]).strip():
        if _TITLE.search(name) or not _LIKE_A_NAME.fullmatch(name):
            break
        first -= 1
    return Layout(first, None, roles | {address: Role.ADDRESS})


def _names(rows: Rows, column: int, address: int) -> list[str]:
    """Return the names in a column, or an empty list unless most people have a name there."""
    people = [row for row in rows.values() if "@" in cell_of(row, address)]
    names = [name for row in people if _LIKE_A_NAME.fullmatch(name := cell_of(row, column))]
    varied = len(set(names)) > len(people) / 4
    return names if column != address and 2 * len(names) > len(people) and varied else []


def _name_columns(rows: Rows, address: int) -> dict[int, Role]:
    """Return the first column of names, and the next too if each holds one part of a name."""

    def capitalised(column: int) -> list[str]:
        names = _names(rows, column, address)
        return names if 2 * sum(name[0].islower() for name in names) < len(names) else []

    people = [row for row in rows.values() if "@" in cell_of(row, address)]
    # Most people must have a name there, so one wide row adds no column to look at.
    first = next((n for n in range(median_high(map(len, people))) if capitalised(n)), None)
    if first is None or all("<" in row[address] for row in people):
        return {}
    names = capitalised(first)
    if 2 * sum(" " not in name for name in names) > len(names) and capitalised(first + 1):
        return {first: Role.FIRST_NAME, first + 1: Role.LAST_NAME}
    return {first: Role.NAME}
