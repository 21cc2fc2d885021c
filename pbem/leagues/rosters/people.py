"""Reading the people in a list, and saying what else was in it."""

import re
import zlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from pbem.errors import RefusedError
from pbem.language import _, listed
from pbem.leagues.rosters.layout import Layout, cell_of, layout_of, people_rows
from pbem.leagues.rosters.sheets import MOST_ROWS, Rows, read_rows, too_many_rows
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


@dataclass(frozen=True)
class BadRow:
    number: int
    key: str
    """Identifies the row, even after others are added or taken out."""
    who: str
    why: str
    mend: str = ""
    """The address that was typed for it afterwards."""
    is_mended: bool = False

    def __str__(self) -> str:
        return _("Row %(row)d: %(why)s", row=self.number, why=self.why)


@dataclass(frozen=True)
class Roster:
    people: list[Contact] = field(default_factory=list)
    bad_rows: list[BadRow] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """The columns, rows and values that were passed over."""

    @property
    def left_out(self) -> list[BadRow]:
        return [row for row in self.bad_rows if not row.is_mended]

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


def examine_roster(content: bytes | str, mends: Mapping[str, str] | None = None) -> Roster:
    """Return all that the file holds. `mends` has other addresses for bad rows, by their keys."""
    rows = read_rows(content)
    if not any("@" in cell for row in rows.values() for cell in row):
        raise RefusedError(_("There is no email address in this list."))
    layout = layout_of(rows)
    people = people_rows(rows, layout)
    if len(people) > MOST_ROWS:
        raise too_many_rows()
    _check_size(" ".join(_address_text(row, layout) for row in people.values()))
    reader = _Reader(layout, _passed_over(rows, people, layout))
    faults = {number: why for number, row in people.items() if (why := reader.add(number, row))}
    bad_rows = [reader.mend(n, people[n], why, mends or {}) for n, why in faults.items()]
    contacts = [one for number in people for one in reader.found.get(number, ())]
    if len(contacts) > MOST_ROWS:
        raise too_many_rows()
    return Roster(contacts, bad_rows, reader.remarks)


@dataclass
class _Reader:
    """Collects the people row by row, and remembers what it has seen."""

    layout: Layout
    remarks: list[str]
    found: dict[int, list[Contact]] = field(default_factory=dict)
    _rows_by_address: dict[str, int] = field(default_factory=dict)
    _divisions: dict[tuple[str, ...], str] = field(default_factory=dict)
    _keys: Counter[int] = field(default_factory=Counter)

    def add(self, number: int, row: list[str], mend: str = "") -> str | None:
        """Take the row's people, or return why that cannot be done."""
        try:
            contacts = [read_contact(mend)] if mend else _contacts(row, self.layout)
        except RefusedError as error:
            return str(error)
        for contact in contacts:
            if earlier := self._rows_by_address.get(contact.address.lower()):
                words = {"address": contact.address, "row": earlier}
                return _("%(address)s is already in row %(row)d.", **words)
        self._rows_by_address |= {contact.address.lower(): number for contact in contacts}
        name, extras = _name(row, self.layout), self._extras(number, row)
        self.found[number] = [
            replace(extras, address=c.address, name=name or c.name or guessed_name(c.address))
            for c in contacts
        ]
        return None

    def mend(self, number: int, row: list[str], why: str, mends: Mapping[str, str]) -> BadRow:
        """Try a bad row again with the address that was typed for it, if any, and describe it."""
        checksum = zlib.crc32(ascii([*filter(None, row)]).encode())
        self._keys[checksum] += 1
        key = f"{checksum:x}-{self._keys[checksum]}"
        typed = mends.get(key, "").strip()
        still = self.add(number, row, typed) if typed else why
        who = _name(row, self.layout) or (
            "" if self.layout.names or "@" in "".join(row) else _quote(row)
        )
        return BadRow(number, key, who, still or why, typed, still is None)

    def _extras(self, number: int, row: list[str]) -> Contact:
        """Return a contact with only the row's language, zone and division."""
        text = {what: cell_of(row, column) for what, column in self.layout.extras.items()}
        language, zone = language_of(text.get("language", "")), zone_of(text.get("zone", ""))
        if text.get("language") and not language:
            words = {"row": number, "text": _quote([text["language"]])}
            self.remarks.append(_("Row %(row)d: we don’t have the language “%(text)s”.", **words))
        if text.get("zone") and not zone:
            words = {"row": number, "text": _quote([text["zone"]])}
            self.remarks.append(_("Row %(row)d: we don’t know the time zone “%(text)s”.", **words))
        return Contact("", None, language, zone, self._division(text.get("division", "")))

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


def _passed_over(rows: Rows, people: Rows, layout: Layout) -> list[str]:
    """Name the columns that are not read, and each row that is neither a person nor the header."""
    used = {layout.address, *layout.names, *layout.extras.values()}
    unused: dict[int, str] = {}
    for row in (row for row in people.values() if not _is_list(row, layout)):
        for column in (column for column, cell in enumerate(row) if cell and column not in used):
            if column not in unused:
                heading = cell_of(layout.header or [], column)
                sample = _("the one with “%(text)s”", text=_quote([row[column]]))
                unused[column] = _("“%(text)s”", text=_quote([heading])) if heading else sample
    columns = listed(unused[column] for column in sorted(unused))
    return [
        *([_("Columns that were passed over: %(columns)s.", columns=columns)] if unused else []),
        *(
            _("Row %(row)d was passed over: “%(text)s”.", row=number, text=_quote(row))
            for number, row in rows.items()
            if number not in people and (row != layout.header or layout.has_doubtful_header)
        ),
    ]


def _quote(cells: list[str]) -> str:
    return " ".join(filter(None, cells))[:_LONGEST_QUOTE]


def _is_list(row: list[str], layout: Layout) -> bool:
    """Return whether the row is a line from a mail program, which holds several people."""
    has_only_addresses = all("@" in cell for cell in filter(None, row))
    return layout.header is None and not layout.names and has_only_addresses


def _address_text(row: list[str], layout: Layout) -> str:
    return "; ".join(filter(None, row)) if _is_list(row, layout) else cell_of(row, layout.address)


def _contacts(row: list[str], layout: Layout) -> list[Contact]:
    found = read_contacts(_address_text(row, layout))
    if not found:
        raise RefusedError(_("There is no email address."))
    if len(found) > 1 and not _is_list(row, layout):
        raise RefusedError(_("Please give exactly one email address."))
    return found


def _name(row: list[str], layout: Layout) -> str | None:
    parts = [without_text_marks(cell_of(row, column)) for column in layout.names]
    # A "Name" column may already hold the whole name, so don't repeat a part.
    whole = max(parts, key=len, default="")
    return usable_name(
        whole if all(f" {p} " in f" {whole} " for p in parts) and " " in whole else " ".join(parts)
    )
