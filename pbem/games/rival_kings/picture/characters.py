"""Character cards: their faces and backs, and the reader's hand."""

from collections.abc import Mapping

from pbem.drawing.palette import CARD, GOLD, INK, MUTED, RED
from pbem.drawing.scene import Box, Circle, Colour, Label, Line, Polygon, Shape, Spot
from pbem.drawing.text import text_width
from pbem.games.rival_kings import names
from pbem.games.rival_kings.picture.art import BACKDROPS, picture
from pbem.games.rival_kings.picture.parts import CARD_BACK, GAP, Part, around, columns, fitted, icon
from pbem.games.rival_kings.state import HAND_SIZE, SEAL, Role, character
from pbem.language import _

BORDER = 3
TITLE_HEIGHT = 19
ICON_ROW_HEIGHT = 22
_LINE_HEIGHT = 16
_SPENT = "#aaa28f"
_CROWN = ((-1, 0.6), (-1.15, -0.5), (-0.5, 0), (0, -0.8), (0.5, 0), (1.15, -0.5), (1, 0.6))


def hand(cards: tuple[str, ...], left: float, top: float, width: float, portrait: float) -> Part:
    card_width = (width + GAP) / HAND_SIZE - GAP
    height = portrait + TITLE_HEIGHT + list_height(cards) + 15
    shapes: list[Shape] = []
    spots = []
    for card, middle in zip(cards, columns(left, width, len(cards), card_width), strict=True):
        frame = Box(middle - card_width / 2, top, card_width, height, radius=7)
        figure, foot = character(card), top + portrait + TITLE_HEIGHT
        shapes += face(card, frame, portrait)
        note = _("attacks %(rank)s", rank=figure.target) if figure.target else _("attacks nobody")
        colour = RED if figure.target else MUTED
        shapes.append(fitted(middle, foot + 10, note, card_width - 10, 11.5, colour))
        shapes += action_list(Role(card), {}, frame, foot + 14)
        spots.append(Spot(f"play {figure.rank}", around(frame)))
    return Part(shapes, top + height, spots)


def small_hand(cards: tuple[str, ...], left: float, top: float, width: float) -> Part:
    """Return the hand without its actions, for while there is nothing to choose."""
    card_width, portrait = 84, 46
    height = portrait + TITLE_HEIGHT + 1
    shapes: list[Shape] = []
    spots = []
    for card, middle in zip(cards, columns(left, width, len(cards), card_width), strict=True):
        frame = Box(middle - card_width / 2, top, card_width, height, radius=7)
        shapes += face(card, frame, portrait)
        spots.append(Spot(f"play {character(card).rank}", around(frame)))
    return Part(shapes, top + height, spots)


def face(card: str, frame: Box, portrait: float) -> list[Shape]:
    """Return a card with its rank, portrait and name. The portrait ends `portrait` from its top."""
    x, y, width, rank = frame.x, frame.y, frame.width, character(card).rank
    middle, foot, letter = x + width / 2, y + portrait, min(24, 8 + portrait / 6)
    title = names.character(card)
    shapes: list[Shape] = [
        Box(x, y, width, frame.height, CARD, radius=7),
        Box(
            x + BORDER, y + BORDER, width - 2 * BORDER, portrait - BORDER, BACKDROPS[rank], radius=4
        ),
        *picture(rank, middle, foot, min(portrait - BORDER - 2, width - 2 * BORDER)),
        Label(x + 7, y + letter + 1, rank, letter, bold=True),
        fitted(middle, foot + 14.5, title, width - 8, 13 if portrait < 80 else 15, bold=True),
    ]
    if SEAL in card:
        shapes.append(Circle(x + 12 + letter * 0.62, y + 9, 2.6, GOLD, RED, 2.6))
    return shapes


def back(frame: Box) -> list[Shape]:
    x, y, width, height = frame.x, frame.y, frame.width, frame.height
    size = min(width, height) / 5
    crown = tuple((x + width / 2 + dx * size, y + height / 2 + dy * size) for dx, dy in _CROWN)
    return [
        Box(x, y, width, height, CARD, radius=7),
        Box(x + BORDER, y + BORDER, width - 2 * BORDER, height - 2 * BORDER, CARD_BACK, radius=4),
        Box(x + 9, y + 9, width - 18, height - 18, None, GOLD, radius=2),
        Polygon(crown, GOLD),
    ]


def list_height(cards: tuple[str, ...]) -> float:
    return 5 + _LINE_HEIGHT * max(len(character(card).actions) for card in cards)


def action_list(role: Role, stolen: Mapping[str, Colour], frame: Box, top: float) -> list[Shape]:
    """Return the actions as icons with words. `stolen` has the thief's colour for each theft."""
    shapes: list[Shape] = []
    for row, action in enumerate(character(role.card).actions):
        y = top + (row + 0.5) * _LINE_HEIGHT
        ink = INK if _is_open(role, action) else MUTED
        words = fitted(
            frame.x + 25, y + 4, names.action(action), frame.width - 32, 12, ink, "start"
        )
        shapes += [*_action_icon(role, action, stolen, frame.x + 14, y, 14), words]
        if action in stolen:
            ends = (words.x, y), (words.x + text_width(words.text, words.size), y)
            shapes.append(Line(ends, stolen[action], 1.5))
    return shapes


def action_row(role: Role, stolen: Mapping[str, Colour], frame: Box, top: float) -> list[Shape]:
    """Like `action_list`, with the icons alone."""
    actions, y = character(role.card).actions, top + ICON_ROW_HEIGHT / 2 - 2
    middles = columns(frame.x + 3, frame.width - 6, len(actions), 24, gap=0)
    return [
        shape
        for action, x in zip(actions, middles, strict=True)
        for shape in _action_icon(role, action, stolen, x, y, 15)
    ]


def _action_icon(
    role: Role, action: str, stolen: Mapping[str, Colour], x: float, y: float, size: float
) -> list[Shape]:
    if thief := stolen.get(action):
        reach = size * 0.45
        return [
            *icon(action, x, y, size, _SPENT),
            Line(((x - reach, y - reach), (x + reach, y + reach)), thief, 2.5),
            Line(((x - reach, y + reach), (x + reach, y - reach)), thief, 2.5),
        ]
    return icon(action, x, y, size, "" if _is_open(role, action) else _SPENT)


def _is_open(role: Role, action: str) -> bool:
    return action in role.open_actions and not role.done
