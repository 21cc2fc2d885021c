import math
from dataclasses import replace
from itertools import combinations, product

import pytest

from pbem.drawing.png import to_png
from pbem.drawing.scene import Box, Circle, Label, Line, Polygon
from pbem.drawing.seats import look
from pbem.drawing.svg import Link, to_svg
from pbem.games.conquest import GAME, world
from pbem.games.conquest.events import Attacked, RoundBegan
from pbem.games.conquest.names import territory_name
from pbem.games.conquest.picture import sea
from pbem.games.conquest.picture.arrows import arrows
from pbem.games.conquest.picture.captions import counter_box, name_box
from pbem.games.conquest.picture.colours import SAND
from pbem.games.conquest.picture.sheets import PHONE, WIDE
from pbem.games.conquest.state import Phase, State, Territory
from pbem.language import LANGUAGES, speaking
from tests.games.conquest.positions import ADA, after_the_turn, fought, position, with_battles

ATTACKS = [(name, other) for name, land in world.LANDS.items() for other in land.neighbours]
CROWDED = ("iberia", "france", "baltic", "italy", "balkans", "ukraine", "persia", "korea", "japan")
both_sheets = pytest.mark.parametrize("sheet", [PHONE, WIDE], ids=["phone", "wide"])


def drawn(state, sheet=PHONE):
    return (GAME.scene if sheet is PHONE else GAME.wide_scene)(GAME.view(state, 1), ADA)


def battle(source, target, won=True):
    return Attacked(1, source, target, (6, 6) if won else (1, 1), (3, 3))


def texts(scene):
    return [shape.text for shape in scene.shapes if isinstance(shape, Label)]


def dice_in(scene, colour):
    """The pips on each die of that colour."""
    pips = [shape for shape in scene.shapes if isinstance(shape, Circle)]
    boxes = (shape for shape in scene.shapes if isinstance(shape, Box))
    dice = (box for box in boxes if box.fill == colour and box.width == box.height)
    return [sum(holds(die, (pip.x, pip.y)) for pip in pips) for die in dice]


def holds(box, point, margin=0):
    x, y = point[0] - box.x, point[1] - box.y
    return -margin <= x <= box.width + margin and -margin <= y <= box.height + margin


def corners(box):
    return list(product((box.x, box.x + box.width), (box.y, box.y + box.height)))


def overlap(a, b):
    return (
        a.x < b.x + b.width
        and b.x < a.x + a.width
        and a.y < b.y + b.height
        and b.y < a.y + a.height
    )


def caption(sheet, name):
    return counter_box(sheet, name), name_box(sheet, name, territory_name(name))


def circle_round(x, y, radius):
    angles = (math.radians(degrees) for degrees in range(0, 360, 30))
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]


# Tapping


def tapped(chromium, sheet, offered, points):
    """The territory that a browser finds at each point, at one pixel to a unit."""
    links = {f"to {name}": Link(name, name) for name in offered}
    page = chromium.new_page(viewport={"width": sheet.width, "height": sheet.height})
    page.set_content(f'<body style="margin:0">{to_svg(drawn(position(), sheet), "map", links)}')
    found = page.evaluate(
        """points => points.map(([x, y]) =>
            document.elementFromPoint(x, y)?.closest("a")?.getAttribute("href"))""",
        points,
    )
    page.close()
    return found


@both_sheets
def test_a_tap_on_or_near_a_caption_hits_its_territory(chromium, sheet):
    aims = []
    for language, name in product(LANGUAGES, world.LANDS):
        with speaking(language):
            counter, words = caption(sheet, name)
        x, y = sheet.regions[name].label
        near = [*circle_round(x, y + 6 * sheet.scale, 17), *corners(counter), *corners(words)]
        if name in CROWDED:
            near += [*circle_round(x, y, 14), *circle_round(x, words.y + words.height / 2, 14)]
        aims += [(name, point) for point in near]
    found = tapped(chromium, sheet, world.LANDS, [point for _name, point in aims])
    assert [(aim, hit) for aim, hit in zip(aims, found, strict=True) if aim[0] != hit] == []


@both_sheets
def test_a_tap_14_px_beyond_italys_caption_attacks_nothing_else(chromium, sheet):
    edges = [corner for box in caption(sheet, "italy") for corner in corners(box)]
    beside = [(x + off, y) for x, y in edges for off in (-14, 14)]
    assert set(tapped(chromium, sheet, world.LANDS.keys() - {"italy"}, beside)) == {None}


