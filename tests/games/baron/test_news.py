"""The recap, the parts of the honour, and why a plan stopped."""

from dataclasses import replace

import pytest

from pbem.gamekit.log import play_through
from pbem.gamekit.voice import Recap, Voice
from pbem.games.baron import GAME
from pbem.games.baron.events import Fell, Fought, Founded, Jailed, Knighted, Laid, Side, Took
from pbem.games.baron.state import Board, Phase, Turn
from pbem.language import speaking
from tests.support.playing import NAMES, play_out

STRONG, WEAK = Side(1, "M13", (3, 2), halved=False), Side(2, "O13", (2,), halved=False)
ADA_WINS = [
    Took(1, "field", 0),
    Laid(1, "field", "L13", 0),
    Fought(STRONG, (WEAK,), against_barons=True),
    Fell(2, "O13", -1),
    Founded(1, "M13", 6, small=False),
]
BEN_FAILS = [Laid(2, "lake", "P13", 0), Fought(WEAK, (STRONG,), against_barons=True)]


def recap(happened, reader):
    return GAME.recap(happened, Voice(reader, NAMES[:3]))


def steps(players, seed, bots):
    played = play_out(GAME, players, seed, bots)
    return list(play_through(GAME, played.states[0], played.log))


def test_a_won_fight_is_told_once_to_each_reader():
    assert recap(ADA_WINS, 2) == Recap(
        "Ada beat your baron at O13, 5 to 2. Your honour: −1.",
        {1: "Ada founded a barony at M13: +6 honour."},
    )
    assert recap(ADA_WINS, 1).deeds[1] == "You won a barony at M13, 5 to 2: +6 honour."
    assert recap(ADA_WINS, None) == Recap(
        deeds={
            1: "Ada won a barony at M13, 5 to 2: +6 honour.",
            2: "Ben lost the barony at O13: −1 honour.",
        }
    )


def test_a_lost_fight_is_told_once_to_each_reader():
    assert recap(BEN_FAILS, 1) == Recap(
        "Ben failed against your baron at M13, 2 to 5.", {2: "Ben laid the lake at P13."}
    )
    assert recap(BEN_FAILS, 2) == Recap(deeds={2: "Your knight at O13 failed against Ada, 2 to 5."})


def test_what_anothers_tile_does_to_your_knight_is_done_to_you():
    tile = Laid(3, "ruin", "P13", 0)
    assert recap([tile, BEN_FAILS[1]], 2).to_reader.startswith("Your knight at O13 failed")
    assert recap([tile, Founded(2, "O13", -2, small=False), Jailed(2)], 2).to_reader == (
        "You went to the dungeon, and can play no more. Cy completed your barony at O13: −2 honour."
    )


def test_quiet_turns_are_told_by_their_moves_and_several_are_counted():
    turn = [Took(2, "forest", 1), Laid(2, "meadow", "N13", 0), Knighted(2, "N13")]
    assert [recap(happened, 1).deeds for happened in ([], turn[:1], turn, turn * 3)] == [
        {},
        {2: "Ben took the forest for 1 honour."},
        {2: "Ben laid the meadow and put a knight at N13."},
        {2: "Ben laid 3 tiles and placed 3 knights."},
    ]
    assert recap(ADA_WINS * 3, 2) == Recap(
        "You lost 3 baronies: −3 honour.", {1: "Ada founded 3 baronies: +18 honour."}
    )


@pytest.mark.parametrize("language", ["en", "de"])
def test_each_deed_stays_short_however_long_the_reader_was_away(language):
    happened = [event for _state, events in steps(3, "one", (1, 2)) for event in events]
    with speaking(language):
        for length in (7, 30, len(happened)):
            for start in range(0, len(happened), 5):
                told = recap(happened[start : start + length], 1)
                assert all(len(deed) <= 90 for deed in told.deeds.values())
                assert len(told.to_reader) <= 170


@pytest.mark.parametrize(("players", "bots"), [(2, (1, 2)), (3, (1,)), (5, ())])
def test_the_parts_add_up_to_the_honour_at_every_move(players, bots):
    happened = []
    for state, events in steps(players, "one", bots):
        happened += events
        parts = [GAME.score_parts(GAME.view(state, None), s, happened) for s in state.honour]
        assert tuple(sum(one.values()) for one in parts) == GAME.scores(state)


def test_each_part_has_its_own_source():
    happened = [*ADA_WINS, Took(2, "lake", 3), Laid(2, "lake", "P13", 9), Founded(2, "K9", 2, True)]
    assert GAME.score_parts(None, 2, happened) == {
        "baronies": 0,
        "small baronies": 2,
        "gaps filled": 9,
        "baronies lost": -1,
        "tiles bought": -3,
    }


@pytest.mark.parametrize(
    ("adas_turn", "bens_plan", "reason"),
    [
        ("take 1, lay lake N13, done", "take 1", "Ada had taken the forest."),
        ("take 2, lay lake N13, done", "take 2", "Ada had taken the village."),
        (
            "take 1, lay lake N13, done",
            "take 2",
            "Ada had taken a tile, so the village had moved along.",
        ),
        ("take 2, lay lake N13, done", "take 1", ""),
        ("take 1, lay lake N13, done", "take 0", ""),
        ("take 1, lay lake N13, done", "take 4", ""),
        ("take 1, lay lake N13, done", "take 1, lay meadow N13", "Ada had laid a tile there."),
        (
            "take 1, lay lake N13, done",
            "take 1, lay lake M14",
            "Ada had laid another lake beside it.",
        ),
        ("take 1, lay lake N13, done", "take 1, lay ruin N13", ""),
        ("take 1, lay lake N13, done", "take 1, lay lake Z99", ""),
        (
            "take 1, lay lake N13, knight M13",
            "take 1, lay meadow L13, knight M13",
            "Ada had put a knight there.",
        ),
        (
            "take 1, lay lake N13, done",
            "take 1, lay meadow L13, knight N13",
            "Ada had laid a tile there.",
        ),
        ("take 1, lay lake N13, done", "take 1, lay meadow L13, knight A1", ""),
        ("take 1, lay lake N13, done", "done", ""),
    ],
)
def test_a_stopped_plan_names_who_was_in_its_way(adas_turn, bens_plan, reason):
    state = replace(
        GAME.start(2, 1),
        phase=Phase.TAKE,
        board=Board({"M13": "meadow"}, {}),
        hands=dict.fromkeys((1, 2), ("lake", "meadow")),
        display=("forest", "village", "field"),
        pile=("marsh",) * 4,
        turns=(Turn(1),),
    )
    *played, due = map(GAME.parse, f"{adas_turn}, {bens_plan}".split(", "))
    happened = []
    for move in played:
        state, events = GAME.play(state, state.mover, move)
        happened += events
    assert GAME.obstacle(GAME.view(state, 2), due, happened, Voice(2, NAMES[:2])) == reason
