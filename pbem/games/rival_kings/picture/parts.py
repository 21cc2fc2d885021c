"""The colours and the small things that all parts of the picture share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pbem.drawing.glyphs import glyph
from pbem.drawing.palette import CARD, DARK_GOLD, GOLD, INK, WHITE
from pbem.drawing.scene import Box, Circle, Colour, Label, Polygon, Shape, Spot
from pbem.drawing.text import fitting_size
from pbem.games.rival_kings.picture.art import ICONS
from pbem.games.rival_kings.state import KIND_OF, SYMBOLS

CLOTH = "#4f1f30"
MAT = "#381422"
"""A darker patch of the cloth."""
SEAM = "#96667a"
CHALK = "#eedcdf"
"""Quiet text on the cloth."""
CARD_BACK = "#243d66"
MARKER = "#d9402e"
PALE_GOLD = "#fbe7a8"
SUITS = {"red": "#b23a2e", "blue": "#2c5f9e", "green": "#2f7543", "yellow": "#9a6a00"}
TINTS = {"red": "#f3cfc4", "blue": "#c3d8f2", "green": "#c8e2be", "yellow": "#f7df96"}
GAP = 8

# Each colour has its own outline, so that nobody has to tell them apart by hue.
_BADGES = {
    "red": "fill 1,1 23,1 23,17 12,25 1,17",
    "blue": "dot 12,12 12",
    "green": "fill 1,1 23,1 23,23 1,23",
    "yellow": "fill 6,1 18,1 25,12 18,23 6,23 -1,12",
}
_BOLT = ((2, -8), (-5, 1.5), (-0.5, 1.5), (-2, 8), (5, -2), (0.5, -2))


@dataclass(frozen=True)
class Part:
    """A part of the table, drawn in its place."""

    shapes: Sequence[Shape]
    bottom: float
    spots: Sequence[Spot] = ()


def columns(left: float, width: float, count: int, widest: float, gap: float = GAP) -> list[float]:
    """Return the middles of so many cards, centred side by side."""
    step = min(widest + gap, (width + gap) / count)
    return [left + width / 2 + (number - (count - 1) / 2) * step for number in range(count)]


def around(frame: Box) -> Box:
    """Return a card's target. Its outline lies on the cloth, where gold shows best."""
    return Box(frame.x - 2, frame.y - 2, frame.width + 4, frame.height + 4, radius=frame.radius + 2)


def fitted(
    x: float,
    y: float,
    text: str,
    width: float,
    size: float,
    colour: Colour = INK,
    anchor: Literal["start", "middle", "end"] = "middle",
    bold: bool = False,
) -> Label:
    """Return a label that shrinks if it would be wider than `width`."""
    return Label(x, y, text, fitting_size(text, width, size, bold), colour, anchor, bold)


def badge(card: str, x: float, y: float, size: float) -> list[Shape]:
    """Return the symbol that a subject shares with its building."""
    kind = KIND_OF[card]
    suit = SUITS[kind.colour]
    return [
        *glyph(_BADGES[kind.colour], x, y, size, suit, suit),
        *glyph(SYMBOLS[kind.symbol], x, y, size * 0.66, WHITE, suit),
    ]


def icon(
    action: str, x: float, y: float, size: float, colour: Colour = "", ground: Colour = CARD
) -> list[Shape]:
    """Return the action's icon, in its own colour unless another is given."""
    own, source = ICONS[action]
    return glyph(source, x, y, size, colour or own, ground)


def coin(x: float, y: float, radius: float) -> Shape:
    return Circle(x, y, radius, GOLD, DARK_GOLD)


def bolt(x: float, y: float, size: float) -> Shape:
    """Return the sign of a conflict marker."""
    return Polygon(tuple((x + dx * size / 16, y + dy * size / 16) for dx, dy in _BOLT), WHITE)
