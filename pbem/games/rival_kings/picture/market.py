"""The four stacks, each with its top card and the coins under it."""

from pbem.drawing.palette import CARD, GOLD, INK, MUTED, WHITE
from pbem.drawing.scene import Box, Label, Shape, Spot
from pbem.drawing.text import text_width, wrapped
from pbem.games.rival_kings import names
from pbem.games.rival_kings.picture.art import picture
from pbem.games.rival_kings.picture.characters import BORDER, back
from pbem.games.rival_kings.picture.parts import (
    CHALK,
    CLOTH,
    GAP,
    MAT,
    SEAM,
    TINTS,
    Part,
    around,
    badge,
    coin,
    columns,
    fitted,
    icon,
)
from pbem.games.rival_kings.sets import Group, set_completed_by
from pbem.games.rival_kings.state import KIND_OF, STACKS, SUBJECT_STACKS, SUBJECTS, Phase
from pbem.games.rival_kings.view import View
from pbem.language import _, capitalised, ngettext

_HEADING_HEIGHT = 21
_PILE_GAP = 7
_PILE_HEIGHT = 38
_LINES = 3
"""How many lines of text a card has room for."""
_HEAP = ((0, -3), (10, -4), (5, 4))
"""Where the coins lie. It is the same for every pile, as nobody may count them."""


def market(view: View, left: float, top: float, width: float, art: float, size: float) -> Part:
    """Return the stacks, with pictures that are `art` high and text of this size."""
    card_width = (width + GAP) / len(STACKS) - GAP
    height = art + size + 12 + _LINES * (size + 1)
    shapes: list[Shape] = []
    spots = []
    for name, x in zip(STACKS, columns(left, width, len(STACKS), card_width), strict=True):
        action, stack = "recruit" if name in SUBJECT_STACKS else "build", view.stacks[name]
        card = Box(x - card_width / 2, top + _HEADING_HEIGHT, card_width, height, radius=7)
        pile = Box(card.x, card.y + height + _PILE_GAP, card_width, _PILE_HEIGHT, radius=7)
        shapes += _heading(action, stack.size, card)
        if stack.top:
            shapes += _offer(view, stack.top, card, art, size)
        else:
            shapes += back(card) if stack.size else _empty(card)
        shapes += _pile(pile, stack.has_coins)
        for prefix in ("", "steal "):
            spots.append(Spot(f"{prefix}{action} {name}", around(card)))
            spots.append(Spot(f"{prefix}coins {name}", around(pile)))
    return Part(shapes, top + _HEADING_HEIGHT + height + _PILE_GAP + _PILE_HEIGHT, spots)


def _heading(action: str, count: int, card: Box) -> list[Shape]:
    if action == "recruit":
        text = ngettext("%(num)d subject", "%(num)d subjects", count)
    else:
        text = ngettext("%(num)d building", "%(num)d buildings", count)
    return [
        *icon(action, card.x + 7, card.y - 12, 11, CHALK, CLOTH),
        fitted(card.x + 16, card.y - 8, text, card.width - 14, 12, CHALK, "start"),
    ]


def _offer(view: View, card: str, frame: Box, art: float, size: float) -> list[Shape]:
    x, y, width, kind = frame.x, frame.y, frame.width, KIND_OF[card]
    middle, title = x + width / 2, capitalised(names.card(card))
    shapes: list[Shape] = [
        Box(x, y, width, frame.height, CARD, radius=7),
        Box(x + BORDER, y + BORDER, width - 2 * BORDER, art - BORDER, TINTS[kind.colour], radius=4),
        *picture(card, middle, y + art, art - 5),
        coin(x + 14, y + 14, 9),
        Label(x + 14, y + 18.5, str(kind.cost), 14, anchor="middle", bold=True),
        *badge(card, x + width - 14, y + 14, 17),
        fitted(middle, y + art + size + 3, title, width - 8, size + 2.5, bold=True),
    ]
    text = (
        names.ability(card) if card in SUBJECTS else _("matches %(card)s", card=names.partner(card))
    )
    shapes += _small_print(text, middle, y + art + size + 4, width - 8, size)
    is_buyer = view.seat and view.phase is not Phase.OVER
    if is_buyer and (completed := set_completed_by(view.court, card)):
        shapes += _ribbon(completed, middle, y + art - 7, width - 2)
    return shapes


def _small_print(text: str, middle: float, top: float, width: float, size: float) -> list[Shape]:
    while len(lines := wrapped(text, width, size)) > _LINES:
        size -= 0.5
    return [
        fitted(middle, top + row * (size + 1), line, width, size, MUTED)
        for row, line in enumerate(lines, 1)
    ]


def _ribbon(completed: Group, middle: float, y: float, width: float) -> list[Shape]:
    """Return the sign that this offer completes one of the reader's sets."""
    if completed.is_perfect:
        text, paint, ink = _("perfect set"), GOLD, INK
    else:
        text, paint, ink = _("set"), MAT, WHITE
    length = min(width, text_width(text, 11.5, bold=True) + 20)
    return [
        Box(middle - length / 2, y - 7, length, 15, paint, ink, radius=7.5),
        fitted(middle, y + 4.3, text, width - 12, 11.5, ink, bold=True),
    ]


def _empty(frame: Box) -> list[Shape]:
    middle = frame.x + frame.width / 2, frame.y + frame.height / 2 + 4
    return [
        Box(frame.x, frame.y, frame.width, frame.height, MAT, SEAM, radius=7),
        Label(*middle, _("empty"), 13, CHALK, "middle"),
    ]


def _pile(frame: Box, has_coins: bool) -> list[Shape]:
    middle, y = frame.x + frame.width / 2, frame.y + frame.height / 2
    tray = Box(frame.x, frame.y, frame.width, frame.height, MAT, radius=7)
    if not has_coins:
        return [tray, fitted(middle, y + 4, _("no coins"), frame.width - 10, 12, CHALK)]
    text = _("coins")
    left = middle - (text_width(text, 12) + 29) / 2
    return [
        tray,
        *(coin(left + 7.5 + across, y + down, 7.5) for across, down in _HEAP),
        Label(left + 12.5, y + 8, "?", 11.5, anchor="middle", bold=True),
        Label(left + 29, y + 4, text, 12, WHITE),
    ]
