"""What lies beside the land: the tiles on offer, the hand, the players, and a key to the marks."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from pbem.drawing.scene import Box, Label, Shape, Spot
from pbem.drawing.seats import emblem
from pbem.drawing.text import fitting_size, shortened, text_width, wrapped
from pbem.gamekit.voice import Voice
from pbem.games.baron import names, words
from pbem.games.baron.picture import art, fights, land
from pbem.games.baron.state import PRICES, Keep
from pbem.games.baron.view import View, marked_turns
from pbem.language import _, number_text

_Mark = Callable[[float, float, float], list[Shape]]
_SLOTS = len(PRICES)
_LINE = 15
_PLAYER_ROW = 24
_KNIGHT_STEP = 15


@dataclass(frozen=True)
class Panel:
    height: float
    shapes: list[Shape]
    spots: list[Spot] = field(default_factory=list)


def offers(view: View, left: float, top: float, width: float) -> Panel:
    """Return the tiles on offer, each under the words that take it, or say that none is left."""
    tray, slots = _tray(left, top, width)
    size, spots = _text_size(width), []
    if not view.display:
        middle = slots[1].height / 2 + size / 3
        tray.append(_caption(words.stage(view), slots[1], middle, size + 2, bold=True, room=width))
    for number, (tile, price, slot) in enumerate(zip(view.display, PRICES, slots, strict=False), 1):
        tray += [
            _caption(_("take %(number)d", number=number), slot, 1.2 * size, size + 1, bold=True),
            *_named_tile(tile, slot, size),
            _caption(names.price(price), slot, slot.height - 0.5 * size, size, art.FAINT),
        ]
        spots.append(Spot(f"take {number}", slot))
    return Panel(slots[0].height + 4, tray, spots)


def hand(view: View, left: float, top: float, width: float) -> Panel:
    tray, slots = _tray(left, top, width)
    size, spots = _text_size(width), []
    tray.append(_caption(_("Your hand"), slots[1], 1.05 * size, size, art.FAINT, room=width))
    shift = (slots[1].x - slots[0].x) * (_SLOTS - len(view.hand)) / 2
    centred = (replace(slot, x=slot.x + shift) for slot in slots)
    for tile, slot in zip(view.hand, centred, strict=False):
        tray += _named_tile(tile, slot, size)
        below_heading = 1.6 * size
        height = slot.height - below_heading - 0.6 * size
        spots.append(Spot(tile, Box(slot.x, slot.y + below_heading, slot.width, height, radius=6)))
    return Panel(slots[0].height + 4, tray, spots)


def _text_size(tray_width: float) -> float:
    return min(14, tray_width / 15.5)


def _tray(left: float, top: float, width: float) -> tuple[list[Shape], list[Box]]:
    """Return an empty tray, and the room for each of its tiles."""
    step = (width - 2) / _SLOTS
    height = step * 0.78 + 4.5 * _text_size(width)
    slots = [Box(left + 2 + step * n, top + 2, step - 2, height, radius=6) for n in range(_SLOTS)]
    return [Box(left, top, width, height + 4, art.TRAY, radius=8)], slots


def _named_tile(tile: str, slot: Box, size: float) -> list[Shape]:
    radius = slot.width * 0.385
    return [
        *art.tile(tile, slot.x + slot.width / 2, slot.y + 1.75 * size + radius, radius),
        _caption(names.terrain(tile), slot, slot.height - 1.6 * size, size),
    ]


def _caption(
    text: str,
    slot: Box,
    down: float,
    size: float,
    colour: str = art.ON_TABLE,
    bold: bool = False,
    room: float = 0,
) -> Label:
    size = fitting_size(text, room or slot.width - 7, size, bold)
    return Label(slot.x + slot.width / 2, slot.y + down, text, size, colour, "middle", bold)


def players(view: View, voice: Voice, left: float, top: float, width: float) -> Panel:
    """Return how far the match has come, and each player's waiting knights and honour."""
    height, right = _PLAYER_ROW * (len(view.honour) + 1) + 8, left + width - 10
    shapes: list[Shape] = [
        Box(left, top, width, height, art.TRAY, radius=8),
        Label(left + 10, top + 19, words.stage(view), 13, art.ON_TABLE, bold=True),
        Label(right, top + 19, _("honour"), 12, art.FAINT, "end"),
    ]
    for seat, honour in view.honour.items():
        y, end = top + 14 + _PLAYER_ROW * seat, right - 30
        if seat in view.jailed:
            jailed = words.knights_left(view, seat)
            shapes.append(Label(end, y + 4, jailed, 12, art.FAINT, "end"))
            end -= text_width(jailed, 12)
        else:
            for _knight in range(view.supply[seat]):
                shapes += art.piece(Keep(seat), end - _KNIGHT_STEP / 2, y, 16)
                end -= _KNIGHT_STEP
        name = shortened(voice.pictured(seat), end - left - 38, 14)
        shapes += [
            *emblem(seat, left + 18, y, 17),
            Label(left + 32, y + 5, name, 14, art.ON_TABLE),
            Label(right, y + 5, number_text(honour), 15, art.ON_TABLE, "end", bold=True),
        ]
    return Panel(height, shapes)


def key(view: View, voice: Voice, left: float, top: float, width: float) -> Panel:
    """Return a line or two for each kind of mark that is on the land now."""
    turns, entries = marked_turns(view), list[tuple[str, _Mark]]()
    if any(turn.fights for turn in turns):
        entries.append((_("a fight: both sums, and a crown for the winner"), fights.key_mark))
    if seats := [turn.seat for turn in turns if turn.tile]:
        entries.append((_("a player’s latest tile or knight"), partial(land.ring, seats[-1])))
    shapes: list[Shape] = []
    y = top
    for text, mark in entries:
        shapes += mark(left + 18, y + 9, 7.5)
        for line in wrapped(text, width - 36, 12.5):
            shapes.append(Label(left + 32, y + 13, line, 12.5, art.FAINT))
            y += _LINE
        y += 5
    return Panel(y - top, shapes)
