"""A battle's dice: in a tray on the board, and as a strip in the history."""

from functools import lru_cache

from pbem.drawing.palette import INK, WHITE
from pbem.drawing.scene import Box, Circle, Label, Point, Scene, Shape
from pbem.drawing.seats import emblem, look
from pbem.drawing.text import fitting_size
from pbem.gamekit.moves import Event, Seat
from pbem.gamekit.voice import Voice
from pbem.games.conquest.events import Attacked
from pbem.games.conquest.names import territory_name
from pbem.games.conquest.picture.colours import DARK_SAND, DEEP_SEA, FOAM, SAND, SEA, SEA_LINES
from pbem.games.conquest.state import NEUTRAL
from pbem.language import _

WIDTH, HEIGHT = 110, 90
_MOST_DICE = 8
"""The most that our own map needs. Of more, the last few are shown as their sum."""
_PAIRS_OF_PIPS = ((1, -1), (1, 1), (1, 0))


def tray(battle: Attacked, corner: Point, scale: float) -> list[Shape]:
    """Return a tray with the outcome, the attacker's dice, and the defender's below them."""
    (left, top), name = corner, territory_name(battle.target)
    title = _("%(name)s taken", name=name) if battle.won else _("%(name)s held", name=name)
    size = fitting_size(title, (WIDTH - 6) * scale, 12 * scale, bold=True)
    shapes: list[Shape] = [
        Box(left, top, WIDTH * scale, HEIGHT * scale, DEEP_SEA, DARK_SAND, 1, 5 * scale),
        Label(left + WIDTH * scale / 2, top + 13.5 * scale, title, size, SAND, "middle", True),
        Box(left + 5 * scale, top + 52.6 * scale, (WIDTH - 10) * scale, 0.6, SEA_LINES),
    ]
    for row, (seat, faces, has_won) in enumerate(_sides(battle)):
        y, pitch = top + (35 + 36 * row) * scale, 16 * scale
        first_row = y - pitch / 2 if len(faces) > 4 else y
        shapes += _dice(seat, faces, (left + 12 * scale, first_row), pitch, in_a_row=4)
        shapes += _sum(sum(faces), has_won, left + 96 * scale, y, scale)
        shapes += _owner(seat, left + 76 * scale, y, 11 * scale)
    return shapes


def illustrate(event: Event, voice: Voice) -> Scene | None:
    if not isinstance(event, Attacked):
        return None
    shapes: list[Shape] = []
    for row, (seat, faces, has_won) in enumerate(_sides(event)):
        y = 14 + 22 * row
        shapes += [*_owner(seat, 14, y, 15), *_sum(sum(faces), has_won, 38, y, 1)]
        shapes += _dice(seat, faces, (64, y), 20, in_a_row=_MOST_DICE)
    most = min(max(len(event.attack), len(event.defence)), _MOST_DICE)
    return Scene(59 + 20 * most, 50, tuple(shapes), background=SEA)


def _sides(battle: Attacked) -> tuple[tuple[Seat, tuple[int, ...], bool], ...]:
    """Return each side's seat and dice, and whether it won."""
    return (
        (battle.seat, battle.attack, battle.won),
        (battle.defender, battle.defence, not battle.won),
    )


def _owner(seat: Seat, x: float, y: float, size: float) -> list[Shape]:
    return [] if seat == NEUTRAL else emblem(seat, x, y, size)


def _sum(total: int, has_won: bool, x: float, y: float, scale: float) -> list[Shape]:
    """Return the sum, on a light plate if it won."""
    size = fitting_size(str(total), 20 * scale, 16 * scale, bold=True)
    label = Label(x, y + size / 3, str(total), size, INK if has_won else FOAM, "middle", True)
    plate = Box(x - 11 * scale, y - 9 * scale, 22 * scale, 18 * scale, WHITE, radius=9 * scale)
    return [plate, label] if has_won else [label]


def _dice(
    seat: Seat, faces: tuple[int, ...], first: Point, pitch: float, in_a_row: int
) -> list[Shape]:
    places = [
        (first[0] + pitch * (number % in_a_row), first[1] + pitch * (number // in_a_row))
        for number in range(_MOST_DICE)
    ]
    shown = faces if len(faces) <= _MOST_DICE else faces[: _MOST_DICE - 1]
    shapes: list[Shape] = []
    for face, (x, y) in zip(shown, places, strict=False):
        shapes += _die(seat, face, x, y, pitch * 0.9)
    if rest := sum(faces[len(shown) :]):
        (x, y), size = places[-1], fitting_size(f"+{rest}", pitch, 11)
        shapes.append(Label(x, y + size / 3, f"+{rest}", size, FOAM, "middle"))
    return shapes


@lru_cache(maxsize=1024)
def _die(seat: Seat, face: int, x: float, y: float, side: float) -> tuple[Shape, ...]:
    body, ink = (SAND, INK) if seat == NEUTRAL else (look(seat).colour, WHITE)
    pips = [(way * a, way * b) for a, b in _PAIRS_OF_PIPS[: face // 2] for way in (1, -1)]
    if face % 2:
        pips.append((0, 0))
    return (
        Box(x - side / 2, y - side / 2, side, side, body, radius=side / 5),
        *(Circle(x + a * side * 0.26, y + b * side * 0.26, side / 10, ink) for a, b in pips),
    )
