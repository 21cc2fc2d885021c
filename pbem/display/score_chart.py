"""The scores over a match, as a picture."""

from collections.abc import Sequence
from itertools import count

from pbem.drawing.palette import CARD, DARK_GOLD, EDGE, GOLD, GREEN, INK, MUTED
from pbem.drawing.scene import Circle, Label, Line, Scene, Shape
from pbem.drawing.seats import emblem, look
from pbem.drawing.text import shortened, text_width
from pbem.gamekit.voice import Voice
from pbem.language import number_text

_WIDTH, _HEIGHT = 372, 180
_LEFT, _TOP, _BOTTOM = 34, 32, 166
_WIDEST_NAME = 84
_NAME_HEIGHT = 19
_MARK_RADIUS = 9
_MOST_RULES = 5
_PLAIN_INKS = (INK, "#9c927b", GREEN, "#7d8fa3", DARK_GOLD)
"""For a game with colours of its own, which ours would contradict."""


def score_chart(
    scores: Sequence[Sequence[int]], marked: Sequence[int], voice: Voice, has_emblems: bool
) -> Scene:
    """Return a line for each seat through the scores after each turn. `marked` get numbers."""
    rules = _rules(min(map(min, scores)), max(map(max, scores)))
    final = dict(enumerate(scores[-1], 1))
    names = {seat: shortened(voice.pictured(seat), _WIDEST_NAME, 13, bold=True) for seat in final}
    right = _WIDTH - 36 - max(text_width(name, 13, bold=True) for name in names.values())

    def across(turn: int) -> float:
        return _LEFT + (right - _LEFT) * turn / (len(scores) - 1)

    def down(score: int) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * (score - rules[0]) / (rules[-1] - rules[0])

    shapes: list[Shape] = []
    for score in rules:
        shapes.append(Line(((_LEFT, down(score)), (right, down(score))), EDGE, 0.7))
        shapes.append(Label(_LEFT - 7, down(score) + 4, number_text(score), 12, MUTED, "end"))
    marks = _apart([across(turn) for turn in marked], 2 * _MARK_RADIUS + 2, _WIDTH)
    for number, (turn, x) in enumerate(zip(marked, marks, strict=True), 1):
        shapes += [
            Line(((x, 15), (across(turn), _TOP), (across(turn), _BOTTOM)), GOLD, 1.5),
            Circle(x, 15, _MARK_RADIUS, GOLD, DARK_GOLD),
            Label(x, 19.5, str(number), 13, INK, "middle", bold=True),
        ]
    seats = sorted(final, key=lambda seat: -final[seat])
    heights = _apart([down(final[seat]) for seat in seats], _NAME_HEIGHT, _BOTTOM)
    for seat, y in reversed(list(zip(seats, heights, strict=True))):
        path = [(across(turn), down(own[seat - 1])) for turn, own in enumerate(scores)]
        ink = look(seat).colour if has_emblems else _PLAIN_INKS[(seat - 1) % len(_PLAIN_INKS)]
        shapes += [
            Line(tuple(path), ink, 2.5),
            Line((path[-1], (right + 14, y)), ink),
            *(emblem(seat, right + 20, y, 17) if has_emblems else [Circle(right + 20, y, 6, ink)]),
            Label(right + 31, y + 4.5, names[seat], 13, bold=True),
        ]
    return Scene(_WIDTH, _HEIGHT, tuple(shapes), background=CARD)


def _rules(low: int, high: int) -> range:
    """Return a few round numbers that span the scores."""
    strides = (first * 10**power for power in count() for first in (1, 2, 5))
    stride = next(stride for stride in strides if (high - low) / stride <= _MOST_RULES)
    return range(low // stride * stride, high + stride, stride)


def _apart(wanted: Sequence[float], gap: float, limit: float) -> list[float]:
    """Return places near these rising ones, with at least `gap` between them, up to `limit`."""
    places: list[float] = []
    for place in wanted:
        places.append(max(place, places[-1] + gap) if places else place)
    return [min(place, limit - gap * (len(places) - n)) for n, place in enumerate(places, 1)]
