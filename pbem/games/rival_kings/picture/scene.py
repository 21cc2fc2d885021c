"""The picture: where the parts of the table lie, on a phone and on a laptop."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.drawing.palette import WHITE
from pbem.drawing.scene import Box, Label, Scene, Shape
from pbem.gamekit.moves import Event, Seat
from pbem.gamekit.voice import Voice
from pbem.games.rival_kings.events import Revealed
from pbem.games.rival_kings.picture.characters import hand, small_hand
from pbem.games.rival_kings.picture.courts import court
from pbem.games.rival_kings.picture.market import market
from pbem.games.rival_kings.picture.parts import CHALK, CLOTH, GAP, MAT, Part
from pbem.games.rival_kings.picture.reveal import Stage, Style
from pbem.games.rival_kings.state import CHARACTERS, HAND_SIZE, Phase, Reveal
from pbem.games.rival_kings.view import View
from pbem.games.rival_kings.words import stage
from pbem.language import _

_WIDTH = 372
_MARGIN = 8
_INNER = _WIDTH - 2 * _MARGIN
_WINDOW = 300
_CAPTION_HEIGHT = 20
_IN_PLAY = Style(widest=104, portrait=60, actions="icons")
_SMALL = Style(widest=96, portrait=46)
_COURT_ART = 29

_WIDE, _WIDE_HEIGHT, _WIDE_MARGIN = 920, 700, 16
_WIDE_STYLE = Style(widest=150, portrait=138, actions="words")
_WIDE_SMALL = Style(widest=108, portrait=96, actions="icons")
_WIDE_COURT_ART = (50, 42, 35, _COURT_ART, 0)
_WIDE_HAND = 372
_WIDE_MARKET = 486
_WIDE_SECOND_ROW = 316


def scene(view: View, voice: Voice) -> Scene:
    """Return the table from top to bottom, beginning with what matters now."""
    column = _Column()
    column.add(_caption(stage(view), _MARGIN, 1, is_title=True), gap=2)
    seats, is_choosing = _seats(view), view.phase is Phase.SEAL and bool(view.hand)
    if view.phase is Phase.OVER:
        column.add_courts(view, voice, seats)
        seats = []
    if is_choosing:
        column.add(hand(view.hand, _MARGIN, column.y, _INNER, portrait=70), gap=5)
    if view.reveal and not view.roles:
        column.add(_caption(_("The last cards played"), _MARGIN, column.y), gap=0)
    if view.reveal or view.roles:
        style = _IN_PLAY if view.roles else _SMALL
        column.add(_played(view, Stage(_MARGIN, column.y, _INNER, style, voice)), gap=2)
    market_top = column.y
    column.add(market(view, _MARGIN, column.y, _INNER, art=50, size=11))
    column.add_courts(view, voice, seats)
    if _holds_next_card(view) and not is_choosing:
        column.add(_caption(_("Your hand"), _MARGIN, column.y - 4), gap=0)
        column.add(small_hand(view.hand, _MARGIN, column.y, _INNER))
    top = market_top if _has_acted(view) else 0
    highlight = Box(0, top, _WIDTH, min(_WINDOW, column.y - top))
    return _scene(column.parts, _WIDTH, column.y + 1, highlight)


def wide_scene(view: View, voice: Voice) -> Scene:
    """Return the table with the characters along the top, and the stacks and mats below."""
    left, right, foot = _WIDE_MARGIN, _WIDE - _WIDE_MARGIN, _WIDE_HEIGHT - _WIDE_MARGIN
    parts = [_caption(stage(view), left, 8, is_title=True)]
    stage_left = left
    if _holds_next_card(view):
        parts.append(_caption(_("Your hand"), left, 34))
        parts.append(hand(view.hand, left, 58, _WIDE_HAND, portrait=126))
        stage_left += _WIDE_HAND + _WIDE_MARGIN
    parts += _wide_stage(view, voice, Box(stage_left, 32, right - stage_left, 280, MAT, radius=12))
    parts.append(market(view, left, _WIDE_SECOND_ROW, _WIDE_MARKET, art=74, size=12.5))
    first, *others = _seats(view)
    top = parts[-1].bottom + 12
    parts += _fitting_courts(view, voice, [first], Box(left, top, _WIDE_MARKET, foot - top))
    side, top = left + _WIDE_MARKET + _WIDE_MARGIN, _WIDE_SECOND_ROW + 21
    parts += _fitting_courts(view, voice, others, Box(side, top, right - side, foot - top))
    return _scene(parts, _WIDE, max(_WIDE_HEIGHT, *(part.bottom + 2 for part in parts)))


def illustrate(event: Event, voice: Voice) -> Scene | None:
    if not isinstance(event, Revealed):
        return None
    width = min(_WIDTH, 2 * _MARGIN + 92 * (len(event.cards) + bool(event.dummy_card)))
    place = Stage(_MARGIN, 4, width - 2 * _MARGIN, _SMALL, voice)
    part = place.revealed(Reveal(event.cards, event.dummy_card, event.marked))
    return _scene([part], width, part.bottom + _MARGIN)


def all_characters() -> Scene:
    ranks = tuple(CHARACTERS)
    first = hand(ranks[:HAND_SIZE], _MARGIN, _MARGIN, _INNER, portrait=70)
    second = hand(ranks[HAND_SIZE:], _MARGIN, first.bottom + GAP, _INNER, portrait=70)
    return _scene([first, second], _WIDTH, second.bottom + _MARGIN)


def only_played_cards(view: View, voice: Voice) -> Scene:
    part = _played(view, Stage(_MARGIN, 4, _INNER, _IN_PLAY, voice))
    return _scene([part], _WIDTH, part.bottom + _MARGIN)


def only_own_mat(view: View, voice: Voice) -> Scene:
    part = court(view, view.me, voice, Box(_MARGIN, _MARGIN, _INNER, 0), _WIDE_COURT_ART[0])
    return _scene([part], _WIDTH, part.bottom + _MARGIN)


class _Column:
    """The parts of a phone's picture so far. The next one begins at `y`."""

    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.y: float = 0

    def add(self, part: Part, gap: float = GAP) -> None:
        self.parts.append(part)
        self.y = part.bottom + gap

    def add_courts(self, view: View, voice: Voice, seats: Sequence[Seat]) -> None:
        for seat in seats:
            art = _COURT_ART if seat == view.seat and view.phase is not Phase.SEAL else 0
            self.add(court(view, seat, voice, Box(_MARGIN, self.y, _INNER, 0), art))


