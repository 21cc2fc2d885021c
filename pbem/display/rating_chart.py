"""A player's rating over their matches, as a picture."""

from collections.abc import Sequence

from pbem.db.tables import Rating
from pbem.drawing.palette import CARD, EDGE, GREEN, MUTED
from pbem.drawing.scene import Circle, Label, Line, Scene, Shape
from pbem.leagues.ratings import UNRATED, shown

_WIDTH = 372
_HEIGHT = 150
_LEFT = 46
_MARGIN = 16


def rating_chart(ratings: Sequence[Rating]) -> Scene:
    values = [UNRATED, *map(shown, ratings)]
    low, high = min(values) // 100 * 100, max(values) // 100 * 100 + 100

    def height(value: float) -> float:
        return _MARGIN + (_HEIGHT - 2 * _MARGIN) * (high - value) / (high - low)

    shapes: list[Shape] = []
    for mark in (low, (low + high) // 2, high):
        shapes.append(Line(((_LEFT, height(mark)), (_WIDTH - _MARGIN, height(mark))), EDGE))
        shapes.append(Label(_LEFT - 8, height(mark) + 4, str(mark), 12, MUTED, "end"))
    stride = (_WIDTH - _LEFT - _MARGIN) / len(ratings)
    points = tuple((_LEFT + n * stride, height(value)) for n, value in enumerate(values))
    shapes += [Line(points, GREEN, 2.5), Circle(*points[-1], 4.5, GREEN)]
    return Scene(_WIDTH, _HEIGHT, tuple(shapes), background=CARD)
