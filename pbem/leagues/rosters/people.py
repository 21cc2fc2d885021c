"""Reading the people in a list, and saying what else was in it."""

import re
import zlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pbem.errors import RefusedError
from pbem.language import _
from pbem.leagues.rosters.layout import Layout, Role, cell_of, layout_of, people_rows
from pbem.leagues.rosters.readings import readings
from pbem.leagues.rosters.sheets import MOST_ROWS, Rows, file_text, read_rows, too_many_rows
from pbem.leagues.rosters.values import division_key, in_rank_order, language_of, zone_of
from pbem.players.contacts import Contact, read_contact, read_contacts, usable_name
from pbem.players.profiles import guessed_name
from pbem.text.own_links import without_own_links
from pbem.text.plain import LONGEST_NAME
from pbem.text.spreadsheets import without_text_marks

MOST_ADDRESS_TEXT = 70 * MOST_ROWS
MOST_FOREIGN_TEXT = 50_000
_MOST_DIVISIONS = 1000
_LONGEST_QUOTE = 80
_MOST_COLUMNS_SHOWN = 30
_UP_TO_AN_ADDRESS = re.compile(r"[^@]*+(?:@[^,;]*+)?")


@dataclass(frozen=True)
class BadRow:
    """A row whose address is bad, missing or shared."""

    number: int
    key: str
    """Identifies the row, even after others are added or taken out."""
    who: str
    why: str
    """Empty once it is mended."""
    mend: str
    """The address in its field."""
    is_left_out: bool

    def __str__(self) -> str:
        return _("Row %(row)d: %(why)s", row=self.number, why=self.why)


class Column(NamedTuple):
    number: int
    heading: str
    sample: str


@dataclass(frozen=True)
class Roster:
    people: list[Contact] = field(default_factory=list)
    bad_rows: list[BadRow] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """The rows and values that were passed over."""
    layout: Layout = field(default_factory=lambda: Layout(1, None, {}))
    columns: list[Column] = field(default_factory=list)
    """Those that are read, and some of the others that hold anything."""
    with_divisions: bool = True
    encoding: str | None = None
    """The code page that it was read in, if nobody has said that it is the right one."""
    readings: dict[str, list[str]] = field(default_factory=dict)

    def read_in(self, encoding: str, content: bytes) -> "Roster":
        """Return it with the other ways to read the file that it came from."""
        return replace(self, encoding=encoding, readings=readings(content, self.layout))

    @property
    def left_out(self) -> list[BadRow]:
        return [row for row in self.bad_rows if row.is_left_out]

    @property
    def has_names(self) -> bool:
        return bool(self.layout.name_parts([]))

    def by_division(self) -> dict[str, list[Contact]]:
        """Return the people of each division, top first. Whoever has none is in the lowest."""
        names = in_rank_order(one.division for one in self.people if one.division)
        divisions: dict[str, list[Contact]] = {name: [] for name in names}
        for one in self.people if names else ():
            divisions[one.division or names[-1]].append(one)
        return divisions


class RosterError(RefusedError):
    def __init__(self, rows: list[BadRow]) -> None:
        self.faults = list(map(str, rows))
        super().__init__(" ".join(self.faults))


def rows_with_addresses(text: str) -> Rows:
    rows = read_rows(text)
    if not any("@" in cell for row in rows.values() for cell in row):
        raise RefusedError(_("There is no email address in this list."))
    return rows


def examine_roster(
    content: bytes, encoding: str | None = None, with_divisions: bool = True
) -> Roster:
    """Return all that a file holds, with its columns as we read them."""
    text, guess = file_text(content, encoding)
    rows = rows_with_addresses(text)
    roster = roster_of(rows, layout_of(rows), {}, with_divisions)
    return roster.read_in(guess, content) if guess else roster


