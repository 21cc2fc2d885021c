"""A player's mat: their coins, markers and points, and their cards as the score pairs them."""

from pbem.drawing.palette import CARD, GOLD, INK, WHITE
from pbem.drawing.scene import Box, Circle, Label, Shape, Spot
from pbem.drawing.seats import emblem, look
from pbem.drawing.text import shortened, text_width
from pbem.gamekit.moves import Seat
from pbem.gamekit.voice import Voice
from pbem.games.rival_kings import names
from pbem.games.rival_kings.picture.art import picture
from pbem.games.rival_kings.picture.parts import (
    CHALK,
    MARKER,
    MAT,
    PALE_GOLD,
    TINTS,
    Part,
    around,
    badge,
    bolt,
    coin,
    fitted,
)
from pbem.games.rival_kings.sets import Group, groups
from pbem.games.rival_kings.state import BUILDINGS, KIND_OF, Phase
from pbem.games.rival_kings.view import View, knows_coins
from pbem.games.rival_kings.words import points_and_coins
from pbem.language import _

_PADDING = 6
_GAP = 5
_HEADING_HEIGHT = 27
_NAMES_HEIGHT = 29
_CHIP_HEIGHT = 29


def court(view: View, seat: Seat, voice: Voice, place: Box, art: float) -> Part:
    """Return the seat's mat, which grows beyond its place if its cards need more room.

    Each card's picture is `art` high. With 0, the cards have only their symbols and names.
    """
    left, top, width = place.x, place.y, place.width
    shapes = _heading(view, seat, voice, left, top + 19, width)
    spots = []
    start, end = left + _PADDING, left + width - _PADDING
    height = art + _NAMES_HEIGHT if art else _CHIP_HEIGHT
    x, y = start, top + _HEADING_HEIGHT
    bottom = y
    for group in groups(view.courts[seat]):
        length = 2 * art + 6 if art else _chip_width(group)
        if x + length > end:
            x, y = start, bottom
        frame = Box(x, y, length, height, PALE_GOLD if group.is_perfect else CARD, radius=5)
        shapes += [frame, *(_tile if art else _chip)(group, frame)]
        if (building := group.cards[-1]) in BUILDINGS and not group.is_perfect:
            choice = f"give {building}" if seat == view.seat else f"take {seat} {building}"
            spots.append(Spot(choice, around(frame)))
        x, bottom = x + length + _GAP, y + height + _GAP
    if view.phase is not Phase.OVER and (servant := view.courts[seat].servant):
        work = _("At work: %(card)s", card=names.card(servant))
        text = f"{work} · {names.ability(servant)}"
        shapes.append(fitted(start + 2, bottom + 11, text, end - start - 4, 12, CHALK, "start"))
        bottom += 18
    bottom = max(bottom + 1, top + place.height)
    mat = Box(left, top, width, bottom - top, MAT, look(seat).colour, 1.5, 8)
    return Part([mat, *shapes], bottom, spots)


def _heading(
    view: View, seat: Seat, voice: Voice, left: float, baseline: float, width: float
) -> list[Shape]:
    own, right, y = view.courts[seat], left + width, baseline - 5
    name = shortened(voice.pictured(seat), width - 200, 15, bold=True)
    coins = str(own.coins) if knows_coins(view, seat) else "?"
    return [
        *emblem(seat, left + 16, y, 18),
        Label(left + 30, baseline, name, 15, WHITE, bold=True),
        coin(right - 158, y, 7.5),
        Label(right - 147, baseline, coins, 15, WHITE, bold=True),
        Circle(right - 115, y, 8, MARKER),
        bolt(right - 115, y, 12),
        Label(right - 104, baseline, str(own.markers), 15, WHITE, bold=True),
        Label(right - 9, baseline, points_and_coins(view, seat)[0], 15, WHITE, "end", bold=True),
    ]


def _tile(group: Group, frame: Box) -> list[Shape]:
    """Return a set's two pictures, or one card's picture beside the symbol that would match it."""
    x, y, half = frame.x + 2, frame.y + 2, (frame.width - 4) / 2
    art = frame.height - _NAMES_HEIGHT
    tint = TINTS[KIND_OF[group.cards[0]].colour]
    shapes: list[Shape] = [Box(x, y, 2 * half, art, tint, radius=3)]
    for number, card in enumerate(group.cards):
        shapes += picture(card, x + (number + 0.5) * half, y + art, art)
        baseline = y + art + (number + 1) * 11.5
        shapes.append(fitted(x + half, baseline, names.card(card), 2 * half - 2, 11.5))
    if not group.is_set:
        return [*shapes, *badge(group.cards[0], x + 1.5 * half, y + art / 2, art * 0.65)]
    return [*shapes, *_worth(group, x + half, y + 5)]


def _chip(group: Group, frame: Box) -> list[Shape]:
    x, middle = frame.x, frame.y + frame.height / 2
    shapes: list[Shape] = []
    if group.is_set and not group.is_perfect:
        for card, down in zip(group.cards, (-6.7, 6.7), strict=True):
            shapes += badge(card, x + 13, middle + down, 12.5)
    else:
        shapes += badge(group.cards[0], x + 13, middle, 19)
    for number, card in enumerate(group.cards):
        baseline = middle + 4 + 12.5 * (number - (len(group.cards) - 1) / 2)
        shapes.append(Label(x + 26, baseline, names.card(card), 11.5))
    return shapes + (_worth(group, x + frame.width - 11, middle) if group.is_set else [])


def _chip_width(group: Group) -> float:
    longest = max(text_width(names.card(card), 11.5) for card in group.cards)
    return round(longest) + (48 if group.is_set else 32)


def _worth(group: Group, x: float, y: float) -> list[Shape]:
    paint, ink = (GOLD, INK) if group.is_perfect else (MAT, WHITE)
    return [
        Box(x - 7, y - 7, 14, 14, paint, INK, 1, 3),
        Label(x, y + 4.2, str(group.points), 12, ink, "middle", bold=True),
    ]
