"""The rows of a CSV or XLSX file, numbered as a spreadsheet numbers them."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable
from itertools import islice
from typing import Any

from pbem.language import _
from pbem.players.profiles import one_line
from pbem.store.errors import RefusedError
from pbem.store.text_files import decoded

LARGEST_FILE = 5 * 2**20
MOST_ROWS = 10_000
ROOM_FOR_TITLES = 50
_LARGEST_UNPACKED = 60 * 2**20
_MOST_COLUMNS = 256
_SEPARATORS = "\t;,|"
_ONE_ADDRESS = re.compile(r"(?:[^@]*<)?[^\s@,;|\"]+@[^\s@,;|\"]+")

Rows = dict[int, list[str]]
"""The cells of each row that is not empty, by row number."""


def too_many_rows() -> RefusedError:
    return RefusedError(_("The list has more than 10,000 rows. Please split it."))


def read_rows(content: bytes) -> Rows:
    if len(content) > LARGEST_FILE:
        raise RefusedError(_("The list is larger than 5 MB. Please keep only names and addresses."))
    if content.startswith(b"PK\x03\x04"):
        return _workbook_rows(content)
    text = decoded(content)
    if "\x00" in text or content.startswith((b"%PDF", b"{\\rtf")):
        raise _other_format()
    return _text_rows(text)


def _other_format() -> RefusedError:
    return RefusedError(
        _("We cannot read this file. Please save it as CSV or XLSX, with no password.")
    )


def _non_empty_rows(rows: Iterable[Iterable[object]]) -> Rows:
    kept: Rows = {}
    for number, row in enumerate(rows, 1):
        cells = islice(row, _MOST_COLUMNS)
        texts = ["" if cell is None else one_line(str(cell)[:1000]) for cell in cells]
        if any(texts):
            kept[number] = texts
        if len(kept) > MOST_ROWS + ROOM_FOR_TITLES:
            raise too_many_rows()
    return kept


def _text_rows(text: str) -> Rows:
    def split(lines: str, separator: str) -> Iterable[list[str]]:
        # A quote mark that opens a name, and not a cell, is left to the reader of addresses.
        quoting: Any = (
            csv.QUOTE_NONE if re.search(r'(?m)^"[^"\n]+" *<', lines) else csv.QUOTE_MINIMAL
        )
        return csv.reader(
            io.StringIO(lines), delimiter=separator, skipinitialspace=True, quoting=quoting
        )

    def fit(separator: str) -> tuple[int, int]:
        sample = [row for row in split(text[:20_000], separator) if "@" in "".join(row)]
        clean = sum(any(_ONE_ADDRESS.fullmatch(cell.strip()) for cell in row) for row in sample)
        widths = [len(row) for row in sample if len(row) > 1]
        # `Lee, Ada <ada@…>` on a few lines does not make the comma a separator.
        return clean, len(widths) if 2 * len(widths) > len(sample) else -len(widths)

    try:
        # Excel hides this first line, and does not count it.
        if declared := re.match(r'(?i)"?sep=(.)"?\n', text):
            return _non_empty_rows(split(text[declared.end() :], declared[1]))
        # `Lee, Ada <ada@…>`, as Outlook lists people.
        listed = re.fullmatch(r"(?:[^\s,;<>@]+, [^\s,;<>@]+ <[^<>]+>[;\s]*)+", text[:200_000])
        separator = ";" if listed else max(_SEPARATORS, key=fit)
        rows = _non_empty_rows(split(text, separator))
        cells = (cell for row in split(text, separator) for cell in row)
        if text.count('"') % 2 and any("@" in cell.partition("\n")[2] for cell in cells):
            raise csv.Error("it has swallowed the rows below")
        return rows
    except (csv.Error, ValueError):
        raise RefusedError(_("A quotation mark in the list is never closed.")) from None


def _workbook_rows(content: bytes) -> Rows:
    """Return the rows of the first visible sheet that has an address."""
    import openpyxl  # Only here, as it takes a while to load.

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > _LARGEST_UNPACKED:
                raise too_many_rows()
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
                sheet.reset_dimensions()  # Some programs state a wrong size.
                rows = _non_empty_rows(sheet.iter_rows(values_only=True))
                if any("@" in cell for row in rows.values() for cell in row):
                    return rows
    except RefusedError:
        raise
    except Exception:  # A damaged workbook can raise almost anything.
        raise _other_format() from None
    return {}
