"""The cards, drawn."""

from pbem.drawing.glyphs import glyph
from pbem.drawing.palette import CARD, DARK_GOLD, EDGE, GOLD, GREEN, INK, MUTED, RED, WHITE
from pbem.drawing.scene import Box, Circle, Label, Line, Polygon, Shape
from pbem.drawing.text import fitting_size, shortened, text_width, wrapped
from pbem.games.rival_kings import names
from pbem.games.rival_kings.pieces import KIND_OF, SEAL, SUBJECTS, SYMBOLS, character
from pbem.games.rival_kings.state import Role
from pbem.games.rival_kings.view import Stack
from pbem.language import _, capitalised

SUITS = {"red": "#b23a2e", "blue": "#2c5f9e", "green": "#2f7543", "yellow": "#9a6a00"}
TINTS = {"red": "#f9e2dc", "blue": "#dfeafa", "green": "#dff0df", "yellow": "#fbefc4"}
CHIP_HEIGHT = 22
ACTION_LINE = 15
# Each colour has its own outline, so that nobody has to tell them apart by hue.
_BADGES = {
    "red": "fill 1,1 23,1 23,17 12,25 1,17",
    "blue": "dot 12,12 12",
    "green": "fill 1,1 23,1 23,23 1,23",
    "yellow": "fill 6,1 18,1 25,12 18,23 6,23 -1,12",
}


def badge(card: str, x: float, y: float, size: float) -> list[Shape]:
    kind = KIND_OF[card]
    suit = SUITS[kind.colour]
    return [
        *glyph(_BADGES[kind.colour], x, y, size, suit, suit),
        *glyph(SYMBOLS[kind.symbol], x, y, size * 0.66, WHITE, suit),
    ]


def coin(x: float, y: float, radius: float = 6) -> Shape:
    return Circle(x, y, radius, GOLD, DARK_GOLD)


def marker(x: float, y: float) -> Shape:
    bolt = ((2, -8), (-5, 1.5), (-0.5, 1.5), (-2, 8), (5, -2), (0.5, -2))
    return Polygon(tuple((x + across, y + down) for across, down in bolt), RED)


def stack_card(name: str, stack: Stack, frame: Box) -> list[Shape]:
    x, y, width, height = frame.x, frame.y, frame.width, frame.height
    foot = y + height - 8
    size = _("%(stack)s · %(size)d left", stack=name, size=stack.size)
    pile = _("coins under it") if stack.has_coins else _("no coins")
    gap: list[Shape] = [Box(x, y, width, height, None, EDGE, 1, 8)]
    back: list[Shape] = [
        Box(x, y, width, height, EDGE, MUTED, 1, 8),
        Label(x + width / 2, y + height / 2, "?", 28, MUTED, "middle", bold=True),
    ]
    shapes = _offer(stack.top, frame) if stack.top else back if stack.size else gap
    shapes += [
        Label(x + 8, foot, size, 12, INK, bold=True),
        Label(x + width - 8, foot, pile, 12, INK if stack.has_coins else MUTED, "end"),
    ]
    if stack.has_coins:
        left = x + width - 16 - text_width(pile, 12)
        shapes += [coin(left - 4, foot - 4, 4.5), coin(left, foot - 4, 4.5)]
    return shapes


def _offer(card: str, frame: Box) -> list[Shape]:
    x, y, width = frame.x, frame.y, frame.width
    kind = KIND_OF[card]
    title = shortened(capitalised(names.card(card)), width - 76, 16, bold=True)
    partner = shortened(_("matches %(card)s", card=names.partner(card)), width - 50, 12)
    shapes: list[Shape] = [
        Box(x, y, width, frame.height, TINTS[kind.colour], SUITS[kind.colour], 1, 8),
        *badge(card, x + 23, y + 23, 30),
        Label(x + 45, y + 21, title, 16, bold=True),
        Label(x + 45, y + 36, partner, 12, MUTED),
        coin(x + width - 16, y + 15, 10),
        Label(x + width - 16, y + 20, str(kind.cost), 14, anchor="middle", bold=True),
    ]
    if card in SUBJECTS:
        for row, line in enumerate(wrapped(names.ability(card), width - 16, 12.5)):
            shapes.append(Label(x + 8, y + 55 + row * 14, line, 12.5))
    return shapes


def chip_width(card: str) -> float:
    return 29 + text_width(_chip_text(card), 12.5)


def chip(card: str, x: float, y: float, at_work: bool = False) -> list[Shape]:
    colour = KIND_OF[card].colour
    outline = INK if at_work else None
    return [
        Box(x, y, chip_width(card), CHIP_HEIGHT, TINTS[colour], outline, 1.4, 5),
        *badge(card, x + 12, y + CHIP_HEIGHT / 2, 17),
        Label(x + 24, y + 15.5, _chip_text(card), 12.5),
    ]


def _chip_text(card: str) -> str:
    return f"{names.card(card)} {KIND_OF[card].cost}"


def character_height(cards: list[str]) -> float:
    return 49 + ACTION_LINE * max(len(character(card).actions) for card in cards)


def character_card(role: Role, frame: Box, acting: bool = False) -> list[Shape]:
    x, y, width = frame.x, frame.y, frame.width
    figure = character(role.card)
    ink = MUTED if role.done else GREEN
    note = _("attacks %(rank)s", rank=figure.target) if figure.target else ""
    title = names.character(role.card)
    shapes: list[Shape] = [
        Box(x, y, width, frame.height, CARD, GREEN if acting else EDGE, 2.5 if acting else 1, 8),
        Label(x + 6, y + 29, figure.rank, 27, ink, bold=True),
        Label(x + 26, y + 17, title, fitting_size(title, width - 28, 13, True), bold=True),
        Label(x + 26, y + 31, _("clash") if role.clashing else note, 12, RED),
        Line(((x + 7, y + 38), (x + width - 7, y + 38)), EDGE),
    ]
    if SEAL in role.card:
        shapes += [Circle(x + width - 8, y + 38, 4.5, RED), Circle(x + width - 8, y + 38, 2, CARD)]
    for row, action in enumerate(figure.actions):
        text, baseline = names.action(action), y + 54 + row * ACTION_LINE
        size = fitting_size(text, width - 10, 12.5)
        is_open = action in role.open_actions and not role.done
        shapes.append(Label(x + 7, baseline, text, size, INK if is_open else MUTED))
        if not is_open:
            ends = (x + 6, baseline - 4), (x + 8 + text_width(text, size), baseline - 4)
            stolen = action in role.covered
            shapes.append(Line(ends, RED if stolen else MUTED, 2 if stolen else 0.8))
    return shapes
