"""A cup's bracket as a picture, as wide as a phone."""

from collections.abc import Mapping

from pbem.drawing.palette import CARD, EDGE, GOLD, GREEN, INK, MUTED
from pbem.drawing.scene import Box, Label, Line, Scene, Shape
from pbem.drawing.text import drawable, fitting_size, shortened, text_width
from pbem.leagues.formats.cup.bracket import Bracket, Table, round_name

_WIDTH = 372
_MARGIN = 6
_GAP = 12
_TOP = 30
_ROW = 20
_SPACE = 8
_MOST_ROWS = 36
"""In the first column. A larger bracket shows only the reader's part of it."""


def bracket_picture(
    bracket: Bracket, names: Mapping[Table, Mapping[int, str]], reader: int | None
) -> Scene:
    columns = _part_to_show(bracket, reader)
    width = (_WIDTH - 2 * _MARGIN + _GAP) / len(columns) - _GAP
    height = max(sum(_height(table) + _SPACE for table in column) for column in columns)
    middles: dict[Table, float] = {}
    lines: list[Shape] = []
    shapes: list[Shape] = []
    for number, column in enumerate(columns):
        x, title = _MARGIN + number * (width + _GAP), round_name(bracket, column[0].round)
        size = fitting_size(title, width, 13, bold=True)
        shapes.append(Label(x + width / 2, 19, title, size, GREEN, "middle", bold=True))
        spare = (height - sum(map(_height, column))) / len(column)
        top = _TOP + spare / 2 - _SPACE / 2
        for table in column:
            middles[table] = top + _height(table) / 2
            shapes += _table_shapes(table, x, top, width, names[table], reader)
            lines += (
                _connecting_line(x, middles[one], middles[table])
                for one in table.feeders
                if one in middles
            )
            top += _height(table) + spare
    return Scene(_WIDTH, _TOP + height, (*lines, *shapes))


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


def _height(table: Table) -> float:
    return max(2, len(table.players)) * _ROW + 4


def _table_shapes(
    table: Table, x: float, top: float, width: float, names: Mapping[int, str], reader: int | None
) -> list[Shape]:
    is_own = reader is not None and reader in table.players
    top, height = (top + _ROW / 2, _ROW + 4) if table.is_bye else (top, _height(table))
    shapes: list[Shape] = [
        Box(x, top, width, height, CARD, GOLD if is_own else EDGE, 1 + is_own, 5)
    ]
    for row, player in enumerate(table.players):
        has_won = player in table.winners and not table.is_bye
        has_lost = table.order is not None and player not in table.winners
        name = _fitted(names[player], width - 10, has_won) if player else "…"
        colour = GREEN if has_won else MUTED if has_lost or not player else INK
        shapes.append(Label(x + 5, top + row * _ROW + 17, name, 13, colour, bold=has_won))
    return shapes


def _fitted(name: str, width: float, bold: bool) -> str:
    """Cut the name, but not what follows it in brackets, such as a namesake's number."""
    own, bracket, marks = name.partition(" (")
    if text_width(tail := drawable(bracket + marks), 13, bold) > width * 2 / 3:
        own, tail = name, ""
    tail = tail and f" {tail.strip()}"
    return shortened(drawable(own) or "?", width - text_width(tail, 13, bold), 13, bold) + tail


def _connecting_line(x: float, start: float, end: float) -> Line:
    bend = x - _GAP / 2
    return Line(((x - _GAP, start), (bend, start), (bend, end), (x, end)), MUTED)
