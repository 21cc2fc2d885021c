"""The picture: the table, laid out from top to bottom for a phone."""

from pbem.drawing.glyphs import glyph
from pbem.drawing.palette import CARD, DARK_GOLD, EDGE, GOLD, GREEN, INK, MUTED, RED, WHITE
from pbem.drawing.scene import Box, Circle, Label, Line, Polygon, Scene, Shape, Spot
from pbem.drawing.text import fitting_size, shortened, text_width, wrapped
from pbem.gamekit.moves import Seat
from pbem.gamekit.voice import Voice
from pbem.games.rival_kings import names
from pbem.games.rival_kings.state import (
    BUILDING_STACKS,
    KIND_OF,
    SEAL,
    SUBJECT_STACKS,
    SUBJECTS,
    SYMBOLS,
    Court,
    Role,
    character,
)
from pbem.games.rival_kings.view import Stack, View
from pbem.games.rival_kings.words import points_and_coins, stage
from pbem.language import _, capitalised

_WIDTH = 372
_MARGIN = 8
_GAP = 6
_INNER = _WIDTH - 2 * _MARGIN

_SUITS = {"red": "#b23a2e", "blue": "#2c5f9e", "green": "#2f7543", "yellow": "#9a6a00"}
_TINTS = {"red": "#f9e2dc", "blue": "#dfeafa", "green": "#dff0df", "yellow": "#fbefc4"}
_CHIP_HEIGHT = 22
_ACTION_LINE_HEIGHT = 15
# Each colour has its own outline, so that nobody has to tell them apart by hue.
_BADGES = {
    "red": "fill 1,1 23,1 23,17 12,25 1,17",
    "blue": "dot 12,12 12",
    "green": "fill 1,1 23,1 23,23 1,23",
    "yellow": "fill 6,1 18,1 25,12 18,23 6,23 -1,12",
}


def scene(view: View, voice: Voice) -> Scene:
    table = _Table(view, voice)
    table.draw_stacks()
    table.draw_roles()
    table.draw_courts()
    table.draw_hand()
    return Scene(_WIDTH, table.y + _MARGIN - _GAP, tuple(table.shapes), tuple(table.spots))


