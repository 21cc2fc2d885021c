from dataclasses import replace

import pytest

from pbem.gamekit.moves import IllegalMoveError
from pbem.gamekit.voice import Voice
from pbem.games.rival_kings import GAME
from pbem.games.rival_kings.rules import tally
from pbem.games.rival_kings.state import Court, Phase
from tests.games.rival_kings.positions import after, dealt, revealed
from tests.support.playing import NAMES


def markers(state):
    return [court.markers for court in state.courts.values()]


def test_a_clash_gives_each_a_marker_and_no_target():
    state = revealed("B", "B*", "C")
    assert markers(state) == [2, 2, 1]
    assert state.phase is Phase.ACT


def test_in_a_clash_fewer_markers_go_first_and_then_the_seal():
    assert GAME.waiting(revealed("B", "B*")) == {2}
    assert GAME.waiting(revealed("B", "B*", seat1=Court(markers=0))) == {1}


def test_a_victim_takes_a_marker_for_each_attacker():
    assert markers(revealed("C", "E", "F")) == [1, 1, 3]


def test_the_guard_stops_the_theft_but_not_the_marker():
    state = revealed("A", "D", seat2=Court(subjects=("guard",)))
    assert (state.phase, markers(state)) == (Phase.ACT, [1, 2])


def test_a_judge_of_the_dummys_rank_shields_its_target_too():
    assert markers(revealed("B", "D", dummy=("A",))) == [1, 2]
    assert markers(revealed("C", "E", dummy=("E*",), seat2=Court(subjects=("judge",)))) == [1, 1]


def test_a_stolen_action_uses_the_thiefs_discount_and_is_lost_to_the_victim():
    state = after(revealed("A", "D", seat1=Court(subjects=("mason",))), "steal build B1", "done")
    assert state.courts[1] == Court(4, 1, ("mason",), ("quarry",))
    with pytest.raises(IllegalMoveError, match="stolen from you"):
        after(state, "build B2")


def test_taking_an_action_gives_up_those_to_its_left():
    with pytest.raises(IllegalMoveError, match="already past"):
        after(revealed("B", "F"), "build B1", "recruit S1")


def test_an_empty_stack_ends_the_game_after_the_second_pass():
    first = after(revealed("B", "F"), "build B2", "done", "done")
    second = replace(revealed("B", "F"), passes_played=1)
    assert first.phase is Phase.SEAL
    assert GAME.over(after(second, "build B2", "done", "done"))


@pytest.mark.parametrize(
    ("subjects", "buildings", "points"),
    [
        (("captain",), ("fortress",), 8),
        (("guard",), ("fortress",), 4),
        (("guard",), ("abbey",), 2),
        (("guard", "captain"), ("watchtower", "gatehouse"), 2 + 4),
        (("guard", "captain"), ("barracks", "gatehouse"), 4 + 3),
    ],
)
def test_sets(subjects, buildings, points):
    assert tally(Court(0, 0, subjects, buildings)).total == points


def test_a_view_hides_the_size_of_each_pile_and_of_the_bank():
    state = revealed("A", "F")
    richer = replace(state, piles={**state.piles, "S1": 9}, bank=state.bank - 7)
    assert all(GAME.view(richer, seat) == GAME.view(state, seat) for seat in (None, 1, 2))


def test_a_button_says_what_it_does():
    view, voice = GAME.view(dealt("B", "F"), 1), Voice(1, NAMES)
    assert GAME.explain(view, GAME.parse("play B"), voice) == "Play the Duchess (B): recruit, build"
    view, move = GAME.view(revealed("B", "F"), 1), GAME.parse("build B1")
    assert GAME.explain(view, move, voice) == "Build the quarry for 2 coins"
    assert GAME.preview(view, move, voice) == (
        "Matches the mason. Your score goes from −1 to 0. You give up: recruit."
    )
