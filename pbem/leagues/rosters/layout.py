"""Which columns and rows of a list hold the people, however it is laid out."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from statistics import median_high

from pbem.leagues.rosters.sheets import ROOM_FOR_TITLES, Rows

_NO_LETTERS = re.compile(r"[\W\d_]+")
# Each is matched against a heading's letters, in lower case.
_NO_HEADING = r"no|ha[ts]|.*(kein|ohne|fehlt|unbekannt|unknown|missing|(g|hot|[ie]s)mail)"
_ADDRESS = re.compile(rf"(?!{_NO_HEADING}).*mail.*|add?ress?e?")
_OWN_ADDRESS = re.compile(r"(your|deine|ihre)?e?mail(add?ress?e?)?")
_FIRST = re.compile(r"(first|given|fore|christian)names?|first|(vor|ruf)namen?")
_LAST = re.compile(r"(last|sur|family)name|last|(nach|familien|zu)name")
_WHOLE = re.compile(
    r"(your|dein|ihr|full|display|players?|members?|voller|vollständiger|anzeige|spieler|mitglieds?)?name"
    r"|(vorund|vorname(und)?)nachname|name(und)?vorname|vorname(und)?name"
)
_PERSON = re.compile(r"(player|member|participant)s?|(spieler|teilnehmer)(in(nen)?)?|mitglied(er)?")
_LIKE_AN_ADDRESS = re.compile(r"(?i)@|^\S{1,64}(\.[a-z]|\Wat\W)\S{0,254}+$")
_BAD_ADDRESS = re.compile(r"@|\w\.(com|org|net|de|at|ch|uk)\b|\Wat\W")
_LIKE_A_NAME = re.compile(
    r"(?i)(?!(herr|frau|mr?s?|dr|yes|no|ja|nein|true|false|[fwdx])\.?$)[^\W\d_][^\d@]*"
)
_FOOTNOTE = re.compile(
    r"(?i)[:#*]|^\d|\d{4}|^(?>.*?\w \w).*@|^(total|sum|summe|gesamt|anzahl|ende?)\b"
)
_EXTRAS = {
    "division": ("div(ision)?|staffel", "liga|league|spielklasse", "gruppe|group"),
    "language": ("(preferred|mail)?lang(uage)?|locale|sprache",),
    "zone": ("(time|zeit)zone|tz", "zone"),
}
"""The headings for each, the surest first."""
_TITLE = re.compile(
    r"(?i)(liste?|liga)\b|member|mitglied|player|spieler|teilnehm|roster|club|verein|league|s[ea].son"
)
_LONGEST_HEADING = 200


@dataclass(frozen=True)
class Layout:
    first_row: int
    address: int
    names: tuple[int, ...]
    header: list[str] | None = None
    extras: dict[str, int] = field(default_factory=dict)
    """The columns for the division, the language and the zone, where there are any."""

    @property
    def has_doubtful_header(self) -> bool:
        """Whether the header could also be a person, whose row merely speaks of mail."""
        sure = (_OWN_ADDRESS, _FIRST, _LAST, _WHOLE, _PERSON)
        return self.header is not None and not any(_columns(self.header, kind) for kind in sure)

    def name_in(self, row: list[str]) -> str:
        return " ".join(cell_of(row, column) for column in self.names).strip()


def layout_of(rows: Rows) -> Layout:
    return _with_header(rows) or _without_header(rows)


def people_rows(rows: Rows, layout: Layout) -> Rows:
    """Return the rows that stand for a person, with or without a usable address."""
    last = max((n for n, row in rows.items() if "@" in cell_of(row, layout.address)), default=0)
    people = {}
    for number, row in rows.items():
        address, name = cell_of(row, layout.address), layout.name_in(row)
        is_blank = not (name or address) and "@" not in "".join(row)
        below = number > last and not _LIKE_AN_ADDRESS.search(address)
        words = (name or " ".join(row).strip())[:_LONGEST_HEADING].partition(" (")[0]
        is_footnote = below and _FOOTNOTE.search(words)
        if number >= layout.first_row and row != layout.header and not (is_blank or is_footnote):
            people[number] = row
    return people


def cell_of(row: list[str], column: int) -> str:
    return row[column] if column < len(row) else ""


def _addresses_by_column(rows: Rows, after: int = 0) -> Counter[int]:
    below = (row for number, row in rows.items() if number > after)
    return Counter(column for row in below for column, cell in enumerate(row) if "@" in cell)


def _columns(row: list[str], heading: re.Pattern[str]) -> list[int]:
    texts = (cell[:_LONGEST_HEADING].lower() for cell in row)
    words = ("" if _BAD_ADDRESS.search(text) else _NO_LETTERS.sub("", text) for text in texts)
    return [column for column, word in enumerate(words) if heading.fullmatch(word)]


def _with_header(rows: Rows) -> Layout | None:
    """Return the layout that a header row gives, or None if there is no header."""

    @cache
    def headings(number: int) -> int:
        return sum(
            bool(_columns(rows[number], kind))
            for kind in (_ADDRESS, _FIRST, _LAST, _WHOLE, _PERSON)
        )

    candidates, addresses = [], 0
    for number, row in list(rows.items())[:ROOM_FOR_TITLES]:
        if "@" in "".join(row):
            addresses += 1
        # A title above the header may hold one address. More mean that the people have begun.
        elif addresses <= (headings(number) > 1) and headings(number):
            candidates.append(number)
    if not candidates:
        return None
    number = max(reversed(candidates), key=headings)
    header, every = rows[number], range(max(map(len, rows.values())))
    counts = _addresses_by_column(rows, number)
    own, any_kind = (
        [column for column in _columns(header, kind) if counts[column]]
        for kind in (_OWN_ADDRESS, _ADDRESS)
    )
    labelled = own[:1] or any_kind
    address = max(labelled or every, key=lambda column: counts[column])
    if not labelled and len(list(filter(None, header))) == 1 and len(every) > 1:
        return None  # It was a title, such as "Players".
    first, last, whole = (_columns(header, kind)[:1] for kind in (_FIRST, _LAST, _WHOLE))
    # Beside a first name, "Name" is the last name, and the other way round.
    names = first + (last or whole) if first else whole + last
    below = {n: row for n, row in rows.items() if n > number}
    names = names or [c for c in _columns(header, _PERSON)[:5] if _names_in(below, c, address)][:1]
    extras = {
        what: found[0]
        for what, kinds in _EXTRAS.items()
        if (found := [column for kind in kinds for column in _columns(header, re.compile(kind))])
    }
    return Layout(
        number + 1, address, tuple(names) or _name_columns(below, address), header, extras
    )


def _without_header(rows: Rows) -> Layout:
    every = range(max(map(len, rows.values())))
    counts = _addresses_by_column(rows)
    address = max(every, key=lambda column: counts[column])
    first = next(n for n, row in rows.items() if _LIKE_AN_ADDRESS.search(cell_of(row, address)))
    layout = Layout(
        first, address, _name_columns({n: rows[n] for n in rows if n >= first}, address)
    )
    # A name just above the first address is someone without one, and not a title.
    while first - 1 in rows and _is_a_person(rows[first - 1], layout):
        first -= 1
    return Layout(first, address, layout.names)


def _is_a_person(row: list[str], layout: Layout) -> bool:
    name = layout.name_in(row) if layout.names else cell_of(row, layout.address)
    return bool(_LIKE_A_NAME.fullmatch(name)) and not _TITLE.search(name) and ":" not in name


def _names_in(rows: Rows, column: int, address: int) -> list[str]:
    """Return the names in a column, or an empty list unless most people have a name there."""
    people = [row for row in rows.values() if "@" in cell_of(row, address)]
    names = [name for row in people if _LIKE_A_NAME.fullmatch(name := cell_of(row, column))]
    varied = len(set(names)) > len(people) / 4
    return names if column != address and 2 * len(names) > len(people) and varied else []


def _name_columns(rows: Rows, address: int) -> tuple[int, ...]:
    """Return the first column of names, and the next too if each holds one part of a name."""
    # Most people must have a name there, so one wide row adds no column to look at.
    widths = [len(row) for row in rows.values() if "@" in cell_of(row, address)]
    columns = range(median_high(widths or [0]))
    first = next((column for column in columns if _names_in(rows, column, address)), None)
    if first is None or all(
        "<" in row[address] for row in rows.values() if "@" in cell_of(row, address)
    ):
        return ()
    names, following = _names_in(rows, first, address), _names_in(rows, first + 1, address)
    single_words = 2 * sum(" " not in name for name in names) > len(names)
    return (
        (first, first + 1) if single_words and any(n[0].isupper() for n in following) else (first,)
    )
