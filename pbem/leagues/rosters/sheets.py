"""The rows of a CSV or XLSX file, numbered as a spreadsheet numbers them."""

import csv
import io
import re
import warnings
from collections.abc import Iterable

from pbem.errors import RefusedError
from pbem.language import _
from pbem.text.plain import CODE_PAGES, decoded, guessed_encoding, one_line

LARGEST_FILE = 5 * 2**20
MOST_ROWS = 10_000
ROOM_FOR_TITLES = 50
MOST_CELLS = 500_000
MOST_LINES = 2**20  # A whole sheet, which Excel may save with all its empty rows.
_MOST_COLUMNS = 256
_LONGEST_CELL = 1000
_WORKBOOK = b"PK\x03\x04"
# How Excel spells a control character, such as a line break in a cell; and a terminal's colours.
_LEFTOVERS = re.compile(r"_x00[01][0-9A-Fa-f]_|\x1b\[[0-9;]*m")
_SEPARATORS = "\t;,|"
_ONE_ADDRESS = re.compile(r"(?:[^@]*<)?[^\s@,;|\"<]+@[^\s@,;|\"]+")

Rows = dict[int, list[str]]
"""The cells of each row that is not empty, by row number."""


def too_many_rows() -> RefusedError:
    return RefusedError(_("The list has more than 10,000 rows. Please split it."))


def read_rows(text: str) -> Rows:
    _check_length(text)
    return _text_rows(io.StringIO(text, newline=None).read())


def file_text(content: bytes, encoding: str | None = None) -> tuple[str, str | None]:
    """Return a file as text, with each row on the line of its number, and any guessed code page."""
    _check_length(content)
    if content.startswith(_WORKBOOK):
        return _workbook_text(content), None
    read_as = encoding or guessed_encoding(content)
    text = decoded(content, read_as).removeprefix("\ufeff")
    if encoding and ("\ufffd" in text or "\x00" in text):
        raise RefusedError(_("The list is not in the encoding %(name)s.", name=encoding))
    if "\x00" in text or content.startswith((b"%PDF", b"{\\rtf")):
        raise _other_format()
    return text, read_as if read_as in CODE_PAGES and not encoding else None


def _workbook_text(content: bytes) -> str:
    rows, text = _workbook_rows(content), io.StringIO()
    if (last := max(rows, default=0)) > MOST_LINES:
        raise too_many_rows()
    csv.writer(text, lineterminator="\n").writerows(rows.get(n + 1, ()) for n in range(last))
    return text.getvalue()


def _check_length(content: bytes | str) -> None:
    if len(content) > LARGEST_FILE:
        raise RefusedError(_("The list is larger than 5 MB. Please keep only names and addresses."))


def _other_format() -> RefusedError:
    return RefusedError(
        _("We cannot read this file. Please save it as CSV or XLSX, with no password.")
    )


def _too_much() -> RefusedError:
    return RefusedError(_("The list has too many cells. Please keep only names and addresses."))


def _non_empty_rows(rows: Iterable[tuple[int, list[str]]]) -> Rows:
    kept: Rows = {}
    count = length = 0
    for number, row in rows:
        if not any(row):
            continue
        texts = [
            cell and one_line(_LEFTOVERS.sub(" ", cell[:_LONGEST_CELL]))
            for cell in row[:_MOST_COLUMNS]
        ]
        count += len(texts)
        # In a workbook, any number of cells can name one long text.
        length += sum(min(len(cell), _LONGEST_CELL) for cell in filter(None, row))
        if any(texts):
            kept[number] = texts
        if len(kept) > MOST_ROWS + ROOM_FOR_TITLES:
            raise too_many_rows()
        if count > MOST_CELLS or length > LARGEST_FILE:
            raise _too_much()
    return kept


def _text_rows(text: str) -> Rows:
    def split(lines: str, separator: str) -> Iterable[list[str]]:
        return csv.reader(io.StringIO(lines), delimiter=separator, skipinitialspace=True)

    def fit(separator: str) -> tuple[int, int]:
        sample = [row for row in split(text[:20_000], separator) if "@" in "".join(row)]
        clean = sum(any(_ONE_ADDRESS.fullmatch(cell.strip()) for cell in row) for row in sample)
        widths = [len(row) for row in sample if len(row) > 1]
        # `Lee, Ada <ada@…>` on a few lines does not make the comma a separator.
        return clean, len(widths) if 2 * len(widths) > len(sample) else -len(widths)

    if text.count("\n") > MOST_LINES + 1:
        raise too_many_rows()
    try:
        # Excel hides this first line, and does not count it.
        if declared := re.match(r'(?i)"?sep=(.)"?\n', text):
            return _non_empty_rows(enumerate(split(text[declared.end() :], declared[1]), 1))
        # `Lee, Ada <ada@…>`, as Outlook lists people.
        listed = re.fullmatch(r"(?:[^\s,;<>@]+, [^\s,;<>@]+ <[^<>]+>[;\s]*)+", text[:200_000])
        separator = ";" if listed else max(_SEPARATORS, key=fit)
        rows = _non_empty_rows(enumerate(split(text, separator), 1))
        cells = (cell for row in split(text, separator) for cell in filter(None, row))
        if text.count('"') % 2 and any("@" in cell.partition("\n")[2] for cell in cells):
            raise csv.Error("it has swallowed the rows below")
        return rows
    except (csv.Error, ValueError):
        raise RefusedError(_("A quotation mark in the list is never closed.")) from None


def _workbook_rows(content: bytes) -> Rows:
    """Return the rows of the first visible sheet that has an address."""
    # Imported here, as openpyxl is slow to load.
    from pbem.leagues.rosters.workbooks import visible_sheets

    try:
        with warnings.catch_warnings(action="ignore"):
            for sheet in visible_sheets(content, _MOST_COLUMNS):
                rows = _non_empty_rows(sheet)
                if any("@" in cell for row in rows.values() for cell in row):
                    return rows
    except RefusedError:
        raise
    except Exception:  # A damaged workbook can raise almost anything.
        raise _other_format() from None
    return {}