def roster_of(
    rows: Rows,
    layout: Layout,
    mends: Mapping[str, str],
    with_divisions: bool,
    encoding: str | None = None,
) -> Roster:
    """Return the people in these rows. `mends` has other addresses for bad rows, by their keys."""
    if not with_divisions:
        kept: dict[int, Role] = {
            n: role for n, role in layout.roles.items() if role is not Role.DIVISION
        }
        layout = replace(layout, roles=kept)
    people = people_rows(rows, layout)
    if len(people) > MOST_ROWS:
        raise too_many_rows()
    _check_size(" ".join(_address_text(row, layout) for row in people.values()))
    remarks = [
        _("Row %(row)d was passed over: “%(text)s”.", row=number, text=_quote(row))
        for number, row in rows.items()
        if number not in people and row != layout.header
    ]
    each = [(number, one) for number, row in people.items() for one in _one_by_one(row, layout)]
    reader = _Reader(layout, [row for _n, row in each], [n for n, _row in each], remarks, encoding)
    bad_rows = reader.read(mends)
    contacts = [one for index in range(len(each)) for one in reader.contacts(index)]
    if len(contacts) > MOST_ROWS:
        raise too_many_rows()
    return Roster(contacts, bad_rows, remarks, layout, _columns(people, layout), with_divisions)


@dataclass
class _Reader:
    """Gives each row its addresses, and no address to two rows."""

    layout: Layout
    rows: list[list[str]]
    numbers: list[int]
    """Each row's number in the file. All else here names a row by its index."""
    remarks: list[str]
    encoding: str | None
    _found: dict[int, list[Contact]] = field(default_factory=dict)
    _rows_by_address: dict[str, int] = field(default_factory=dict)
    _sharers: dict[int, int] = field(default_factory=dict)
    """For each row whose address a later one has too, that row."""
    _divisions: dict[tuple[str, ...], str] = field(default_factory=dict)

    def read(self, mends: Mapping[str, str]) -> list[BadRow]:
        """Take every row that can be taken, and return those that need a look."""
        faults = {index: why for index in range(len(self.rows)) if (why := self._take(index))}
        # The address may belong to the later row, so the earlier one gets a field too.
        sharers = {n: later for n, later in self._sharers.items() if len(self._found[n]) == 1}
        shared = {index: self._found.pop(index)[0].address for index in sharers}
        for address in shared.values():
            del self._rows_by_address[address.lower()]
        keys = self._keys(sorted(faults | shared))
        typed = {n: mends.get(key, shared.get(n, "")).strip() for n, key in keys.items()}
        for index in sorted(keys, key=lambda index: not typed[index]):
            is_as_listed = typed[index] == shared.get(index, "")
            if typed[index] or index not in shared:
                faults[index] = self._take(index, "" if is_as_listed else typed[index])
            if index in shared and (is_as_listed or not typed[index]):
                also = _("Its address is in row %(row)d too.", row=self.numbers[sharers[index]])
                faults[index] = faults.get(index) or also
        return [
            BadRow(self.numbers[n], key, self._who(n), faults[n], typed[n], n not in self._found)
            for n, key in keys.items()
        ]

    def contacts(self, index: int) -> list[Contact]:
        if index not in self._found:
            return []
        row = self.rows[index]
        name, extras = _name(row, self.layout), self._extras(self.numbers[index], row)
        return [
            replace(
                extras,
                address=one.address,
                name=name
                or one.name
                or _name_at_address(row, self.layout)
                or guessed_name(one.address),
            )
            for one in self._found[index]
        ]

    def _take(self, index: int, mend: str = "") -> str:
        """Take the row's people, or return why that cannot be done."""
        try:
            contacts = [read_contact(mend)] if mend else _contacts(self.rows[index], self.layout)
        except RefusedError as error:
            return str(error)
        for contact in contacts:
            if (earlier := self._rows_by_address.get(contact.address.lower())) is not None:
                self._sharers.setdefault(earlier, index)
                words = {"address": contact.address, "row": self.numbers[earlier]}
                return _("%(address)s is already in row %(row)d.", **words)
        self._rows_by_address |= {contact.address.lower(): index for contact in contacts}
        self._found[index] = contacts
        return ""

    def _keys(self, indexes: list[int]) -> dict[int, str]:
        keys, seen = {}, Counter[int]()
        for index in indexes:
            # The file's own bytes, so that a mend outlasts another reading of them.
            saved = "".join(self.rows[index]).encode(self.encoding or "utf-8", "backslashreplace")
            checksum = zlib.crc32(saved)
            seen[checksum] += 1
            keys[index] = f"{checksum:x}-{seen[checksum]}"
        return keys

    def _who(self, index: int) -> str:
        row = self.rows[index]
        is_only_words = not (self.layout.name_parts(row) or "@" in "".join(row))
        own = _name(row, self.layout) or _name_at_address(row, self.layout)
        return own or (_quote(row) if is_only_words else "")

    def _extras(self, number: int, row: list[str]) -> Contact:
        """Return a contact with only the row's language, zone and division."""
        language, zone = (self.layout.cell(row, role) for role in (Role.LANGUAGE, Role.ZONE))
        if language and not language_of(language):
            words = {"row": number, "text": _quote([language])}
            self.remarks.append(_("Row %(row)d: we don’t have the language “%(text)s”.", **words))
        if zone and not zone_of(zone):
            words = {"row": number, "text": _quote([zone])}
            self.remarks.append(_("Row %(row)d: we don’t know the time zone “%(text)s”.", **words))
        division = self._division(self.layout.cell(row, Role.DIVISION))
        return Contact("", None, language_of(language), zone_of(zone), division)

    def _division(self, text: str) -> str | None:
        """Return the division in the spelling that it first had."""
        name = re.sub(r"(?<=^\d)[.,]0$", "", without_text_marks(text))[:LONGEST_NAME].strip()
        name = without_own_links(name)
        if not any(map(str.isalnum, name)):
            return None
        if len(self._divisions) > _MOST_DIVISIONS:
            raise RefusedError(_("The list has more than 1,000 divisions."))
        return self._divisions.setdefault(division_key(name), name)


