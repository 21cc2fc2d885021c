"""Finding the people in a list, however it is laid out."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from statistics import median_high

from pbem.language import _
from pbem.leagues.sheets import MOST_ROWS, ROOM_FOR_TITLES, Rows, read_rows, too_many_rows
from pbem.players.contacts import Contact, read_contacts, usable_name
from pbem.players.profiles import guessed_name
from pbem.store.errors import RefusedError

_NO_LETTERS = re.compile(r"[\W\d_]+")
# Each is matched against a heading's letters, in lower case.
_ADDRESS = re.compile(r".*mail.*|add?ress?e?")
_OWN_ADDRESS = re.compile(r"(your|deine|ihre)?e?mail(add?ress?e?)?")
_FIRST = re.compile(r"(first|given|fore|christian)names?|first|(vor|ruf)namen?")
_LAST = re.compile(r"(last|sur|family)name|last|(nach|familien|zu)name")
_WHOLE = re.compile(
    r"(your|dein|ihr|full|display|players?|members?|voller|vollständiger|anzeige|spieler|mitglieds?)?name"
    r"|(vorund|vorname(und)?)nachname|name(und)?vorname|vorname(und)?name"
)
_PERSON = re.compile(r"(player|member|participant)s?|(spieler|teilnehmer)(in(nen)?)?|mitglied(er)?")
_LIKE_AN_ADDRESS = re.compile(r"(?i)@|^\S{1,64}(\.[a-z]|\Wat\W)\S{0,254}+$")
_LIKE_A_NAME = re.compile(
    r"(?i)(?!(herr|frau|mr?s?|dr|yes|no|ja|nein|true|false|[fwdx])\.?$)[^\W\d_][^\d@]*"
)
_FOOTNOTE = re.compile(
    r"(?i)[:#*]|^\d|\d{4}|^(?>.*?\w \w).*@|^(total|sum|summe|gesamt|anzahl|ende?)\b"
)
_SHOWN_FAULTS = 20
_LONGEST_HEADING = 200
MOST_ADDRESS_TEXT = 70 * MOST_ROWS
MOST_FOREIGN_TEXT = 50_000


class RosterError(RefusedError):
    def __init__(self, faults: list[str]) -> None:
        self.faults = faults[:_SHOWN_FAULTS]
        if more := len(faults) - len(self.faults):
            self.faults.append(_("And %(count)d more.", count=more))
        super().__init__(" ".join(self.faults))


@dataclass(frozen=True)
class _Layout:
    first_row: int
    address: int
    names: tuple[int, ...]
    header: list[str] | None = None


def read_roster(content: bytes) -> list[Contact]:
    """Return everyone in the file, each with a name. Raise `RosterError` to list any bad rows."""
    rows = read_rows(content)
    if not any("@" in cell for row in rows.values() for cell in row):
        raise RefusedError(_("There is no email address in this list."))
    layout = _with_header(rows) or _without_header(rows)
    people = dict(_people_rows(rows, layout))
    if len(people) > MOST_ROWS:
        raise too_many_rows()
    _check_size(" ".join(_address_text(row, layout) for row in people.values()))
    contacts = []
    rows_by_address: dict[str, int] = {}
    faults = []
    for number, row in people.items():
        try:
            for contact in _contacts(row, layout):
                if earlier := rows_by_address.get(contact.address.lower()):
                    words = {"address": contact.address, "row": earlier}
                    raise RefusedError(_("%(address)s is already in row %(row)d.", **words))
                rows_by_address[contact.address.lower()] = number
                contacts.append(contact)
        except RefusedError as error:
            faults.append(_("Row %(row)d: %(why)s", row=number, why=error))
    if faults:
        raise RosterError(faults)
    if len(contacts) > MOST_ROWS:
        raise too_many_rows()
    return contacts


def _check_size(addresses: str) -> None:
    """Refuse what would take long to check. A domain with letters such as ü takes longest."""
    domains = re.findall(r"@([^\s@]*)", addresses.lower())
    if len(domains) > 2 * MOST_ROWS:  # Some programs write each address twice.
        raise too_many_rows()
    foreign = sum(len(domain) for domain in domains if not domain.isascii() or "xn--" in domain)
    if len(addresses) > MOST_ADDRESS_TEXT or foreign > MOST_FOREIGN_TEXT:
        raise RefusedError(_("The list is too long for us to check at once. Please split it."))


def _cell(row: list[str], column: int) -> str:
    return row[column] if column < len(row) else ""


def _addresses_by_column(rows: Rows, after: int = 0) -> Counter[int]:
    below = (row for number, row in rows.items() if number > after)
    return Counter(column for row in below for column, cell in enumerate(row) if "@" in cell)


def _columns(row: list[str], heading: re.Pattern[str]) -> list[int]:
    words = (
        "" if "@" in cell else _NO_LETTERS.sub("", cell[:_LONGEST_HEADING].lower()) for cell in row
    )
    return [column for column, word in enumerate(words) if heading.fullmatch(word)]


def _with_header(rows: Rows) -> _Layout | None:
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
    return _Layout(number + 1, address, tuple(names) or _name_columns(below, address), header)


def _without_header(rows: Rows) -> _Layout:
    every = range(max(map(len, rows.values())))
    counts = _addresses_by_column(rows)
    address = max(every, key=lambda column: counts[column])
    first = next(n for n, row in rows.items() if _LIKE_AN_ADDRESS.search(_cell(row, address)))
    return _Layout(
        first, address, _name_columns({n: r for n, r in rows.items() if n >= first}, address)
    )


def _names_in(rows: Rows, column: int, address: int) -> list[str]:
    """Return the names in a column, or an empty list unless most people have a name there."""
    people = [row for row in rows.values() if "@" in _cell(row, address)]
    names = [name for row in people if _LIKE_A_NAME.fullmatch(name := _cell(row, column))]
    varied = len(set(names)) > len(people) / 4
    return names if column != address and 2 * len(names) > len(people) and varied else []


def _name_columns(rows: Rows, address: int) -> tuple[int, ...]:
    """Return the first column of names, and the next too if each holds one part of a name."""
    # Most people must have a name there, so one wide row adds no column to look at.
    widths = [len(row) for row in rows.values() if "@" in _cell(row, address)]
    columns = range(median_high(widths or [0]))
    first = next((column for column in columns if _names_in(rows, column, address)), None)
    if first is None or all(
        "<" in row[address] for row in rows.values() if "@" in _cell(row, address)
    ):
        return ()
    names, following = _names_in(rows, first, address), _names_in(rows, first + 1, address)
    single_words = 2 * sum(" " not in name for name in names) > len(names)
    return (
        (first, first + 1) if single_words and any(n[0].isupper() for n in following) else (first,)
    )


def _people_rows(rows: Rows, layout: _Layout) -> Iterator[tuple[int, list[str]]]:
    last = max((n for n, row in rows.items() if "@" in _cell(row, layout.address)), default=0)
    for number, row in rows.items():
        address = _cell(row, layout.address)
        name = " ".join(_cell(row, column) for column in layout.names).strip()
        is_blank = not (name or address) and "@" not in "".join(row)
        below = number > last and not _LIKE_AN_ADDRESS.search(address)
        is_footnote = below and _FOOTNOTE.search((name or " ".join(row).strip())[:_LONGEST_HEADING])
        if number >= layout.first_row and row != layout.header and not (is_blank or is_footnote):
            yield number, row


def _is_list(row: list[str], layout: _Layout) -> bool:
    """Return whether the row is a line from a mail program, which holds several people."""
    has_only_addresses = all("@" in cell for cell in filter(None, row))
    return layout.header is None and not layout.names and has_only_addresses


def _address_text(row: list[str], layout: _Layout) -> str:
    return "; ".join(filter(None, row)) if _is_list(row, layout) else _cell(row, layout.address)


def _contacts(row: list[str], layout: _Layout) -> list[Contact]:
    found = read_contacts(_address_text(row, layout))
    if not found:
        raise RefusedError(_("There is no email address."))
    if len(found) > 1 and not _is_list(row, layout):
        raise RefusedError(_("Please give exactly one email address."))
    parts = [_cell(row, column) for column in layout.names]
    # A "Name" column may already hold the whole name, so don't repeat a part.
    whole = max(parts, key=len, default="")
    name = usable_name(
        whole if all(f" {p} " in f" {whole} " for p in parts) and " " in whole else " ".join(parts)
    )
    return [Contact(c.address, name or c.name or guessed_name(c.address)) for c in found]