class _Table:
    """The shapes and spots so far. Each part is drawn at `y`, and moves that down."""

    def __init__(self, view: View, voice: Voice) -> None:
        self.view = view
        self.voice = voice
        self.shapes: list[Shape] = [Label(_MARGIN, 22, stage(view), 15, GREEN, bold=True)]
        self.spots: list[Spot] = []
        self.y: float = 26
        if view.seat:
            # The reader's coins again, as a phone shows the stacks without the players.
            purse = f"{voice.who(view.seat)}: {points_and_coins(view, view.seat)[1]}"
            self.shapes.append(Label(_WIDTH - _MARGIN, 22, purse, 13, anchor="end", bold=True))

    def draw_stacks(self) -> None:
        for heading, stacks, height, action in (
            (_("Subjects to recruit"), SUBJECT_STACKS, 94, "recruit"),
            (_("Buildings to build"), BUILDING_STACKS, 64, "build"),
        ):
            self._heading(heading)
            for name, frame in zip(stacks, self._row(len(stacks), height), strict=True):
                self.shapes += _stack_card(name, self.view.stacks[name], frame)
                card = Box(frame.x, frame.y, frame.width, height - 19, radius=8)
                pile = Box(frame.x + 72, frame.y + height - 22, frame.width - 72, 22, radius=8)
                for_a_thumb = Box(frame.x, pile.y, frame.width, 40)
                for prefix in ("", "steal "):
                    self.spots.append(Spot(f"{prefix}{action} {name}", card))
                    self.spots.append(Spot(f"{prefix}coins {name}", pile, (for_a_thumb,)))

    def draw_roles(self) -> None:
        view = self.view
        cards = [(self.voice.pictured(s), role, s == view.actor) for s, role in view.roles.items()]
        if view.dummy_card:
            cards.append((_("Dummy"), Role(view.dummy_card, done=True), False))
        if not cards:
            return
        self._heading(_("Played, in order of acting"))
        self.y += 15
        height = _character_height([role.card for _name, role, _acting in cards])
        for (name, role, acting), frame in zip(cards, self._row(len(cards), height), strict=True):
            caption = shortened(name, frame.width - 4, 13, bold=True)
            self.shapes.append(Label(frame.x + 2, frame.y - 5, caption, 13, bold=True))
            self.shapes += _character_card(role, frame, acting)

    def draw_courts(self) -> None:
        self._heading(_("Players"))
        for seat, court in self.view.courts.items():
            top = self.y
            content = self._name_and_score(seat, court, top + 20)
            self.y += 29
            content += self._chips(seat, court.subjects, court.servant)
            content += self._chips(seat, court.buildings, None)
            edge = GREEN if seat == self.view.seat else EDGE
            self.shapes += [Box(_MARGIN, top, _INNER, self.y - top + 1, CARD, edge, 1, 8), *content]
            self.y += _GAP

    def draw_hand(self) -> None:
        hand = self.view.hand
        # The last card of a hand is never played.
        if len(hand) < 2:
            return
        self._heading(_("Your hand"))
        height = _character_height(list(hand))
        for card, frame in zip(hand, self._row(3, height), strict=False):
            self.shapes += _character_card(Role(card), frame)
            self.spots.append(Spot(f"play {character(card).rank}", frame))

    def _name_and_score(self, seat: Seat, court: Court, baseline: float) -> list[Shape]:
        name = shortened(self.voice.pictured(seat), 104, 15, bold=True)
        points, coins = points_and_coins(self.view, seat)
        return [
            Label(_MARGIN + 8, baseline, name, 15, bold=True),
            _coin(130, baseline - 4.5),
            Label(140, baseline, coins, 13),
            _marker(211, baseline - 4.5),
            Label(220, baseline, names.markers(court.markers), 13),
            Label(_WIDTH - _MARGIN - 8, baseline, points, 14, GREEN, "end", bold=True),
        ]

    def _chips(self, seat: Seat, cards: tuple[str, ...], servant: str | None) -> list[Shape]:
        if not cards:
            return []
        # The newest subject comes last. The others are sorted, so that colours stand together.
        resting = sorted(cards[:-1] if servant else cards, key=list(KIND_OF).index)
        shapes: list[Shape] = []
        left, right = _MARGIN + 7.0, _WIDTH - _MARGIN - 6
        x = left
        at_work = _("at work")
        for number, card in enumerate([*resting, servant] if servant else resting):
            is_servant = number == len(resting)
            width = _chip_width(card)
            if x + width + (text_width(at_work, 12) + 5 if is_servant else 0) > right:
                x, self.y = left, self.y + _CHIP_HEIGHT + 4
            shapes += _chip(card, x, self.y, is_servant)
            if is_servant:
                shapes.append(Label(x + width + 5, self.y + 15.5, at_work, 12, MUTED))
            choice = f"give {card}" if seat == self.view.seat else f"take {seat} {card}"
            self.spots.append(Spot(choice, Box(x, self.y, width, _CHIP_HEIGHT, radius=5)))
            x += width + 4
        self.y += _CHIP_HEIGHT + 4
        return shapes

    def _heading(self, text: str) -> None:
        self.shapes.append(Label(_MARGIN, self.y + 13, text, 12.5, MUTED))
        self.y += 19

    def _row(self, count: int, height: float) -> list[Box]:
        """Return that many frames side by side, and move down past them."""
        width = (_INNER - _GAP * (count - 1)) / count
        top, self.y = self.y, self.y + height + _GAP
        return [
            Box(_MARGIN + n * (width + _GAP), top, width, height, radius=8) for n in range(count)
        ]


# The cards