def _scene(
    parts: Sequence[Part], width: float, height: float, highlight: Box | None = None
) -> Scene:
    shapes = tuple(shape for part in parts for shape in part.shapes)
    spots = tuple(spot for part in parts for spot in part.spots)
    return Scene(width, height, shapes, spots, CLOTH, highlight=highlight)


def _caption(text: str, x: float, top: float, is_title: bool = False) -> Part:
    label = Label(
        x, top + 15, text, 14 if is_title else 13, WHITE if is_title else CHALK, bold=is_title
    )
    return Part([label], top + _CAPTION_HEIGHT)


def _played(view: View, place: Stage) -> Part:
    if view.roles and not view.is_reveal_in_play:
        return place.planned(view.me, view.roles[view.me])
    return place.revealed(view.reveal, view.roles, view.actor) if view.reveal else place.face_down()


def _wide_stage(view: View, voice: Voice, mat: Box) -> list[Part]:
    """Return the played cards on their mat. The portraits leave the arrows the room they need."""
    place = Stage(mat.x + 10, mat.y + 4, mat.width - 20, _WIDE_STYLE, voice)
    shapes: list[Shape] = [mat]
    if view.reveal and not view.roles:
        middle = mat.x + mat.width / 2
        shapes.append(Label(middle, mat.y + 28, _("The last cards played"), 14, CHALK, "middle"))
        place = replace(place, top=mat.y + 44, style=_WIDE_SMALL)
    played, foot = _played(view, place), mat.y + mat.height
    if (excess := played.bottom + 6 - foot) > 0:
        smaller = replace(place.style, portrait=place.style.portrait - excess)
        played = _played(view, replace(place, style=smaller))
    return [Part(shapes, foot), played]


def _fitting_courts(view: View, voice: Voice, seats: Sequence[Seat], room: Box) -> list[Part]:
    """Return mats that share out the room, with the largest pictures that fit."""
    for art in _WIDE_COURT_ART:
        needs = [court(view, s, voice, Box(0, 0, room.width, 0), art).bottom for s in seats]
        spare = room.height - sum(needs) - GAP * (len(seats) - 1)
        if spare >= 0:
            break
    parts, top = [], room.y
    for seat, need in zip(seats, needs, strict=True):
        place = Box(room.x, top, room.width, need + spare / len(seats))
        parts.append(court(view, seat, voice, place, art))
        top = parts[-1].bottom + GAP
    return parts


def _seats(view: View) -> list[Seat]:
    """Return the seats with the reader's first, so that their cards lie next to the offers."""
    return sorted(view.courts, key=lambda seat: seat != view.seat)


def _holds_next_card(view: View) -> bool:
    """Return whether the reader has cards to choose from. A hand's last one is never played."""
    return len(view.hand) > 1


def _has_acted(view: View) -> bool:
    role = view.roles.get(view.me) if view.seat else None
    return bool(role and (role.taken or role.used_subject or role.done))
