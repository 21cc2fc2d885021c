"""What stands on a territory: a counter with its units and capacity, and the name below it."""

from functools import lru_cache

from pbem.drawing.palette import INK, WHITE
from pbem.drawing.scene import Box, Label, Shape
from pbem.drawing.seats import look, sign
from pbem.drawing.text import text_width
from pbem.gamekit.moves import Seat
from pbem.games.conquest.picture.colours import SAND, SEPIA
from pbem.games.conquest.picture.sheets import Sheet
from pbem.games.conquest.state import NEUTRAL, Territory

_WIDTH, _HEIGHT = 36, 17


def counter_box(sheet: Sheet, name: str, margin: float = 0) -> Box:
    x, y = sheet.regions[name].label
    width, height = (length * sheet.scale + 2 * margin for length in (_WIDTH, _HEIGHT))
    return Box(x - width / 2, y - height / 2, width, height, radius=height / 2)


@lru_cache(maxsize=1024)
def counter(sheet: Sheet, name: str, territory: Territory) -> tuple[Shape, ...]:
    """Return a player's piece with their sign. Neutral units are only printed on the map."""
    (x, y), scale, owner = sheet.regions[name].label, sheet.scale, territory.owner
    if owner == NEUTRAL:
        return _numbers(territory, x - scale, y, scale, SEPIA)
    box = counter_box(sheet, name)
    return (
        Box(box.x, box.y, box.width, box.height, look(owner).colour, WHITE, 1.1, box.radius),
        *sign(owner, x - 10.8 * scale, y, 8 * scale),
        *_numbers(territory, x + 3 * scale, y, scale, WHITE),
    )


def _numbers(territory: Territory, x: float, y: float, scale: float, ink: str) -> tuple[Shape, ...]:
    baseline = y + 4.7 * scale
    return (
        Label(x, baseline, str(territory.units), 15 * scale, ink, "end", bold=True),
        Label(x + 0.5, baseline, f"/{territory.capacity}", 11 * scale, ink),
    )


@lru_cache(maxsize=1024)
def name_label(sheet: Sheet, name: str, words: str, owner: Seat = NEUTRAL) -> Label:
    (x, y), scale = sheet.regions[name].label, sheet.scale
    ink, halo = (SEPIA, SAND) if owner == NEUTRAL else (INK, look(owner).tint)
    return Label(x, y + 21.5 * scale, words, 11 * scale, ink, "middle", bold=True, halo=halo)


def name_box(sheet: Sheet, name: str, words: str) -> Box:
    label = name_label(sheet, name, words)
    width = text_width(words, label.size, bold=True)
    return Box(label.x - width / 2, label.y - 0.72 * label.size, width, 0.9 * label.size)