@both_sheets
@pytest.mark.parametrize("language", LANGUAGES)
def test_no_name_touches_another_or_the_outline_of_a_target(sheet, language):
    with speaking(language):
        names = {name: caption(sheet, name)[1] for name in world.LANDS}
    # The widest outline is 4 units, astride the spot's edge.
    spots = {spot.choice: spot.area for spot in drawn(position(), sheet).spots}
    outlines = {
        choice: Box(box.x - 2, box.y - 2, box.width + 4, box.height + 4)
        for choice, box in spots.items()
    }
    assert [(a, b) for a, b in combinations(names, 2) if overlap(names[a], names[b])] == []
    assert [(a, b) for a, b in product(names, outlines) if overlap(names[a], outlines[b])] == []
    whole = Box(0, 0, sheet.width, sheet.height)
    assert all(holds(whole, corner) for box in names.values() for corner in corners(box))


def test_the_wide_world_is_whole_and_has_the_same_spots():
    phone, wide = drawn(position()), drawn(position(), WIDE)
    assert [spot.choice for spot in wide.spots] == [spot.choice for spot in phone.spots]
    assert {label.text for label in sea.signposts(WIDE)} == {"to Alaska", "to Kamchatka"}
    assert wide.height <= 720


# Arrows


@both_sheets
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_attack_has_an_arrow_from_its_source_to_its_target(sheet, language):
    for source, target in ATTACKS:
        with speaking(language):
            legs = arrows(sheet, [battle(source, target)])
            tail, head = caption(sheet, source), caption(sheet, target)
        assert len(legs) == (2 if (source, target) in sheet.crossings else 1)
        tip = legs[-1].points[len(legs[-1].points) // 2]
        assert any(holds(box, legs[0].points[0], 12) for box in tail), (source, target)
        assert any(holds(box, tip, 12) for box in head), (source, target)
        assert not any(holds(box, tip) for box in head), (source, target)
        assert math.dist(legs[-1].points[0], tip) > 18, (source, target)


def test_won_and_lost_differ_in_shape():
    won, lost = (arrows(PHONE, [battle("peru", "brazil", won)]) for won in (True, False))
    assert [(type(shape), shape.fill) for shape in won] == [(Polygon, look(1).colour)]
    assert lost[0].fill != look(1).colour
    assert any(isinstance(shape, Line) for shape in lost)


@both_sheets
def test_an_attack_back_over_the_same_border_takes_another_course(sheet):
    for source, target in ATTACKS:
        shapes = arrows(sheet, [battle(source, target), battle(target, source)])
        there, back = (shape.points for shape in (shapes[0], shapes[-1]))
        assert math.dist(there[len(there) // 4], back[len(back) // 4]) > 4, (source, target)


def test_arrows_stay_through_the_opponents_turn_and_no_longer():
    state, events = fought(position(peru=(1, 5)), "peru", "brazil")
    (own,) = arrows(PHONE, events)
    assert own in drawn(state).shapes
    assert own in drawn(after_the_turn(state)).shapes
    assert own not in drawn(after_the_turn(after_the_turn(state))).shapes


# Dice


@both_sheets
def test_the_board_shows_the_latest_battles_dice(sheet):
    latest = Attacked(1, "peru", "brazil", (5, 3, 2, 1, 4), (6, 4), defender=2)
    scene = drawn(with_battles(battle("china", "korea"), latest), sheet)
    assert dice_in(scene, look(1).colour) == [5, 3, 2, 1, 4]
    assert dice_in(scene, look(2).colour) == [6, 4]
    assert {"Brazil taken", "15", "10"} <= {*texts(scene)}


def test_a_phone_can_keep_any_battle_in_view_with_its_dice():
    assert drawn(position()).highlight is None
    for source, target in ATTACKS:
        scene = drawn(with_battles(battle(source, target)))
        (title,) = (s for s in scene.shapes if isinstance(s, Label) and s.text.endswith("taken"))
        assert holds(scene.highlight, (title.x, title.y))
        assert holds(scene.highlight, PHONE.regions[target].label)
        assert scene.highlight.height <= 340, (source, target)


def test_the_history_shows_each_battles_dice():
    picture = GAME.illustrate(Attacked(2, "peru", "brazil", (6, 5, 4, 6), (6, 6, 2, 3)), ADA)
    assert dice_in(picture, look(2).colour) == [6, 5, 4, 6]
    assert dice_in(picture, SAND) == [6, 6, 2, 3]
    assert texts(picture) == ["21", "17"]
    assert GAME.illustrate(RoundBegan(2), ADA) is None


def test_a_records_own_borders_and_large_armies_are_drawn():
    lands = {"peru": Territory(40, ("japan",), 1, 30), "japan": Territory(40, ("peru",), 2, 9)}
    state, (event,) = fought(State(Phase.ATTACK, lands), "peru", "japan", won=False)
    for picture in (drawn(state), drawn(state, WIDE), GAME.illustrate(event, ADA)):
        assert dice_in(picture, look(1).colour) == [1] * 7
        assert {"+23", "30"} <= {*texts(picture)}
        assert to_png(picture)
    assert GAME.illustrate(replace(event, source="atlantis", target="mu"), ADA).width <= 372
