"""The reveal: the cards side by side under their players, with clashes, attacks and thefts."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from math import cos, pi, sin
from typing import Literal

from pbem.drawing.palette import CARD, INK, WHITE
from pbem.drawing.scene import Box, Colour, Label, Line, Polygon, Shape
from pbem.drawing.seats import emblem, look
from pbem.drawing.text import shortened, text_width
from pbem.gamekit.moves import Seat
from pbem.gamekit.voice import Voice
from pbem.games.rival_kings.picture import characters as cards
from pbem.games.rival_kings.picture.parts import (
    CHALK,
    GAP,
    MARKER,
    Part,
    bolt,
    columns,
    fitted,
    icon,
)
from pbem.games.rival_kings.rules import attacks
from pbem.games.rival_kings.state import Reveal, Role, character
from pbem.games.rival_kings.view import roles_of
from pbem.language import _, pgettext

_DUMMY = 0
"""The dummy's place among the seats."""
_NAME_HEIGHT = 22
_LANE_HEIGHT = 21
_BURST_POINTS = 12


@dataclass(frozen=True)
class Style:
    widest: float
    """The most that a card's width may be."""
    portrait: float
    """The height of a card's picture."""
    actions: Literal["words", "icons", ""] = ""
    """How a card shows its actions: as "words", as "icons", or not at all."""


@dataclass(frozen=True)
class _Arrow:
    source: Seat
    target: Seat
    word: str
    stolen: str | None = None


@dataclass(frozen=True)
class Stage:
    """The place for a reveal."""

    left: float
    top: float
    width: float
    style: Style
    voice: Voice

    def revealed(
        self, reveal: Reveal, now: Mapping[Seat, Role] | None = None, actor: Seat | None = None
    ) -> Part:
        """Return the reveal. While it is in play, `now` has its roles in the order of acting."""
        roles = _with_dummy(now or roles_of(reveal), reveal.dummy_card)
        frames = self._frames(list(roles), tuple(role.card for role in roles.values()))
        shapes: list[Shape] = []
        for seat, frame in frames.items():
            stolen = {t.action: look(t.thief).colour for t in reveal.stolen if t.victim == seat}
            shapes += self._name(seat, frame, seat == actor)
            shapes += self._card(roles[seat], stolen, frame)
            shapes += _markers(reveal.marked.count(seat), frame)
        for one, other in pairwise(roles):
            if roles[one].clashing and roles[one].rank == roles[other].rank:
                x = frames[other].x - GAP / 2
                shapes += _burst(x, frames[one].y + self.style.portrait - 10)
        arrows = _draw_arrows(_arrows(reveal, roles), frames)
        return Part([*shapes, *arrows.shapes], arrows.bottom)

    def face_down(self) -> Part:
        """Return each player's place before the first reveal."""
        frames = self._frames(list(range(1, len(self.voice.names) + 1)), ("B",))
        shapes = [s for seat, f in frames.items() for s in (*self._name(seat, f), *cards.back(f))]
        return Part(shapes, frames[1].y + frames[1].height)

    def planned(self, seat: Seat, role: Role) -> Part:
        """Return the card that a plan is for, as the others are not known yet."""
        frame = self._frames([seat], (role.card,))[seat]
        return Part(
            [*self._name(seat, frame), *self._card(role, {}, frame)], frame.y + frame.height
        )

    def _frames(self, seats: list[Seat], shown: tuple[str, ...]) -> dict[Seat, Box]:
        style = self.style
        width = min(style.widest, (self.width + GAP) / len(seats) - GAP)
        actions = {"words": cards.list_height(shown), "icons": cards.ICON_ROW_HEIGHT, "": 1}
        height = style.portrait + cards.TITLE_HEIGHT + actions[style.actions]
        middles = columns(self.left, self.width, len(seats), width)
        return {
            seat: Box(x - width / 2, self.top + _NAME_HEIGHT, width, height)
            for seat, x in zip(seats, middles, strict=True)
        }

    def _name(self, seat: Seat, frame: Box, is_acting: bool = False) -> list[Shape]:
        """Return whose card it is. Whoever acts has their colour all round it."""
        middle, baseline = frame.x + frame.width / 2, frame.y - 7
        if seat == _DUMMY:
            return [fitted(middle, baseline, _("Dummy"), frame.width, 13, CHALK)]
        name = shortened(self.voice.pictured(seat), frame.width - 23, 13, bold=True)
        start = middle - (text_width(name, 13, bold=True) + 19) / 2
        shapes = [
            *emblem(seat, start + 7.5, baseline - 4.5, 16),
            Label(start + 19, baseline, name, 13, WHITE, bold=True),
        ]
        if is_acting:
            size = frame.width + 6, frame.height + _NAME_HEIGHT + 3
            shapes.insert(0, Box(frame.x - 3, self.top, *size, look(seat).colour, radius=9))
        return shapes

    def _card(self, role: Role, stolen: Mapping[str, Colour], frame: Box) -> list[Shape]:
        shapes = cards.face(role.card, frame, self.style.portrait)
        foot = frame.y + self.style.portrait + cards.TITLE_HEIGHT
        if self.style.actions:
            draw = cards.action_list if self.style.actions == "words" else cards.action_row
            shapes += draw(role, stolen, frame, foot)
        return shapes


