"""The ways to read a list that is not Unicode. Its bytes cannot tell which is right."""

from contextlib import suppress

from pbem.leagues.rosters.layout import Layout, Role, cell_of, people_rows
from pbem.leagues.rosters.sheets import read_rows
from pbem.text.plain import CODE_PAGES, LONGEST_NAME

_MOST_SHOWN = 12
# The list is split into cells once, with a private character standing for each byte beyond ASCII.
_TO_PRIVATE = {byte: 0xE000 + byte for byte in range(128, 256)}
_FROM_PRIVATE = {private: byte for byte, private in _TO_PRIVATE.items()}


def readings(content: bytes, layout: Layout) -> dict[str, list[str]]:
    """Return some of the names with accents, as each code page that fits the file reads them.

    It is empty if nothing that would be stored has an accent.
    """
    rows = people_rows(read_rows(content.decode("latin-1").translate(_TO_PRIVATE)), layout)
    stored = layout.columns(*(role for role in Role if role is not Role.LANGUAGE))
    # Without columns of names, a row may be a line from a mail program.
    cells = (
        cell
        for row in rows.values()
        for cell in row
        if not cell.isascii() and ("@" in cell or cell in [cell_of(row, n) for n in stored])
    )
    accented = [cell.translate(_FROM_PRIVATE).encode("latin-1") for cell in _varied(list(cells))]
    found = {}
    for encoding in CODE_PAGES if accented else ():
        with suppress(UnicodeDecodeError):
            content.decode(encoding)
            found[encoding] = [cell.decode(encoding) for cell in accented]
    return found


def _varied(cells: list[str]) -> list[str]:
    """Return a few of the cells, first those with an accent that no earlier one has."""
    seen: set[str] = set()
    first = []
    for cell in cells:
        if not seen.issuperset(accents := {letter for letter in cell if not letter.isascii()}):
            seen |= accents
            first.append(cell)
    shown = list(dict.fromkeys([*first, *cells]))[:_MOST_SHOWN]
    return [_around_its_accent(cell) for cell in shown]


def _around_its_accent(cell: str) -> str:
    at = next(n for n, letter in enumerate(cell) if not letter.isascii())
    start = 0 if len(cell) <= LONGEST_NAME else max(0, at - LONGEST_NAME // 2)
    return cell[start : start + LONGEST_NAME]
