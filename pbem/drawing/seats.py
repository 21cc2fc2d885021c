"""Each seat's colour and emblem, which are the same on the board, on the page and in mail."""

from dataclasses import dataclass

from pbem.drawing.glyphs import glyph
from pbem.drawing.palette import WHITE
from pbem.drawing.scene import Colour, Polygon, Shape


@dataclass(frozen=True)
class Look:
    colour: Colour
    """It carries white text, and shows on both a light and a dark ground."""
    tint: Colour
    """A pale shade of it, which carries dark text."""
    sign: str
    """The sign on its shield as a character, for mail."""
    sign_glyph: str


_STAR = "12,0.5 15.2,8 23.4,8.7 17.2,14.1 19,22.2 12,18 5,22.2 6.8,14.1 0.6,8.7 8.8,8"
_CROSS = (
    "8.5,2 15.5,2 15.5,8.5 22,8.5 22,15.5 15.5,15.5 15.5,22 8.5,22 8.5,15.5 2,15.5 2,8.5 8.5,8.5"
)
_LOOKS = (
    Look("#c8372d", "#f0b3a8", "◆", "fill 12,0 22,12 12,24 2,12"),
    Look("#2f6fd0", "#aec8f2", "●", "dot 12,12 9.5"),
    Look("#9450c0", "#d9bdec", "▲", "fill 12,1 23,20 1,20"),
    Look("#0f7f72", "#a3dad0", "■", "fill 3.5,3 20.5,3 20.5,20 3.5,20"),
    Look("#a8620a", "#f0cc98", "★", f"fill {_STAR}"),
    Look("#66707e", "#ccd2da", "✚", f"fill {_CROSS}"),
)
_HALF_SHIELD = ((0.43, -0.48), (0.43, 0.05), (0.39, 0.19), (0.3, 0.32), (0.17, 0.43))
_SHIELD = (*_HALF_SHIELD, (0, 0.52), *((-x, y) for x, y in reversed(_HALF_SHIELD)))


def look(seat: int) -> Look:
    return _LOOKS[(seat - 1) % len(_LOOKS)]


def emblem(seat: int, x: float, y: float, size: float) -> list[Shape]:
    """Return the seat's shield with its sign, centred on (x, y) and `size` high."""
    outline = tuple((x + across * size, y + down * size) for across, down in _SHIELD)
    shield = Polygon(outline, look(seat).colour, WHITE, size / 16)
    return [shield, *sign(seat, x, y - size * 0.04, size * 0.54)]


def sign(seat: int, x: float, y: float, size: float, colour: Colour = WHITE) -> list[Shape]:
    """Return the seat's sign alone, for a piece of another shape."""
    return glyph(look(seat).sign_glyph, x, y, size, colour, colour)
