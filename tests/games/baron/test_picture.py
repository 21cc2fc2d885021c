"""What the picture shows, and what can be tapped in it."""

from dataclasses import replace
from functools import cache

import pytest

from pbem.drawing.focus import focus_on
from pbem.drawing.palette import WHITE
from pbem.drawing.scene import Box, Circle, Label, Polygon
from pbem.drawing.seats import look
from pbem.drawing.text import text_width
from pbem.gamekit.contract import Sketch
from pbem.gamekit.voice import Voice
from pbem.games.baron import GAME, events
from pbem.games.baron.picture.grid import Grid
from pbem.games.baron.picture.land import land
from pbem.games.baron.state import COORDINATES, Keep, Phase, Turn, neighbours
from pbem.language import speaking
from tests.games.baron.test_fights import MY_BARON, MY_KNIGHT, THEIR_BARON, board
from tests.support.playing import NAMES, play_out

both_scenes = pytest.mark.parametrize("draw", [GAME.scene, GAME.wide_scene])


@cache
def states(players, seed="one", by_bots=True):
    return play_out(GAME, players, seed, range(1, players + 1) if by_bots else ()).states


def last(phase, *match):
    return [state for state in states(*match) if state.phase is phase][-1]


def picture(view, draw=GAME.scene):
    return draw(view, Voice(view.seat, NAMES[: len(view.honour)]))


def labels(scene):
    return {shape.text: shape for shape in scene.shapes if isinstance(shape, Label)}


def ringed(view):
    """The seat and the cell of each ring on the land."""
    grid = next(s for s in picture(view).spots if s.choice in COORDINATES and s.reach)
    xs, ys = zip(*grid.area.points, strict=True)
    size = (grid.reach[0].points[2][1] - grid.reach[0].points[5][1]) / 2
    x, y = Grid(size).centre(grid.choice)
    placed = Grid(size, sum(xs) / 6 - x, sum(ys) / 6 - y)
    return {
        (seat, cell)
        for shape in picture(view).shapes
        if isinstance(shape, Circle) and not shape.fill
        for seat in view.honour
        for cell in view.board.tiles
        if shape.stroke == look(seat).colour
        and (shape.x, shape.y) == pytest.approx(placed.centre(cell))
    }


def after_a_fight():
    """Ben's view after Ada's knight at M13 has beaten his baron at O13, 5 to 2."""
    full = board(O13=THEIR_BARON, M13=MY_KNIGHT, N13="lake", M14="village", P13="forest")
    state = replace(
        GAME.start(2, 1),
        phase=Phase.LAY,
        board=replace(full, tiles={c: tile for c, tile in full.tiles.items() if c != "L13"}),
        hands={1: ("field",), 2: ("meadow",)},
        display=("lake",) * 3,
        turns=(Turn(1),),
    )
    state, happened = GAME.play(state, 1, GAME.parse("lay field L13"))
    return GAME.view(GAME.play(state, 1, GAME.parse("done"))[0], 2), happened


@both_scenes
@pytest.mark.parametrize(("by_bots", "least"), [(True, 12), (False, 9)])
@pytest.mark.parametrize("players", [2, 5])
def test_just_the_cells_that_a_move_can_name_have_a_legible_coordinate(
    draw, players, by_bots, least
):
    for seed in ("one", "two", "three"):
        state = last(Phase.TAKE, players, seed, by_bots)
        scene = picture(GAME.view(state, state.mover), draw)
        named = {text: label for text, label in labels(scene).items() if text in COORDINATES}
        assert set(named) == {*state.board.frontier(), *state.board.free_meadows()}
        assert min(label.size for label in named.values()) >= least
        assert labels(scene)["take 1"].size >= 12
        for spot in (spot for spot in scene.spots if spot.choice in named):
            xs = [x for x, _y in spot.area.points]
            assert text_width(spot.choice, named[spot.choice].size, True) < max(xs) - min(xs) - 2


def test_a_late_land_can_be_tapped_without_zooming():
    state = last(Phase.LAY, 5)
    scene = picture(GAME.view(state, state.mover))
    assert focus_on(scene, scene.spots).zoom == 1


