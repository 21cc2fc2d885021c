"""The picture: a sea chart with the players' counters, the latest attacks and the latest dice.

A phone has the Americas above the Old World, so that every territory has room for a thumb.
"""

import math
from dataclasses import replace
from functools import cache

from pbem.drawing.scene import Box, Circle, Label, Point, Polygon, Scene, Shape, Spot
from pbem.drawing.seats import look
from pbem.drawing.text import fitting_size
from pbem.gamekit.moves import Seat
from pbem.gamekit.voice import Voice
from pbem.games.conquest.events import Attacked
from pbem.games.conquest.names import territory_name
from pbem.games.conquest.picture import dice_tray, sea
from pbem.games.conquest.picture.arrows import arrow, arrows
from pbem.games.conquest.picture.captions import counter, counter_box, name_label
from pbem.games.conquest.picture.colours import DEEP_SEA, FOAM, SAND, SEA, SEA_LINES
from pbem.games.conquest.picture.sheets import PHONE, WIDE, Sheet
from pbem.games.conquest.state import NEUTRAL, ROUNDS, State
from pbem.games.conquest.view import View
from pbem.games.conquest.words import stage
from pbem.language import _, pgettext

_LEGEND_WIDTH, _LEGEND_HEIGHT = 114, 80


def scene(view: View, voice: Voice) -> Scene:
    return replace(_drawn(PHONE, view), large=True)


def wide_scene(view: View, voice: Voice) -> Scene:
    """Return the whole world, with ornaments that would only add to the size of a mail."""
    drawn = _drawn(WIDE, view)
    return replace(drawn, shapes=(*sea.water(WIDE), *drawn.shapes, *sea.frame(WIDE)))


def _drawn(sheet: Sheet, view: View) -> Scene:
    state = view.position
    lands, battles = state.territories.items(), state.battles_before + state.battles
    shapes = [
        *(_land(sheet, name, territory.owner) for name, territory in lands),
        *sea.routes(sheet),
        *sea.signposts(sheet),
        *_legend(sheet, state),
        *arrows(sheet, battles),
    ]
    for name, territory in lands:
        shapes.append(name_label(sheet, name, territory_name(name), territory.owner))
        shapes += counter(sheet, name, territory)
    highlight, free_berths = None, list(sheet.berths)
    if battle := _battle_to_show(view):
        berth = min(sheet.berths, key=lambda corner: _distance(sheet, battle, corner))
        shapes += dice_tray.tray(battle, berth, sheet.scale)
        highlight = _around(sheet, battle, berth)
        free_berths.remove(berth)
    if state.placed and state.territories[state.placed].owner == view.seat:
        highlight = counter_box(sheet, state.placed, 40)
    shapes += sea.compass_rose(*_middle(sheet, free_berths[-1]), 38 * sheet.scale)
    return Scene(sheet.width, sheet.height, tuple(shapes), _spots(sheet), SEA, highlight=highlight)


@cache
def _land(sheet: Sheet, name: str, owner: Seat) -> Shape:
    """Return the land. It is drawn a little small, so the sea shows through as its border."""
    return Polygon(sheet.regions[name].outline, SAND if owner == NEUTRAL else look(owner).tint)


@cache
def _spots(sheet: Sheet) -> tuple[Spot, ...]:
    return tuple(
        Spot(f"{kind} {name}", counter_box(sheet, name, 1.5), (Polygon(region.tap_area),))
        for name, region in sheet.regions.items()
        for kind in ("from", "to", "in")
    )


# The latest battle


def _battle_to_show(view: View) -> Attacked | None:
    """Return this turn's latest battle. Of the turn before, prefer one that the reader lost."""
    state = view.position
    lost = [one for one in state.battles_before if one.won and one.defender == view.seat]
    return next(reversed(state.battles or lost or state.battles_before), None)


def _middle(sheet: Sheet, berth: Point) -> Point:
    width, height = dice_tray.WIDTH * sheet.scale, dice_tray.HEIGHT * sheet.scale
    return berth[0] + width / 2, berth[1] + height / 2


def _distance(sheet: Sheet, battle: Attacked, berth: Point) -> float:
    """Return how much must be in view to see both. A phone scrolls, so height comes first."""
    box = _around(sheet, battle, berth)
    return box.height if sheet.height > sheet.width else math.hypot(box.width, box.height)


def _around(sheet: Sheet, battle: Attacked, berth: Point) -> Box:
    """Return the box round a battle and its dice, without an attacker from beyond the edge."""
    scale, is_crossing = sheet.scale, (battle.source, battle.target) in sheet.crossings
    corners = [berth, (berth[0] + dice_tray.WIDTH * scale, berth[1] + dice_tray.HEIGHT * scale)]
    for name in (battle.target,) if is_crossing else (battle.source, battle.target):
        x, y = sheet.regions[name].label
        corners += [(x - 22 * scale, y - 12 * scale), (x + 22 * scale, y + 24 * scale)]
    xs, ys = zip(*corners, strict=True)
    return Box(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


# The legend


def _legend(sheet: Sheet, state: State) -> list[Shape]:
    """Return the round with its track, and what the arrows and the numbers mean."""
    (left, top), scale = sheet.legend, sheet.scale

    def at(x: float, y: float) -> Point:
        return left + x * scale, top + y * scale

    def centred(y: float, words: str, size: float, ink: str, bold: bool = False) -> Label:
        size = fitting_size(words, (_LEGEND_WIDTH - 8) * scale, size * scale, bold)
        return Label(*at(_LEGEND_WIDTH / 2, y), words, size, ink, "middle", bold)

    width, height = _LEGEND_WIDTH * scale, _LEGEND_HEIGHT * scale
    shapes: list[Shape] = [
        Box(left, top, width, height, DEEP_SEA, SEA_LINES, 1, 5 * scale),
        centred(16, stage(state), 14, SAND, bold=True),
        centred(74, _("2/6: units/capacity"), 11, FOAM),
    ]
    for number in range(1, ROUNDS + 1):
        fill = SAND if number <= state.round else None
        shapes.append(Circle(*at(2 + 10 * number, 25), 2.8 * scale, fill, SAND, 0.8))
    outcomes = (42, True, pgettext("attack", "won")), (57, False, pgettext("attack", "lost"))
    for y, won, words in outcomes:
        shapes += arrow((at(14, y), at(44, y)), look(1).colour, won, 0.8 * scale)
        shapes.append(Label(*at(52, y + 3.5), words, 11 * scale, FOAM))
    return shapes