def _check_size(addresses: str) -> None:
    """Refuse what would take long to check. A domain with letters such as ü takes longest."""
    domains = re.findall(r"@([^\s@]*)", addresses.lower())
    if len(domains) > 2 * MOST_ROWS:  # Some programs write each address twice.
        raise too_many_rows()
    foreign = sum(len(domain) for domain in domains if not domain.isascii() or "xn--" in domain)
    if len(addresses) > MOST_ADDRESS_TEXT or foreign > MOST_FOREIGN_TEXT:
        raise RefusedError(_("The list is too long for us to check at once. Please split it."))


def _columns(people: Rows, layout: Layout) -> list[Column]:
    samples: dict[int, str] = {}
    for row in (row for row in people.values() if not _is_list(row, layout)):
        samples = {column: cell for column, cell in enumerate(row) if cell} | samples
    shown = {*sorted(samples)[:_MOST_COLUMNS_SHOWN], *layout.roles}
    header = layout.header or []
    return [
        Column(number, _quote([cell_of(header, number)]), _quote([samples.get(number, "")]))
        for number in sorted(shown)
    ]


def _quote(cells: list[str]) -> str:
    return " ".join(filter(None, cells))[:_LONGEST_QUOTE]


def _is_list(row: list[str], layout: Layout) -> bool:
    """Return whether the row is a line from a mail program, which holds several people."""
    if layout.header is not None or len(layout.roles) > 1:
        return False
    return all("@" in cell for cell in filter(None, row)) or sum("<" in cell for cell in row) > 1


def _one_by_one(row: list[str], layout: Layout) -> list[list[str]]:
    """Return a line from a mail program as a row for each person, so that each is mended alone."""
    if not _is_list(row, layout):
        return [row]
    people = (person.strip(" ,;") for cell in row for person in _UP_TO_AN_ADDRESS.findall(cell))
    before = [""] * layout.columns(Role.ADDRESS)[0]
    return [[*before, person] for person in people if person]


def _name_at_address(row: list[str], layout: Layout) -> str | None:
    """Return the name in a cell such as `Ada <ada@…>`, however bad its address is."""
    name, bracket, _address = layout.cell(row, Role.ADDRESS).partition("<")
    return usable_name(name.strip('" ')) if bracket else None


def _address_text(row: list[str], layout: Layout) -> str:
    return "; ".join(filter(None, row)) if _is_list(row, layout) else layout.cell(row, Role.ADDRESS)


def _contacts(row: list[str], layout: Layout) -> list[Contact]:
    # With a semicolon to end it, a comma is part of the name, as in `van Roe, Ben <…>`.
    found = read_contacts(_address_text(row, layout) + ";")
    if not found:
        raise RefusedError(_("There is no email address."))
    if len(found) > 1 and not _is_list(row, layout):
        raise RefusedError(_("Please give exactly one email address."))
    return found


def _name(row: list[str], layout: Layout) -> str | None:
    parts = [without_text_marks(part) for part in layout.name_parts(row)]
    # A "Name" column may already hold the whole name, so don't repeat a part.
    whole = max(parts, key=len, default="")
    return usable_name(
        whole if all(f" {p} " in f" {whole} " for p in parts) and " " in whole else " ".join(parts)
    )
