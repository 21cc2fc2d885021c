"""The cells of an XLSX file. Only what holds cells is read, and only so much of it.

`openpyxl.load_workbook` also builds every style, link and rule, and makes up each row and cell
that the file skips. So this calls the steps that it needs one by one.
"""

import io
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.worksheet._reader import ROW_TAG, WorkSheetParser
from openpyxl.xml.functions import iterparse

from pbem.language import _
from pbem.store.errors import RefusedError

MOST_ELEMENTS = 250_000
LARGEST_UNPACKED = 16 * 2**20
_MOST_FILES = 2000
_INDEX_WEIGHT = 20
"""How many cells' worth an element costs in the lists of sheets, files and names."""


def visible_sheets(content: bytes, most_columns: int) -> Iterator[Iterator[tuple[int, list[str]]]]:
    """Yield each visible sheet's rows, with their numbers. A damaged file can raise anything."""
    if content.count(b"PK\x01\x02") > _MOST_FILES:
        raise _too_large()
    reader: Any = ExcelReader(io.BytesIO(content), read_only=True, keep_links=False)
    reader.archive = archive = _MeteredArchive(io.BytesIO(content))
    reader.read_manifest()
    reader.read_strings()
    reader.read_workbook()
    files = set(reader.valid_files)
    for sheet, link in reader.parser.find_sheets():
        if sheet.state == "visible" and link.target in files and "chartsheet" not in link.Type:
            yield _rows(archive.open(link.target), reader.shared_strings, most_columns)


def _rows(source: IO[bytes], strings: Any, most_columns: int) -> Iterator[tuple[int, list[str]]]:
    parser = WorkSheetParser(source, strings, data_only=True)
    for _event, element in iterparse(source):
        if element.tag == ROW_TAG:
            number, cells = parser.parse_row(element)
            element.clear()
            texts = {
                cell["column"]: str(cell["value"])
                for cell in cells
                if cell["value"] is not None and cell["column"] <= most_columns
            }
            yield number, [texts.get(column + 1, "") for column in range(max(texts, default=0))]


class _MeteredArchive(zipfile.ZipFile):
    """Counts what is unpacked, each time that it is, and refuses before a parser sees too much."""

    unpacked = elements = 0

    def open(self, name: Any, *_args: Any, **_options: Any) -> Any:
        return _WholeFile(self._unpack(name, weight=1))

    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        return self._unpack(name, _INDEX_WEIGHT)

    def _unpack(self, name: str, weight: int) -> bytes:
        # The other methods unpack without a bound, and no spreadsheet uses them.
        if self.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile(name)
        with super().open(name) as file:
            content = file.read(LARGEST_UNPACKED + 1)
        self.unpacked += weight * len(content)
        self.elements += weight * (content.count(b"<") - content.count(b"</"))
        if self.unpacked > LARGEST_UNPACKED or self.elements > MOST_ELEMENTS:
            raise _too_large()
        return content


class _WholeFile(io.BytesIO):
    """Gives all at once, as expat reads a long tag anew for every piece that it is fed."""

    def read(self, size: int | None = -1) -> bytes:
        return super().read()


def _too_large() -> RefusedError:
    return RefusedError(
        _("This workbook holds too much. Please keep only names and addresses, or save it as CSV.")
    )
