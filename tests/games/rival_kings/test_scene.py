from dataclasses import replace

import pytest

from pbem.drawing.focus import THUMB
from pbem.drawing.scene import Label
from pbem.drawing.text import text_width
from pbem.games.rival_kings import GAME
from pbem.games.rival_kings.picture.art import picture
from pbem.games.rival_kings.sets import Group, groups, set_completed_by
from pbem.games.rival_kings.state import CHARACTERS, KIND_OF, Court
from pbem.language import LANGUAGES, speaking
from tests.games.rival_kings.positions import revealed, story, voice, whole_match


def scene(state, reader, draw=GAME.scene):
    return draw(GAME.view(state, reader), voice(state, reader))


def labels(shown):
    return [shape for shape in shown.shapes if isinstance(shape, Label)]


def texts(shown):
    return [label.text for label in labels(shown)]


def label(shown, text):
    return next(one for one in labels(shown) if one.text == text)


def test_the_reveal_shows_clashes_attacks_and_thefts_at_the_top():
    state, _events = story(("F", "F*", "E"), "pass", "steal build B1")
    shown = scene(state, 1)
    on_top = [one.text for one in labels(shown) if one.y < 200]
    assert {"You", "Ben", "Cy", "Envoy", "clash", "attack", "stole"} <= set(on_top)
    assert on_top.count("+2") == on_top.count("Merchant") == 2
    assert label(shown, "Cy").x < label(shown, "attack").x < label(shown, "You").x


def test_the_hand_comes_first_and_the_last_reveal_stays_in_view():
    state, _events = story("CF", "steal build", "done", "done")
    shown = scene(replace(state, hands={1: ("A", "D"), 2: ("B", "E")}), 1)
    assert label(shown, "Regent").y < label(shown, "Bishop").y < label(shown, "stole").y < 340
    assert not {"Duchess", "Envoy"} & set(texts(shown))


def test_a_plan_does_not_pass_the_last_reveal_off_as_its_own():
    state, _events = story("CF", "steal build", "done", "done")
    sketch = GAME.next_turn(GAME.view(state, 1), GAME.parse("play B"))
    shown = texts(GAME.scene(sketch.view, voice(state, 1)))
    assert "Duchess" in shown
    assert not {"Bishop", "stole"} & set(shown)


def test_the_history_shows_each_reveal_with_the_dummy():
    state, events = story("DF", dummy=("D*",))
    pictures = [GAME.illustrate(event, voice(state, None)) for event in events]
    assert {"Dummy", "Ada", "Marshal", "same rank", "+1"} <= set(texts(pictures[0]))
    assert not any(pictures[1:])


def test_an_offer_says_which_set_it_would_complete_above_the_readers_cards():
    state = revealed("B", "F", seat1=Court(subjects=("mason",)))
    shown = scene(state, 1)
    assert label(shown, "perfect set").x == label(shown, "Quarry").x
    assert label(shown, "set").x == label(shown, "Farm").x
    assert 0 < label(shown, "mason").y - label(shown, "2 buildings").y < 280
    assert not {"set", "perfect set"} & {*texts(scene(state, 2)), *texts(scene(state, None))}


def test_cards_are_paired_as_the_score_pairs_them():
    court = Court(0, 0, ("guard", "captain", "monk"), ("barracks", "chapel", "gatehouse", "mint"))
    assert groups(court) == (
        Group(("monk", "chapel"), 4),
        Group(("captain", "barracks"), 4),
        Group(("guard", "gatehouse"), 3),
        Group(("mint",), 1),
    )
    assert set_completed_by(court, "fortress") == Group(("captain", "fortress"), 8)
    assert set_completed_by(court, "jester") == Group(("jester", "mint"), 4)
    assert set_completed_by(court, "abbey") is None


def test_every_card_has_a_picture_of_its_own():
    assert len({picture(name, 0, 0, 50) for name in (*CHARACTERS, *KIND_OF)}) == 6 + 32


def test_coins_are_as_easy_to_hit_as_cards():
    areas = {spot.choice: spot.area for spot in scene(revealed("B", "F"), 1).spots}
    card, pile = areas["build B1"], areas["coins B1"]
    assert (pile.x, pile.width) == (card.x, card.width)
    assert pile.y >= card.y + card.height
    assert pile.height >= THUMB


def is_cut(text, area):
    width = text_width(text.text, text.size, text.bold)
    left = text.x - {"start": 0, "middle": width / 2, "end": width}[text.anchor]
    edges = left, text.y - 0.7 * text.size, left + width, text.y + 0.2 * text.size

    def room(margin):
        right, bottom = area.x + area.width + margin, area.y + area.height + margin
        return area.x - margin, area.y - margin, right, bottom

    (x0, y0, x1, y1), outer, inner = edges, room(1.25), room(-1.25)
    touches = x0 < outer[2] and x1 > outer[0] and y0 < outer[3] and y1 > outer[1]
    return touches and not (x0 >= inner[0] and y0 >= inner[1] and x1 <= inner[2] and y1 <= inner[3])


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("players", [2, 4])
def test_both_tables_have_the_same_targets_and_no_outline_cuts_text(players, language):
    for state in whole_match(players).states[::5]:
        with speaking(language):
            narrow, wide = scene(state, 1), scene(state, 1, GAME.wide_scene)
        assert {spot.choice for spot in narrow.spots} == {spot.choice for spot in wide.spots}
        assert wide.height <= 720
        for shown in (narrow, wide):
            areas = {spot.area for spot in shown.spots}
            assert [t.text for t in labels(shown) if any(is_cut(t, a) for a in areas)] == []
