"""CSV files that a spreadsheet opens rightly, and in which people's text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from babel.numbers import get_decimal_symbol

from pbem.language import locale

_MONTH = "jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz]"
_LIKE_A_VALUE = rf"(?i)true|false|wahr|falsch|(?:{_MONTH})[a-z]*[ ./-]*\d[\d ,./-]*"
_FORMULA = r"(?=[\s\"]*[-=+@])"


def csv_file(rows: Iterable[Sequence[object]]) -> bytes:
    """Return the rows with a byte order mark, so that Excel reads UTF-8."""
    text = io.StringIO()
    csv.writer(text, delimiter=_separator()).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def as_text(cell: str) -> str:
    """Return the cell with an apostrophe before anything that a spreadsheet would evaluate.

    That includes what follows the other separator, in case the spreadsheet splits the cell there.
    """
    other = "," if _separator() == ";" else ";"
    cell = re.sub(other + _FORMULA, f"{other}'", cell)
    return f"'{cell}" if _would_be_evaluated(cell) else cell


def without_text_marks(cell: str) -> str:
    """Undo `as_text`."""
    if cell.startswith("'") and _would_be_evaluated(cell[1:]):
        cell = cell[1:]
    return re.sub(f"([,;])'{_FORMULA}", r"\1", cell)


def _would_be_evaluated(cell: str) -> bool:
    return bool(cell) and (not cell[0].isalpha() or bool(re.fullmatch(_LIKE_A_VALUE, cell)))


def _separator() -> str:
    """Return the reader's separator. With a decimal comma, Excel splits at semicolons."""
    return ";" if get_decimal_symbol(locale()) == "," else ","
