"""Where cells lie in a picture. A hexagon stands on a corner, and its `size` is its radius."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from pbem.drawing.scene import Box, Point
from pbem.games.baron.state import CELL_AT, COORDINATES, DIRECTIONS, Cell

HEXAGON_WIDTH = math.sqrt(3)
_CORNERS = [(math.cos(angle), math.sin(angle)) for angle in map(math.radians, range(-30, 330, 60))]


@dataclass(frozen=True)
class Grid:
    size: float
    left: float = 0
    top: float = 0

    @classmethod
    def centred(cls, cells: Collection[Cell], size: float, room: Box) -> "Grid":
        """Return the grid of that size on which the cells lie in the middle of the room."""
        own = cls(size).bounds(cells)
        left = room.x + (room.width - own.width) / 2 - own.x
        return cls(size, left, room.y + (room.height - own.height) / 2 - own.y)

    def centre(self, cell: Cell) -> Point:
        q, r = COORDINATES[cell]
        return self.left + self.size * HEXAGON_WIDTH * (q + r / 2), self.top + self.size * 1.5 * r

    def bounds(self, cells: Collection[Cell]) -> Box:
        xs, ys = zip(*map(self.centre, cells), strict=True)
        width, height = self.size * HEXAGON_WIDTH, self.size * 2
        left, top = min(xs) - width / 2, min(ys) - height / 2
        return Box(left, top, max(xs) - min(xs) + width, max(ys) - min(ys) + height)

    def outlines(self, cells: Collection[Cell], inset: float) -> list[tuple[Point, ...]]:
        """Return the corners of each border that the cells have together, `inset` within it."""
        sides = {(cell, n) for cell in cells for n in range(6) if beside(cell, n) not in cells}
        reach, borders = inset * 2 / HEXAGON_WIDTH, []
        while sides:
            (cell, side), corners = min(sides), []
            while (cell, side) in sides:
                sides.remove((cell, side))
                x, y = hexagon(*self.centre(cell), self.size)[(side + 1) % 6]
                # At this side's end, the border turns out to the next cell or goes on round this.
                if (ahead := beside(cell, (side + 1) % 6)) in cells:
                    inward, cell, side = side + 3, ahead, (side - 1) % 6
                else:
                    inward, side = side + 4, (side + 1) % 6
                across, down = _CORNERS[inward % 6]
                corners.append((x + across * reach, y + down * reach))
            borders.append(tuple(corners))
        return borders


def beside(cell: Cell, side: int) -> Cell:
    """Return the cell across that side, or "" beyond the table's edge."""
    (q, r), (dq, dr) = COORDINATES[cell], DIRECTIONS[side]
    return CELL_AT.get((q + dq, r + dr), "")


def hexagon(x: float, y: float, size: float) -> tuple[Point, ...]:
    """Return a hexagon's corners, clockwise. Side n runs from corner n to the next."""
    return tuple([(x + size * across, y + size * down) for across, down in _CORNERS])
