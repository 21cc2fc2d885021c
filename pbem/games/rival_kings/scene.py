"""The table, laid out from top to bottom for a phone."""

from pbem.drawing.palette import CARD, EDGE, GREEN, MUTED
from pbem.drawing.scene import Box, Label, Scene, Shape, Spot
from pbem.drawing.text import shortened, text_width
from pbem.gamekit.moves import Seat
from pbem.gamekit.voice import Voice
from pbem.games.rival_kings import art, names
from pbem.games.rival_kings.description import points_and_coins, stage
from pbem.games.rival_kings.pieces import BUILDING_STACKS, KIND_OF, SUBJECT_STACKS, character
from pbem.games.rival_kings.state import Court, Role
from pbem.games.rival_kings.view import View
from pbem.language import _

_WIDTH = 372
_MARGIN = 8
_GAP = 6
_INNER = _WIDTH - 2 * _MARGIN


def scene(view: View, voice: Voice) -> Scene:
    table = _Table(view, voice)
    table.lay_stacks()
    table.lay_roles()
    table.lay_courts()
    table.lay_hand()
    return Scene(_WIDTH, table.y + _MARGIN - _GAP, tuple(table.shapes), tuple(table.spots))


class _Table:
    def __init__(self, view: View, voice: Voice) -> None:
        self.view = view
        self.voice = voice
        self.shapes: list[Shape] = [Label(_MARGIN, 22, stage(view), 15, GREEN, bold=True)]
        self.spots: list[Spot] = []
        self.y: float = 26
        if view.seat:
            # A phone shows the stacks without the players, and the reader needs to know this.
            purse = f"{voice.who(view.seat)}: {points_and_coins(view, view.seat)[1]}"
            self.shapes.append(Label(_WIDTH - _MARGIN, 22, purse, 13, anchor="end", bold=True))

    def lay_stacks(self) -> None:
        for heading, stacks, height, action in (
            (_("Subjects to recruit"), SUBJECT_STACKS, 94, "recruit"),
            (_("Buildings to build"), BUILDING_STACKS, 64, "build"),
        ):
            self._heading(heading)
            for name, frame in zip(stacks, self._row(len(stacks), height), strict=True):
                self.shapes += art.stack_card(name, self.view.stacks[name], frame)
                card = Box(frame.x, frame.y, frame.width, height - 19, radius=8)
                pile = Box(frame.x + 72, frame.y + height - 22, frame.width - 72, 22, radius=8)
                for_a_thumb = Box(frame.x, pile.y, frame.width, 40)
                for prefix in ("", "steal "):
                    self.spots.append(Spot(f"{prefix}{action} {name}", card))
                    self.spots.append(Spot(f"{prefix}coins {name}", pile, (for_a_thumb,)))

    def lay_roles(self) -> None:
        view = self.view
        cards = [(self.voice.pictured(s), role, s == view.actor) for s, role in view.roles.items()]
        if view.dummy_card:
            cards.append((_("Dummy"), Role(view.dummy_card, done=True), False))
        if not cards:
            return
        self._heading(_("Played, in order of acting"))
        self.y += 15
        height = art.character_height([role.card for _name, role, _acting in cards])
        for (name, role, acting), frame in zip(cards, self._row(len(cards), height), strict=True):
            caption = shortened(name, frame.width - 4, 13, bold=True)
            self.shapes.append(Label(frame.x + 2, frame.y - 5, caption, 13, bold=True))
            self.shapes += art.character_card(role, frame, acting)

    def lay_courts(self) -> None:
        self._heading(_("Players"))
        for seat, court in self.view.courts.items():
            top = self.y
            content = self._standing(seat, court, top + 20)
            self.y += 29
            content += self._chips(seat, court.subjects, court.servant)
            content += self._chips(seat, court.buildings, None)
            edge = GREEN if seat == self.view.seat else EDGE
            self.shapes += [Box(_MARGIN, top, _INNER, self.y - top + 1, CARD, edge, 1, 8), *content]
            self.y += _GAP

    def lay_hand(self) -> None:
        hand = self.view.hand
        # The last card of a hand is never played.
        if len(hand) < 2:
            return
        self._heading(_("Your hand"))
        height = art.character_height(list(hand))
        for card, frame in zip(hand, self._row(3, height), strict=False):
            self.shapes += art.character_card(Role(card), frame)
            self.spots.append(Spot(f"play {character(card).rank}", frame))

    def _standing(self, seat: Seat, court: Court, baseline: float) -> list[Shape]:
        name = shortened(self.voice.pictured(seat), 104, 15, bold=True)
        points, coins = points_and_coins(self.view, seat)
        return [
            Label(_MARGIN + 8, baseline, name, 15, bold=True),
            art.coin(130, baseline - 4.5),
            Label(140, baseline, coins, 13),
            art.marker(211, baseline - 4.5),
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
            width = art.chip_width(card)
            if x + width + (text_width(at_work, 12) + 5 if is_servant else 0) > right:
                x, self.y = left, self.y + art.CHIP_HEIGHT + 4
            shapes += art.chip(card, x, self.y, is_servant)
            if is_servant:
                shapes.append(Label(x + width + 5, self.y + 15.5, at_work, 12, MUTED))
            choice = f"give {card}" if seat == self.view.seat else f"take {seat} {card}"
            self.spots.append(Spot(choice, Box(x, self.y, width, art.CHIP_HEIGHT, radius=5)))
            x += width + 4
        self.y += art.CHIP_HEIGHT + 4
        return shapes

    def _heading(self, text: str) -> None:
        self.shapes.append(Label(_MARGIN, self.y + 13, text, 12.5, MUTED))
        self.y += 19

    def _row(self, count: int, height: float) -> list[Box]:
        width = (_INNER - _GAP * (count - 1)) / count
        top, self.y = self.y, self.y + height + _GAP
        return [
            Box(_MARGIN + n * (width + _GAP), top, width, height, radius=8) for n in range(count)
        ]
