"""A roster as a form posts it, with what the organiser has chosen and mended in its preview."""

import hashlib
import zlib
from dataclasses import dataclass, field, replace

from flask import request
from flask_wtf.file import FileField
from wtforms import StringField

from pbem.errors import RefusedError
from pbem.language import _
from pbem.leagues.rosters.layout import Layout, Role, layout_of
from pbem.leagues.rosters.people import Roster, RosterError, roster_of, rows_with_addresses
from pbem.leagues.rosters.sheets import LARGEST_FILE, file_text
from pbem.text.plain import CODE_PAGES
from pbem.web.forms import Form, Text

MOST_BAD_ROWS = 500


class RosterForm(Form):
    file = FileField()
    roster = StringField(default="")  # It has a limit of its own.
    read_as = Text()
    """The code page in which the text box shows a file that was not Unicode."""
    encoding = Text()
    previewed = Text()


@dataclass(frozen=True)
class PostedRoster:
    text: str = ""
    """The list for the text box, so that a preview needs no second upload."""
    roster: Roster = field(default_factory=Roster)
    column_prefix: str = ""
    """Begins the name of each column's field. It differs for a list with other columns."""

    @classmethod
    def read(cls, with_divisions: bool) -> "PostedRoster":
        """Read the uploaded file if there is one, and else the text box."""
        form = RosterForm.read()
        upload = form.file.data
        text, encoding = file_text(upload.read(LARGEST_FILE + 1)) if upload else _typed_text(form)
        if not (upload or text.strip()):
            return cls()
        rows = rows_with_addresses(text)
        layout = layout_of(rows)
        prefix = f"column-{zlib.crc32(ascii((layout.header, layout.roles)).encode()):x}-"
        layout = layout if upload else _as_chosen(layout, prefix)
        roster = roster_of(rows, layout, _fields("mend-"), with_divisions, encoding)
        if len(roster.bad_rows) > MOST_BAD_ROWS:
            raise RosterError(roster.left_out)
        if encoding:
            roster = roster.read_in(encoding, text.encode(encoding, "replace"))
        return cls(text, roster, prefix)

    def fingerprint(self, *terms: object) -> str:
        """Return what stands for all that a preview shows: the people, and these terms."""
        left_out = [row.key for row in self.roster.left_out]
        return hashlib.sha256(ascii((self.roster.people, left_out, terms)).encode()).hexdigest()

    def require_previewed(self, fingerprint: str) -> None:
        """Refuse to send anything but what the organiser has last seen."""
        if still_bad := [row for row in self.roster.left_out if row.mend]:
            raise RosterError(still_bad)
        if RosterForm.read().previewed.data != fingerprint:
            raise RefusedError(
                _("Nothing was sent yet, as something has changed. Please check the new preview.")
            )

    def has(self, address_key: str) -> bool:
        return any(one.address.lower() == address_key for one in self.roster.people)


def _typed_text(form: RosterForm) -> tuple[str, str | None]:
    """Return the text box, read anew if another code page was chosen for the file in it."""
    text, was = str(form.roster.data), form.read_as.data
    chosen = form.encoding.data or was
    if not (was in CODE_PAGES and chosen in CODE_PAGES):
        return text, None
    return "\n".join(_read_anew(line, was, chosen) for line in text.split("\n")), chosen


def _read_anew(line: str, was: str, chosen: str) -> str:
    try:
        return line.encode(was).decode(chosen)
    except UnicodeError:
        return line  # It was typed, and is not from the file.


def _as_chosen(layout: Layout, prefix: str) -> Layout:
    if not (chosen := _fields(prefix)):
        return layout
    known = {role.value: role for role in Role}
    numbered = ((n, role) for n, role in chosen.items() if n.isdecimal() and len(n) < 4)
    roles = {int(n): known[role] for n, role in numbered if role in known}
    # One column has the addresses: one that was newly chosen, or else the one that had them.
    marked = [n for n, role in roles.items() if role is Role.ADDRESS]
    address = min(marked or layout.columns(Role.ADDRESS), key=lambda n: str(n) == chosen.get("was"))
    others = {n: role for n, role in roles.items() if role is not Role.ADDRESS}
    return replace(layout, roles={**others, address: Role.ADDRESS})


def _fields(prefix: str) -> dict[str, str]:
    posted = request.form.items()
    return {name.removeprefix(prefix): text for name, text in posted if name.startswith(prefix)}