@pytest.mark.parametrize("language", ["en", "de"])
def test_both_scenes_have_the_same_spots_and_all_fits_on_a_laptop(language):
    for state in states(5)[1::17]:
        view = GAME.view(state, state.mover)
        with speaking(language):
            narrow, wide = picture(view), picture(view, GAME.wide_scene)
        assert [spot.choice for spot in narrow.spots] == [spot.choice for spot in wide.spots]
        assert max(label.y for label in labels(wide).values()) < wide.height <= 720


def test_each_opponents_last_turn_stays_marked_through_a_whole_draft():
    played = play_out(GAME, 3, "one", bots=(1, 2, 3))
    step = next(n for n, s in enumerate(played.states) if len(s.board.tiles) == 7 and s.mover == 1)
    entries = [(entry["seat"], GAME.parse(entry["move"])) for entry in played.log[1:step]]
    since = max(n for n, (seat, _move) in enumerate(entries) if seat == 1) + 1
    theirs = {(seat, m.args[-1]) for seat, m in entries[since:] if m.verb in ("lay", "knight")}
    state = played.states[step]
    sketch = Sketch(GAME.view(state, 1), GAME.legal(state, 1))
    assert ringed(sketch.view) == theirs
    assert {seat for seat, _cell in theirs} == {2, 3}
    own = set()
    while sketch.legal:
        move = sketch.legal[0]
        sketch, state = GAME.draft(sketch, move), GAME.play(state, 1, move)[0]
        if move.verb in ("lay", "knight"):
            own.add((1, move.args[-1]))
        assert ringed(sketch.view) == ringed(GAME.view(state, 1)) == theirs | own


def test_a_fight_shows_both_sums_and_leaves_the_freed_meadow_its_coordinate():
    view, _happened = after_a_fight()
    scene = picture(view)
    plaques = {
        (box.fill, label.text)
        for box in scene.shapes
        if isinstance(box, Box) and box.stroke
        for label in scene.shapes
        if isinstance(label, Label)
        and box.x < label.x < box.x + box.width
        and box.y < label.y < box.y + box.height
    }
    assert plaques == {(look(1).colour, "5"), (WHITE, "2")}
    assert scene.highlight is None, "Ben is to move, and needs the tiles in view"
    scene = picture(replace(view, seat=None))
    freed, window = labels(scene)["O13"], scene.highlight
    assert window.x < freed.x < window.x + window.width
    assert window.y < freed.y < window.y + window.height


def test_only_a_fight_has_a_picture_in_the_history():
    _view, happened = after_a_fight()
    pictures = {type(event): GAME.illustrate(event, Voice(2, NAMES)) for event in happened}
    texts = [s.text for s in pictures.pop(events.Fought).shapes if isinstance(s, Label)]
    assert texts == ["3", "2", "=", "5", "2", "=", "2"]
    assert set(pictures.values()) == {None}


def test_a_players_baronies_have_one_wall_and_a_tile_of_two_players_has_both_tints():
    shapes = land(board(K13=MY_BARON, M13=MY_BARON, O13=Keep(2, baron=True)), Grid(20), (), ())
    polygons = [shape for shape in shapes if isinstance(shape, Polygon)]
    for seat, corners in ((1, 26), (2, 18)):
        walls = [polygon for polygon in polygons if polygon.stroke == look(seat).colour]
        assert [len(wall.points) for wall in walls] == [corners]

    def tints(cell):
        x, y = Grid(20).centre(cell)
        within = (
            p for p in polygons if all(abs(a - x) < 21 and abs(b - y) < 21 for a, b in p.points)
        )
        return {polygon.fill for polygon in within} & {look(1).tint, look(2).tint}

    assert (tints("L13"), tints("N13")) == ({look(1).tint}, {look(1).tint, look(2).tint})


def test_a_border_goes_round_a_hole_too():
    assert sorted(map(len, Grid(20).outlines(neighbours("M13"), 1))) == [6, 18]


def test_a_finished_land_has_no_coordinates_and_a_spectator_sees_no_hand():
    assert not labels(picture(GAME.view(states(2)[-1], 1))).keys() & COORDINATES.keys()
    assert "Your hand" not in labels(picture(GAME.view(states(2)[5], None)))
