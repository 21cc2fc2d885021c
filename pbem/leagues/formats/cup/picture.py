"""A cup's bracket as a picture for a mail, as wide as a phone."""

from pbem.drawing.palette import CARD, EDGE, GOLD, GREEN, INK, MUTED, WHITE
from pbem.drawing.scene import Box, Label, Line, Scene, Shape
from pbem.drawing.text import drawable, fitting_size, shortened, text_width
from pbem.leagues.formats.cup.bracket import Table
from pbem.leagues.formats.cup.chart import Cell, Column, Row

_CLOTH = "#174638"
_WIDTH = 372
_MARGIN = 6
_GAP = 12
_TOP = 30
_LINE = 14
_PADDING = 5
_SPACE = 8
_SIZE = 12


def bracket_picture(columns: list[Column]) -> Scene:
    width = (_WIDTH - 2 * _MARGIN + _GAP) / len(columns) - _GAP
    heights = [[_height(cell, width) for cell in column.cells] for column in columns]
    height = max(sum(own) + _SPACE * len(own) for own in heights)
    middles: dict[Table, float] = {}
    lines: list[Shape] = []
    shapes: list[Shape] = []
    for number, (column, own) in enumerate(zip(columns, heights, strict=True)):
        x, size = (
            _MARGIN + number * (width + _GAP),
            fitting_size(column.title, width, 13, bold=True),
        )
        shapes.append(Label(x + width / 2, 19, column.title, size, WHITE, "middle", bold=True))
        spare = (height - sum(own)) / len(own)
        top = _TOP + spare / 2 - _SPACE / 2
        for cell, tall in zip(column.cells, own, strict=True):
            middles[cell.table] = middle = top + tall / 2
            shapes += _cell_shapes(cell, Box(x, top, width, tall))
            feeders = (one for one in cell.table.feeders if one in middles)
            lines += (_connecting_line(x, middles[one], middle) for one in feeders)
            top += tall + spare
    return Scene(_WIDTH, _TOP + height, (*lines, *shapes), background=_CLOTH)


def _height(cell: Cell, width: float) -> float:
    return sum(len(_lines(row, width)) * _LINE + _PADDING for row in cell.rows) + _PADDING


def _cell_shapes(cell: Cell, box: Box) -> list[Shape]:
    outline = GOLD if cell.is_own else None
    shapes: list[Shape] = [Box(box.x, box.y, box.width, box.height, CARD, outline, 3, 5)]
    y = box.y + _PADDING
    for row in cell.rows:
        colour = GREEN if row.has_won else MUTED if row.is_faint else INK
        for line in _lines(row, box.width):
            shapes.append(Label(box.x + _PADDING, y + 11, line, _SIZE, colour, bold=row.has_won))
            y += _LINE
        y += _PADDING
    return shapes


def _lines(row: Row, width: float) -> list[str]:
    """A long name gets a line for its last word, which tells most namesakes apart."""
    text, room = drawable(row.text) or "?", width - 2 * _PADDING
    first, _space, last = text.rpartition(" ")
    is_long = first and text_width(text, _SIZE, row.has_won) > room
    lines = [first, last] if is_long else [text]
    return [shortened(line, room, _SIZE, row.has_won) for line in lines]


def _connecting_line(x: float, start: float, end: float) -> Line:
    bend = x - _GAP / 2
    return Line(((x - _GAP, start), (bend, start), (bend, end), (x, end)), EDGE)
