import pytest

from pbem.gamekit.log import play_through
from pbem.gamekit.voice import Recap, Voice
from pbem.games.rival_kings import GAME
from pbem.games.rival_kings.state import Court
from pbem.language import speaking
from tests.games.rival_kings.positions import revealed, story, voice, whole_match


def recap(reader, cards, *moves, **options):
    state, events = story(cards, *moves, **options)
    return GAME.recap(events, voice(state, reader))


def ambushed(reader):
    return recap(reader, ("F", "F*", "E"), "pass", "steal build B1", "glove")


def test_a_clash_an_attack_and_a_theft_are_all_told():
    assert ambushed(1) == Recap(
        "You clashed with Ben. Cy attacked you and stole your “build”.",
        {
            2: "Ben played the Merchant.",
            3: "Cy built the quarry, attacked Ben and dropped 1 marker.",
        },
    )


def test_they_are_told_in_german():
    with speaking("de"):
        told = ambushed(1)
    assert told.to_reader == (
        "Du hattest einen Konflikt mit Ben. Cy hat dich angegriffen und dir „bauen“ gestohlen."
    )
    assert told.deeds[2] == "Ben hat den Kaufmann gespielt."


def test_a_spectator_hears_of_everyone_by_name():
    told = ambushed(None)
    assert told.to_reader == ""
    assert told.deeds[1] == "Ada clashed with Ben."
    assert (
        told.deeds[3] == "Cy built the quarry, stole from Ada, attacked Ben and dropped 1 marker."
    )


def test_too_much_for_a_line_is_counted():
    moves = "pass", "steal build B1", "pass", "steal coins S1"
    _state, events = story(("F", "F*", "C", "E"), *moves)
    told = GAME.recap(events, Voice(1, ("Ada", "Ben Oberhuber", "Cy Schwarzenberger", "Dee Lindt")))
    assert told.to_reader == "Against you: 1 clash, 2 attacks and 2 thefts."


def test_markers_from_the_dummy_and_from_a_player_are_told():
    told = recap(1, ("F", "D"), "fist 1", dummy=("C",))
    assert told.to_reader == "Ben gave you a marker. The dummy gave you a marker."


def test_no_events_are_no_news():
    assert GAME.recap([], Voice(1, ("Ada", "Ben"))) == Recap()


@pytest.mark.parametrize("players", [2, 4])
def test_the_news_stay_short_however_long_one_was_away(players):
    match = whole_match(players)
    events = [e for _state, own in play_through(GAME, match.states[0], match.log) for e in own]
    for count in range(1, len(events), 7):
        new = [event for event in events[-count:] if event.visible_to(1)]
        told = GAME.recap(new, voice(match.states[0], 1))
        assert max(map(len, (told.to_reader, *told.deeds.values()))) <= 90


@pytest.mark.parametrize(
    ("cards", "moves", "planned", "reason"),
    [
        ("AF", ["coins S1", "done"], "coins S1", "Ada had taken those coins."),
        ("AF", ["coins S1", "done"], "coins S2", ""),
        ("BF", ["recruit S1", "done"], "recruit S1", "Ada had recruited the mason."),
        ("BF", ["build B1", "done"], "build B1", "Ada had built the quarry."),
        ("BF", ["build B1", "done"], "coins B1", ""),
        ("CF", ["steal build", "done"], "build B1", "Ada had stolen that action."),
        (("B*", "B"), ["done"], "build B1", "You had clashed with Ada, which left you one action."),
        *(("AF", ["done"], move, "") for move in ("use", "use farm 4 mill", "play A", "fist 4")),
        ("AF", ["done"], "steal coins", ""),
    ],
)
def test_a_stopped_plan_says_who_was_in_the_way(cards, moves, planned, reason):
    state, events = story(cards, *moves)
    view = GAME.view(state, 2)
    assert GAME.obstacle(view, GAME.parse(planned), events, voice(state, 2)) == reason


@pytest.mark.parametrize(
    ("subject", "move", "reason"),
    [
        ("hermit", "use S1", "Ada had put the mason under its stack."),
        ("pickpocket", "use 2", "Ada had taken a coin that you needed."),
    ],
)
def test_a_subject_can_be_in_the_way(subject, move, reason):
    courts = {"seat1": Court(subjects=(subject,)), "seat2": Court(coins=2)}
    state, events = story("AF", move, "done", **courts)
    planned = GAME.parse("recruit S1")
    assert GAME.obstacle(GAME.view(state, 2), planned, events, voice(state, 2)) == reason


def test_a_score_is_taken_apart():
    court = Court(7, 2, ("captain", "monk", "farmer"), ("fortress", "abbey", "mint"))
    parts = GAME.score_parts(GAME.view(revealed("A", "F", seat1=court), None), 1, [])
    assert parts == {"sets": 8 + 4, "other cards": 2, "coins": 2, "markers": -4}
