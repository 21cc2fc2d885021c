"""The cells of an XLSX file, read by openpyxl within limits.

Openpyxl has no limits of its own. It also builds every style, name, link and filter, some of which
are slow and some of which it rejects. So it is given a copy that holds nothing but the cells.
"""

import io
import itertools
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

import openpyxl
from defusedxml.ElementTree import iterparse as safe_iterparse

from pbem.errors import RefusedError
from pbem.language import _

MOST_ELEMENTS = 250_000
LARGEST_UNPACKED = 16 * 2**20
MOST_ROWS_VISITED = 2 * 2**20
"""Two whole sheets. Openpyxl makes up every row that a file skips."""
_MOST_FILES = 2000
_SCHEMAS = "http://schemas.openxmlformats.org"
_KEPT = {
    "Types": {"Default", "Override"},
    "Relationships": {"Relationship"},
    "workbook": {"sheets", "sheet"},
    "sst": {"si", "r", "t"},
    "worksheet": {"sheetData", "row", "c", "v", "is", "r", "t"},
}
"""The files that are copied, by their root element, and the elements that each of them keeps."""
_KEPT_ATTRIBUTES = {
    *("ContentType", "Extension", "PartName", "Id", "Target", "Type"),
    *("name", "sheetId", "state", f"{{{_SCHEMAS}/officeDocument/2006/relationships}}id", "r", "t"),
}
_INDEX_WEIGHT = 20
"""How many cells' worth an element costs in the lists of sheets and files."""
_DIMENSION = f'<dimension xmlns="{_SCHEMAS}/spreadsheetml/2006/main" ref="A1"/>'
"""Without it, openpyxl reads through a whole sheet only to list it."""
_BROKEN_OFF = f"<worksheet>{_DIMENSION}"
"""Stands for a file that is too large. Openpyxl lists such a sheet, and fails only on its rows."""


def visible_sheets(content: bytes, most_columns: int) -> Iterator[Iterator[tuple[int, list[str]]]]:
    """Yield each visible sheet's rows, with their numbers. A damaged file can raise anything."""
    copy = _MeteredFile(_cells_only(content))
    with _refusing_what_breaks_off():
        workbook = openpyxl.load_workbook(copy, read_only=True, data_only=True)
    copy.meter, visited = _Meter(), itertools.count(1)  # It starts each sheet over.
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()
            yield _texts(sheet.iter_rows(max_col=most_columns, values_only=True), visited)


def _texts(
    rows: Iterator[tuple[Any, ...]], visited: Iterator[int]
) -> Iterator[tuple[int, list[str]]]:
    with _refusing_what_breaks_off():
        for number, row in enumerate(rows, 1):
            if next(visited) > MOST_ROWS_VISITED:
                raise _too_large()
            if row.count(None) < len(row):
                last = max(column for column, value in enumerate(row) if value is not None)
                yield number, ["" if value is None else str(value) for value in row[: last + 1]]


@dataclass
class _Meter:
    """Counts how much XML has been read."""

    size: int = 0
    elements: int = 0

    def add(self, xml: bytes, weight: int = 1) -> None:
        self.size += weight * len(xml)
        self.elements += weight * (xml.count(b"<") - xml.count(b"</"))

    @property
    def is_over(self) -> bool:
        return self.size > LARGEST_UNPACKED or self.elements > MOST_ELEMENTS


class _MeteredFile(io.BytesIO):
    """Bounds what openpyxl reads, since a workbook can list one sheet any number of times."""

    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        self.meter = _Meter()

    def read(self, size: int | None = -1) -> bytes:
        content = super().read(size)
        self.meter.add(content)
        if self.meter.is_over:
            raise _too_large()
        return content


def _cells_only(content: bytes) -> bytes:
    """Return an uncompressed copy, in which the largest files break off if there is too much."""
    if content.count(b"PK\x01\x02") > _MOST_FILES:
        raise _too_large()
    copy, meter = io.BytesIO(), _Meter()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(copy, "w") as target:
        for file in sorted(source.infolist(), key=lambda file: file.file_size):
            root = _root_name(_unpack(source, file, 8000)) if _may_matter(file.filename) else None
            if root not in _KEPT:
                continue
            xml = b"" if meter.is_over else _unpack(source, file, LARGEST_UNPACKED + 1)
            meter.add(xml, weight=1 if root in ("sst", "worksheet") else _INDEX_WEIGHT)
            target.writestr(file.filename, _BROKEN_OFF if meter.is_over else _pruned(xml, root))
    return copy.getvalue()


def _may_matter(path: str) -> bool:
    lists_hyperlinks = "worksheets/_rels/" in path
    return path.lower().endswith((".xml", ".rels")) and not lists_hyperlinks


def _unpack(archive: zipfile.ZipFile, file: zipfile.ZipInfo, most: int) -> bytes:
    # The other methods unpack without a bound, and no spreadsheet uses them.
    if file.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile(file.filename)
    with archive.open(file) as opened:
        return opened.read(most)


def _root_name(start: bytes) -> str | None:
    """Return None for what is no XML. Raise if it declares entities, as only its start can."""
    try:
        _event, root = next(safe_iterparse(io.BytesIO(start), ("start",), forbid_dtd=True))
    except SyntaxError:
        return None
    return _name(root)


def _pruned(xml: bytes, root_name: str) -> str:
    root = ElementTree.fromstring(xml)
    for element in list(root.iter()):
        element[:] = [child for child in element if _name(child) in _KEPT[root_name]]
        element.attrib = {key: v for key, v in element.attrib.items() if key in _KEPT_ATTRIBUTES}
    if root_name == "worksheet":
        root.insert(0, ElementTree.fromstring(_DIMENSION))
    return ElementTree.tostring(root, "unicode")


def _name(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


@contextmanager
def _refusing_what_breaks_off() -> Iterator[None]:
    try:
        yield
    except SyntaxError:  # All the other XML in the copy is well-formed, as we wrote it.
        raise _too_large() from None


def _too_large() -> RefusedError:
    return RefusedError(
        _("This workbook holds too much. Please keep only names and addresses, or save it as CSV.")
    )
