"""The part of a cup's bracket that one reader is shown, on a page or in a mail's picture."""

from collections.abc import Mapping
from typing import NamedTuple

from pbem.language import _
from pbem.leagues.formats.cup.bracket import Bracket, Table, round_name

_MOST_ROWS = 36
"""In the first column. A larger bracket shows only the reader's part of it."""


class Row(NamedTuple):
    text: str
    has_won: bool = False
    is_faint: bool = False
    """Whether it names someone who has lost, or nobody."""


class Cell(NamedTuple):
    table: Table
    rows: list[Row]
    is_own: bool


class Column(NamedTuple):
    title: str
    cells: list[Cell]
    is_forked: bool
    """Whether each of its tables is fed by two neighbours in the column before."""


class Chart(NamedTuple):
    columns: list[Column]
    words: list[str]
    """The whole bracket, a table to a line."""
    is_whole: bool
    """Whether the columns have every table too."""


def columns_of(
    bracket: Bracket, names: Mapping[Table, Mapping[int, str]], reader: int | None
) -> list[Column]:
    shown = _part_to_show(bracket, reader)
    return [
        Column(
            round_name(bracket, tables[0].round),
            [
                Cell(table, _rows(table, names[table]), bool(reader) and reader in table.players)
                for table in tables
            ],
            [{*table.feeders} for table in tables]
            == [{*before[n : n + 2]} for n in range(0, len(before), 2)],
        )
        for before, tables in zip([[], *shown], shown, strict=False)
    ]


def _rows(table: Table, names: Mapping[int, str]) -> list[Row]:
    rows = [
        Row(names[one], one in table.winners, bool(table.order) and one not in table.winners)
        if one
        else Row("…", is_faint=True)
        for one in table.players
    ]
    return [Row(rows[0].text), Row(_("has a bye"), is_faint=True)] if table.is_bye else rows


def _part_to_show(bracket: Bracket, reader: int | None) -> Bracket:
    """Return up to four rounds, from the first that is unsettled, and not too many tables."""
    unsettled = (n for n, tables in enumerate(bracket) if not all(one.order for one in tables))
    first = max(0, min(next(unsettled, len(bracket)), len(bracket) - 4))
    columns = bracket[first : first + 4]
    if sum(len(table.players) for table in columns[0]) <= _MOST_ROWS:
        return columns
    for count in range(len(columns), 0, -1):
        parts = [_leading_to(table, count) for table in columns[count - 1]]
        part = max(parts, key=lambda part: any(reader in table.players for table in part[0]))
        if sum(len(table.players) for table in part[0]) <= _MOST_ROWS:
            break
    return part


def _leading_to(table: Table, rounds: int) -> Bracket:
    part = [[table]]
    while len(part) < rounds:
        part.insert(0, list(dict.fromkeys(one for later in part[0] for one in later.feeders)))
    return part