def _with_dummy(roles: Mapping[Seat, Role], dummy_card: str | None) -> dict[Seat, Role]:
    """Put the dummy in by its rank, so that every arrow points to the right."""
    dummy = {_DUMMY: Role(dummy_card, done=True)} if dummy_card else {}
    return dict(sorted({**dummy, **roles}.items(), key=lambda item: item[1].rank))


def _markers(count: int, frame: Box) -> list[Shape]:
    if not count:
        return []
    left, top = frame.x + frame.width - 31, frame.y + 1
    return [
        Box(left, top, 31, 17, MARKER, CARD, 1.2, 8.5),
        Label(left + 4.5, top + 12.5, f"+{count}", 12, WHITE, bold=True),
        bolt(left + 23, top + 8.5, 12),
    ]


def _burst(x: float, y: float) -> list[Shape]:
    points = []
    for number in range(2 * _BURST_POINTS):
        angle, reach = number * pi / _BURST_POINTS, 0.74 if number % 2 else 1
        points.append((x + 33 * reach * cos(angle), y + 18 * reach * sin(angle)))
    return [
        Polygon(tuple(points), "#b82a1c", CARD, 1.5),
        fitted(x, y + 4, _("clash"), 41, 13, WHITE, bold=True),
    ]


def _arrows(reveal: Reveal, roles: Mapping[Seat, Role]) -> list[_Arrow]:
    players = {seat: role for seat, role in roles.items() if seat != _DUMMY}
    stolen = {(theft.thief, theft.victim): theft.action for theft in reveal.stolen}
    attack, theft = pgettext("arrow", "attack"), pgettext("arrow", "stole")
    arrows = [
        _Arrow(*pair, theft if pair in stolen else attack, stolen.get(pair))
        for pair in attacks(players)
    ]
    if reveal.dummy_card:
        dummy = character(reveal.dummy_card)
        equals = [seat for seat, role in players.items() if role.rank == dummy.rank]
        targets = [seat for seat, role in players.items() if role.rank == dummy.target]
        word = pgettext("arrow", "same rank") if equals else attack
        arrows += [_Arrow(_DUMMY, seat, word) for seat in equals or targets]
    return arrows


def _draw_arrows(arrows: list[_Arrow], frames: Mapping[Seat, Box]) -> Part:
    """Return the arrows under the cards, each in the highest lane that has room for it."""
    foot = max(frame.y + frame.height for frame in frames.values())
    lanes: list[list[tuple[float, float]]] = [[] for _arrow in arrows]
    lines: list[Shape] = []
    tags: list[Shape] = []
    bottom = foot
    for arrow in sorted(arrows, key=lambda one: frames[one.target].x - frames[one.source].x):
        source, target = frames[arrow.source], frames[arrow.target]
        start, end = source.x + source.width / 2, target.x + target.width / 2
        lane = next(n for n, own in enumerate(lanes) if all(b <= start or a >= end for a, b in own))
        lanes[lane].append((start, end))
        y = foot + 18 + lane * _LANE_HEIGHT
        # Lower lanes reach further out, so that arrows cross as little as they can.
        start, end = start + 7 - 12 * lane, end - 7 + 14 * lane
        colour = CHALK if arrow.source == _DUMMY else look(arrow.source).tint
        lines += _hook(start, end, foot, y, colour)
        tags += _tag(arrow, (start + end) / 2, y, colour)
        bottom = max(bottom, y + 9)
    return Part([*lines, *tags], bottom)


def _hook(start: float, end: float, foot: float, y: float, colour: Colour) -> list[Shape]:
    """Return an arrow that drops from one card to the height `y`, and rises to another."""
    bend = ((0, 7), (2, 2), (7, 0))
    down = [(start + across, y - up) for across, up in bend]
    rise = [(end - across, y - up) for across, up in reversed(bend)]
    return [
        Line(((start, foot + 2), *down, *rise, (end, foot + 9)), colour, 3),
        Polygon(((end, foot - 1), (end + 7, foot + 10), (end - 7, foot + 10)), colour),
    ]


def _tag(arrow: _Arrow, middle: float, y: float, colour: Colour) -> list[Shape]:
    width = text_width(arrow.word, 12, bold=True) + (31 if arrow.stolen else 13)
    left = middle - width / 2
    return [
        Box(left, y - 9, width, 18, colour, radius=9),
        Label(left + 6, y + 4, arrow.word, 12, bold=True),
        *(icon(arrow.stolen, left + width - 13, y, 13, INK, colour) if arrow.stolen else ()),
    ]