def _stack_card(name: str, stack: Stack, frame: Box) -> list[Shape]:
    x, y, width, height = frame.x, frame.y, frame.width, frame.height
    foot = y + height - 8
    size = _("%(stack)s · %(size)d left", stack=name, size=stack.size)
    pile = _("coins under it") if stack.has_coins else _("no coins")
    gap: list[Shape] = [Box(x, y, width, height, None, EDGE, 1, 8)]
    back: list[Shape] = [
        Box(x, y, width, height, EDGE, MUTED, 1, 8),
        Label(x + width / 2, y + height / 2, "?", 28, MUTED, "middle", bold=True),
    ]
    shapes = _face_up_card(stack.top, frame) if stack.top else back if stack.size else gap
    shapes += [
        Label(x + 8, foot, size, 12, INK, bold=True),
        Label(x + width - 8, foot, pile, 12, INK if stack.has_coins else MUTED, "end"),
    ]
    if stack.has_coins:
        left = x + width - 16 - text_width(pile, 12)
        shapes += [_coin(left - 4, foot - 4, 4.5), _coin(left, foot - 4, 4.5)]
    return shapes


def _face_up_card(card: str, frame: Box) -> list[Shape]:
    x, y, width = frame.x, frame.y, frame.width
    kind = KIND_OF[card]
    title = shortened(capitalised(names.card(card)), width - 76, 16, bold=True)
    partner = shortened(_("matches %(card)s", card=names.partner(card)), width - 50, 12)
    shapes: list[Shape] = [
        Box(x, y, width, frame.height, _TINTS[kind.colour], _SUITS[kind.colour], 1, 8),
        *badge(card, x + 23, y + 23, 30),
        Label(x + 45, y + 21, title, 16, bold=True),
        Label(x + 45, y + 36, partner, 12, MUTED),
        _coin(x + width - 16, y + 15, 10),
        Label(x + width - 16, y + 20, str(kind.cost), 14, anchor="middle", bold=True),
    ]
    if card in SUBJECTS:
        for row, line in enumerate(wrapped(names.ability(card), width - 16, 12.5)):
            shapes.append(Label(x + 8, y + 55 + row * 14, line, 12.5))
    return shapes


def _character_card(role: Role, frame: Box, acting: bool = False) -> list[Shape]:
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
        text, baseline = names.action(action), y + 54 + row * _ACTION_LINE_HEIGHT
        size = fitting_size(text, width - 10, 12.5)
        is_open = action in role.open_actions and not role.done
        shapes.append(Label(x + 7, baseline, text, size, INK if is_open else MUTED))
        if not is_open:
            ends = (x + 6, baseline - 4), (x + 8 + text_width(text, size), baseline - 4)
            stolen = action in role.covered
            shapes.append(Line(ends, RED if stolen else MUTED, 2 if stolen else 0.8))
    return shapes


def _character_height(cards: list[str]) -> float:
    return 49 + _ACTION_LINE_HEIGHT * max(len(character(card).actions) for card in cards)


def _chip(card: str, x: float, y: float, at_work: bool = False) -> list[Shape]:
    """Return a bought card, drawn small."""
    colour = KIND_OF[card].colour
    outline = INK if at_work else None
    return [
        Box(x, y, _chip_width(card), _CHIP_HEIGHT, _TINTS[colour], outline, 1.4, 5),
        *badge(card, x + 12, y + _CHIP_HEIGHT / 2, 17),
        Label(x + 24, y + 15.5, _chip_text(card), 12.5),
    ]


def _chip_width(card: str) -> float:
    return 29 + text_width(_chip_text(card), 12.5)


def _chip_text(card: str) -> str:
    return f"{names.card(card)} {KIND_OF[card].cost}"


def badge(card: str, x: float, y: float, size: float) -> list[Shape]:
    kind = KIND_OF[card]
    suit = _SUITS[kind.colour]
    return [
        *glyph(_BADGES[kind.colour], x, y, size, suit, suit),
        *glyph(SYMBOLS[kind.symbol], x, y, size * 0.66, WHITE, suit),
    ]


def _coin(x: float, y: float, radius: float = 6) -> Shape:
    return Circle(x, y, radius, GOLD, DARK_GOLD)


def _marker(x: float, y: float) -> Shape:
    bolt = ((2, -8), (-5, 1.5), (-0.5, 1.5), (-2, 8), (5, -2), (0.5, -2))
    return Polygon(tuple((x + across, y + down) for across, down in bolt), RED)
