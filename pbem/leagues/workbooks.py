"""The cells of an XLSX file. Only what holds cells is read, and only so much of it.

`openpyxl.load_workbook` also builds every style, link and rule, and makes up each row and cell
that the file skips. So this calls the steps that it needs one by one.
"""

import io
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from defusedxml.ElementTree import iterparse as safe_iterparse
from openpyxl.reader.excel import ExcelReader
from openpyxl.worksheet._reader import ROW_TAG, WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from pbem.language import _
from pbem.store.errors import RefusedError

MOST_ELEMENTS = 250_000
LARGEST_UNPACKED = 16 * 2**20
_MOST_FILES = 2000
_STRING, _RUN, _TEXT = (f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("si", "r", "t"))
_INDEX_WEIGHT = 20
"""How many cells' worth an element costs in the lists of sheets, files and names."""


def visible_sheets(content: bytes, most_columns: int) -> Iterator[Iterator[tuple[int, list[str]]]]:
    """Yield each visible sheet's rows, with their numbers. A damaged file can raise anything."""
    if content.count(b"PK\x01\x02") > _MOST_FILES:
        raise _too_large()
    reader: Any = ExcelReader(io.BytesIO(content), read_only=True, keep_links=False)
    reader.archive = archive = _MeteredArchive(io.BytesIO(content))
    reader.read_manifest()
    table = reader.package.find(SHARED_STRINGS)
    strings = _strings(archive.unpack(table.PartName[1:])) if table else []
    reader.read_workbook()
    files = set(reader.valid_files)
    for sheet, link in reader.parser.find_sheets():
        if sheet.state == "visible" and link.target in files and "chartsheet" not in link.Type:
            yield _rows(archive.unpack(link.target), strings, most_columns)


def _strings(xml: bytes) -> list[str]:
    """Return the texts that cells refer to by number. A formatted one comes in runs."""
    return [
        "".join(run.findtext(_TEXT, "") for run in (item, *item.findall(_RUN))).replace(
            "_x005F_", "_"
        )
        for item in _root(xml).findall(_STRING)
    ]


def _rows(xml: bytes, strings: Any, most_columns: int) -> Iterator[tuple[int, list[str]]]:
    parser = WorkSheetParser(io.BytesIO(), strings, data_only=True)
    for row in _root(xml).iter(ROW_TAG):
        number, cells = parser.parse_row(row)
        texts = {
            cell["column"]: str(cell["value"])
            for cell in cells
            if cell["value"] is not None and cell["column"] <= most_columns
        }
        yield number, [texts.get(column + 1, "") for column in range(max(texts, default=0))]


def _root(xml: bytes) -> Any:
    # Entities can be declared only before the root, so the slow, safe parser need go no further.
    next(safe_iterparse(io.BytesIO(xml[:8000]), ("start",), forbid_dtd=True))
    return ElementTree.fromstring(xml)


class _MeteredArchive(zipfile.ZipFile):
    """Counts what is unpacked, each time that it is, and refuses before a parser sees too much."""

    unpacked = elements = 0

    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        return self.unpack(name, _INDEX_WEIGHT)

    def unpack(self, name: str, weight: int = 1) -> bytes:
        # The other methods unpack without a bound, and no spreadsheet uses them.
        if self.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile(name)
        with self.open(name) as file:
            content = file.read(LARGEST_UNPACKED + 1)
        self.unpacked += weight * len(content)
        self.elements += weight * (content.count(b"<") - content.count(b"</"))
        if self.unpacked > LARGEST_UNPACKED or self.elements > MOST_ELEMENTS:
            raise _too_large()
        return content


def _too_large() -> RefusedError:
    return RefusedError(
        _("This workbook holds too much. Please keep only names and addresses, or save it as CSV.")
    )
