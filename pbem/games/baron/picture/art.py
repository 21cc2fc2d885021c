"""Single tiles and pieces, drawn from `art.toml`."""

import tomllib
from pathlib import Path

from pbem.drawing.glyphs import glyph
from pbem.drawing.palette import CARD, INK, WHITE
from pbem.drawing.scene import Circle, Colour, Label, Polygon, Shape
from pbem.drawing.seats import look, sign
from pbem.games.baron.picture.grid import hexagon
from pbem.games.baron.state import FACE_DOWN, TERRAINS, Keep
from pbem.language import number_text

TABLE = "#3d2c22"
TRAY = "#2b1e17"
ON_TABLE = "#f3e7cf"
FAINT = "#cdb99c"
CARDBOARD = "#a88a5c"
BACK = "#6b523a"
_SHADOW = "#3a382c"

_ART = tomllib.loads((Path(__file__).parent / "art.toml").read_text(encoding="utf-8"))
_GLYPH_SIDE = 24


def tile(terrain: str, x: float, y: float, size: float) -> list[Shape]:
    """Return a loose tile, with the cardboard's edge showing below it."""
    edge = Polygon(hexagon(x, y + size * 0.12, size), CARDBOARD)
    if terrain == FACE_DOWN:
        back = Polygon(hexagon(x, y, size), BACK)
        return [edge, back, centred("?", x, y, size, ON_TABLE)]
    face = Polygon(hexagon(x, y, size), ground(terrain))
    return [edge, face, *scenery(terrain, x, y, size), *value(terrain, x, y, size)]


def ground(terrain: str) -> Colour:
    return str(_ART["tiles"][terrain]["ground"])


def scenery(terrain: str, x: float, y: float, size: float) -> list[Shape]:
    layers = _ART["tiles"][terrain]["layers"]
    return [shape for ink, source in layers for shape in glyph(source, x, y, 1.86 * size, ink, ink)]


def value(terrain: str, x: float, y: float, size: float) -> list[Shape]:
    """Return the value that is printed in a tile's bottom corner. A meadow has none."""
    points, radius = TERRAINS[terrain].value, coin_radius(size)
    return coin(points, x, y + size * 0.82 - radius, radius) if points else []


def coin_radius(tile_size: float) -> float:
    """Return the size of a tile's value, which shrinks less than the tile, to stay legible."""
    return max(tile_size * 0.27, min(tile_size * 0.42, 6.3))


def coin(points: int, x: float, y: float, radius: float) -> list[Shape]:
    """Return a tile's value on a disc, which is dark if the value is negative."""
    disc, ink, size = (CARD, INK, 1.75) if points > 0 else (INK, WHITE, 1.6)
    return [Circle(x, y, radius, disc), centred(number_text(points), x, y, radius * size, ink)]


def piece(keep: Keep, x: float, y: float, size: float) -> list[Shape]:
    """Return a knight as a horse or a baron as a castle, `size` high, with its player's sign."""
    drawing, scale = _ART["pieces"]["baron" if keep.baron else "knight"], size / _GLYPH_SIDE
    left, top = x - size / 2, y - size / 2
    corners = (map(float, corner.split(",")) for corner in drawing["body"].split())
    body = tuple((left + across * scale, top + down * scale) for across, down in corners)
    across, down, width = drawing["sign"]
    return [
        Polygon(tuple((x + size / 30, y + size / 18) for x, y in body), None, _SHADOW, size / 8),
        Polygon(body, None, WHITE, size / 10),
        Polygon(body, look(keep.seat).colour),
        *sign(keep.seat, left + across * scale, top + down * scale, width * scale),
    ]


def symbol(name: str, x: float, y: float, size: float, colour: Colour) -> list[Shape]:
    return glyph(_ART["symbols"][name], x, y, size, colour, colour)


def centred(text: str, x: float, y: float, size: float, colour: Colour) -> Label:
    """Return bold capitals or digits with their middle at (x, y)."""
    return Label(x, y + size * 0.33, text, size, colour, "middle", bold=True)
